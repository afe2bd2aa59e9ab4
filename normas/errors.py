"""The errors that normas raises for something that its user can put right."""

import warnings
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from difflib import get_close_matches


class NormasError(Exception):
    """Bad input, or something missing from the machine. The message says what to do.

    Examples:
        >>> import normas
        >>> try:
        ...     normas.load("loans").judge(["borow(ann)"])
        ... except normas.NormasError as error:
        ...     print(error)
        borow/1 is not declared as an action or fact; did you mean borrow?
    """


class NoRuleFound(NormasError):
    """No rule could be drafted from some prose. The message says why, for each sentence.

    Examples:
        >>> import contextlib, normas
        >>> with contextlib.suppress(normas.NoRuleFound):
        ...     normas.draft("What a fine day.")
    """


class NormasWarning(UserWarning):
    """Input that is allowed, and is probably not what its author meant."""


class FailedAnswers(NormasWarning):
    """A model gave no answer to some questions, so what they were about is unknown."""


@dataclass(frozen=True)
class Problem:
    """Something wrong with a rule file, at one of its lines.

    Attributes:
        file: The rule file's name.
        line: The line on which the clause starts.
        message: What is wrong.
    """

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class RuleFileError(NormasError):
    """A rule file was refused, and nothing of it was loaded.

    Attributes:
        problems: Each fault, with its file and line.

    Examples:
        >>> import normas
        >>> try:
        ...     normas.Norms.from_text("norm(tidy, forbidden(litter(_))).")
        ... except normas.RuleFileError as error:
        ...     print(error.problems[0].line)
        1
    """

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(tuple(problems))
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RuleError(NormasError):
    """A rule raised an error or ran away while it was evaluated. Nothing has changed.

    Examples:
        >>> import normas
        >>> text = 'action(pay(W), "{W} paid."). norm(n, forbidden(pay(A)), [if(A > 1)]).'
        >>> try:
        ...     normas.Norms.from_text(text).judge(["pay(ann)"])
        ... except normas.RuleError:
        ...     print("ann is no number")
        ann is no number
    """


def warn(message: str, kind: type[NormasWarning] = NormasWarning) -> None:
    """Python shows each message once."""
    warnings.warn(message, kind, stacklevel=2)


def check_flags(**flags: object) -> None:
    """Refuse what is neither true nor false. Python would take "no" for true."""
    for name, value in flags.items():
        if isinstance(value, Sized) or value not in (True, False):
            raise NormasError(f"{name} must be True or False, not {value!r:.40}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean X?" for the nearest known name, or nothing if none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name[:200].casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[nearest[0]]}?" if nearest else ""
