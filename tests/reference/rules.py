"""Rule sets as Python data, which the naive interpreter runs and the engine gets as text.

A term is a tuple, and a variable is a capitalised string. A goal is a term or one of
and, or, not, ite, forall, count, `\\==`, `>`, `is_next`, agent and now.
"""

from dataclasses import dataclass, field

ACTIONS = {"go": "a", "hop": "a", "give": "aa", "pay": "an"}
FACTS = {"home": "a", "rich": "a", "likes": "aa", "owes": "an", "rain": ""}


@dataclass
class Norm:
    id: str
    modality: str
    content: tuple
    on: tuple | None = None
    condition: tuple | None = None
    unless: list = field(default_factory=list)
    within: int | str | None = None
    by: tuple | None = None
    such_that: tuple | None = None
    sanctions: list = field(default_factory=list)
    ladder: tuple | None = None  # its rungs, and its span
    rewards: list = field(default_factory=list)
    rank: int = 0
    dormant: bool = False

    @property
    def is_duty(self):
        timed = self.on or self.within is not None or self.by
        return self.modality == "obliged" and (self.content[0] in ACTIONS or bool(timed))


@dataclass
class Link:
    """A counts_as, starts or stops rule."""

    kind: str
    event: tuple
    result: tuple
    condition: tuple | None = None
    steps: int | None = None


@dataclass
class Rules:
    norms: list
    overrides: list
    links: list
    helpers: list  # (head, body, whether a cut follows the body)

    def text(self):
        lines = [
            f'{kind}({written((name, *"AB"[: len(types)]))}, "{name}").'
            for kind, table in (("action", ACTIONS), ("fact", FACTS))
            for name, types in table.items()
        ]
        for head, body, cut in self.helpers:
            lines.append(f"{written(head)} :- {goal_text(body)}{', !' if cut else ''}.")
        for norm in self.norms:
            options = [f"on({written(norm.on)})"] if norm.on else []
            options += [f"if({goal_text(norm.condition)})"] if norm.condition else []
            options += [f"unless({goal_text(goal)})" for goal in norm.unless]
            options += [f"within({norm.within})"] if norm.within is not None else []
            options += [f"by({goal_text(norm.by)})"] if norm.by else []
            options += [f"such_that({goal_text(norm.such_that)})"] if norm.such_that else []
            options += [f"sanction({written(term)})" for term in norm.sanctions]
            if norm.ladder:
                rungs, span = norm.ladder
                options.append(f"ladder([{', '.join(map(written, rungs))}], {span})")
            options += [f"reward({written(term)})" for term in norm.rewards]
            options += [f"rank({norm.rank})", *(["dormant"] if norm.dormant else [])]
            deontic = f"{norm.modality}({written(norm.content)})"
            lines.append(f"norm({norm.id}, {deontic}, [{', '.join(options)}]).")
        lines += [f"overrides({winner}, {loser})." for winner, loser in self.overrides]
        for link in self.links:
            options = [f"if({goal_text(link.condition)})"] if link.condition else []
            options += [f"for({link.steps})"] if link.steps else []
            terms = f"{written(link.event)}, {written(link.result)}"
            lines.append(f"{link.kind}({terms}, [{', '.join(options)}]).")
        return "\n".join(lines)


def is_variable(value):
    return isinstance(value, str) and value[0].isupper()


def variables(value):
    if isinstance(value, tuple | list):
        return [name for part in value for name in variables(part)]
    return [value] if is_variable(value) else []


def written(term, blank=False):
    if not isinstance(term, tuple):
        return "_" if blank and is_variable(term) else str(term)
    if term[0] in ("+", "*"):
        return f" {term[0]} ".join(written(part, blank) for part in term[1:])
    arguments = ",".join(written(part, blank) for part in term[1:])
    return f"{term[0]}({arguments})" if arguments else term[0]


def goal_text(goal):
    match goal:
        case ("and", first, second):
            return f"({goal_text(first)}, {goal_text(second)})"
        case ("or", first, second):
            return f"(({goal_text(first)}, true) ; {goal_text(second)})"
        case ("not", inner):
            return f"\\+ {goal_text(inner)}"
        case ("ite", test, then, otherwise):
            return f"({goal_text(test)} -> {goal_text(then)} ; {goal_text(otherwise)})"
        case ("forall", each, then):
            return f"forall({goal_text(each)}, {goal_text(then)})"
        case ("count", inner, result):
            return f"aggregate_all(count, {goal_text(inner)}, {result})"
        case ("\\==" | ">" as operator, left, right):
            return f"({left} {operator} {right})"
        case ("is_next", result, number):
            return f"({result} is ({number} + 1) mod 3)"
    return written(goal)
