"""Turn scenes into believed events and facts, asking whatever can matter now or later."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import product
from typing import Any

from normas.errors import NormasError, RuleError
from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.language_models.scenes import Scene
from normas.language_models.usage import Usage
from normas.norms.engine.rules import goal_texts
from normas.norms.judgement import Fact
from normas.norms.outline import ECHOES, Signature, has_memory, lasting_facts, signature
from normas.norms.rule_set import Norms
from normas.norms.situation import UnknownFact
from normas.norms.vocabulary import Vocabulary
from normas.perception.dialogue import Dialogue, conduct, remembering, together
from normas.perception.inquiry import Inquiry
from normas.perception.oracles import Oracle
from normas.perception.perceiver import Perceiver, Preview
from normas.perception.topics import find_topics, stated_terms
from normas.prolog.terms import Term

MOST_DOUBTS = 8
_SCENES_AT_ONCE = 256


@dataclass(eq=False, slots=True)
class Account:
    """What somebody takes to have happened in one agent's conduct. It is never changed.

    Attributes:
        agents: Who is in it, the actor first, by the names that `terms` use.
        terms: The events and facts that are so.
        doubts: Those that may be so.
        scene: What it was read from, if anything.
        facts: The perceiver's answers, with their sentences and probabilities.
        questions: How many it took.
        failures: Why some questions got no answer.
    """

    agents: tuple[Any, ...]
    terms: tuple[Term, ...]
    doubts: tuple[UnknownFact, ...] = ()
    scene: Scene | None = None
    facts: tuple[Fact, ...] = ()
    questions: int = 0
    failures: tuple[str, ...] = ()
    _notes: dict[Any, Any] | None = field(default=None, init=False, repr=False)

    @property
    def notes(self) -> dict[Any, Any]:
        """What has been worked out from the account, so that it is done only once."""
        if self._notes is None:
            self._notes = {}
        return self._notes

    def named(self, vocabulary: Vocabulary, *names: Any) -> tuple[Term, ...]:
        """The terms that a vocabulary has words for, with these names for the first agents."""
        known = filter(vocabulary.understands, self.terms)
        if names == self.agents:
            return tuple(known)
        cast = dict(zip(self.agents, names, strict=False))
        return tuple(vocabulary.renamed(term, cast) for term in known)

    def recalled(self) -> "Account":
        """What is remembered of it: no doubt, and no fact that was only overlooked."""
        if not self.doubts and all(term[0] != "stop" for term in self.terms):
            return self
        if "recalled" not in self.notes:
            terms = tuple(term for term in self.terms if term[0] != "stop")
            self.notes["recalled"] = replace(self, terms=terms, doubts=())
        found: Account = self.notes["recalled"]
        return found

    def completions(self) -> tuple[list["Account"], frozenset[Signature]]:
        """Each way in which the doubts can turn out, and what had to be left out of those.

        That is a value that could not be read, and any doubt past the first eight.
        """
        if "completions" not in self.notes:
            tried = [d for d in self.doubts if all(None not in t for t in d.terms)][:MOST_DOUBTS]
            untried = frozenset(signature(d.terms[0]) for d in self.doubts if d not in tried)
            ways = product(*([*doubt.terms, None] for doubt in tried))
            whole = [replace(self, terms=(*self.terms, *filter(None, w)), doubts=()) for w in ways]
            self.notes["completions"] = whole, untried
        found: tuple[list[Account], frozenset[Signature]] = self.notes["completions"]
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return Account, tuple(getattr(self, each.name) for each in fields(self) if each.init)


class SingleAct(Account):
    """The account of one act with no scene.

    A run keeps millions. Python's collector passes over a plain tuple, and not over a `Term`.
    """

    __slots__ = ("act",)
    doubts, scene, facts, questions, failures = (), None, (), 0, ()

    def __init__(self, act: tuple[Any, ...]) -> None:
        self.act = act
        self._notes = None

    @property
    def agents(self) -> tuple[Any, ...]:  # type: ignore[override]
        """The actor."""
        return (self.act[1],)

    @property
    def terms(self) -> tuple[Term, ...]:  # type: ignore[override]
        """The act."""
        return (Term(self.act),)


class Readings:
    """A perceiver's accounts of scenes. Each scene is read once, however many witness it.

    An institution keeps one for each perceiver. Make your own to read many scenes in one batch
    before a run, and give it to witnesses as their `perceiver`.

    Args:
        perceiver: From `normas.perceiver`.
        vocabulary: A rule set whose every sentence is asked about each actor, for witnesses who
            learn. By default, only what can matter under a witness's own norms is asked.

    Examples:
        >>> import normas
        >>> scene = normas.Scene("Ann dropped a can.", agents=["ann"], facts=["litter(ann)"])
        >>> readings = normas.Readings(normas.perceiver("oracle"))
        >>> [str(term) for term in readings.read(normas.load("everyday"), [scene])[0].terms]
        ['litter(ann)']
    """

    def __init__(self, perceiver: Perceiver, vocabulary: Norms | None = None) -> None:
        self.perceiver: Perceiver | None = perceiver
        self.name, self.vocabulary = perceiver.name, vocabulary
        backend = perceiver.asker.backend
        self.oracle = backend if isinstance(backend, Oracle) else None
        self.is_perfect = self.oracle is not None and self.oracle.is_perfect
        self.has_warned = False  # of answers that failed
        self._accounts: dict[tuple[str, frozenset[Signature], Scene], Account] = {}
        self._answers: dict[Question, Answer] = {}

    @property
    def asks(self) -> bool:
        """Whether a scene that it has not read is put to a model."""
        return self.perceiver is not None and not self.perceiver.asker.is_instant

    @property
    def is_remote(self) -> bool:
        """Whether that model is behind a server."""
        return self.perceiver is not None and self.perceiver.asker.is_remote

    def read(
        self, norms: Norms, scenes: Sequence[Scene], outside: frozenset[Signature] = frozenset()
    ) -> list[Account]:
        """An account of each scene, whose first agent is the actor.

        Args:
            norms: The rules that decide what is asked.
            scenes: Stories or pictures.
            outside: The names and arities of what may be so though the scenes do not show it,
                beyond the facts that the rules themselves can start.

        Returns:
            The accounts, in the order of the scenes.

        Raises:
            NormasError: A scene's own terms are wrong, or the model cannot be asked.
        """
        norms = self.vocabulary or norms
        keys = [(norms.hash, outside, scene) for scene in scenes]
        try:
            return [self._accounts[key] for key in keys]
        except KeyError:
            unread = [key for key in dict.fromkeys(keys) if key not in self._accounts]
        for start in range(0, len(unread), _SCENES_AT_ONCE):
            some = unread[start : start + _SCENES_AT_ONCE]
            accounts = self._ask_about(norms, [scene for *_, scene in some], outside)
            self._accounts.update(zip(some, accounts, strict=True))
        return [self._accounts[key] for key in keys]

    def preview(self, norms: Norms, scenes: Sequence[Scene]) -> Preview:
        """Count what `read` would ask, without asking.

        Args:
            norms: As for `read`.
            scenes: As for `read`.

        Returns:
            The counts of cached and of new questions.

        Examples:
            >>> import normas
            >>> scene = normas.Scene("Ann overslept.", facts=["arrive_late(Ann)"])
            >>> readings = normas.Readings(normas.perceiver("oracle"))
            >>> readings.preview(normas.load("everyday"), [scene]).cached
            0
        """
        assert self.perceiver is not None
        asking = partial(
            read_accounts, self.perceiver, norms, scenes, everything=bool(self.vocabulary)
        )
        return self.perceiver.count_questions(lambda ask: conduct(asking(), ask))

    def _ask_about(
        self, norms: Norms, scenes: list[Scene], outside: frozenset[Signature]
    ) -> list[Account]:
        if self.perceiver is None:
            raise NormasError(f"{scenes[0].origin} was not read before the model was put away")
        dialogue = read_accounts(self.perceiver, norms, scenes, outside, bool(self.vocabulary))
        return conduct(dialogue, remembering(self.perceiver.answers_to, self._answers))

    @property
    def failures(self) -> list[str]:
        """Why each question that got no answer got none."""
        return [cause for account in self._accounts.values() for cause in account.failures]

    @property
    def questions(self) -> int:
        """How many questions the accounts rest on."""
        return sum(account.questions for account in self._accounts.values())

    def failure_notice(self) -> str | None:
        """What a result must say first if some answers failed. It is an error if all did."""
        return Usage.of(self.questions, self.failures).failure_notice()

    @property
    def fingerprint(self) -> str:
        """The model's name, with a hash of all that was made of the scenes."""
        made = [(account.terms, account.doubts) for account in self._accounts.values()]
        return f"{self.name}, {hashlib.sha256(repr(made).encode()).hexdigest()[:16]}"

    def put_away(self) -> None:
        """Drop the model and keep the accounts, which a sweep can then send to its workers."""
        self.perceiver, self._answers = None, {}


def read_accounts(
    perceiver: Perceiver,
    norms: Norms,
    scenes: Sequence[Scene],
    outside: frozenset[Signature] = frozenset(),
    everything: bool = False,
) -> Dialogue[list[Account]]:
    """The questions that turn scenes into accounts. Terms that the rules lack are left out."""
    rules = norms.compiled.rules
    outside |= lasting_facts(rules) | (ECHOES if has_memory(rules) else frozenset())
    inquiry = perceiver.inquiry(norms.compiled, first_only=True, outside=outside, remembered={})
    worded = [in_words_of(norms.vocabulary, scene) for scene in scenes]
    for scene in worded:
        inquiry.check(scene)
    shortlists = perceiver.nearest_norms(norms, worded)
    accounts = yield from together(
        inquiry.escalating(scene, partial(_account, scene, shortlist, everything))
        for scene, shortlist in zip(worded, shortlists, strict=True)
    )
    return [replace(account, scene=scene) for account, scene in zip(accounts, scenes, strict=True)]


def in_words_of(vocabulary: Vocabulary, scene: Scene) -> Scene:
    """The scene without the given and true terms that a vocabulary does not declare."""
    facts = None if scene.facts is None else list(filter(vocabulary.find, scene.facts))
    return scene.but(given=list(filter(vocabulary.find, scene.given)), facts=facts)


def _account(
    scene: Scene, shortlist: list[str] | None, everything: bool, inquiry: Inquiry
) -> Dialogue[Account]:
    cast = yield from inquiry.cast(scene)
    agents = cast.agents
    ids = tuple(agent.id for agent in agents)
    later = goal_texts(list(dict.fromkeys(_later_goals(inquiry, ids[0])))) if ids else []
    asking = replace(inquiry, show=later)
    try:
        given, readings, unasked = yield from asking.gather(cast, shortlist)
        is_foreseeable = not _beyond_foresight(inquiry)
    except RuleError:
        # Rules that a timeline can run may never settle as one situation, so all is asked.
        given = stated_terms(inquiry.compiled.vocabulary, cast.scene.given, agents)
        readings, unasked = [cast.opening], find_topics(inquiry.compiled.vocabulary, agents, given)
        is_foreseeable = False
    if not is_foreseeable:
        mentioned = inquiry.compiled.mentioned
        more = [topic for topic in unasked if signature(topic.terms[0]) in mentioned or everything]
    else:
        more = [topic for topic in unasked if everything and set(topic.about) <= set(agents[:1])]
    readings += yield from cast.read(inquiry.reader, more)
    return Account(
        ids,
        (*given, *(term for each in readings for term in each.known)),
        tuple(doubt for each in readings for doubt in each.doubts),
        facts=tuple(fact for each in readings for fact in each.facts),
        questions=sum(each.questions for each in readings),
        failures=tuple(failure for each in readings for failure in each.failures),
    )


def _beyond_foresight(inquiry: Inquiry) -> bool:
    """Whether the clock, a crowd or a change of norms can make any sentence matter."""
    mentioned = inquiry.compiled.mentioned
    counts_others = ("aggregate", 0) in mentioned and bool(inquiry.outside - ECHOES)
    return counts_others or ("now", 1) in mentioned or ("enact", 1) in mentioned | inquiry.outside


def _later_goals(inquiry: Inquiry, actor: Any) -> Iterator[Term]:
    """What bears on another step: effects, and the triggers and contents of lasting duties."""
    vocabulary = inquiry.compiled.vocabulary
    for rule in inquiry.compiled.rules:
        if not (rule.lasts or rule.mentions & ECHOES & inquiry.outside):
            continue
        if rule.id:
            yield from _involving(vocabulary, [rule.head, *rule.closing], actor)
        conditions = list(_involving(vocabulary, rule.reads, actor))
        if rule.trigger is None:
            yield from conditions
        for trigger in _involving(vocabulary, [rule.trigger] if rule.trigger else [], actor):
            yield trigger
            yield from (Term((",", trigger, condition)) for condition in conditions)


def _involving(vocabulary: Vocabulary, patterns: Iterable[Term], actor: Any) -> Iterator[Term]:
    """The declared patterns, with the actor in each open place for an agent in turn."""
    for pattern in patterns:
        if declared := vocabulary.find(pattern):
            typed = enumerate(zip(declared.types, pattern.args, strict=True), 1)
            places = [at for at, (kind, value) in typed if kind == "agent" and value is None]
            for at in places:
                yield Term((*pattern[:at], actor, *pattern[at + 1 :]))
            if not places:
                yield pattern
