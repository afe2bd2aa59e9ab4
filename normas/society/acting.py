"""The part of an institution that takes in what agents do, and what holds."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import mesa

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.norms.vocabulary import TermLike
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.society.conduct import (
    Conduct,
    Tellings,
    acts_by_actor,
    cast_of,
    circumstances,
    is_done,
    with_actor_first,
)
from normas.society.deciding.questions import Deciding
from normas.society.witnesses import Agent


class Acting(Deciding):
    """The methods of `Institution` that gather a step's input."""

    _conduct: dict[Any, Conduct]
    _extras: set[Any]

    def act(
        self,
        *acts: TermLike,
        scene: Scene | str | None = None,
        actor: Agent = None,
        tellings: Sequence[Scene] | Tellings | None = None,
        about: Any = None,
    ) -> None:
        """Note conduct for this step.

        Args:
            *acts: Such as `("litter", agent)`, or `enact` and `repeal` events. With none, they
                are taken from the scene's true facts.
            scene: What witnesses with a perceiver get instead. Its first agent is the actor.
            actor: Whom that first agent stands for, if there are no acts and it has another name.
            tellings: Scenes of which each witness gets one at random, or a function from a
                witness to its scene, or to None if it misses the conduct.
            about: Anything that describes the conduct, for the ledger. By default, the acts.

        Raises:
            NormasError: A term is no action of the rules, or it is not known who did what.
                Nothing is noted then.
        """
        if scene is None and tellings is None and len(acts) == 1:
            act = self._names.term(acts[0], "event")
            if is_done(act):
                self._add(act[1], Account(act[1:2], (act,)), about, None)
                return
        terms = [self._names.term(act, "event") for act in acts]
        scene = Scene(scene) if isinstance(scene, str) else scene
        if tellings is not None and isinstance(tellings, Sequence):
            tellings = partial(self._one_of, tuple(tellings))
        if scene is not None and not acts:
            name = self._actor_of(scene, actor)
            truth = self._beliefs.senses.truth_of(with_actor_first(scene, name))
            self._extras.update(truth.agents[1:])
            self._add(name, truth, about, tellings)
            return
        by_actor = acts_by_actor(terms)
        changes, staged = by_actor.pop(None, ()), []
        for name, own in by_actor.items():
            shown = scene and with_actor_first(scene, name)
            cast = cast_of(shown, name, own, self.norms.vocabulary) if shown else None
            true = (*own, *circumstances(self.norms, shown, name, cast or {})) if shown else own
            staged.append((name, Account((name,), tuple(true), scene=shown), cast))
        for name, truth, cast in staged:
            self._add(name, truth, about, tellings)
            if truth.scene:
                self._conduct_of(name).cast = cast
        self._now.change(changes)

    def _one_of(self, scenes: Sequence[Scene], _witness: Agent) -> Scene | None:
        return self.model.random.choice(scenes) if scenes else None

    def _actor_of(self, scene: Scene, actor: Agent) -> Any:
        if actor is not None:
            return self._names.of(actor)
        name = self._beliefs.senses.truth_of(scene).agents[0]
        if not isinstance(self._names.agent(name), mesa.Agent):
            raise NormasError(
                f"{scene.origin}: no agent is called {name}; say who acts, with actor=agent"
            )
        return name

    def _add(self, name: Any, truth: Account, about: Any, tellings: Tellings | None) -> None:
        now = self._now
        if now.is_sequential and self._bindings:
            acts = truth.named(self.norms.vocabulary, name)
            self._tell(self._foresight(self.norms).linked(self._timeline, now, acts))
        if name in now.conduct:
            now.conduct[name] = self._conduct_of(name).add(truth, self.norms.vocabulary)
        else:
            now.conduct[name] = truth
        now.log.append(truth)
        now.actors.append(name)
        if about is not None:
            self._conduct_of(name).about = about
        if tellings:
            self._conduct_of(name).tellings = tellings

    def _conduct_of(self, name: Any) -> Conduct:
        """A plain act needs no more than its account until it is witnessed."""
        if name not in self._conduct:
            self._conduct[name] = Conduct(name, self._now.conduct[name])
        return self._conduct[name]

    def start(self, *facts: TermLike) -> None:
        """Make facts hold from this step. Every witness knows of that.

        Args:
            *facts: Terms such as `("emergency", ann)`.

        Raises:
            NormasError: A term is no fact of the rules.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "everyday")
            >>> law.start(("emergency", ann))
            >>> law.what_if(("arrive_late", ann))
            []
            >>> _ = law.step()
            >>> law.stop(("emergency", ann))
            >>> law.what_if(("arrive_late", ann))
            [<step 2: violated be_on_time arrive_late(1)>]
            >>> law.expected_sanction(("arrive_late", ann))
            2.0
        """
        self._now.change([Term(("start", self._names.term(fact, "fact"))) for fact in facts])

    def stop(self, *facts: TermLike) -> None:
        """End facts from this step. Every witness knows of that.

        Args:
            *facts: Terms such as `("emergency", ann)`.

        Raises:
            NormasError: A term is no fact of the rules.
        """
        self._now.change([Term(("stop", self._names.term(fact, "fact"))) for fact in facts])

    def _tell(self, names: Iterable[Any] | None) -> None:
        """Bring the bound facts of some agents, or of all, up to date."""
        if self._bindings:
            self._bindings.confirm(changes := self._bindings.changes(names))
            self._now.change(changes)
