"""Run a model, and note what each agent did, in what context, and whether a conflict came of it."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import mesa

from normas.errors import NormasError, NormasWarning, suggestion
from normas.experiments.runs.collectors import flat
from normas.experiments.runs.run import Run
from normas.norms.rule_set import Norms
from normas.norms.state import subject
from normas.prolog.terms import Term, Variable
from normas.society.institution import Institution

ACTOR = Variable("A")


class Conduct(NamedTuple):
    """An act, with the facts about its agent and those about nobody.

    The agent is `ACTOR` in them, and any other agent is None.
    """

    act: Term
    facts: frozenset[Term]


@dataclass
class Record:
    """What some runs under one rule set showed.

    Attributes:
        done: How often each conduct took place.
        troubled: How often its agent was then in a conflict.
        conflicts: How often there was a conflict, by the conduct of those in it.
        measures: The measure to keep, for each run.
    """

    runs: int
    done: Counter[Conduct] = field(default_factory=Counter)
    troubled: Counter[Conduct] = field(default_factory=Counter)
    conflicts: Counter[tuple[Conduct, ...]] = field(default_factory=Counter)
    measures: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Watcher:
    """A model's class, and how to run it.

    Attributes:
        keep: One of its results, which the norms should leave as high as they can.
        steps: A run is cut off after so many.
    """

    model: type
    arguments: Mapping[str, Any]
    keep: str | None
    steps: int

    def watch(self, norms: Norms, seeds: Sequence[int]) -> Record:
        """Run the model once for each seed."""
        record = Record(len(seeds))
        for seed in seeds:
            quiet = warnings.catch_warnings(action="ignore", category=NormasWarning)
            with quiet, Run.made(self.model, {**self.arguments, "norms": norms}, seed) as run:
                self._follow(run, record)
        return record

    def _follow(self, run: Run, record: Record) -> None:
        law, name = next(iter(run.institutions.values()), None), self.model.__name__
        if not law or law.timelines != "shared" or not law.keep_incidents:
            raise NormasError(
                f"{name} needs an Institution with a shared timeline and its incidents"
            )
        run.finish(self.steps, lambda _: _note_step(law, _conflicts_of(run.model), record))
        if self.keep:
            results = flat(run.summary())
            if not isinstance(results.get(self.keep), int | float):
                hint = suggestion(self.keep, results) or f"; it has {', '.join(results)}"
                raise NormasError(f"{name} gave no number for {self.keep}{hint}")
            record.measures.append(float(results[self.keep]))


def _conflicts_of(model: Any) -> list[Iterable[Any]]:
    if not hasattr(model, "conflicts"):
        raise NormasError(
            f"{type(model).__name__} must say what went wrong: give it `conflicts`, a list with "
            "the agents of each conflict of the last step"
        )
    conflicts = model.conflicts() if callable(model.conflicts) else model.conflicts
    return [[each] if isinstance(each, mesa.Agent | str | int) else each for each in conflicts]


def _note_step(law: Institution, conflicts: Sequence[Iterable[Any]], record: Record) -> None:
    vocabulary, last = law.norms.vocabulary, law.past.steps[-1] if law.past.steps else None
    facts = _facts_by_agent(law)
    conduct = defaultdict(list)
    for name, account in last.conduct.items() if last else ():
        context = frozenset(_seen_by(law, name, fact) for fact in [*facts[None], *facts[name]])
        for act in filter(vocabulary.is_action, account.named(vocabulary, name)):
            conduct[name].append(Conduct(_seen_by(law, name, act), context))
    record.done.update(each for own in conduct.values() for each in own)
    involved = [[law.name_of(agent) for agent in agents] for agents in conflicts]
    for name in dict.fromkeys(name for names in involved for name in names):
        record.troubled.update(conduct[name])
    for names in involved:
        record.conflicts[tuple(sorted((c for n in names for c in conduct[n]), key=in_order))] += 1


def in_order(conduct: Conduct) -> list[str]:
    """A key that sorts alike in every process."""
    return [str(conduct.act), *sorted(map(str, conduct.facts))]


def _facts_by_agent(law: Institution) -> dict[Any, list[Term]]:
    """What held in the last step, under each agent whom it names, or else under None."""
    vocabulary, found = law.norms.vocabulary, defaultdict(list)
    for fact in map(subject, law.monitor.engine.state().of_kind("holds")):
        for agent in vocabulary.agents_in(fact) or [None]:
            found[agent].append(fact)
    return found


def _seen_by(law: Institution, name: Any, term: Term) -> Term:
    vocabulary = law.norms.vocabulary
    return vocabulary.renamed(term, dict.fromkeys(vocabulary.agents_in(term)) | {name: ACTOR})
