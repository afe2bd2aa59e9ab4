"""What a model stated about a scene, which then answers questions about it as an oracle would."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.norms.outline import Signature, signature
from normas.prolog.terms import Term

_YES_AND_NO = {"shown": (1.0, 0.0), "contradicted": (0.0, 1.0), "unclear": (0.5, 0.5)}


class Statement(NamedTuple):
    """A term that is shown, contradicted or unclear. A value that is not known is None."""

    term: Term
    status: str
    quote: str = ""


class StatedFacts:
    """Whatever is not among the statements is not shown.

    `failures` has the cause for each declaration that could not be read at all.
    """

    def __init__(self, statements: Iterable[Statement], failures: Mapping[Signature, str]) -> None:
        self._statements: dict[Signature, list[Statement]] = defaultdict(list)
        for statement in statements:
            self._statements[signature(statement.term)].append(statement)
        self._failures = failures

    def renamed(self, rename: Callable[[Term], Term]) -> "StatedFacts":
        """The same, with other names for the people and the things."""
        every = (each for own in self._statements.values() for each in own)
        return StatedFacts((s._replace(term=rename(s.term)) for s in every), self._failures)

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Answer claims, and say what fills blanks."""
        return list(map(self._answer, questions))

    def _answer(self, question: Question) -> Answer:
        asked = question.term
        assert asked is not None
        if failure := self._failures.get(signature(asked)):
            return Answer(failure=failure)
        own = self._statements.get(signature(asked), [])
        if question.kind == "values":
            blanks = [at for at, part in enumerate(asked) if part is None]
            so = [s.term for s in own if s.status != "contradicted" and _fits(s.term, asked)]
            return Answer(values=[[term[at] for at in blanks] for term in so])
        # "Ann no longer has a loan" ends whichever one she had.
        about = [s for s in own if s.term == asked] or [
            s for s in own if s.status != "shown" and _covers(s.term, asked)
        ]
        if not about:
            return Answer(stated=True)
        statuses = {each.status for each in about}
        yes, no = _YES_AND_NO[statuses.pop() if len(statuses) == 1 else "unclear"]
        return Answer(yes, no, stated=True, quote=about[0].quote)


def _covers(general: Term, special: Term) -> bool:
    return all(own is None or own == other for own, other in zip(general, special, strict=True))


def _fits(first: Term, second: Term) -> bool:
    return all(None in pair or pair[0] == pair[1] for pair in zip(first, second, strict=True))
