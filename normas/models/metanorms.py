"""Axelrod's norms and metanorms games, with observers who can be wrong."""

import os
from dataclasses import dataclass
from typing import Any, Literal

import mesa
import numpy as np
from pydantic import Field

from normas.errors import NormasError
from normas.models.ignored import warn_of_ignored
from normas.models.parameters import Parameters
from normas.models.simulation import Simulation, convergence
from normas.norms.rule_set import Norms, as_norms
from normas.perception.noise import Noise
from normas.society.sanctioning import severity

_BITS = 3
_TOP = 2**_BITS - 1
_TOLERANCE = 1e-9
_GIVEN = [("defect", 1), ("punish", 2), ("saw", 2)]


class MetanormsParameters(Parameters):
    """What can be set in Axelrod's games.

    Attributes:
        agents: The size of the population.
        generations: How long a run lasts.
        rounds: How many chances to defect each agent has in a generation.
        metanorms: Whether third parties punish a witness who does not punish.
        temptation: What a defector gains.
        hurt: What a defection costs each of the others.
        enforcement_cost: What it costs to punish.
        sanction_scale: Multiplies every sanction.
        meta_scale: Multiplies a third party's sanction, and its cost.
        mutation: The chance that each bit of an offspring's strategy flips.
        miss: The chance that an observer takes a defection for none.
        false_alarm: The chance that an observer sees a defection where there was none.
        errors: With `shared`, all observers of an act make the same error.
        blame: Whose belief in a defection makes a witness's silence punishable: the third party's,
            or the witness's own. With `truth`, the witness must believe in it rightly.
        alarms: Whether a false alarm can come only from an observer who saw the act, or from
            anyone.
        ties: How often each agent is copied when all payoffs are equal, before the population is
            cut back to its size.
        deviation: Which standard deviation of the payoffs decides who has offspring.
        until: Stop when the norm reaches this state, and report the `time` that it took.
    """

    agents: int = Field(20, ge=3, le=300)
    generations: int = Field(100, ge=1, le=10_000_000)
    rounds: int = Field(4, ge=1, le=100)
    metanorms: bool = True
    temptation: float = Field(3.0, ge=0)
    hurt: float = Field(1.0, ge=0)
    enforcement_cost: float = Field(2.0, ge=0)
    sanction_scale: float = Field(1.0, ge=0)
    meta_scale: float = Field(1.0, ge=0)
    mutation: float = Field(0.01, ge=0, le=1)
    miss: float = Field(0.0, ge=0, le=1)
    false_alarm: float = Field(0.0, ge=0, le=1)
    errors: Literal["independent", "shared"] = "independent"
    blame: Literal["third_party", "witness", "truth"] = "third_party"
    alarms: Literal["when_looking", "always"] = "when_looking"
    ties: Literal["twice", "once"] = "twice"
    deviation: Literal["population", "sample"] = "population"
    until: Literal["end", "collapsed", "established"] = "end"


@dataclass(frozen=True)
class Verdicts:
    """What the rules say of an agent in each situation. A violation's sanction may be 0."""

    violates: np.ndarray
    sanction: np.ndarray

    @classmethod
    def of(cls, norms: Norms, who: str) -> "Verdicts":
        """Ask Prolog. The indices are whether the actor defected, and the witness punished."""
        verdicts = cls(np.zeros((2, 2), bool), np.zeros((2, 2)))
        for defected, punished in np.ndindex(2, 2):
            facts = ["saw(witness, actor)"]
            if defected:
                facts.append("defect(actor)")
            if punished:
                facts.append("punish(witness, actor)")
            try:
                judgement = norms.judge(facts, agents=["actor", "witness"])
            except NormasError as cause:
                raise NormasError(f"{norms.name}: the game cannot be judged: {cause}") from None
            violations = [each for each in judgement.violations if each.agent == who]
            verdicts.violates[defected, punished] = bool(violations)
            verdicts.sanction[defected, punished] = severity(violations)
        return verdicts


class Player(mesa.Agent):  # type: ignore[misc]
    """Its boldness and vengefulness are in sevenths. Its offspring takes over the same agent."""

    def __init__(self, model: "Metanorms", boldness: int, vengefulness: int) -> None:
        super().__init__(model)
        self.boldness, self.vengefulness, self.payoff = boldness, vengefulness, 0.0


class Metanorms(Simulation[MetanormsParameters]):
    """Axelrod's games. A step is a generation.

    Args:
        norms: What is a violation, and who must punish: a rule set, a library name or a path.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `MetanormsParameters`.

    Raises:
        NormasError: A parameter or the rule file is refused.

    Examples:
        >>> import normas
        >>> sorted(normas.Metanorms(seed=0, generations=5).run().summary())
        ['boldness', 'collapsed', 'compliance', 'established', 'vengefulness']
    """

    name = "metanorms"
    measures = ("boldness", "vengefulness", "compliance", "established", "collapsed")
    meanings = {
        "boldness": "the mean chance of being seen at which an agent still defects, from 0 to 1",
        "vengefulness": "the mean chance that an agent punishes what it sees, from 0 to 1",
        "compliance": "the share of chances to defect that were passed up",
        "established": "whether boldness is at most 2/7, and vengefulness at least 5/7",
        "collapsed": "whether boldness is at least 6/7, and vengefulness at most 1/7",
    }
    parameter_class = MetanormsParameters

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "metanorms",
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        self.norms = as_norms(norms)
        self._on_actor = Verdicts.of(self.norms, "actor")
        self._on_witness = Verdicts.of(self.norms, "witness")
        warn_of_ignored(self.norms, self.name, _GIVEN)
        count = self.parameters.agents
        genes = self.rng.integers(_TOP + 1, size=(count, 2))
        self.players = [Player(self, *map(int, own)) for own in genes]
        self._actors = np.repeat(np.arange(count), self.parameters.rounds)
        self._others = self._actors[:, None] != np.arange(count)
        self.generation, self.compliance = 0, float("nan")
        self._measure(genes)

    def step(self) -> None:
        """Play, select and mutate."""
        genes = np.array([(player.boldness, player.vengefulness) for player in self.players])
        payoffs = self._play(*(genes.T / _TOP))
        genes = genes[self._parents(payoffs)]
        flips = self.rng.random((*genes.shape, _BITS)) < self.parameters.mutation
        genes ^= flips @ (1 << np.arange(_BITS))
        for player, own, payoff in zip(self.players, genes.tolist(), payoffs.tolist(), strict=True):
            (player.boldness, player.vengefulness), player.payoff = own, payoff
        self.generation += 1
        self._measure(genes)
        reached = self.parameters.until != "end" and getattr(self, self.parameters.until)
        self.running = not reached and self.generation < self.parameters.generations

    def _play(self, boldness: np.ndarray, vengefulness: np.ndarray) -> np.ndarray:
        """All of a generation's chances at once: a row for each chance, a column for each agent."""
        game, actors, count = self.parameters, self._actors, self.parameters.agents
        exposure = self.rng.random(len(actors))
        defected = exposure < boldness[actors]
        defections = np.bincount(actors, defected, count)
        payoffs = game.temptation * defections - game.hurt * (defections.sum() - defections)
        self.compliance = float((~self._on_actor.violates[defected.astype(int), 0]).mean())

        saw = (self.rng.random(self._others.shape) < exposure[:, None]) & self._others
        belief = self._beliefs(defected)
        if game.alarms == "always":
            saw |= (belief > defected[:, None]) & self._others
        accuses = saw & self._on_actor.violates[belief, 0]
        punished = accuses & (self.rng.random(saw.shape) < vengefulness)
        sanctions = (self._on_actor.sanction[belief, 0] * punished).sum(1)
        payoffs -= game.sanction_scale * np.bincount(actors, sanctions, count)
        payoffs -= game.enforcement_cost * punished.sum(0)
        if game.metanorms:
            held = belief & defected[:, None] if game.blame == "truth" else belief
            payoffs -= game.meta_scale * self._meta(exposure, saw, held, punished, vengefulness)
        return np.asarray(payoffs)

    def _beliefs(self, defected: np.ndarray) -> np.ndarray:
        """For each chance and agent, 1 if it would take what it saw for a defection."""
        game, shape = self.parameters, self._others.shape
        belief = defected[:, None]
        if game.miss or game.false_alarm:
            draws = self.rng.random((shape[0], 1) if game.errors == "shared" else shape)
            noise = Noise(game.miss, game.false_alarm)
            belief = np.where(belief, noise.affirms(True, draws), noise.affirms(False, draws))
        return np.broadcast_to(belief.astype(int), shape)

    def _meta(
        self,
        exposure: np.ndarray,
        saw: np.ndarray,
        belief: np.ndarray,
        punished: np.ndarray,
        vengefulness: np.ndarray,
    ) -> np.ndarray:
        """What each agent loses by the sanctions on witnesses, as their target or their source."""
        game, count, did = self.parameters, self.parameters.agents, punished.astype(int)
        violates = self._on_witness.violates
        if game.blame != "third_party":
            chance, witness = np.nonzero(violates[belief, did] & saw)
            held = belief[chance, witness][:, None]
        else:  # each third party judges the witness by its own reading of the act
            chance, witness = np.nonzero((violates[0] | violates[1])[did] & saw)
            held = belief[chance]
        situation = held, did[chance, witness][:, None]
        hits = self.rng.random((len(chance), count)) < exposure[chance, None] * vengefulness
        hits &= self._others[chance] & violates[situation]
        hits[np.arange(len(chance)), witness] = False
        suffered = np.bincount(witness, (self._on_witness.sanction[situation] * hits).sum(1), count)
        return np.asarray(game.sanction_scale * suffered + game.enforcement_cost * hits.sum(0))

    def _parents(self, payoffs: np.ndarray) -> np.ndarray:
        game, count = self.parameters, len(payoffs)
        excess = payoffs - payoffs.mean()
        deviation = np.sqrt(excess @ excess / (count - (game.deviation == "sample")))
        if deviation < _TOLERANCE:
            offspring = np.full(count, 2 if game.ties == "twice" else 1)
        else:
            edge = deviation - _TOLERANCE
            offspring = 1 + (excess >= edge) - (excess <= -edge)
        parents = np.repeat(np.arange(count), offspring)
        if len(parents) < count:
            extra = parents[self.rng.integers(len(parents), size=count - len(parents))]
            return np.append(parents, extra)
        return np.asarray(self.rng.permutation(parents)[:count])

    def _measure(self, genes: np.ndarray) -> None:
        bold, vengeful = genes.sum(0).tolist()
        count = len(genes)
        self.boldness, self.vengefulness = bold / count / _TOP, vengeful / count / _TOP
        self.established = bold <= 2 * count and vengeful >= 5 * count
        self.collapsed = bold >= 6 * count and vengeful <= count
        self.datacollector.collect(self)

    def conclusion(self) -> str:
        """Whether the norm stands in the last generation."""
        if self.established:
            return "The norm was established: few agents dare to defect, and most would punish."
        if self.collapsed:
            return "The norm collapsed: nearly all agents defect, and hardly any would punish."
        return "The norm was neither established nor had it collapsed."

    def summary(self) -> dict[str, Any]:
        """The last generation's measures and, with `until`, when that state was first reached."""
        figures, until = super().summary(), self.parameters.until
        if until == "end":
            return figures
        reached = self.generation if getattr(self, until) else None
        return figures | convergence(reached, self.generation)
