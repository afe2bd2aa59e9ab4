"""One agent's conduct in one step, with what each witness made of it and what followed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from normas.language_models.scenes import Scene
from normas.norms.outcome import Outcome
from normas.norms.reasons import Narrator, with_quote
from normas.norms.rule_set import Norms
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.society.agents import Agent
from normas.society.conduct import NOTHING
from normas.society.sanctioning import Violations, by_kind, severity


@dataclass(slots=True, eq=False)
class Belief:
    """An account of some conduct, and what a witness's norms and record make of it.

    Attributes:
        actor: The actor's name.
        truth: The true account, which gives other people in this one their names.
        error: Why the violations are not the true ones, or "".
    """

    violations: Violations
    rewards: tuple[Outcome, ...] = ()
    account: Account = NOTHING
    norms: Norms | None = None
    actor: Any = None
    truth: Account = NOTHING
    error: str = ""

    @property
    def events(self) -> tuple[Term, ...]:
        """The believed events and facts that are about the actor, or about nobody."""
        if self.norms is None:
            return ()
        vocabulary = self.norms.vocabulary
        others = [*self.truth.agents[1:], *["someone"] * len(self.account.agents)]
        terms = self.account.named(vocabulary, self.actor, *others)
        return tuple(t for t in terms if self.actor in (vocabulary.agents_in(t) or [self.actor]))

    def sentences(self) -> list[tuple[str, float | None]]:
        """Those events in words, each with a perceiver's quotation or its probability, if any."""
        if self.norms is None:
            return []
        people = self.truth.scene.agents if self.truth.scene else ()
        phrase = people[0].phrase if people else f"Agent {self.actor}"
        narrator = Narrator(self.norms.compiled, {self.actor: phrase})
        read = {fact.term[0]: fact for fact in self.account.facts if fact.holds}
        found: list[tuple[str, float | None]] = []
        for term in self.events:
            if term[0] == "stop":
                found.append((narrator.denial(term[1]), None))
            elif fact := read.get(term[0]):
                chance = None if fact.quote else fact.probability
                found.append((with_quote(narrator.sentence(term), fact.quote), chance))
            else:
                found.append((narrator.sentence(term), None))
        return found


class Testimony(NamedTuple):
    """One witness of an incident.

    Attributes:
        believed: The violations that it believes in.
        accused: Whether it said so.
        rebuked_by: How many sanctioned its silence.
        witness: The agent.
    """

    witness: Any
    believed: Violations
    accused: bool
    rebuked_by: int = 0
    belief: Belief = Belief(())

    @property
    def events(self) -> tuple[Term, ...]:
        """What it believes that this actor did, and in what circumstances."""
        return self.belief.events

    @property
    def scene(self) -> Scene | None:
        """The scene that it got, which need not be the one that took place."""
        return self.belief.account.scene

    @property
    def error(self) -> str:
        """Why it is wrong: unseen, misread, misremembered, hearsay or other norms. Else ""."""
        return self.belief.error


def true_belief(acts: Account, norms: Norms) -> Belief:
    """That of one who sees acts as they were, and finds no outcome in them."""
    return Belief((), (), acts, norms, acts.agents[0], acts)


class BareTestimonies(Sequence[Testimony]):
    """Those of witnesses who hold that belief. Few are looked at, so they are made on demand."""

    __slots__ = ("_acts", "_norms", "_witnesses")

    def __init__(self, witnesses: Sequence[Agent], acts: Account, norms: Norms) -> None:
        self._witnesses, self._acts, self._norms = witnesses, acts, norms

    def __iter__(self) -> Iterator[Testimony]:
        belief = true_belief(self._acts, self._norms)
        return (Testimony(witness, (), False, 0, belief) for witness in self._witnesses)

    def __len__(self) -> int:
        return len(self._witnesses)

    def __getitem__(self, place: Any) -> Any:
        return list(self)[place]

    def __eq__(self, other: object) -> bool:
        return self is other or (not self and other == [])

    def __repr__(self) -> str:
        return repr(list(self))


class Rebuke(NamedTuple):
    """One who spoke up sanctions one who did not, for what that silence violates."""

    by: Agent
    witness: Agent
    violations: Violations
    penalty: float


class Incident(NamedTuple):
    """One agent's conduct in one step.

    Attributes:
        about: The acts, or whatever else the model gave to describe the conduct.
        violations: What the agent truly violated.
        sanctioned: The violations, real or not, that it was sanctioned for, once for each sanction.
        sanctioners: How many agents imposed those sanctions.
        penalty: Their sum: the size of each sanction, times the cost of its kind.
        rewarded: The outcomes with a reward that some witness believed in, once for each norm.
        rebukes: The sanctions for silence.
        scene: The scene that took place, if there was one.
        read: The reader's account of each scene that came with no facts.
        is_undetermined: Whether the reader failed, or left it open if a norm was violated.
        step: The step.
        actor: Whose conduct it is.
        testimonies: What each witness believed.
    """

    step: int
    actor: Any
    about: Any
    violations: Violations
    testimonies: Sequence[Testimony]
    sanctioned: Violations
    sanctioners: int
    penalty: float
    rewarded: tuple[Outcome, ...] = ()
    rebukes: tuple[Rebuke, ...] = ()
    scene: Scene | None = None
    read: tuple[Account, ...] = ()
    is_undetermined: bool = False

    @property
    def result(self) -> str:
        """One of kept, sanctioned, wrongful, undetermined, and missed with its cause."""
        if self.is_undetermined:
            return "undetermined"
        if not self.violations:
            return "wrongful" if self.sanctioners else "kept"
        if self.sanctioners:
            return "sanctioned"
        if not self.testimonies:
            return "missed: unseen"
        believed = any(testimony.believed for testimony in self.testimonies)
        return "missed: tolerated" if believed else "missed: misread"

    @property
    def penalties(self) -> dict[str, float]:
        """What was imposed, by kind, such as `{"fine": 5, "ban": 30}`."""
        return by_kind(self.sanctioned)

    @property
    def reward(self) -> float:
        """The sum of the rewards, sized as sanctions are."""
        return severity(self.rewarded)

    @property
    def wrong_norm(self) -> bool:
        """Whether a violator was sanctioned under a norm that it did not violate."""
        return is_wrong_norm(self.violations, self.sanctioned)

    def beliefs(self) -> list[tuple[Belief, list[Agent]]]:
        """Each distinct belief with the witnesses who hold it, those that are right first."""
        groups: dict[object, tuple[Belief, list[Agent]]] = {}
        for each in sorted(self.testimonies, key=attrgetter("error")):
            key = each.error, each.events, each.believed
            groups.setdefault(key, (each.belief, []))[1].append(each.witness)
        return list(groups.values())

    def explain(self) -> str:
        """Put the incident into plain sentences.

        Returns:
            The true violations, each mistaken belief and each rebuke, with their reasons.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "everyday")
            >>> law.act(("litter", ann))
            >>> law.step()[0].explain().splitlines()[0]
            'Step 1: sanctioned, with a penalty of 2.'
        """
        lines = [f"Step {self.step}: {self.result}, with a penalty of {self.penalty:g}."]
        if (imposed := self.penalties) and list(imposed.values()) != [self.penalty]:
            lines.append(f"Imposed: {in_kinds(imposed)}.")
        otherwise = (
            "The reader could not tell." if self.is_undetermined else "No norm was violated."
        )
        lines += [each.explain() for each in self.violations] or [otherwise]
        for belief, holders in (group for group in self.beliefs() if group[0].error):
            seen = " ".join(sentence for sentence, _ in belief.sentences()) or "No act."
            lines.append(f"{len(holders)} witness(es) erred ({belief.error}), and believed: {seen}")
            lines += [each.explain() for each in belief.violations]
        lines += dict.fromkeys(v.explain() for each in self.rebukes for v in each.violations)
        return "\n".join(lines)


def is_wrong_norm(violations: Violations, sanctioned: Violations) -> bool:
    """Whether there are violations, and a sanction under none of their norms."""
    return bool(violations and {v.norm for v in sanctioned} - {v.norm for v in violations})


def in_kinds(penalties: Mapping[str, float]) -> str:
    """Such as `fine 5, ban 30`."""
    return ", ".join(f"{kind} {size:g}" for kind, size in penalties.items())


def norm_names(violations: Iterable[Outcome]) -> str:
    """The norms behind some violations, as one cell."""
    return " ".join(dict.fromkeys(violation.norm for violation in violations))


def described(about: Any) -> str:
    """What an incident is about, as one cell."""
    return "; ".join(map(str, about)) if isinstance(about, list) else str(about or "")
