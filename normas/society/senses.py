"""From conduct to believed events. Oracles, noisy oracles and models differ only here."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from random import Random
from typing import Any

from normas.errors import NormasError, warn
from normas.language_models.scenes import Agent as Person
from normas.language_models.scenes import Scene
from normas.language_models.usage import Usage
from normas.norms.outline import Signature
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import Vocabulary
from normas.perception.noise import Noise
from normas.perception.perceiver import Perceiver
from normas.perception.topics import find_topics
from normas.perception.witnessing import Account, Readings
from normas.prolog.terms import Term
from normas.society.agents import Agent, learner_of, perceiver_of
from normas.society.conduct import NOTHING, Conduct, true_account
from normas.society.reader import WordsReader

_MOST_THREADS = 64


class Senses:
    """Gives each witness its account of some conduct.

    Attributes:
        outside: What has been so apart from any one scene, so that scenes are read with it in mind.
        readings: What each perceiver has read.
        reader: What says what happened in a scene with no true facts.
    """

    def __init__(self, norms: Norms, random: Random, reader: Perceiver | None) -> None:
        self.reader = WordsReader(reader) if reader else None
        self._vocabulary, self._random = norms.vocabulary, random
        self.outside: frozenset[Signature] = frozenset()
        self.readings: dict[object, Readings] = {}
        self._true_accounts: dict[Scene, Account] = {}

    def use(self, norms: Norms) -> None:
        """Take true facts in the words of these rules from now on."""
        if norms.vocabulary.declarations != self._vocabulary.declarations:
            self._vocabulary, self._true_accounts = norms.vocabulary, {}

    def truth_of(self, scene: Scene) -> Account:
        """What a scene's true facts say."""
        account = self._true_accounts.get(scene)
        if account is None:
            account = self._true_accounts[scene] = true_account(self._vocabulary, scene)
        return account

    def account(
        self,
        conduct: Conduct,
        witness: Agent,
        perceiver: Perceiver | Readings | None,
        norms: Norms,
        holds: Callable[[Term], bool],
    ) -> Account:
        """Witnesses who get one scene, and share a perceiver and norms, get one account."""
        scene = conduct.scene_for(witness)
        if conduct.truth is NOTHING or (conduct.tellings and scene is None):
            return NOTHING
        is_true_scene = scene is conduct.truth.scene
        if is_true_scene and (perceiver is None or self._is_the_reader(conduct, perceiver, norms)):
            return conduct.truth
        readings = None if perceiver is None else self._readings_of(perceiver, witness)
        if (key := (readings, norms.hash, scene)) in conduct.shared_accounts:
            return conduct.shared_accounts[key]
        if readings is None:
            assert scene is not None
            account = conduct.with_cast(self.truth_of(scene), self._vocabulary)
        elif scene is None:
            account = self._misread(conduct, readings, norms, holds)
        elif is_true_scene and readings.is_perfect:
            account = conduct.truth
        else:
            account = conduct.with_cast(self._read(readings, norms, scene), norms.vocabulary)
        conduct.shared_accounts[key] = account
        return account

    def _is_the_reader(self, conduct: Conduct, perceiver: object, norms: Norms) -> bool:
        """A witness who reads as the reader does takes its reading."""
        if not (conduct.read and self.reader):
            return False
        return perceiver is self.reader.perceiver and norms in self.reader.readings

    def read_ahead(self, looks: Iterable[tuple[Conduct, Agent, Norms]]) -> None:
        """Read in one batch what witnesses are about to be asked. Servers are asked together."""
        batches: dict[tuple[Readings, Norms], list[Scene]] = defaultdict(list)
        for conduct, witness, norms in looks:
            perceiver = perceiver_of(witness)
            if perceiver is None or not (readings := self._readings_of(perceiver, witness)).asks:
                continue
            scene = conduct.scene_for(witness)
            is_read = scene is conduct.truth.scene and self._is_the_reader(
                conduct, perceiver, norms
            )
            if scene and not is_read:
                batches[readings, norms].append(scene)
        jobs = [partial(own.read, norms, s, self.outside) for (own, norms), s in batches.items()]
        if len(jobs) > 1 and all(readings.is_remote for readings, _ in batches):
            with ThreadPoolExecutor(min(len(jobs), _MOST_THREADS)) as pool:
                jobs = [pool.submit(copy_context().run, job).result for job in jobs]  # type: ignore[misc]
        for job in jobs:
            job()

    def failure_notice(self) -> str | None:
        """The first of any perceiver's, the reader's before the others."""
        read = self.reader.readings.values() if self.reader else ()
        questions, failures = sum(r.questions for r in read), [f for r in read for f in r.failures]
        notices = [each.failure_notice() for each in self.readings.values()]
        return next(filter(None, [Usage.of(questions, failures).failure_notice(), *notices]), None)

    def _readings_of(self, perceiver: Perceiver | Readings, witness: Agent) -> Readings:
        """One who learns is asked about every sentence, since it does not know which matter."""
        if isinstance(perceiver, Readings):
            return self.readings.setdefault(perceiver, perceiver)
        learner = learner_of(witness)
        words = None if learner is None else learner.words
        if (perceiver, words) not in self.readings:
            self.readings[perceiver, words] = Readings(perceiver, words)
        return self.readings[perceiver, words]

    def _read(self, readings: Readings, norms: Norms, scene: Scene) -> Account:
        (account,) = readings.read(norms, [scene], self.outside)
        if account.failures and not readings.has_warned:
            readings.has_warned = True
            warn(
                f"{scene.origin}: an answer failed, so witnesses are unsure: {account.failures[0]}"
            )
        return account

    def _misjudged(self, act: Term, noise: Noise, vocabulary: Vocabulary) -> Term:
        values = list(act)
        for place, kind in enumerate(vocabulary.declared(act).types, 1):
            if kind == "number" and not isinstance(values[place], str):
                values[place] = noise.misread(values[place], self._random)
        return Term(values)

    def _misread(
        self, conduct: Conduct, readings: Readings, norms: Norms, holds: Callable[[Term], bool]
    ) -> Account:
        """With no scene, a noisy oracle errs about the actor's acts, and facts about it."""
        noise: Noise | None = readings.oracle
        if noise is None:
            raise NormasError(
                f"a witness reads with {readings.name.partition(' (')[0]}, so each act needs a "
                "scene: give one with act(..., scene=...)"
            )
        name: Any = conduct.name
        acts, draw = conduct.truth.named(norms.vocabulary, name), self._random.random
        believed = [act for act in acts if noise.affirms(True, draw())]
        if noise.spread:
            believed = [self._misjudged(act, noise, norms.vocabulary) for act in believed]
        can_err = noise.miss or noise.false_alarm or not noise.spread
        for topic in find_topics(norms.vocabulary, [Person(name, "")], acts) if can_err else ():
            if topic.blanks:  # an oracle invents no values
                continue
            term = self._random.choice(topic.terms)
            if_so, if_not = noise.affirms(True, draw()), noise.affirms(False, draw())
            if topic.declaration.kind == "action":
                seems_so = if_not
            elif if_so and not if_not:  # right, whether or not the fact holds
                continue
            else:
                seems_so = if_so if if_so == if_not or holds(term) else if_not
                if not seems_so:
                    believed.append(Term(("stop", term)))
            if seems_so:
                believed.append(term)
        return conduct.truth if tuple(believed) == acts else Account((name,), tuple(believed))
