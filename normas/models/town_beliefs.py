"""What a town's witnesses believe, when they err by chance or hold norms of their own."""

from collections.abc import Sequence
from random import Random

from normas.models.town_parameters import TownParameters
from normas.models.town_scenes import Deed, Occasion
from normas.norms.rule_set import Norms
from normas.prolog.terms import Term
from normas.society.casebook import Case
from normas.society.sanctioning import Violations


class Sight:
    """Which case a witness takes a deed for: the deed's own, another, or None if it misses it."""

    def __init__(
        self, occasions: Sequence[Occasion], settings: TownParameters, random: Random
    ) -> None:
        self._settings, self._random = settings, random
        self._alike: dict[Deed, list[Case]] = {}
        self._guilty: dict[str, list[Case]] = {}
        for occasion in occasions:
            deeds = [deed for some in occasion.deeds for deed in some]
            self._guilty[occasion.name] = [d.case for d in deeds if d.case.truth and d.case.held]
            for deed in deeds:
                self._alike[deed] = [d.case for d in deeds if _truth(d) == _truth(deed)]
        self.errs = bool(settings.errors == "independent" or settings.miss or settings.false_alarm)

    def of(self, deed: Deed) -> Case | None:
        """Reading another scene with the same truth has the perceiver's error rates, but afresh."""
        settings, random = self._settings, self._random
        case = random.choice(self._alike[deed]) if settings.errors == "independent" else deed.case
        if deed.case.truth:
            return None if random.random() < settings.miss else case
        guilty = self._guilty[deed.occasion]
        return random.choice(guilty) if guilty and random.random() < settings.false_alarm else case


def _truth(deed: Deed) -> tuple[bool, set[str]]:
    return deed.case.tempting, {violation.norm for violation in deed.case.truth}


class Outlook:
    """One rule set's verdicts on the cases, which all who hold it share."""

    def __init__(self, norms: Norms, occasions: Sequence[Occasion]) -> None:
        self.norms = norms
        self._on_sight: dict[int, Violations] = {}
        self.condemns = [self._condemned(occasion.deeds[True]) for occasion in occasions]

    def _condemned(self, deeds: Sequence[Deed]) -> float:
        return sum(bool(self._judge(d.case, d.case.scene.facts or ())) for d in deeds) / len(deeds)

    def _judge(self, case: Case, facts: Sequence[Term]) -> Violations:
        if not self.norms.ids:
            return ()
        agents = [agent.id for agent in case.scene.agents]
        known = list(filter(self.norms.vocabulary.find, facts))
        return tuple(
            v for v in self.norms.judge(known, agents=agents).violations if v.agent == agents[0]
        )

    def on_sight(self, case: Case) -> Violations:
        """What a witness with these norms holds against the actor, by all that it perceives."""
        if id(case) not in self._on_sight:
            self._on_sight[id(case)] = self._judge(case, case.seen)
        return self._on_sight[id(case)]
