"""What the runs of a sweep ask of language models: one budget for all, and the sum of their use."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from normas.experiments.runs.manifest import stored_usage
from normas.language_models.budget import (
    ACCOUNT_FILE,
    Account,
    FileAccount,
    current_account,
    spending_from,
)
from normas.language_models.usage import NoAnswers, Usage, total
from normas.perception.perceiver import Perceiver


@contextmanager
def one_budget(arguments: Iterable[Any]) -> Iterator[Account]:
    """Make each limit on calls or tokens hold for all the runs in the block together.

    A perceiver among the arguments brings what it has spent, and afterwards knows of the rest.
    """
    if account := current_account():  # these runs are part of a search
        yield account
        return
    budgets = [each.asker.budget for each in arguments if isinstance(each, Perceiver)]
    with TemporaryDirectory(prefix="normas-") as folder:
        account = FileAccount(Path(folder, ACCOUNT_FILE))
        for budget in budgets:
            budget.hand_over(account)
        try:
            with spending_from(account):
                yield account
        finally:
            for budget in budgets:
                budget.take_back(account)


def summed_usage(parts: Iterable[Mapping[str, Mapping[str, Any]]]) -> dict[str, dict[str, Any]]:
    """Several results of `stored_usage` as one."""
    by_model: dict[str, Usage] = {}
    for part in parts:
        for name, usage in part.items():
            by_model.setdefault(name, Usage()).add(usage)
    return stored_usage(by_model)


def answers_of(by_model: Mapping[str, Usage], results: Mapping[str, Any]) -> Usage:
    """Those that a run rests on. A model that read its scenes beforehand reports its own."""
    used = total(stored_usage(by_model).values())
    if results.get("failed_answers") and results.get("questions"):
        used.questions, used.unanswered = results["questions"], results["failed_answers"]
    return used


def is_for_lack_of_answers(error: str | None) -> bool:
    """Whether a failed run's error says that every answer failed."""
    return str(error).startswith(f"{NoAnswers.__name__}: ")
