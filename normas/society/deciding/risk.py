"""How many times an agent can expect a violation to be sanctioned."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from normas.society.agents import Agent, is_present
from normas.society.incidents import Incident
from normas.society.sanctioning import Authority, Costs, Sanctioning, severity
from normas.society.witnesses import Witnesses

# Rates are running averages, over about the last 50 violations.
_MEMORY = 0.98
_FEW = 30
_REMEMBERED = 10_000


class Risk:
    """Keeps how often each witness has accused a violator. One who has met none always would."""

    def __init__(self) -> None:
        self._counts: dict[Agent, tuple[float, float]] = {}
        self._totals: dict[int, float] = {}
        self._due = self._imposed = 1.0
        self._expected = lru_cache(_REMEMBERED)(_expected_sanctions)

    @property
    def enforcement(self) -> float:
        """What recent violators have paid, for each unit of sanction that the rules name."""
        return self._imposed / self._due

    def note(self, incident: Incident, costs: Costs) -> None:
        """Take in one with a true violation."""
        self._due = _MEMORY * self._due + severity(incident.violations, costs)
        self._imposed = _MEMORY * self._imposed + incident.penalty
        for testimony in incident.testimonies:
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
        if isinstance(sanctioning, Authority) and not sanctioning.sits:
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
        rate = round(max(0, 1 - lenience / count), 3) if count else 0.0
        return self._expected(getattr(sanctioning, "times", None), count, chance, most, rate)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_totals": {}, "_expected": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _expected=lru_cache(_REMEMBERED)(_expected_sanctions))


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
    times: Any, near: int, chance: float, most: int | None, rate: float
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
    return round(float(accusers @ (times(counts) if times else counts > 0)), 12)
