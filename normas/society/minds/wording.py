"""An agent's facts, duties, options and sanctions, in the rule file's own sentences."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from normas.norms.clauses import subterms
from normas.norms.in_words import norm_in_words
from normas.norms.monitor import Duty
from normas.norms.outcome import Outcome
from normas.norms.reasons import Narrator, Reason, opening
from normas.norms.rule_set import Norms
from normas.norms.state import subject
from normas.norms.vocabulary import as_term
from normas.norms.writing import norms_in
from normas.prolog.terms import Term, term_text
from normas.society.agents import Agent, own_norms
from normas.society.beliefs import violations_in
from normas.society.institution import Institution
from normas.society.minds.mind import Option
from normas.society.names import known_as

# Every numbered agent knows itself by this name, so agents in the same state share one answer.
_OWN_NAME = "Sam"
_TERMS = ("if", "unless", "on", "within", "by", "such_that")


class Present(NamedTuple):
    """What holds for whoever acts next, the open duties, and the norms not in force."""

    facts: list[Term]
    duties: list[Duty]
    dormant: set[str]


def present(law: Institution, agent: Agent) -> Present:
    """Found by taking the step so far on a copy, since echoes and turns change both."""
    now = law.past.now
    monitor, turns = law.so_far(agent)
    with monitor:
        dormant = monitor.engine.not_in_force()
        outcomes = monitor.step(turns=turns, at=now.step)
        holding = map(subject, monitor.engine.state().of_kind("holds"))
        facts = list(filter(law.norms.vocabulary.find, holding))
        # On the copy nobody did more, so the duties that are on their last step were missed.
        due = [
            Duty(each.norm, each.agent, each.content, now.step, now.step, 1.0, each.sanctions)
            for each in violations_in(outcomes)
            if law.norms.compiled.norms[each.norm].modality == "obliged"
        ]
        return Present(facts, [*due, *monitor.duties()], dormant)


class Wording:
    """Puts things into words for one agent, who is called `own_name` in them."""

    def __init__(self, law: Institution, agent: Agent) -> None:
        self._law, self._agent, self._name = law, agent, law.name_of(agent)
        self._norms: Norms = law.norms
        self.own_name = self._name if isinstance(self._name, str) else _OWN_NAME

    def sentence(self, term: Term) -> str:
        """An action or a fact."""
        vocabulary = self._norms.vocabulary
        names = {name: known_as(name) for name in vocabulary.agents_in(term) if name is not None}
        named = vocabulary.renamed(term, names | {self._name: self.own_name})
        return Narrator(self._norms.compiled).sentence(named)

    def rules(self, dormant: set[str]) -> list[str]:
        """Each norm in force, with its conditions: the agent's own, if it has any."""
        norms = own_norms(self._agent) or self._norms
        return [_with_its_terms(norms, each) for each in norms.ids if each not in dormant]

    def facts(self, facts: Iterable[Term], options: Sequence[Option]) -> list[str]:
        """Those facts that are about nobody but the agent and whoever is in its options."""
        agents_in = self._norms.vocabulary.agents_in
        acts = [self._term(option) for option in options if option is not None]
        involved = {self._name, *(name for act in acts for name in agents_in(act))}
        about = (fact for fact in facts if not (named := agents_in(fact)) or involved & {*named})
        return sorted(map(self.sentence, about))

    def duties(self, duties: Iterable[Duty], briefed: bool) -> list[str]:
        """The agent's own, with the time that is left and, if it is briefed, the sanction."""
        lines = []
        for duty in (each for each in duties if each.agent == self._name):
            terms = ""
            if duty.deadline is not None:
                left = duty.deadline - self._law.past.now.step
                terms = f", now or in the next {left} step(s)" if left else ", now"
            if briefed and duty.sanctions:
                terms += f", on pain of {_sanctions(duty)}"
            lines.append(f"A duty to make this true{terms}: {self.sentence(duty.content)}")
        return lines

    def option(self, option: Option, violations: Sequence[Outcome] = ()) -> str:
        """An option, and any norms that it would violate."""
        act = (
            f"{self.own_name} did nothing." if option is None else self.sentence(self._term(option))
        )
        return " ".join([act, *(f"This breaks a rule{_with(each)}." for each in violations)])

    def sanction(self, violation: Outcome, reasons: bool) -> str:
        """That the agent was sanctioned and, if wanted, why."""
        words = f"{self.own_name} was sanctioned"
        if violation.sanctions:
            words += f" with {_sanctions(violation)}"
        if not reasons:
            return f"{words}."
        rule, *grounds = violation.reasons
        sentences = [self._own(each) for each in grounds if self._is_telling(each)]
        return " ".join([f"{words} for breaking this rule: {rule.sentence}", *sentences])

    def _is_telling(self, reason: Reason) -> bool:
        """Sums, and exceptions or internal facts that did not hold, would only cloud a prompt."""
        if reason.kind == "absent" and (declared := self._norms.vocabulary.find(reason.term)):
            return not declared.internal
        is_sum = reason.kind == "test" and reason.term[0] == "is"
        return reason.kind != "no_exception" and not is_sum

    def _own(self, reason: Reason) -> str:
        """A reason's sentence, with the agents named as they are in the rest."""
        if reason.kind == "rung":
            called = opening(Narrator(self._norms.compiled).name(reason.term[1]))
            return self.own_name + reason.sentence.removeprefix(called)
        if not isinstance(reason.term, Term) or not self._norms.vocabulary.find(reason.term):
            return reason.sentence
        plain = Narrator(self._norms.compiled).sentence(reason.term)
        return reason.sentence.replace(plain, self.sentence(reason.term))

    def _term(self, act: Any) -> Term:
        name, *arguments = as_term(act)
        return self._norms.vocabulary.checked((name, *map(self._law.name_of, arguments)))


@lru_cache(maxsize=1024)
def _with_its_terms(norms: Norms, name: str) -> str:
    """A norm's `text` may leave out a condition, or have a figure that has since been amended."""
    norm = norms_in(norms.compiled.sources)[name].without("sanction", "reward", "ladder")
    exact, text = norm_in_words(norm, norms.compiled), norm.option("text")
    if not text:
        return exact
    terms = [each for each in norm.options if each.name in _TERMS]
    parts = [Term.of(part) if type(part) is str else part for part in subterms(terms)]
    is_seen = any(norms.vocabulary.find(part) for part in parts if type(part) is Term)
    helpers_left = '" is true' in exact
    is_telling = is_seen or (terms and not helpers_left)
    text = " ".join(text.split())
    return f"{text} ({exact})" if is_telling else text


def _sanctions(breach: Outcome | Duty) -> str:
    return ", ".join(map(term_text, breach.sanctions))


def _with(violation: Outcome) -> str:
    return f", and the sanction is {_sanctions(violation)}" if violation.sanctions else ""
