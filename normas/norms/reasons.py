"""The engine's reasons, as data and in the rule file's own sentences."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from normas.norms.clauses import clauses_of, substituted, subterms
from normas.norms.clock import Clock
from normas.norms.engine.rules import CompiledRules
from normas.norms.vocabulary import SOME_NUMBER
from normas.prolog.terms import Term, Variable, on_one_line, term_text

SHORT_LINES = 8

_ABOUT_A_TERM = {
    "holds": "{}",
    "test": "{}",
    "earlier": "When the duty opened: {}",
    "deadline": "The deadline came: {}",
    "exception": "Exception: {}",
    "unknown": "Unknown: {}",
}
_SIGNS = {"+": "+", "-": "-", "*": "×", "/": "/"}  # noqa: RUF001
COMPARISONS = {">": "more than", "<": "less than", ">=": "at least", "=<": "at most"}
COMPARISONS |= {"=:=": "exactly", "=\\=": "other than", "\\==": "other than", "\\=": "other than"}
# Where no unit follows, as in "signed on some number of."
_DANGLING = re.compile(rf"{SOME_NUMBER}(?! (?!(?:in|on|at|to|for|by|from|and|or)\b)\w)")
_PLAIN_OPENINGS = ("the ", "a ", "an ", "my ", "person ", "someone ", "it is no", "agent ", "case ")
_MODALITIES = {
    "forbidden": "It is a violation if {}.",
    "obliged": "The duty is met only if {}.",
    "permitted": "It is no violation if {}.",
    "exempt": "It is not required that {}.",
}
_ABOUT_A_NORM = {
    "overridden_by": "It is overridden by {}.",
    "conflicts_with": "It conflicts with {}, and neither outranks the other.",
}
_PRINCIPLES = {
    "specific": "{} wins over {} because it is more specific.",
    "later": "{} wins over {} because it is later.",
}
_PLAIN = {
    "log_ended": "The log ended while it was open.",
    "not_in_force": "The norm is not in force.",
    "settled": "The duty that this opened has already been settled.",
    "not_bound": "The norm binds someone else.",
    "no_breach": "A permission or an exemption cannot be breached.",
    "supposing": "In one of the ways in which it can come about:",
    "not_kept": "The facts of that step are gone; open the monitor with explain=True to keep them.",
}


@dataclass(frozen=True)
class Reason:
    """One ground of an outcome.

    Attributes:
        kind: Such as `holds` or `exception`. The manual's page on monitors lists them all.
        sentence: The reason in words.
        term: The fact, event or goal that it is about, if any.
        norm: The id of the norm that it is about, if any.
        file: The rule file in which that norm or rule stands.
        line: Its line there.
        quote: The words of the story that show the term, if a model gave them.
    """

    kind: str
    sentence: str
    term: Any = None
    norm: str | None = None
    file: str | None = None
    line: int | None = None
    quote: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The fields that are set, ready for JSON."""
        term = None if self.term is None else term_text(self.term)
        fields = {"term": term, "norm": self.norm, "file": self.file, "line": self.line}
        fields["quote"] = self.quote
        given = {name: value for name, value in fields.items() if value is not None}
        return {"kind": self.kind, **given, "sentence": self.sentence}


def with_quote(sentence: str, quote: str | None) -> str:
    """A sentence, and after it the story's words for it."""
    return f'{sentence} ("{quote}")' if quote else sentence


def opening(text: str) -> str:
    """Start a sentence with a capital, unless that would respell a name."""
    plain = text.startswith(_PLAIN_OPENINGS)
    return text[0].upper() + text[1:] if plain else text


def inside(sentence: str) -> str:
    """A sentence as part of another: with no full stop, and no capital unless it is a name's."""
    first, space, rest = sentence.rstrip(".").partition(" ")
    is_plain = first in ("The", "A", "An", "It", "There", "Someone", "Person") and space
    return f"{first.lower() if is_plain else first}{space}{rest}"


def in_words(modality: str, content: str) -> str:
    """A norm as one sentence, from its modality and the sentence of its content."""
    return _MODALITIES[modality].format(inside(content))


def _value(value: Any) -> str:
    return "something" if value is None else str(value)


def _arithmetic(formula: Any, is_part: bool = False) -> str:
    match formula:
        case (sign, first, second) if sign in _SIGNS:
            text = f"{_arithmetic(first, True)} {_SIGNS[sign]} {_arithmetic(second, True)}"
            return f"({text})" if is_part else text
    return "that number" if formula is None else term_text(formula)


def conjuncts(goal: Any) -> Iterator[Any]:
    """The goals that commas join."""
    match goal:
        case (",", first, second):
            yield from conjuncts(first)
            yield from conjuncts(second)
        case _:
            yield goal


def _agent_places(compiled: CompiledRules, rules: list[tuple[Any, ...]]) -> set[int]:
    """The arguments of a helper that its clauses use as agents, since those may be numbers."""
    places = set()
    for head, body in rules:
        parts = [part for part in subterms(body) if isinstance(part, Term)]
        agents = [agent for part in parts for agent in compiled.vocabulary.agents_in(part)]
        places |= {at for at, each in enumerate(head.args) if each in agents}
    return places


def _is_atomic(value: Any) -> bool:
    return not isinstance(value, tuple | list)


def bullets(headline: str, reasons: Iterable[Reason], full: bool) -> list[str]:
    """A headline and its reasons. Unless `full`, exceptions that did not hold are left out."""
    hidden = ("norm",) if full else ("norm", "no_exception")
    shown = [reason for reason in reasons if reason.kind not in hidden]
    # What decided the matter must survive the cut, and plain facts need not.
    spare = [] if full else [r for r in shown if r.kind in ("holds", "test", "unknown", "absent")]
    dropped = set(map(id, spare[SHORT_LINES:]))
    lines = [f"  - {with_quote(r.sentence, r.quote)}" for r in shown if id(r) not in dropped]
    if dropped:
        lines.append(f"  - ... and {len(dropped)} more.")
    return list(map(on_one_line, [headline, *lines]))


@dataclass(frozen=True)
class Narrator:
    """Puts terms and reasons into words.

    Attributes:
        phrases: How to name the agents.
        quotes: The words of a story that show each term.
        literal: Whether to use the simple wordings, which are meant for a classifier.
    """

    compiled: CompiledRules
    phrases: Mapping[Any, str] = field(default_factory=dict)
    clock: Clock | None = None
    quotes: Mapping[Term, str] = field(default_factory=dict)
    literal: bool = False

    def during(self, step: int) -> str:
        """Words such as `in step 3` or `on 2024-03-01`."""
        return self.clock.during(step) if self.clock else f"in step {step}"

    def _due(self, deadline: Any) -> str:
        return "" if deadline == "inf" else f", with its deadline {self.during(deadline)}"

    def name(self, agent: Any) -> str:
        """The phrase for an agent. A bare number would read as a count."""
        if type(agent) is int and agent not in self.phrases:
            declared = self.compiled.vocabulary.declarations.values()
            is_a_log = any(each.parameters[:1] == ("Case",) for each in declared)
            return f"{'case' if is_a_log else 'agent'} {agent}"
        return "someone" if agent is None else self.phrases.get(agent, str(agent))

    def cite(self, norm: str) -> str:
        """A norm's id with its file and line."""
        info = self.compiled.norms[norm]
        return f"{info.current_id} ({info.file}:{info.line})"

    def sentence(self, goal: Any) -> str:
        """A fact, an event or a whole condition, as one sentence."""
        text = self._clause(goal)
        text = on_one_line(opening(text))
        return text if text.endswith(("!", "?")) else f"{text}."

    def denial(self, goal: Any) -> str:
        """The sentence that a fact, an event or a whole condition does not hold."""
        text = self._clause(goal).replace("some number", "any number")
        return f"It is not the case that {inside(text)}."

    def _clause(self, goal: Any) -> str:
        term = Term.of(goal) if isinstance(goal, str) else goal
        vocabulary = self.compiled.vocabulary
        if declared := vocabulary.find(term):
            typed = zip(declared.types, term[1:], strict=True)
            numbered = {v: self.name(v) for kind, v in typed if kind == "agent" and type(v) is int}
            declared = declared.literal if self.literal else declared
            words = declared.sentence(
                term[1:], {**self.phrases, **numbered}, agree=not self.literal
            )
            return _DANGLING.sub("some number", words.rstrip("."))
        match term:
            case ("is", int() | float() as result, formula):
                return f"{_arithmetic(formula)} comes to {result}"
            case (sign, first, second) if sign in COMPARISONS:
                return f"{_arithmetic(first)} is {COMPARISONS[sign]} {_arithmetic(second)}"
            case (",", "true", only) | (",", only, "true"):
                return self._clause(only)
            case (",", first, second):
                return f"{self._part(first)} and {self._part(second)}"
            case (";", first, second):
                return f"{self._part(first)} or {self._part(second)}"
            case ("\\+", inner):
                return f"it is not so that {self._part(inner)}"
            case ("violated" | "fulfilled" as kind, norm, agent, *_):
                return f"{self.name(agent)} {kind} {norm or 'a norm'}"
            case ("convicted" | "convicted under", norm, agent) if vocabulary.is_built_in(term):
                return f"{self.name(agent)} was convicted under {norm or 'a norm'}"
            case ("start" | "stop" as change, fact):
                when = "now" if change == "start" else "no longer"
                return f"it is {when} so that {self._part(fact)}"
            case ("enact" | "repeal" as change, norm):
                return f"{norm or 'a norm'} was {change}ed"
            case ("plays", agent, str(role)):
                return f"{self.name(agent)} plays the role of {role.replace('_', ' ')}"
            case ("now", int() as step):
                return f"it is step {step}"
            case (name, *values) if name.isidentifier() and all(map(_is_atomic, values)):
                return self._of_a_helper(name, values)
        return term_text(goal)

    def _of_a_helper(self, name: str, values: list[Any]) -> str:
        """A helper has no sentence. It is told by its body, or as in "the quota is 10"."""
        clauses = [
            c.term for c in clauses_of(self.compiled.sources) if c.helper == (name, len(values))
        ]
        rules = [term.args for term in clauses if term.name == ":-" and values]
        if len(clauses) == len(rules) == 1 and None not in values:
            head, body = rules[0]
            goals = conjuncts(substituted(body, dict(zip(head.args, values, strict=True))))
            told = [goal for goal in goals if goal[0] not in ("\\==", "\\=")]
            is_known = not any(isinstance(part, Variable) for part in subterms(told))
            if told and is_known and all(map(self.compiled.vocabulary.find, told)):
                return " and ".join(map(self._part, told))
        agents = _agent_places(self.compiled, rules)
        words = name.replace("_", " ")
        named = [self.name(v) if at in agents else _value(v) for at, v in enumerate(values)]
        if values and len(values) - 1 not in agents and isinstance(values[-1], int | float):
            owner = f" of {' and '.join(named[:-1])}" if named[:-1] else ""
            return f"the {words}{owner} is {named[-1]}"
        return f'"{words}" is true' + (f" of {' and '.join(named)}" if named else "")

    def _part(self, goal: Any) -> str:
        compound = isinstance(goal, tuple) and goal[0] in (",", ";")
        return f"({inside(self._clause(goal))})" if compound else inside(self._clause(goal))

    def wording(self, norm: str) -> str:
        """A norm's own text, or else its content."""
        info = self.compiled.norms[norm]
        return " ".join(info.text.split()) or in_words(info.modality, self._clause(info.content))

    def reasons(self, norm: str, found: Iterable[Any]) -> tuple[Reason, ...]:
        """The norm itself, and then what the engine found."""
        grounds = map(self._quoted, map(self._reason, found))
        return (self._about("norm", norm, self.wording(norm)), *grounds)

    def _quoted(self, reason: Reason) -> Reason:
        term = Term.of(reason.term) if isinstance(reason.term, str) else reason.term
        quote = next((words for each, words in self.quotes.items() if each == term), None)
        return replace(reason, quote=quote) if quote else reason

    def _about(self, kind: str, norm: str, sentence: str) -> Reason:
        info = self.compiled.norms[norm]
        return Reason(kind, sentence, None, info.current_id, info.file, info.line)

    def _reason(self, found: Any) -> Reason:
        match found:
            case str(kind):
                return Reason(kind, _PLAIN[kind])
            case ("absent" | "lacking" | "failed" as kind, term):
                return Reason(kind, self.denial(term), term)
            case ("no_exception" as kind, term):
                return Reason(kind, f"No exception applies: {inside(self.denial(term))}.", term)
            case ("such_that" as kind, term):
                return Reason(kind, f"It counts only if {inside(self.sentence(term))}.", term)
            case (kind, term) if kind in _ABOUT_A_TERM:
                return Reason(kind, _ABOUT_A_TERM[kind].format(self.sentence(term)), term)
            case (kind, norm):
                return self._about(kind, norm, _ABOUT_A_NORM[kind].format(self.cite(norm)))
            case ("set_aside", norm, winner):
                words = f"{self.cite(norm)} opposes it, but is overridden by {self.cite(winner)}."
                return self._about("set_aside", norm, words)
            case ("prevails", winner, loser, principle):
                ids = (self.compiled.norms[each].current_id for each in (winner, loser))
                return self._about("prevails", winner, _PRINCIPLES[principle].format(*ids))
            case ("counts_as", cause, event, place):
                file, line = self.compiled.place(place)
                act, meaning = self.sentence(cause).rstrip("."), inside(self.sentence(event))
                words = f"{act}, which counts as this: {meaning} ({file}:{line})."
                return Reason("counts_as", words, cause, None, file, line)
            case ("rung", agent, count, rungs):
                some = f"{count} or more" if count and count + 1 == rungs else count or "no"
                words = (
                    f"{self.name(agent)} has {some} conviction(s) that still count under this "
                    f"norm, so the sanction is number {count + 1} of its {rungs}."
                )
                return Reason("rung", opening(words), Term(found))
            case ("opened", step, deadline):
                words = f"The duty opened {self.during(step)}{self._due(deadline)}."
                return Reason("opened", words, Term(found))
            case ("open", content, step, deadline):
                words = f"A duty from {self.during(step)[3:]} is still open{self._due(deadline)}: "
                return Reason("open", words + self.sentence(content), content)
            case ("ongoing", kind, content):
                words = f"The outcome for {content} is still {kind}, as was reported earlier."
                return Reason("ongoing", words, content)
            case ("unknown", term, step, chance):
                odds = "" if chance is None else f", with probability {chance:.2f}"
                return Reason(
                    "unknown", f"Unknown {self.during(step)}{odds}: {self.sentence(term)}", term
                )
            case ("sampled", count, _):
                words = f"Too many unknowns may matter to try every way, so {count:,} were sampled."
                return Reason("sampled", words)
            case ("too_many", count, limit):
                words = (
                    f"It depends on {count} unknowns, too many to branch on (the limit is {limit})."
                )
                return Reason("too_many", words)
        raise AssertionError(f"the engine gave an unknown reason: {found}")
