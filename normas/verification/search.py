"""Answer questions by searching situations and then timelines, and note what was covered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from normas.errors import NormasError, RuleError
from normas.norms.values import MOST_AGENTS
from normas.verification.cases import Case
from normas.verification.inputs import Inputs, TooLarge, inputs_for
from normas.verification.parts import names_in
from normas.verification.questions import Answer, Key, Question
from normas.verification.situations import search_situations
from normas.verification.timelines import Budget, TimelineSearch

AGENTS, DEPTH, LIMIT = 2, 4, 6_000
_MOST_DEPTH = 1_000


class Search:
    """The bounds of a search, and what it has tried.

    Attributes:
        numbers: Those that were tried in any argument.
        tried_timelines: Whether any question needed them.
    """

    def __init__(self, agents: int, depth: int, limit: int) -> None:
        for name, value, least, most in (
            ("agents", agents, 1, MOST_AGENTS),
            ("depth", depth, 0, _MOST_DEPTH),
            ("limit", limit, 1, 10**9),
        ):
            if not isinstance(value, int) or not least <= value <= most:
                raise NormasError(
                    f"{name} is a whole number from {least} to {most:,}, not {value!r}"
                )
        self.agents, self.depth, self._limit = agents, depth, limit
        self.numbers: set[float] = set()
        self.tried_timelines = False
        self.first_day: date | None = None  # of the timelines, if a rule goes by the calendar

    def inputs(self, question: Question, agents: int | None = None, plain: bool = False) -> Inputs:
        """What may be given to the parts of a question."""
        names = set(names_in(list(question.terms)))
        return inputs_for(question.parts, question.terms, names, agents or self.agents, plain)

    def in_situations(self, question: Question) -> Answer:
        """What situations alone show."""
        for timing in (part.norms.compiled.timing for part in question.parts):
            if timing.by_calendar and timing.origin:
                self.first_day = timing.origin.date()
        self._search(answer := Answer(question), None)
        return answer

    def answers(self, questions: Sequence[Question]) -> list[Answer]:
        """The questions that need timelines share the limit, each passing on what it leaves."""
        answers = [self.in_situations(question) for question in questions]
        unsettled = [each for each in answers if each.missing and _needs_timelines(each.question)]
        left = float(self._limit)
        for place, answer in enumerate(unsettled if self.depth else ()):
            budget = Budget(share := left / (len(unsettled) - place))
            self._search(answer, budget)
            left -= share - budget.left
        return answers

    def _search(self, answer: Answer, budget: Budget | None) -> None:
        """A rule may fail on 0 or a fraction, which is no reason to leave the other numbers out."""
        for plain in (False, True):
            try:
                inputs = self.inputs(answer.question, plain=plain)
                self.numbers |= inputs.numbers
                if inputs.unsolved:
                    answer.gap = f"the comparison of {inputs.unsolved[0]} could not be solved"
                if budget is None:
                    search_situations(answer, inputs)
                else:
                    self._timelines(answer, inputs, budget, plain)
            except TooLarge as cause:
                answer.gap = answer.gap or str(cause)
            except RuleError as cause:
                answer.gap = answer.gap or str(cause)
                continue
            return

    def _timelines(self, answer: Answer, inputs: Inputs, budget: Budget, plain: bool) -> None:
        question, self.tried_timelines = answer.question, True
        covered = None
        for given, acts in self._passes(question, inputs, plain):
            search = TimelineSearch(question, given, acts, budget)
            try:
                for key, case in search.cases(self.depth):
                    if key in question.wanted and key not in answer.cases:
                        _note(answer, key, case)
                    if not answer.missing:
                        return
            except TooLarge as cause:
                reach = [
                    covered,
                    _reach(given, acts, search.searched) if search.searched > 0 else None,
                ]
                done = " and for ".join(filter(None, reach))
                but = f"timelines were searched in full only for {done}" if done else "no timelines"
                raise TooLarge(
                    f"{cause}, so {but}{'' if done else ' were searched in full'}"
                ) from None
            covered, answer.went_deep = _reach(given, acts, self.depth), True

    def _passes(
        self, question: Question, inputs: Inputs, plain: bool
    ) -> Iterator[tuple[Inputs, int | None]]:
        """Narrow searches come first: they go deep at little cost, and most faults are in them."""
        vocabularies = [part.norms.vocabulary for part in question.parts]
        is_solitary = all(len(v.agents_in(t)) < 2 for v in vocabularies for t in inputs.terms)
        acts = sum(not any(v.is_fact(group[0]) for v in vocabularies) for group in inputs.groups)
        if is_solitary and self.agents > 1 and all(a[1] == "ann" for a in question.alternatives):
            yield self.inputs(question, 1, plain), 1
        for most in (1, 2):
            if most < acts:
                yield inputs, most
        yield inputs, None


def _needs_timelines(question: Question) -> bool:
    return any(part.has_memory or "now" in part.names for part in question.parts)


def _note(answer: Answer, key: Key, case: Case) -> None:
    """Keep a case once it has been run from its start, without any input that it can spare."""

    def shows(case: Case) -> bool:
        return key in answer.question.shown_by(answer.question.see(case))

    # A long wait is one move, and what was sought may have come before its end.
    first = max((step for step, _ in case.inputs), default=0)
    steps = {o.step for part in answer.question.parts for o in case.run(part.norms)[0]}
    ends = sorted(step for step in {case.last, *steps} if step is not None and step >= first)
    if found := next(filter(shows, (replace(case, last=end) for end in ends)), None):
        answer.cases[key] = found.shrunk(shows)
    else:
        answer.gap = "the rules depend on the order in which facts began"


def _reach(inputs: Inputs, acts: int | None, depth: int) -> str:
    each = f"at most {acts} act(s)" if acts else "any acts"
    return f"{len(inputs.agents)} agent(s) with {each} in each of {depth} step(s)"
