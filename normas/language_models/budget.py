"""Limits on calls and tokens, which several models, runs and processes can share."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from filelock import FileLock

from normas.errors import NormasError

# The calls and the tokens that are spent or promised, under each pair of limits.
Spending = dict[str, list[int]]

ACCOUNT_FILE = "normas-spending.json"


class Stopped(NormasError):
    """Nothing more can be asked: the budget is used up, or every call would fail."""


class Account(Protocol):
    """Where the spending of several runs is kept."""

    def opened(self) -> AbstractContextManager[Spending]:
        """The spending, to read and to change. Nobody else can meanwhile."""
        ...


@dataclass(frozen=True)
class FileAccount:
    """An account for the processes of one machine."""

    path: Path

    @contextmanager
    def opened(self) -> Iterator[Spending]:
        """The spending, which is written back at the end."""
        with FileLock(self.path.with_suffix(".lock")):
            spending = json.loads(self.path.read_text()) if self.path.exists() else {}
            yield spending
            draft = self.path.with_suffix(".new")
            draft.write_text(json.dumps(spending))
            draft.replace(self.path)


_lock = threading.RLock()
_account: ContextVar[Account | None] = ContextVar("account", default=None)


def current_account() -> Account | None:
    """The account that this thread spends from, if it shares one."""
    return _account.get()


@contextmanager
def spending_from(account: Account | None) -> Iterator[None]:
    """In this block and thread, all budgets with the same limits are one budget."""
    before = _account.set(account)
    try:
        yield
    finally:
        _account.reset(before)


@dataclass
class Budget:
    """A question is sent only if it fits even when it takes as many tokens as it possibly can."""

    max_calls: int | None = None
    max_tokens: int | None = None
    _own: Spending = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Budget, (self.max_calls, self.max_tokens)

    @property
    def limits(self) -> tuple[int | None, int | None]:
        """Of calls and of tokens."""
        return self.max_calls, self.max_tokens

    @property
    def is_limited(self) -> bool:
        """Whether it has any limit."""
        return self.limits != (None, None)

    @contextmanager
    def _spent(self, account: Account | None) -> Iterator[list[int]]:
        kept = account.opened() if account and self.is_limited else nullcontext(self._own)
        with _lock, kept as spending:
            yield spending.setdefault(f"{self.max_calls} {self.max_tokens}", [0, 0])

    def reserve(self, most_tokens: Sequence[int]) -> int:
        """Set aside a call and these tokens for the first questions that fit. Return how many.

        Raises:
            Stopped: Not even the first one fits.
        """
        with self._spent(current_account()) as spent:
            for count, tokens in enumerate(most_tokens):
                if cause := self._refusal(spent[0], spent[1], tokens):
                    if count:
                        return count
                    raise Stopped(cause)
                spent[0] += 1
                spent[1] += tokens
        return len(most_tokens)

    def release(self, calls: int, tokens: int) -> None:
        """Give back what was set aside and not used."""
        with self._spent(current_account()) as spent:
            spent[0] -= calls
            spent[1] -= tokens

    def _refusal(self, calls: int, tokens: int, wanted: int) -> str | None:
        if self.max_calls is not None and calls >= self.max_calls:
            return f"the budget of {self.max_calls} calls is used up"
        if self.max_tokens is not None and tokens + wanted > self.max_tokens:
            return (
                f"the budget of {self.max_tokens} tokens is used up: {tokens:,} are "
                f"spent, and the next question may take {wanted:,}"
            )
        return None

    def hand_over(self, account: Account) -> None:
        """Let an account start from what this budget has spent by itself."""
        with self._spent(None) as own, self._spent(account) as shared:
            shared[:] = map(max, own, shared)

    def take_back(self, account: Account) -> None:
        """Go on from what has been spent from an account."""
        with self._spent(None) as own, self._spent(account) as shared:
            own[:] = shared


def reserve_in_all(budgets: Sequence[Budget], most_tokens: Sequence[int]) -> int:
    """As `Budget.reserve`, for the first questions that fit in each of several."""
    first, *others = budgets
    count, fitting = first.reserve(most_tokens), 0
    try:
        fitting = reserve_in_all(others, most_tokens[:count]) if others else count
    finally:
        if fitting < count:
            first.release(count - fitting, sum(most_tokens[fitting:count]))
    return fitting
