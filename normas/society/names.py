"""Between a model's agents and the names that Prolog knows them by."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import mesa

from normas.errors import NormasError
from normas.norms.vocabulary import NAMINGS, TermLike, Vocabulary, as_term, checked_argument
from normas.prolog.syntax import composed
from normas.prolog.terms import Term
from normas.society.agents import Agent


def known_as(name: Any) -> str:
    """What others call an agent."""
    return name if isinstance(name, str) else f"Agent {name}"


class Names:
    """Names agents, finds them again, and checks the terms that they stand in.

    As a collection, it has the names of those who are in the model.
    """

    def __init__(
        self, model: mesa.Model, name: Callable[[Any], Any], vocabulary: Vocabulary
    ) -> None:
        self.model, self._name = model, name
        self.agents: dict[Any, Agent] = {}
        self._listed_at: object = None
        vars(model).setdefault(NAMINGS, []).append(name)
        self.use(vocabulary)

    def use(self, vocabulary: Vocabulary) -> None:
        """Check terms against these declarations from now on."""
        self.vocabulary = vocabulary
        self._places: dict[str, dict[tuple[str, int], Sequence[int]]] = {"event": {}, "fact": {}}
        for (name, arity), each in vocabulary.declarations.items():
            if arity and not any(isinstance(kind, tuple) for kind in each.types):
                kind = "event" if each.kind == "action" else "fact"
                self._places[kind][name, arity + 1] = tuple(range(1, arity + 1))

    def of(self, value: Any) -> Any:
        """An agent's name. Anything else is a name or a value already."""
        if not isinstance(value, mesa.Agent):
            return composed(value) if isinstance(value, str) else value
        name = self._name(value)
        if type(name) is not int:
            name = checked_argument(name)
        self.agents[name] = value
        return name

    def agent(self, name: Any) -> Any:
        """The agent of a name or, if the model has none, the name."""
        if name not in self.agents:
            everyone = self.model.agents
            if (now := (self.model.steps, len(everyone))) != self._listed_at:
                self._listed_at = now
                self.agents.update({self.of(agent): agent for agent in everyone})
        return self.agents.get(name, name)

    def agents_of(self, names: Iterable[Any]) -> list[Agent]:
        """As `agent`, for each."""
        agents = self.agents
        return [agents[name] if name in agents else self.agent(name) for name in names]

    def members(self, names: Sequence[Any]) -> dict[Any, Agent]:
        """The agent of each of some names. One who is not in the model is None."""
        everyone = self.model.agents
        found = zip(names, self.agents_of(names), strict=True)
        return {name: agent if agent in everyone else None for name, agent in found}

    def __len__(self) -> int:
        return len(self.model.agents)

    def __iter__(self) -> Iterator[Any]:
        return map(self.of, self.model.agents)

    def __contains__(self, name: object) -> bool:
        return self.agent(name) in self.model.agents

    def refresh(self, keep_removed: bool) -> None:
        """Look for new agents at the next miss. The removed are let go once they are many."""
        self._listed_at, everyone = None, self.model.agents
        if not keep_removed and len(self.agents) > 2 * len(everyone):
            self.agents = {name: agent for name, agent in self.agents.items() if agent in everyone}

    def plain(self, written: TermLike, kind: str) -> tuple[Any, ...] | None:
        """As `term`, if that needs no more checking: a declared name, agents and whole numbers."""
        if type(written) is not tuple or not written or type(written[0]) is not str:
            return None
        places = self._places[kind].get((written[0], len(written)))
        if places is None:
            return None
        parts = list(written)
        for place in places:
            value = parts[place]
            if isinstance(value, mesa.Agent):
                name = parts[place] = self._name(value)
                if type(name) is not int:
                    name = parts[place] = checked_argument(name)
                self.agents[name] = value
            elif type(value) is not int:
                return None
        return tuple(parts)

    def term(self, written: TermLike, kind: str) -> Term:
        """A checked `event` or `fact`, with names for its agents."""
        if plain := self.plain(written, kind):
            return Term(plain)
        name, *values = as_term(written)
        term = self.vocabulary.checked((name, *map(self.of, values)))
        if self.vocabulary.resolve(term[0], len(values))[1] != kind:
            if kind == "fact":
                raise NormasError(f"{term[0]} is an event, so it cannot start or stop; use act")
            raise NormasError(f"{term[0]} is a fact, and no act; use start or stop")
        return term
