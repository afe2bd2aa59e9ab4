"""Facts that follow the attributes of agents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from normas.errors import NormasError, suggestion
from normas.prolog.terms import Term
from normas.society.names import Names
from normas.society.witnesses import Agent


class Bindings:
    """Knows what the timeline has been told of each bound fact, and so what has changed."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._functions: dict[str, tuple[Callable[[Agent], Any], type, bool]] = {}
        self._told: dict[str, dict[Any, Term]] = {}
        self._held: dict[Any, list[Term]] | None = None

    def __bool__(self) -> bool:
        return bool(self._functions)

    def add(self, fact: str, function: Callable[[Agent], Any], of: type) -> None:
        """Bind a fact about one agent, which may have one value."""
        declared = self.names.vocabulary.declarations.values()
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
        self._functions[fact] = function, of, len(fitting[0].types) == 2
        self._told.setdefault(fact, {})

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

    def changes(self, names: Iterable[Any] | None) -> list[Term]:
        """The starts and stops that would bring the facts about some agents, or all, up to date."""
        if self._held is not None and names is not None:
            return [change for name in names for change in self._held.get(name, ())]
        everyone, found = self.names.model.agents, []
        if names is None:
            members = dict(zip(map(self.names.of, everyone), everyone, strict=True)) if self else {}
        else:
            members = {n: agent for n in names if (agent := self.names.agent(n)) in everyone}
        for fact, (function, of, has_value) in self._functions.items():
            told = self._told[fact]
            # Those who have left with the fact still holding count too.
            for name in {**members, **told} if names is None else names:
                agent, before = members.get(name), told.get(name)
                value = function(agent) if isinstance(agent, of) else None
                if has_value:
                    now = None if value is None else self.names.term((fact, name, value), "fact")
                elif bool(value) == (before is not None):
                    continue
                else:
                    now = Term((fact, name)) if value else None
                if now != before:
                    found += [Term((how, t)) for how, t in (("stop", before), ("start", now)) if t]
        return found

    def confirm(self, changes: Iterable[Term]) -> None:
        """Note that the timeline is being told of these."""
        for how, fact in changes:
            if how == "start":
                self._told[fact[0]][fact[1]] = fact
            else:
                del self._told[fact[0]][fact[1]]
