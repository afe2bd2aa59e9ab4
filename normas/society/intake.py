"""The part of an institution that takes in what agents do, and what holds."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import mesa

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.norms.vocabulary import TermLike
from normas.perception.witnessing import Account, SingleAct
from normas.prolog.terms import Term
from normas.society.agents import Agent
from normas.society.bindings import Bindings
from normas.society.conduct import (
    NOTHING,
    Conduct,
    Tellings,
    acts_by_actor,
    cast_of,
    circumstances,
    with_actor_first,
)
from normas.society.names import Names
from normas.society.senses import Senses
from normas.timelines.history import History


class _Unread(NamedTuple):
    """`place` is its place in the step's log."""

    place: int
    scene: Scene
    about: Any
    tellings: Tellings | None


class Intake:
    """Gathers the input of the step under way.

    Attributes:
        conduct: What is known of each actor's so far, beyond its account.
        extras: The other people whom scenes have shown.
        unread: The scenes that wait for the reader, by their actors' names.
        in_turns: Whether each act is judged on the facts as they were when it was done.
    """

    def __init__(self, history: History, names: Names, bindings: Bindings, senses: Senses) -> None:
        self.unread: dict[Any, _Unread] = {}
        self._history = history
        self._names = names
        self._bindings = bindings
        self._senses = senses
        self.conduct: dict[Any, Conduct] = {}
        self.extras: set[Any] = set()
        self.in_turns = False

    def begin_step(self) -> None:
        """Forget the last step's conduct."""
        self.conduct = {}
        self._bindings.frozen.clear()
        self._history.now.is_sequential = self.in_turns and not self._history.is_separate

    def take_turns(self) -> None:
        """Let acts be turns, from this step if it has had none, or else from the next."""
        self.in_turns = True
        if not self._history.now.conduct:
            self.begin_step()

    def act(
        self,
        acts: Sequence[TermLike],
        scene: Scene | str | None,
        actor: Agent,
        tellings: Sequence[Scene] | Tellings | None,
        about: Any,
    ) -> None:
        """Note conduct, as `Institution.act` describes."""
        if scene is None and tellings is None and len(acts) == 1:
            act = self._names.plain(acts[0], "event")
            if act is not None:
                self._add(act[1], SingleAct(act), about, None)
                return
        terms = [self._names.term(act, "event") for act in acts]
        if isinstance(scene, str):
            scene = Scene(scene)
        if isinstance(tellings, Sequence):
            tellings = partial(self._one_of, tuple(tellings))
        if scene is not None and not acts and scene.facts is None and self._senses.reader:
            self._await_reading(scene, actor, about, tellings)
            return
        if scene is not None and not acts:
            name = self._actor_of(scene, actor)
            truth = self._senses.truth_of(with_actor_first(scene, name))
            self._add(name, truth, about, tellings)
            self.extras.update(truth.agents[1:])
            return
        by_actor = acts_by_actor(terms, self._names.vocabulary)
        changes = by_actor.pop(None, [])
        shown = {name: self._shown(name, own, scene) for name, own in by_actor.items()}
        for name in shown.keys() & self.conduct.keys():
            self.conduct[name].check_open()
        for name, (truth, cast) in shown.items():
            self._add(name, truth, about, tellings)
            if truth.scene:
                self.conduct_of(name).cast = cast
        self._history.now.change(changes)

    def _await_reading(
        self, scene: Scene, actor: Agent, about: Any, tellings: Tellings | None
    ) -> None:
        """A step's scenes are read together, so this one holds its place with an empty account."""
        if actor is None:
            actor = scene.agents[0].id if scene.agents else None
            if not isinstance(self._names.agent(actor), mesa.Agent):
                raise NormasError(f"{scene.origin}: say who acts in it, with actor=agent")
        name, history, reader = self._names.of(actor), self._history, self._senses.reader
        assert reader is not None
        if name in self.unread:
            self.read()
        if name in self.conduct:
            self.conduct[name].check_open()
        if self.in_turns and self._bindings:  # what it did is not known yet, so all may bear on it
            self._bindings.tell([name] if history.is_separate else None)
        scene = reader.with_people(scene, name, self._names, history.norms)
        self.unread[name] = _Unread(len(history.now.log), scene, about, tellings)
        history.now.conduct.setdefault(name, NOTHING)
        history.now.log.append(NOTHING)
        history.now.actors.append(name)
        history.now.last_change = len(history.now.log)

    def read(self) -> None:
        """Have the reader read the scenes that wait. After an error, they still wait."""
        if not self.unread:
            return
        now, norms, reader = self._history.now, self._history.norms, self._senses.reader
        assert reader is not None
        scenes = [each.scene for each in self.unread.values()]
        accounts = reader.read(norms, scenes, self._bindings.decides)
        unread, self.unread = self.unread, {}
        for (name, (place, _, about, tellings)), truth in zip(
            unread.items(), accounts, strict=True
        ):
            now.log[place] = truth
            if now.conduct[name] is NOTHING:
                now.conduct[name] = truth
            else:
                now.conduct[name] = self.conduct_of(name).add(truth, norms.vocabulary)
            conduct = self.conduct_of(name)
            conduct.read += (truth,)
            conduct.about = conduct.about if about is None else about
            conduct.tellings = tellings or conduct.tellings
            self.extras.update(truth.agents[1:])

    def _shown(
        self, name: Any, acts: list[Term], scene: Scene | None
    ) -> tuple[Account, dict[Any, Any] | None]:
        """An actor's acts with the scene's circumstances, and whom its other people stand for."""
        if scene is None:
            return Account((name,), tuple(acts)), None
        norms = self._history.norms
        scene = with_actor_first(scene, name)
        cast = cast_of(scene, name, acts, norms.vocabulary)
        return Account(
            (name,), (*acts, *circumstances(norms, scene, name, cast)), scene=scene
        ), cast

    def _one_of(self, scenes: Sequence[Scene], _witness: Agent) -> Scene | None:
        return self._names.model.random.choice(scenes) if scenes else None

    def _actor_of(self, scene: Scene, actor: Agent) -> Any:
        if actor is not None:
            return self._names.of(actor)
        name = self._senses.truth_of(scene).agents[0]
        if not isinstance(self._names.agent(name), mesa.Agent):
            raise NormasError(
                f"{scene.origin}: no agent is called {name}; say who acts, with actor=agent"
            )
        return name

    def _add(self, name: Any, truth: Account, about: Any, tellings: Tellings | None) -> None:
        now = self._history.now
        if self.unread and (self.in_turns or name in self.unread):
            self.read()
        if self.in_turns and self._bindings:
            self._read_attributes(name, truth)
        if name in now.conduct:
            now.conduct[name] = self.conduct_of(name).add(truth, self._history.norms.vocabulary)
        else:
            now.conduct[name] = truth
        now.log.append(truth)
        now.actors.append(name)
        if truth.scene is not None:
            now.last_change = len(now.log)
        if about is not None:
            self.conduct_of(name).about = about
        if tellings:
            self.conduct_of(name).tellings = tellings

    def _read_attributes(self, name: Any, truth: Account) -> None:
        """Tell the timeline those bound facts that can bear on an act, before it is done."""
        history, now = self._history, self._history.now
        if history.is_separate:
            self._bindings.tell([name])
            self._bindings.frozen.add(name)
        elif now.is_sequential:
            # Echoes come with the first turn, so that one needs everyone's facts.
            surroundings = history.timeline.surroundings(now) if now.conduct else None
            acts = truth.named(history.norms.vocabulary, name)
            self._bindings.tell(surroundings.linked_to(acts, self._names) if surroundings else None)

    def conduct_of(self, name: Any) -> Conduct:
        """A plain act needs no more than its account until it is witnessed."""
        if name not in self.conduct:
            self.conduct[name] = Conduct(name, self._history.now.conduct[name])
        return self.conduct[name]

    def change(self, how: str, facts: Sequence[TermLike]) -> None:
        """Start or stop facts, but none that follows an attribute."""
        terms = [self._names.term(fact, "fact") for fact in facts]
        free = (term for term in terms if not self._bindings.decides(term))
        self._history.now.change([Term((how, term)) for term in free])
