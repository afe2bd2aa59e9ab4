"""What a rule set declares, and the checks that input goes through."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeAlias

from normas.errors import NormasError, suggestion
from normas.prolog.syntax import composed, parse_number, parse_term
from normas.prolog.terms import Term, term_text
from normas.prolog.wire import SEPARATOR

TermLike: TypeAlias = str | Sequence[Any]

SANCTIONED = "sanctioned"  # a ledger's note in a trace, which is no event unless it is declared
RECORDS = "run_record"  # a trace's column for what else a run must say
NAMINGS = "normas_namings"  # a model's attribute: how each of its institutions names agents
CONVICTED = "convicted"
# The two facts of `load/convictions.pl`.
ON_RECORD, CONVICTIONS_GIVEN = "on record", "convictions are given"
SOME_NUMBER = "some number of"
_VERBS_AFTER_I = {"is": "am", "has": "have", "does": "do", "goes": "go"} | {
    verb: verb for verb in ("was", "had", "did", "can", "will", "must")
}
_OF_THE_NARRATOR = {"their": "my", "themselves": "myself", "they had": "I had"}
_OF_THE_NARRATOR |= {"what they were": "what I was", "what they are": "what I am"}
_OF_THE_NARRATOR |= {"what they": "what I"}
_OPENS_A_CLAUSE = re.compile(r"(?:^|\b(?:that|what|how|why|when|while|where|because|if) )$")
_OWN_WORDS = re.compile(rf"\b(?:{'|'.join(_OF_THE_NARRATOR)})\b")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_FORBIDDEN = re.compile(f"[\0{SEPARATOR}\ud800-\udfff]")
BUILT_IN_EVENTS = {"enact": (1,), "repeal": (1,), "violated": (2, 3), "fulfilled": (2, 3)}


@dataclass(frozen=True)
class Declaration:
    """An action or a fact. A type is agent, number, text, thing, or a tuple of choices."""

    name: str
    kind: str
    template: str
    parameters: tuple[str, ...]
    types: tuple[str | tuple[str, ...], ...]
    open: bool
    internal: bool
    means: str = field(default="", repr=False)
    simply: str = field(default="", repr=False)
    if_shown: str = field(default="", repr=False)
    unless_shown: str = field(default="", repr=False)

    @cached_property
    def literal(self) -> "Declaration":
        """The declaration as a model is asked it sentence by sentence: in its simple wording."""
        return replace(self, template=self.simply or self.template, means="", simply="")

    def sentence(
        self, args: Sequence[Any], phrases: Mapping[Any, str] | None = None, *, agree: bool = True
    ) -> str:
        """Fill the sentence. An argument that is None reads as someone or something.

        With `agree`, it is put in the first person where it is about "I".
        """
        words = {}
        for name, kind, value in zip(self.parameters, self.types, args, strict=True):
            if value is None:
                vague = {"agent": "someone", "number": SOME_NUMBER}
                words[name] = vague.get(str(kind), "something")
            elif isinstance(value, tuple | list):
                words[name] = term_text(value)
            elif isinstance(kind, tuple):
                words[name] = str(value).replace("_", " ")
            elif kind == "number":
                words[name] = str(value)
            else:
                words[name] = (phrases or {}).get(value, str(value))
        template = self.template
        for name, kind in zip(self.parameters, self.types, strict=True):
            if agree and kind == "agent" and words[name] == "I":
                template = _in_first_person(template, f"{{{name}}}")
        return _PLACEHOLDER.sub(lambda found: words.get(found[1], found[0]), template)


def _in_first_person(template: str, narrator: str) -> str:
    """A template in which a placeholder is "I", "me" or "my", as its place requires."""
    template = template.replace(f"{narrator}'s", "my")
    if template.startswith(narrator):
        template = _OWN_WORDS.sub(lambda found: _OF_THE_NARRATOR[found[0]], template)

    def agreed(found: re.Match[str]) -> str:
        word = found[1] or ""
        opens_a_clause = _OPENS_A_CLAUSE.search(found.string[: found.start()])
        if not (opens_a_clause or word in _VERBS_AFTER_I or word.endswith("ed")):
            return f"me {word}".rstrip()
        is_present = re.fullmatch(r"\w+[^aisu]s", word) and word not in _VERBS_AFTER_I
        plain = re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub("(?<=..)ies$", "y", word))
        return f"I {plain if is_present else _VERBS_AFTER_I.get(word, word)}".rstrip()

    template = re.sub(rf"{re.escape(narrator)}(?: (\w+))?", agreed, template)
    return template[:1].upper() + template[1:]


def as_term(value: TermLike) -> Term:
    """Take Prolog text, or a tuple of a name and its arguments."""
    if isinstance(value, str):
        return parse_term(value)
    if isinstance(value, tuple | list) and value and isinstance(value[0], str):
        return Term(value)
    raise NormasError(f"{value!r:.80} is not a term; write ('pay', 'ann') or 'pay(ann)'")


def is_change(event: Term) -> bool:
    """Whether an input starts or stops a fact."""
    return event[0] in ("start", "stop") and len(event) == 2 and isinstance(event[1], tuple)


def as_list(values: Iterable[Any]) -> list[Any]:
    """Take many terms or names, or just one."""
    return [values] if isinstance(values, str | Term) else list(values)


def checked_argument(value: object) -> str | int | float:
    """Return a finite number as a plain Python value, or a name in its composed spelling.

    A whole number is an `int`, however it came, and a Mesa agent is its name.
    """
    if isinstance(value, str):
        if bad := _FORBIDDEN.search(value):
            raise NormasError(f"the name {value!a:.80} holds the character U+{ord(bad[0]):04X}")
        return composed(str(value))
    if not isinstance(value, bool):
        if isinstance(value, numbers.Integral):
            return int(value)
        if isinstance(value, numbers.Real | Decimal) and math.isfinite(value):
            number = float(value)
            return int(number) if number.is_integer() and abs(number) < 2**53 else number
    if hasattr(value, "unique_id") and hasattr(value, "model"):
        return _name_of(value)
    shown = "_" if value is None else term_text(value) if isinstance(value, Term) else repr(value)
    raise NormasError(f"the argument {shown:.80} is neither a name nor a finite number")


def _name_of(agent: Any) -> str | int | float:
    """What the institutions of an agent's model call it, or else its id."""
    names = {name(agent) for name in getattr(agent.model, NAMINGS, ())} or {agent.unique_id}
    if len(names) > 1:
        raise NormasError(
            f"agent {agent.unique_id} has a name in each of several institutions; "
            "give the one that is meant, as in law.name_of(agent)"
        )
    return checked_argument(names.pop())


def checked_choice(choices: tuple[str, ...], value: object) -> str:
    """One of the values that a `one_of` lists."""
    choice = checked_argument(value)
    if choice not in choices:
        hint = suggestion(str(choice), choices)
        raise NormasError(f"{choice!s:.80} is none of {', '.join(choices)}{hint}")
    return str(choice)


def checked_value(kind: str | tuple[str, ...], value: object) -> str | int | float:
    """An argument of a declared type."""
    if isinstance(kind, tuple):
        return checked_choice(kind, value)
    return checked_number(value) if kind == "number" else checked_argument(value)


def checked_number(value: object) -> str | int | float:
    """As `checked_argument`, where a number is declared: there `12.10` is 12.1, and no id."""
    number = parse_number(value) if isinstance(value, str) else None
    return checked_argument(value if number is None else number)


class Vocabulary:
    """The declarations and the norm ids of a rule set.

    Attributes:
        conviction: The name of the event of a conviction, if the rules have any use for one.
        built_in: The name and arity of each event that needs no declaration.
    """

    def __init__(
        self,
        declarations: Iterable[Declaration],
        norm_ids: Iterable[str],
        conviction: str | None = None,
    ) -> None:
        self.declarations = {(d.name, len(d.types)): d for d in declarations}
        self.norm_ids = frozenset(norm_ids)
        self.conviction = conviction
        self.built_in = {(name, n) for name, arities in BUILT_IN_EVENTS.items() for n in arities}
        if conviction:
            self.built_in.add((conviction, 2))

    def is_built_in(self, term: Sequence[Any]) -> bool:
        """Whether a term is an event of the language, whose first argument is a norm's id."""
        return (term[0], len(term) - 1) in self.built_in

    def convictions(self, convicted: Iterable[tuple[str, Any]]) -> list[Term]:
        """The events for some pairs of a norm and an agent, as far as these rules hear of them."""
        if self.conviction is None:
            return []
        return [Term((self.conviction, *pair)) for pair in convicted if pair[0] in self.norm_ids]

    def find(self, term: Sequence[Any]) -> Declaration | None:
        """The declaration that a term belongs to."""
        return self.declarations.get((term[0], len(term) - 1))

    def is_action(self, term: Sequence[Any]) -> bool:
        """Whether a term is a declared action."""
        declared = self.find(term)
        return declared is not None and declared.kind == "action"

    def agents_in(self, term: Sequence[Any]) -> list[Any]:
        """The arguments of a term that are declared as agents."""
        declared = self.find(term)
        typed = zip(declared.types, term[1:], strict=True) if declared else ()
        return [value for kind, value in typed if kind == "agent"]

    def renamed(self, term: Term, names: Mapping[Any, Any]) -> Term:
        """The term, or the start or stop of a fact, with other names for some of its agents."""
        declared = self.find(term)
        if declared is None:
            if is_change(term):
                return Term((term[0], self.renamed(term[1], names)))
            return term
        typed = zip(declared.types, term[1:], strict=True)
        return Term((term[0], *(names.get(v, v) if kind == "agent" else v for kind, v in typed)))

    def understands(self, event: Term) -> bool:
        """Whether an input is about a declared action or fact, or about one of the norms."""
        if (event[0], len(event) - 1) in self.declarations:
            return True
        if self.is_built_in(event):
            return event[1] in self.norm_ids
        return self.find(event[1] if is_change(event) else event) is not None

    def resolve(self, name: str, arity: int) -> tuple[str, str]:
        """Return a name as it is declared, in any letter case, and `event` or `fact`."""
        if declared := self.declarations.get((name, arity)):
            return name, "fact" if declared.kind == "fact" else "event"
        if (name, arity) in self.built_in:
            return name, "event"
        known = [*self.declarations, *sorted(self.built_in)]
        alike = [key for key in known if key[0].casefold() == composed(name).casefold()]
        fitting = [key for key in alike if key[1] == arity]
        if len(fitting) == 1:
            return self.resolve(*fitting[0])
        if alike and not fitting:
            raise NormasError(f"{alike[0][0]} takes {alike[0][1]} argument(s), not {arity}")
        near = suggestion(name, [*(key[0] for key in known), "start", "stop", "tick"])
        raise NormasError(f"{name:.80}/{arity} is not declared as an action or fact{near}")

    def check_norm(self, norm: object) -> str:
        """Return a norm's id, or raise with the nearest one."""
        if not isinstance(norm, str) or composed(norm) not in self.norm_ids:
            raise NormasError(f"unknown norm id {norm}{suggestion(str(norm), self.norm_ids)}")
        return composed(norm)

    def checked(self, value: TermLike, *, blanks: bool = False) -> Term:
        """Return a declared action or fact, or an event of the language, with plain arguments."""
        term = as_term(value)
        name, _ = self.resolve(term.name, len(term.args))
        if (name, len(term.args)) in self.built_in:
            norm, *rest = term.args
            agent = [checked_argument(part) for part in rest[:1]]
            return Term((name, self.check_norm(norm), *agent, *map(self.checked, rest[1:])))
        values: list[Any] = []
        for kind, value in zip(
            self.declarations[name, len(term.args)].types, term.args, strict=True
        ):
            values.append(None if blanks and value is None else checked_value(kind, value))
        return Term((name, *values))

    def declared(self, term: Sequence[Any]) -> Declaration:
        """The declaration of a term that is known to have one."""
        return self.declarations[term[0], len(term) - 1]

    def is_fact(self, term: Sequence[Any]) -> bool:
        """Whether a term is a declared fact."""
        declared = self.find(term)
        return declared is not None and declared.kind == "fact"

    def checked_input(self, value: TermLike, *, blanks: bool = False) -> Term:
        """As `checked`, but the term may also be `start(Fact)` or `stop(Fact)`."""
        term = as_term(value)
        change = term.name.lower()
        if change not in ("start", "stop") or len(term.args) != 1:
            return self.checked(term, blanks=blanks)
        fact = self.checked(term[1], blanks=blanks)
        if not self.is_fact(fact):
            raise NormasError(f"{fact.name} is an event, so it cannot {change}: give it as it is")
        return Term((change, fact))
