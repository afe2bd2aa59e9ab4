"""Write what has been learned as an ordinary rule file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from normas.norms.vocabulary import Declaration, Vocabulary
from normas.prolog.terms import Text, term_text
from normas.society.identification.evidence import ACTOR, OTHER, Evidence, Literal, Pattern

_PHRASES = {ACTOR: "someone", OTHER: "another"}


@dataclass(frozen=True)
class Finding:
    """Columns of the evidence that together make a violation. `grounds` says how sure that is."""

    columns: frozenset[int]
    content: int
    grounds: str


def declaration_text(declared: Declaration) -> str:
    """A declaration as a rule file has it."""
    names = [f"_{n}" if name == "_" else name for n, name in enumerate(declared.parameters)]
    traits = [flag for flag in ("open", "internal") if getattr(declared, flag)]
    for name, kind in zip(names, declared.types, strict=True):
        if kind != "agent":
            traits.append(
                f"{name}: {kind if isinstance(kind, str) else f'one_of({term_text([*kind])})'}"
            )
    head = _call(declared.name, names)
    listed = f", [{', '.join(traits)}]" if traits else ""
    return f"{declared.kind}({head}, {term_text(Text(declared.template))}{listed})."


def vocabulary_text(vocabulary: Vocabulary) -> str:
    """A rule file with these words, and no norms."""
    return "".join(f"{declaration_text(each)}\n" for each in vocabulary.declarations.values())


def rule_file(
    vocabulary: Vocabulary,
    evidence: Evidence,
    findings: Sequence[Finding],
    within: int,
    notes: bool,
) -> str:
    """The words, and each norm that is still in force. `notes` adds the evidence in comments."""
    parts = [vocabulary_text(vocabulary)]
    taken: Counter[str] = Counter()
    written: set[frozenset[int]] = set()

    def has_ended(finding: Finding) -> bool:
        return any((evidence.literals[at].era or " ")[0] == "before" for at in finding.columns)

    for finding in sorted(findings, key=lambda f: (has_ended(f), f.content, sorted(f.columns))):
        literals = [
            evidence.literals[column] for column in sorted(finding.columns - {finding.content})
        ]
        eras = dict(literal.era for literal in literals if literal.era)
        rows = evidence.mask(finding.columns).nonzero()[0].tolist()
        seen = [evidence.observations[row].sanction for row in rows]
        norm = _Norm(
            evidence.literals[finding.content], [each for each in literals if not each.era]
        )
        # A norm's first days may have been found apart from the rest, and it is still one norm.
        timeless = frozenset(column for column in finding.columns if not evidence.is_era[column])
        if timeless in written:
            continue
        written.add(timeless)
        taken[norm.name] += 1
        name = norm.name + (f"_{taken[norm.name]}" if taken[norm.name] > 1 else "")
        grounds = f"{sum(s is not None for s in seen)} of {len(seen)} such cases were sanctioned"
        if "before" in eras:
            parts += [f"% Let go: {name}, after about {eras['before']} observations.\n"] * notes
        else:
            comment = f"% {grounds}; {finding.grounds}.\n" * notes
            parts.append(comment + norm.text(name, within, _usual(seen)))
    heading = f"% Learned from {len(evidence.observations):,} observations.\n" * notes
    return "\n".join([heading, *parts]).lstrip()


def _usual(sanctions: Iterable[object]) -> str | None:
    named = Counter(each is not True and term_text(each) for each in sanctions if each is not None)
    return named.most_common(1)[0][0] or None if named else None


def _call(name: str, arguments: Sequence[str]) -> str:
    return term_text(name) + (f"({', '.join(arguments)})" if arguments else "")


def _without_singletons(clause: str) -> str:
    """Write `_` for a variable that stands once, of which `normas check` would warn."""
    quoted_or_variable = re.compile(
        r"""'(?:[^'\\]|\\x\w+\\|\\.)*'|"(?:[^"\\]|\\x\w+\\|\\.)*"|\b([A-Z]\w*)"""
    )
    uses = Counter(quoted_or_variable.findall(clause))
    return quoted_or_variable.sub(lambda found: "_" if uses[found[1]] == 1 else found[0], clause)


class _Norm:
    def __init__(self, content: Literal, others: Sequence[Literal]) -> None:
        self._variables = (f"V{n}" for n in count(1))
        self._content, self._others = content, others
        self._pattern = pattern = content.lacks or content.has
        assert pattern is not None
        word = re.sub(r"[^a-z0-9_]", "_", pattern.term.name.lower())
        self.name = f"must_{word}" if content.lacks else f"no_{word}"

    def _goals(self, pattern: Pattern, value: str = "_") -> list[str]:
        """The term, and then the test of its number if it has one."""
        typed = zip(pattern.declaration.types, pattern.term.args, strict=True)
        cells = [
            v if kind == "agent" else value if v is None else term_text(v) for kind, v in typed
        ]
        if pattern.test is None:
            return [_call(pattern.term.name, cells)]
        place, comparison, threshold = pattern.test
        cells[place - 1] = variable = next(self._variables)
        return [_call(pattern.term.name, cells), f"{variable} {comparison} {term_text(threshold)}"]

    def text(self, name: str, within: int, sanction: str | None) -> str:
        """The clause."""
        content, pattern = self._content, self._pattern
        assert pattern is not None
        shared = next(self._variables) if content.has and content.lacks else "_"
        head, *conditions = self._goals(pattern, shared)
        is_duty = bool(content.lacks and pattern.is_action)
        positive = [(content.has, shared)] if content.has and content.lacks else []
        positive += [(each.has, "_") for each in self._others if each.has and not each.lacks]
        triggers: list[str] = []
        exceptions: list[str] = []
        for has, value in positive:
            goals = self._goals(has, value)
            if is_duty and has.is_action and not triggers:
                triggers.append(goals.pop(0))
            conditions += goals
        for each in self._others:
            if each.has and each.lacks:
                value = next(self._variables)
                conditions += [
                    *self._goals(each.has, value),
                    f"\\+ {self._goals(each.lacks, value)[0]}",
                ]
            elif each.lacks:
                exceptions.append(_joined(self._goals(each.lacks)))
        conditions += self._bindings([has for has, _ in positive])
        options = [f"on({trigger})" for trigger in triggers]
        options += [f"if({_joined(conditions)})"] * bool(conditions)
        options += [f"unless({exception})" for exception in exceptions]
        options += [f"within({within})"] * bool(is_duty and within)
        options += [f"sanction({sanction})"] * bool(sanction)
        modality = "obliged" if content.lacks else "forbidden"
        listed = ", ".join(options) + (",\n      " if options else "")
        words = term_text(Text(self._words()))
        clause = f"norm({name}, {modality}({head}),\n     [{listed}text({words})]).\n"
        return _without_singletons(clause)

    def _bindings(self, positive: list[Pattern]) -> list[str]:
        """Name each agent whom no positive condition names, and keep the two apart."""
        patterns = [
            p for each in (self._content, *self._others) for p in (each.has, each.lacks) if p
        ]
        bound = _roles([*positive, *([] if self._content.lacks else patterns[:1])])
        goals = [f"agent({role})" for role in sorted(_roles(patterns) - bound)]
        return goals + [f"{OTHER} \\== {ACTOR}"] * (OTHER in _roles(patterns))

    def _words(self) -> str:
        def said(pattern: Pattern) -> str:
            words = pattern.declaration.sentence(pattern.term.args, _PHRASES).rstrip(".")
            if pattern.test:
                words += f" ({'over' if pattern.test[1] == '>' else 'at most'} {pattern.test[2]})"
            return words

        def clause(each: Literal) -> str:
            if each.has and each.lacks:
                return f"if {said(each.has)} and not, for the same, {said(each.lacks)}"
            return (
                f"if {said(each.has)}"
                if each.has
                else f"unless {said(each.lacks)}"
                if each.lacks
                else ""
            )

        assert self._pattern is not None
        opening = f"{'Required' if self._content.lacks else 'Forbidden'}: {said(self._pattern)}"
        same = (
            [f"if, for the same, {said(self._content.has)}"]
            if self._content.has and self._content.lacks
            else []
        )
        return (
            ", ".join([opening, *same, *map(clause, sorted(self._others, key=lambda e: not e.has))])
            + "."
        )


def _roles(patterns: Iterable[Pattern]) -> set[str]:
    return {
        value
        for pattern in patterns
        for kind, value in zip(pattern.declaration.types, pattern.term.args, strict=True)
        if kind == "agent"
    }


def _joined(goals: Sequence[str]) -> str:
    return goals[0] if len(goals) == 1 else f"({', '.join(goals)})"
