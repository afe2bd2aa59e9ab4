"""Ohtsuki and Iwasa's search for the pairs of assessment and action rule that keep cooperation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from scipy.optimize import brentq

from normas.models.assessment import (
    MEETINGS,
    Action,
    Assessment,
    action_of,
    assessment_norms,
    assessment_of,
)

BENEFIT, COST, ERROR = 2.0, 1.0, 0.001
_ACTIONS = ["".join(letters) for letters in product("CD", repeat=4)]
_ASSESSMENTS = ["".join(letters) for letters in product("GB", repeat=8)]
_Table = dict[tuple[bool, bool], float]


@dataclass(frozen=True)
class Pair:
    """A population in which all hold this pair. `margin` is its payoff over the best mutant's."""

    assessment: str
    action: str
    cooperation: float
    good: float
    margin: float

    @property
    def is_leading(self) -> bool:
        """Strictly stable, cooperative, and not merely another's mirror image."""
        return self.margin > 1e-12 and self.cooperation > 0.98 and self.good > 0.5


def all_pairs(assessments: Iterable[str] = _ASSESSMENTS) -> Iterator[Pair]:
    """All 256 by 16, under public reputations. Prolog gives each assessment's verdicts."""
    for code in assessments:
        assessment = assessment_of(assessment_norms(code))
        tables = {each: _tables(assessment, action_of(each, assessment)) for each in _ACTIONS}
        for action in _ACTIONS:
            yield _pair(code, action, tables)


def _tables(assessment: Assessment, action: Action) -> tuple[_Table, _Table]:
    """For each meeting, the chance that the donor helps, and that it is then thought good."""
    helps = {meeting: action[meeting] * (1 - ERROR) for meeting in MEETINGS}
    fair = {m: p * assessment[*m, True] + (1 - p) * assessment[*m, False] for m, p in helps.items()}
    return helps, {meeting: ERROR + (1 - 2 * ERROR) * chance for meeting, chance in fair.items()}


def _mean(table: _Table, donors: float, recipients: float) -> float:
    """Over the meetings of donors and recipients of whom these shares are good."""
    return sum(
        value * (donors if donor else 1 - donors) * (recipients if other else 1 - recipients)
        for (donor, other), value in table.items()
    )


def _pair(code: str, action: str, tables: dict[str, tuple[_Table, _Table]]) -> Pair:
    helps, praised = tables[action]
    good = float(brentq(lambda share: _mean(praised, share, share) - share, 0, 1, xtol=1e-15))

    def payoff(own_helps: _Table, own_praised: _Table) -> float:
        rises, stays = _mean(own_praised, 0, good), _mean(own_praised, 1, good)
        own = rises / (1 - stays + rises)
        return BENEFIT * _mean(helps, good, own) - COST * _mean(own_helps, own, good)

    best = max(payoff(*tables[mutant]) for mutant in tables if mutant != action)
    return Pair(code, action, _mean(helps, good, good), good, payoff(helps, praised) - best)
