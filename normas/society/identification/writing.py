"""Write what has been learned as an ordinary rule file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from normas.norms.clock import UNITS
from normas.norms.reasons import in_words, inside
from normas.norms.vocabulary import Declaration, Vocabulary
from normas.prolog.terms import Text, term_text
from normas.society.identification.evidence import ACTOR, OTHER, Evidence, Literal, Pattern

_PHRASES = {ACTOR: "someone", OTHER: "another"}


@dataclass(frozen=True)
class Rival:
    """Another norm that could account for the same sanctions."""

    content: Literal
    conditions: Sequence[Literal]
    probability: float = 0.0


@dataclass(frozen=True)
class Finding:
    """Columns of some evidence that together make a violation.

    Attributes:
        grounds: How sure that is.
        within: The steps that a duty allows.
        counts: Its sanctions and its violations, if not just those of its rows.
    """

    evidence: Evidence
    columns: frozenset[int]
    content: int
    grounds: str
    within: int = 0
    counts: tuple[int, int] | None = None
    rivals: Sequence[Rival] = ()

    @property
    def literals(self) -> list[Literal]:
        """Those of the columns, with the content first."""
        return [
            self.evidence.literals[c]
            for c in (self.content, *sorted(self.columns - {self.content}))
        ]


def declaration_text(declared: Declaration) -> str:
    """A declaration as a rule file has it."""
    names = [f"_{n}" if name == "_" else name for n, name in enumerate(declared.parameters)]
    traits = [flag for flag in ("open", "internal") if getattr(declared, flag)]
    for name, kind in zip(names, declared.types, strict=True):
        if kind != "agent":
            traits.append(
                f"{name}: {kind if isinstance(kind, str) else f'one_of({term_text([*kind])})'}"
            )
    for trait in ("means", "simply", "if_shown", "unless_shown"):
        if text := getattr(declared, trait):
            traits.append(f"{trait}({term_text(Text(text))})")
    head = _call(declared.name, names)
    listed = f", [{', '.join(traits)}]" if traits else ""
    return f"{declared.kind}({head}, {term_text(Text(declared.template))}{listed})."


def vocabulary_text(vocabulary: Vocabulary) -> str:
    """A rule file with these words, and no norms."""
    return "".join(f"{declaration_text(each)}\n" for each in vocabulary.declarations.values())


def rule_file(
    vocabulary: Vocabulary, findings: Sequence[Finding], step: timedelta | None, notes: str | None
) -> str:
    """The words, and each norm that is still in force.

    Args:
        step: What a step is worth, if the log had dates.
        notes: A heading. With one, the evidence for each norm is given in comments.
    """
    parts = [vocabulary_text(vocabulary)]
    taken: Counter[str] = Counter()
    written: set[frozenset[Literal]] = set()

    def eras_of(finding: Finding) -> dict[str, int]:
        return dict(literal.era for literal in finding.literals if literal.era)

    for finding in sorted(
        findings, key=lambda f: ("before" in eras_of(f), f.content, sorted(f.columns))
    ):
        # A norm's first days may have been found apart from the rest, and it is still one norm.
        content, *others = timeless = [each for each in finding.literals if not each.era]
        if frozenset(timeless) in written:
            continue
        written.add(frozenset(timeless))
        norm = _Norm(content, others)
        taken[norm.name] += 1
        name = norm.name + (f"_{taken[norm.name]}" if taken[norm.name] > 1 else "")
        rows = finding.evidence.mask(finding.columns).nonzero()[0].tolist()
        seen = [finding.evidence.observations[row].sanction for row in rows]
        if ended := eras_of(finding).get("before"):
            parts += [f"% Let go: {name}, after about {ended} observations.\n"] * bool(notes)
        else:
            comment = _evidence_for(finding, seen) if notes else ""
            parts.append(comment + norm.text(name, _duration(finding.within, step), _usual(seen)))
    return "\n".join([_comment(notes.split("\n")) if notes else "", *parts]).lstrip()


def _evidence_for(finding: Finding, seen: Sequence[object]) -> str:
    sanctions, cases = finding.counts or (sum(each is not None for each in seen), len(seen))
    counted = f"{sanctions} of {cases} such cases were sanctioned; {finding.grounds}."
    if not sanctions:
        counted = (
            f"Agents avoid this: it happened {cases} time(s), with no sanction. {finding.grounds}."
        )
    rivals = (
        f"The evidence also fits (probability {each.probability:.3f}): "
        + _Norm(each.content, each.conditions).words()
        for each in finding.rivals
    )
    return _comment([counted, *rivals])


def _comment(lines: Iterable[str]) -> str:
    """A name from a log may hold a line break, which would end the comment."""
    return "".join(f"% {' '.join(line.split())}\n" for line in lines)


def _duration(steps: int, step: timedelta | None) -> str | None:
    if not steps or step is None:
        return str(steps) if steps else None
    name = next(
        n for n in UNITS if n not in ("week", "millisecond") and not steps * step % UNITS[n]
    )
    return f"{name}s({steps * step // UNITS[name]})"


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

    def text(self, name: str, within: str | None, sanction: str | None) -> str:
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
        words = term_text(Text(self.words()))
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

    def words(self) -> str:
        """The norm in the sentences of its declarations."""

        def said(pattern: Pattern) -> str:
            words = inside(pattern.declaration.sentence(pattern.term.args, _PHRASES))
            if pattern.test:
                words += f" ({'over' if pattern.test[1] == '>' else 'at most'} {pattern.test[2]})"
            return words

        def clause(each: Literal) -> str:
            if each.has and each.lacks:
                return f"when {said(each.has)} and not, for the same, {said(each.lacks)}"
            return (
                f"when {said(each.has)}"
                if each.has
                else f"unless {said(each.lacks)}"
                if each.lacks
                else ""
            )

        assert self._pattern is not None
        opening = in_words("obliged" if self._content.lacks else "forbidden", said(self._pattern))
        same = (
            [f"if, for the same, {said(self._content.has)}"]
            if self._content.has and self._content.lacks
            else []
        )
        others = map(clause, sorted(self._others, key=lambda each: not each.has))
        return ", ".join([opening.rstrip("."), *same, *others]) + "."


def _roles(patterns: Iterable[Pattern]) -> set[str]:
    return {
        value
        for pattern in patterns
        for kind, value in zip(pattern.declaration.types, pattern.term.args, strict=True)
        if kind == "agent"
    }


def _joined(goals: Sequence[str]) -> str:
    return goals[0] if len(goals) == 1 else f"({', '.join(goals)})"
