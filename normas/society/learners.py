"""The part of an institution that tells each learner what its agent witnesses."""

from collections.abc import Iterator, Sequence
from typing import Any

from normas.learning.learner import Learner
from normas.norms.outcome import Outcome
from normas.norms.vocabulary import is_change
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.society.agents import Agent, is_present, learner_of, own_norms
from normas.society.conduct import NOTHING, Conduct
from normas.society.hearing import Procedure, reaction_terms
from normas.society.incidents import Incident, Testimony
from normas.timelines.history import History

# An agent that holds some norms does not give them up on less evidence than this.
_FEWEST_TO_REVISE_BY = 50


class Learners:
    """Feeds the learners of witnesses, and has their agents' norms follow them."""

    def __init__(self, procedure: Procedure, history: History) -> None:
        self._procedure = procedure
        self._history = history
        self._agents: dict[Agent, None] = {}

    def look(self, conduct: Conduct) -> None:
        """Before conduct is judged, note the facts that everyone knows to hold as it is done."""
        if conduct.is_plain or all(learner_of(each) is None for each in conduct.watchers or ()):
            return
        history, now = self._history, self._history.now
        vocabulary = history.norms.vocabulary
        acts = conduct.truth.named(vocabulary, conduct.name)
        involved = {conduct.name: None} | {a: None for t in acts for a in vocabulary.agents_in(t)}
        facts = {f: None for name in involved for f in history.timeline.facts_about(name, now.step)}
        for how, fact in filter(is_change, self._changes_before(conduct.name)):
            if how == "stop":
                facts.pop(fact, None)
            elif not involved.keys().isdisjoint(vocabulary.agents_in(fact) or involved):
                facts[fact] = None
        conduct.holding = tuple(facts)

    def _changes_before(self, name: Any) -> Iterator[Term]:
        now = self._history.now
        yield from self._history.timeline.carried
        if not now.is_sequential:
            yield from now.changes
            return
        for actor, account in zip(now.actors, now.log, strict=True):
            if actor == name:
                return
            if actor is None:
                yield from account.terms

    def tell(self, conduct: Conduct, incident: Incident) -> None:
        """Show an incident to those who were there."""
        watchers = conduct.watchers or ()
        present = incident.testimonies[: len(watchers)]
        sanction = _sanction_in(incident.sanctioned) if incident.sanctioners else None
        for witness in watchers:
            if (learner := learner_of(witness)) is None:
                continue
            self._agents[witness] = None
            account = conduct.accounts.get(witness, NOTHING)
            if account is not NOTHING:
                facts, unknown = _believed(account, conduct, learner)
                learner.witness(incident.step, conduct.name, facts, sanction, unknown)
                self._tell_reactions(witness, learner, present, incident)
            elif conduct.truth is NOTHING and sanction:
                learner.witness(incident.step, conduct.name, None, sanction)

    def _tell_reactions(
        self, witness: Agent, learner: Learner, present: Sequence[Testimony], incident: Incident
    ) -> None:
        """A witness also sees whether the others speak up, and who is rebuked for silence."""
        silence = reaction_terms(self._procedure.silence)
        if silence is None:
            return
        accusation = reaction_terms(self._procedure.accusation)
        rebuked = {each.witness: _sanction_in(each.violations) for each in incident.rebukes}
        for other in present:
            if other.witness is witness or other.belief.account is NOTHING:
                continue
            terms = list(silence.terms)
            if other.accused:  # it saw the actor just as a silent witness does
                terms = [term for term in terms if "Actor" in term.args]
                terms += accusation.terms if accusation else ()
            if incident.sanctioners:
                terms.append(Term.of("violated", None, "Actor"))
            learner.witness_reaction("Witness", tuple(terms), rebuked.get(other.witness))

    def reflect(self) -> None:
        """Let those whose turn it is take up what they have learned. Agents take turns by id."""
        step, interval = self._history.now.step, self._procedure.reflection
        for agent in list(self._agents):
            learner = learner_of(agent)
            if learner is None or not is_present(agent):
                del self._agents[agent]
            elif (step + agent.unique_id - 1) % interval == 0:
                held = own_norms(agent)
                has_enough = len(learner) >= min(_FEWEST_TO_REVISE_BY, learner.memory)
                if has_enough or (held is not None and not held.ids):
                    agent.norms, agent.has_own_metanorms = learner.norms(), True


def _sanction_in(violations: Sequence[Outcome]) -> Term | bool:
    """The first that has a name, or else True."""
    for term in (term for each in violations for term in each.sanctions):
        if isinstance(term, Term | str):
            return Term.of(term) if isinstance(term, str) else term
    return True


def _believed(
    account: Account, conduct: Conduct, learner: Learner
) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """What a witness takes to be so, and what it cannot tell, in its learner's words.

    That is the actor's acts, and the facts about nobody but those in them. What bystanders do in
    a scene often follows from a violation, and would pass for its cause.
    """
    vocabulary, cast = learner.words.vocabulary, dict.fromkeys(account.agents[:1], conduct.name)
    terms = [vocabulary.renamed(term, cast) for term in account.terms]
    acts = [term for term in terms if vocabulary.is_action(term) and term[1:2] == (conduct.name,)]
    involved = {conduct.name, *(name for act in acts for name in vocabulary.agents_in(act))}
    denied = {term[1] for term in terms if is_change(term)}
    facts = [
        fact
        for fact in (*terms, *conduct.holding)
        if vocabulary.is_fact(fact) and involved.issuperset(vocabulary.agents_in(fact))
    ]
    doubts = (vocabulary.renamed(term, cast) for doubt in account.doubts for term in doubt.terms)
    seen = (*acts, *(fact for fact in facts if fact not in denied))
    return seen, tuple(filter(vocabulary.find, doubts))
