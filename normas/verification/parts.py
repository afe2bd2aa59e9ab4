"""The part of a rule set that can bear on a question. Searching only that loses nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from normas.errors import NormasError
from normas.norms.clauses import Clause, clauses_of, sources_of, subterms
from normas.norms.clock import in_units
from normas.norms.engine.rules import CompiledRules
from normas.norms.norm import Norm
from normas.norms.outline import ECHOES, has_memory, signature
from normas.norms.rule_set import Norms
from normas.norms.state import as_compound
from normas.norms.vocabulary import BUILT_IN_EVENTS, CONVICTED
from normas.prolog.terms import Term, Variable

_EVERY_NORM = "every norm"
_FIRST_DAY = datetime(2024, 1, 1)


class Part:
    """Some clauses that load by themselves.

    Attributes:
        names: The actions, facts and helpers that its rules speak of.
    """

    def __init__(self, clauses: list[Clause], names: frozenset[str], whole: Norms) -> None:
        self.clauses, self.names, self.whole = clauses, names, whole

    @cached_property
    def norms(self) -> Norms:
        """The clauses as a rule set."""
        return Norms(CompiledRules(sources_of(self.clauses, self.whole.name)))

    @cached_property
    def has_memory(self) -> bool:
        """Whether a timeline can show anything that a situation cannot."""
        compiled = self.norms.compiled
        is_dormant = (Norm.of(each).option("dormant") for each in self.clauses if each.norm)
        return has_memory(compiled.rules) or bool(compiled.mentioned & ECHOES) or any(is_dormant)

    @cached_property
    def meaning(self) -> list[Any]:
        """The rules without their words and their variables' names. Equal ones judge alike."""
        rules = [each for each in self.clauses if each.term.name not in ("action", "fact")]
        declared = [(*each.declared, each.term.name) for each in self.clauses if each.declared]
        kinds = sorted(each for each in declared if each[0] in self.names)
        return [kinds, *(_bare(each) for each in rules)]

    def without(self, norm: str) -> "Part":
        """The same, with a norm that never applies."""
        never = ("if", "fail")
        clauses = [
            each.rewritten(Norm.of(each).without("if").adding(never).term)
            if each.norm == norm
            else each
            for each in self.clauses
        ]
        return Part(clauses, self.names, self.whole)


class Parts:
    """Finds the parts of one rule set. It goes by names alone, and so errs on the large side."""

    def __init__(self, norms: Norms) -> None:
        self.norms, self._clauses = norms, clauses_of(norms.compiled.sources)
        self._givers: dict[str, list[int]] = defaultdict(list)
        self._declarations: dict[str, set[int]] = defaultdict(set)
        self._priorities: dict[str | None, set[int]] = defaultdict(set)
        self._directives: set[int] = set()
        for place, clause in enumerate(self._clauses):
            for name in self._gives(clause):
                self._givers[name].append(place)
            if clause.declared:
                self._declarations[clause.declared[0]].add(place)
            elif clause.term.name == "overrides":
                self._priorities[clause.term[1]].add(place)
            elif clause.term.name == ":-" and not clause.helper:
                self._directives.add(place)
        self._needs = [frozenset(self._needed_by(clause)) for clause in self._clauses]
        self._parts: dict[frozenset[str], Part] = {}

    def _gives(self, clause: Clause) -> Iterator[str]:
        """A norm goes by `norm ID`, since an action may have the same name."""
        if clause.norm:
            yield from (f"norm {clause.norm}", _EVERY_NORM)
        elif clause.helper:
            yield clause.helper[0]
        elif clause.term.name in ("starts", "stops", "counts_as"):
            result = as_compound(clause.term[2])
            if result.name not in BUILT_IN_EVENTS:
                yield result.name
            else:
                ids = [result[1]] if isinstance(result[1], str) else self.norms.ids
                yield from (f"norm {each}" for each in ids)

    def _needed_by(self, clause: Clause) -> Iterator[str]:
        if not clause.norm:
            yield from names_in(clause.term)
            return
        norm, compiled = Norm.of(clause), self.norms.compiled
        yield from names_in(norm.without("text", "source", "sanction", "reward").term[2:])
        if norm.option("ladder"):
            yield CONVICTED
        opposing = compiled.opposing(norm.kind, signature(norm.content))
        yield from (f"norm {each}" for each in opposing)

    def around(self, norms: Iterable[str] = (), terms: Iterable[Any] = ()) -> Part:
        """All that can bear on the outcomes of some norms, or on some terms."""
        names = {*(f"norm {each}" for each in norms), *names_in(list(terms))}
        kept, waiting = set[int](), list(names)
        while waiting:
            for place in set(self._givers.get(waiting.pop(), ())) - kept:
                kept.add(place)
                waiting += self._needs[place] - names
                names |= self._needs[place]
        if (key := frozenset(names)) not in self._parts:
            self._parts[key] = Part(self._chosen(kept, names), key, self.norms)
        return self._parts[key]

    def _chosen(self, kept: set[int], names: set[str]) -> list[Clause]:
        """Whoever does anything is an `agent`, so that word needs every declaration."""
        ids = {self._clauses[place].norm for place in kept}
        places = kept | self._directives
        for name in self._declarations if "agent" in names else names:
            places |= self._declarations.get(name, set())
        for norm in ids & self._priorities.keys():
            places |= {at for at in self._priorities[norm] if self._clauses[at].atoms <= ids}
        return [self._clauses[place] for place in sorted(places)]


def in_its_own_steps(norms: Norms, *others: Norms) -> Norms:
    """With units of time and no `:- step`, a step is the finest unit, as it is in examples.

    With no `:- calendar`, step 0 is a Monday that begins a year.
    """
    timings = [each.compiled.timing for each in (norms, *others)]
    lengths = {each.step for each in timings if each.step}
    if len(lengths) > 1:
        raise NormasError(
            f"a step is {in_units(min(lengths))} in one rule set and {in_units(max(lengths))} in "
            "the other, so no timeline can be given to both. Give them the same step, and write "
            "their durations with units, as in days(2)"
        )
    lengths = lengths or {each.finest for each in timings if each.finest}
    if any(each.by_calendar for each in timings):
        origin = next((each.origin for each in timings if each.origin), _FIRST_DAY)
        return Norms(
            norms.compiled.on_timeline(min(lengths), norms.compiled.timing.origin or origin)
        )
    return norms.with_step(min(lengths)) if lengths else norms


def names_in(value: Any) -> Iterator[str]:
    """Every name in a term, and each norm whose echo, enactment or repeal it speaks of."""
    for part in subterms(list(value) if type(value) is tuple else value):
        if type(part) is str:
            yield part
        elif isinstance(part, Term):
            yield part.name
            if part.name in (*BUILT_IN_EVENTS, CONVICTED) and part.args:
                yield f"norm {part[1]}" if isinstance(part[1], str) else _EVERY_NORM


def _bare(clause: Clause) -> list[Any]:
    term = Norm.of(clause).without("text", "source").term if clause.norm else clause.term
    numbers: dict[Variable, int] = {}
    return [
        numbers.setdefault(part, len(numbers))
        if isinstance(part, Variable)
        else signature(part)
        if isinstance(part, Term)
        else [len(part)]
        if isinstance(part, list)
        else repr(part)
        for part in subterms(term)
    ]
