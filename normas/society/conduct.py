"""One agent's conduct in one step: what it truly did, and the scenes in which others see it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.norms.outline import lasting_facts, signature
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import Vocabulary
from normas.perception.topics import named_agents, stated_terms
from normas.perception.witnessing import Account, in_words_of
from normas.prolog.terms import Term
from normas.society.agents import Agent

Tellings: TypeAlias = Callable[[Any], Scene | None]

NOTHING = Account((), ())


@dataclass(slots=True, eq=False)
class Conduct:
    """What is gathered about one agent while a step is under way.

    Attributes:
        truth: What it did, with the scene that shows it.
        cast: Which of the society's agents the scene's other people are.
        tellings: Gives each witness its scene, if they do not all get the true one.
        watchers: Its witnesses, once they have been drawn.
        is_plain: Whether all of those see the truth, and judge by the institution's norms.
        accounts: What each witness took to have happened.
        shared_accounts: The same by perceiver, norms and scene, for witnesses who have those alike.
        hearsay: The same for those who were only told, once gossip has spread.
        beliefs: What has been concluded from each account, by each rule set and record.
        read: The reader's account of each scene that had no true facts.
        holding: The facts that everyone knew to hold as it was done, if a learner saw it.
    """

    name: Any
    truth: Account = NOTHING
    about: Any = None
    cast: Mapping[Any, Any] | None = None
    tellings: Tellings | None = None
    watchers: list[Agent] | None = None
    settled: bool = False
    is_plain: bool = False
    accounts: dict[Agent, Account] = field(default_factory=dict)
    shared_accounts: dict[object, Account] = field(default_factory=dict)
    hearsay: Mapping[Agent, Account] | None = None
    beliefs: dict[Any, Any] = field(default_factory=dict)
    holding: tuple[Term, ...] = ()
    read: tuple[Account, ...] = ()
    scenes: dict[Agent, Scene | None] = field(default_factory=dict)

    def scene_for(self, witness: Agent) -> Scene | None:
        """What a witness gets, which is drawn only once."""
        if not self.tellings:
            return self.truth.scene
        if witness not in self.scenes:
            self.scenes[witness] = self.tellings(witness)
        return self.scenes[witness]

    def check_open(self) -> None:
        """Refuse conduct that has been settled."""
        if self.settled:
            raise NormasError(f"the conduct of agent {self.name} in this step is already settled")

    def add(self, more: Account, vocabulary: Vocabulary) -> Account:
        """Take in further acts, and return the whole truth. Witnesses get the last scene."""
        self.check_open()
        terms = (*self.truth.named(vocabulary, self.name), *more.named(vocabulary, self.name))
        doubts, scene = self.truth.doubts + more.doubts, more.scene or self.truth.scene
        self.truth = Account((self.name,), terms, doubts, scene)
        return self.truth

    def description(self, vocabulary: Vocabulary) -> Any:
        """What the model said that the conduct is about, or else its acts."""
        if self.about is not None or self.truth is NOTHING:
            return self.about
        if self.truth.scene is None:
            return list(self.truth.terms)
        return list(filter(vocabulary.is_action, self.truth.named(vocabulary, self.name)))

    def with_cast(self, account: Account, vocabulary: Vocabulary) -> Account:
        """An account of the scene, with the society's names for the people whom the cast has."""
        if not self.cast:
            return account

        def renamed(terms: Iterable[Term]) -> tuple[Term, ...]:
            return tuple(vocabulary.renamed(term, self.cast or {}) for term in terms)

        doubts = tuple(replace(doubt, terms=renamed(doubt.terms)) for doubt in account.doubts)
        agents = tuple(agent for agent in account.agents if agent not in self.cast)
        return replace(account, agents=agents, terms=renamed(account.terms), doubts=doubts)


def acts_by_actor(events: Iterable[Term], vocabulary: Vocabulary) -> dict[Any, list[Term]]:
    """An event that nobody does, such as an enactment, is listed under None."""
    found: dict[Any, list[Term]] = {}
    for event in events:
        is_done = len(event) > 1 and not vocabulary.is_built_in(event)
        found.setdefault(event[1] if is_done else None, []).append(event)
    return found


def true_account(vocabulary: Vocabulary, scene: Scene) -> Account:
    """What a scene's `facts` and `given` say took place, in the words that the rules have."""
    if scene.facts is None and not scene.given:
        raise NormasError(
            f"{scene.origin} has no true facts to take the acts from; "
            'give the acts too, as in act(("litter", agent), scene=scene), '
            "or give the institution a reader"
        )
    worded = in_words_of(vocabulary, scene)
    stated = [*(worded.facts or ()), *worded.given]
    try:
        people = scene.agents or scene.but(agents=named_agents(vocabulary, stated)).agents
        terms = stated_terms(vocabulary, stated, people)
    except NormasError as cause:
        raise NormasError(f"{scene.origin}: {cause}") from None
    return Account(tuple(person.id for person in people) or ("someone",), tuple(terms), scene=scene)


def with_actor_first(scene: Scene, name: Any) -> Scene:
    """A scene's first agent stands for the actor, unless another has the actor's own name."""
    if all(person.id != name for person in scene.agents[1:]):
        return scene
    return scene.but(agents=sorted(scene.agents, key=lambda person: person.id != name))


def cast_of(
    scene: Scene, name: Any, acts: Sequence[Term], vocabulary: Vocabulary
) -> dict[Any, Any]:
    """The scene's other people stand for the other agents of the acts, in order."""
    others = dict.fromkeys(a for act in acts for a in vocabulary.agents_in(act) if a != name)
    people = [person.id for person in scene.agents[1:]]
    unmatched = [person for person in people if person not in others]
    return dict(zip(unmatched, (other for other in others if other not in people), strict=False))


def circumstances(norms: Norms, scene: Scene, name: Any, cast: Mapping[Any, Any]) -> list[Term]:
    """The true facts of a scene about its cast or about nobody, but none that the rules keep."""
    if not (scene.facts or scene.given):
        return []
    vocabulary, lasting = norms.vocabulary, lasting_facts(norms.compiled.rules)
    account = true_account(vocabulary, scene)
    names = {**cast, account.agents[0]: name}
    return [
        vocabulary.renamed(term, names)
        for term in account.terms
        if not vocabulary.is_action(term)
        and signature(term) not in lasting
        and names.keys() >= set(vocabulary.agents_in(term))
    ]
