"""Facts that follow the attributes of agents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from normas.errors import NormasError, suggestion
from normas.norms.rule_set import Norms
from normas.prolog.terms import Term
from normas.society.agents import Agent
from normas.society.names import Names
from normas.timelines.history import History


@dataclass
class _Binding:
    """One bound fact.

    Attributes:
        told: For each name, what the timeline has been told holds.
        is_new: Whether the timeline may have the fact from before it was bound.
    """

    fact: str
    function: Callable[[Any], Any]
    of: type
    has_value: bool
    is_new: bool
    told: dict[Any, Term] = field(default_factory=dict)


class Bindings:
    """Finds what the timeline must be told, so that each bound fact is as its attribute is.

    Attributes:
        frozen: The names whose facts stay as they are for the rest of this step.
    """

    def __init__(self, names: Names, history: History) -> None:
        self._names = names
        self._history = history
        self._bound: dict[str, _Binding] = {}
        self._held: dict[Any, list[Term]] | None = None
        self._with_effects: tuple[Norms | None, set[str]] = None, set()
        self.frozen: set[Any] = set()

    def __bool__(self) -> bool:
        return bool(self._bound)

    def add(self, fact: str, function: Callable[[Any], Any], of: type) -> None:
        """Bind a fact about one agent, which may have one value."""
        declared = self._names.vocabulary.declarations.values()
        facts = [each for each in declared if each.kind == "fact"]
        fitting = [
            f for f in facts if f.name == fact and f.types[:1] == ("agent",) and len(f.types) <= 2
        ]
        if not fitting:
            hint = suggestion(fact, {each.name for each in facts} - {fact})
            raise NormasError(
                f"{fact} is not declared as a fact about an agent, with at most one value{hint}"
            )
        if not callable(function):
            raise NormasError(
                f"{fact} must be bound to a function of the agent, not {function!r:.40}"
            )
        now, earlier = self._history.now, self._bound.get(fact)
        is_new = now.step > 1 or bool(now.changes)
        told = earlier.told if earlier else {}
        self._bound[fact] = _Binding(fact, function, of, len(fitting[0].types) == 2, is_new, told)

    def decides(self, fact: Term) -> bool:
        """Whether an attribute says if a fact holds."""
        binding = self._bound.get(fact[0])
        if binding is None or len(fact) != 2 + binding.has_value:
            return False
        return isinstance(self._names.agent(fact[1]), binding.of)

    def forget(self, name: Any) -> None:
        """A newcomer's timeline has been told nothing."""
        for binding in self._bound.values():
            binding.told.pop(name, None)

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """Read everyone's attributes once, for many questions between which nothing happens."""
        held = defaultdict(list)
        for change in self.changes(None):
            held[change[1][1]].append(change)
        self._held = held
        try:
            yield
        finally:
            self._held = None

    def _changed_by_rules(self) -> set[str]:
        if (norms := self._history.norms) is not self._with_effects[0]:
            effects = (r for r in norms.compiled.rules if r.statement in ("starts", "stops"))
            self._with_effects = norms, {rule.head.name for rule in effects}
        return self._with_effects[1]

    def recurring(self, changes: Iterable[Term]) -> list[Term]:
        """Those of some changes that each step is told again, since a rule may undo them."""
        return [change for change in changes if change[1][0] in self._changed_by_rules()]

    def changes(self, names: Sequence[Any] | None) -> list[Term]:
        """The starts and stops that would bring the facts about some agents, or all, up to date."""
        if not self._bound:
            return []
        if self._held is not None and names is not None:
            return [change for name in names for change in self._held.get(name, ())]
        by_rules = self._changed_by_rules()
        found: list[Term] = []
        for binding in self._bound.values():
            # Those who have left with the fact still holding count too.
            concerned = (
                [*{**binding.told, **dict.fromkeys(self._names)}] if names is None else names
            )
            if binding.has_value or binding.is_new or binding.fact in by_rules:
                members = self._names.members(concerned)
                found += self._with_terms(binding, members, binding.fact in by_rules)
            else:
                self._add_flipped(binding, concerned, found)
        return [each for each in found if each[1][1] not in self.frozen] if self.frozen else found

    def _add_flipped(self, binding: _Binding, names: Sequence[Any], found: list[Term]) -> None:
        """The usual case: a fact with no value, which nothing else changes."""
        known, everyone, told = self._names.agents, self._names.model.agents, binding.told
        for name in names:
            agent = known[name] if name in known else self._names.agent(name)
            if isinstance(agent, binding.of) and agent in everyone and binding.function(agent):
                if name not in told:
                    found.append(Term(("start", Term((binding.fact, name)))))
            elif name in told:
                found.append(Term(("stop", Term((binding.fact, name)))))

    def _with_terms(
        self, binding: _Binding, agents: Mapping[Any, Agent], is_changed_by_rules: bool
    ) -> Iterator[Term]:
        for name, agent in agents.items():
            is_covered = isinstance(agent, binding.of)
            now = self._fact(binding, name, binding.function(agent)) if is_covered else None
            before = [binding.told[name]] if name in binding.told else []
            if is_covered and (is_changed_by_rules or binding.is_new):
                before += self._perhaps_held(binding, name)
            elif before == [now]:
                continue
            yield from (Term(("stop", fact)) for fact in dict.fromkeys(before) if fact != now)
            if now:
                yield Term(("start", now))

    def _fact(self, binding: _Binding, name: Any, value: Any) -> Term | None:
        if not binding.has_value:
            return Term((binding.fact, name)) if value else None
        return None if value is None else self._names.term((binding.fact, name, value), "fact")

    def _perhaps_held(self, binding: _Binding, name: Any) -> list[Term]:
        if not binding.has_value:
            return [Term((binding.fact, name))]
        history = self._history
        known = history.timeline.facts_about(name, history.now.step)
        return [fact for fact in known if fact[:2] == (binding.fact, name) and len(fact) == 3]

    def tell(self, names: Sequence[Any] | None) -> None:
        """Bring the facts about some agents, or about all, up to date in the step under way."""
        changes = self.changes(names)
        for how, fact in changes:
            told = self._bound[fact[0]].told
            if how == "start":
                told[fact[1]] = fact
            elif told.get(fact[1]) == fact:
                del told[fact[1]]
        self._history.now.change(changes)
        for binding in self._bound.values() if names is None else ():
            binding.is_new = False
