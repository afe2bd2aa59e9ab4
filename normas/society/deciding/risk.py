"""How many times an agent can expect a violation to be sanctioned."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from normas.society.incidents import Testimony
from normas.society.sanctioning import Sanctioning
from normas.society.witnesses import Agent, Witnesses, is_present

# A witness's rate is a running average, over about the last 50 violations that it was at.
_MEMORY = 0.98
_FEW = 30


class Risk:
    """Keeps how often each witness has accused a violator. One who has met none always would."""

    def __init__(self) -> None:
        self._counts: dict[Agent, tuple[float, float]] = {}
        self._totals: dict[int, float] = {}
        self._expected: dict[tuple[Any, ...], float] = {}

    def note(self, testimonies: Iterable[Testimony]) -> None:
        """Take in the witnesses of a true violation."""
        for testimony in testimonies:
            accused, seen = self._counts.get(testimony.witness, (1.0, 1.0))
            self._counts[testimony.witness] = (
                _MEMORY * accused + testimony.accused,
                _MEMORY * seen + 1,
            )
        self._totals.clear()

    def keep_only(self, agents: Collection[Agent]) -> None:
        """Forget the removed once they are many."""
        self._totals.clear()
        if len(self._counts) > 2 * len(agents):
            self._counts = {agent: each for agent, each in self._counts.items() if agent in agents}

    def _lenience(self, witnesses: Iterable[Agent]) -> float:
        counts = filter(None, map(self._counts.get, witnesses))
        return sum([1 - accused / seen for accused, seen in counts])

    def of(self, actor: Agent, witnesses: Witnesses, sanctioning: Sanctioning) -> float:
        """The expected number of sanctions. No random number is used up."""
        if not hasattr(actor, "model") or not is_present(actor):
            return 0.0
        near, chance, most = _audience(actor, witnesses)
        # What their rates fall short of 1 by, to which a newcomer adds nothing.
        if len(near) <= _FEW or isinstance(near, list):
            lenience = self._lenience(near)
        elif (lenience := self._totals.get(id(near), -1)) < 0:
            lenience = self._totals[id(near)] = self._lenience(near)
        count = len(near)
        if actor in near:
            count, lenience = count - 1, lenience - self._lenience([actor])
        key = (
            sanctioning,
            count,
            chance,
            most,
            round(max(0, 1 - lenience / count), 3) if count else 0.0,
        )
        if key not in self._expected:
            if len(self._expected) > 10_000:
                self._expected.clear()
            self._expected[key] = _expected_sanctions(*key)
        return self._expected[key]

    def __getstate__(self) -> dict[str, Any]:
        return {"_counts": self._counts, "_totals": {}, "_expected": {}}


def _audience(actor: Agent, witnesses: Any) -> tuple[Collection[Agent], float, int | None]:
    """Who could see the actor, each one's chance of looking, and the most who do."""
    if hasattr(witnesses, "near"):
        return witnesses.near(actor), witnesses.chance, witnesses.most
    # A user's function is tried, and any draws that it makes are taken back.
    model = actor.model
    states = model.random.getstate(), model.rng.bit_generator.state
    try:
        return list(filter(is_present, witnesses(actor))), 1.0, None
    finally:
        model.random.setstate(states[0])
        model.rng.bit_generator.state = states[1]


def _expected_sanctions(
    sanctioning: Any, near: int, chance: float, most: int | None, rate: float
) -> float:
    from scipy.stats import binom

    counts = np.arange(min(near, near if most is None else most) + 1)
    if len(counts) > near:
        accusers = binom.pmf(counts, near, chance * rate)
    else:
        watchers = binom.pmf(counts, near, chance)
        watchers[-1] += binom.sf(counts[-1], near, chance)
        accusers = watchers @ binom.pmf(counts[None, :], counts[:, None], rate)
    # A user's own way of sanctioning is taken to sanction once if anyone accuses.
    times = sanctioning.times(counts) if hasattr(sanctioning, "times") else counts > 0
    return round(float(accusers @ times), 12)
