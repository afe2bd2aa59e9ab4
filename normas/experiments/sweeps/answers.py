"""Count the answers that each run needed and those that failed, and sum them over a sweep."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from weakref import finalize

from normas.language_models.asker import Asker
from normas.language_models.usage import NoAnswers, Usage
from normas.perception.perceiver import Perceiver
from normas.society.minds.chat import ChatMind

_NO_CAUSE = "the model does not record it"
# A perceiver that a module or a class holds serves many runs. This is what earlier ones used,
# by the id of its usage.
_counted: dict[int, Usage] = {}


def usages_of(model: Any) -> list[Usage]:
    """Of the language models among the attributes of the model, its agents and its module."""
    holders = [model, *getattr(model, "agents", ())]
    spaces = [getattr(each, "__dict__", {}) for each in (*holders, *set(map(type, holders)))]
    spaces.append(getattr(type(model).step, "__globals__", {}))
    values = (value for space in spaces for value in space.values())
    return [value.usage for value in values if isinstance(value, Perceiver | Asker | ChatMind)]


def newly_used(usages: Iterable[Usage]) -> Usage:
    """What has been added to these since they were last counted."""
    used = Usage()
    for now in {id(usage): usage for usage in usages}.values():
        if id(now) not in _counted:
            finalize(now, _counted.pop, id(now))
        before = _counted.get(id(now), Usage())
        used.questions += now.questions - before.questions
        used.unanswered += now.unanswered - before.unanswered
        used.failures += now.failures - before.failures
        _counted[id(now)] = replace(now, failures=now.failures.copy())
    return used


def answers_of(used: Usage, results: Mapping[str, Any]) -> dict[str, Any]:
    """A run's counts, for its record. A model that read its scenes beforehand reports its own."""
    if results.get("failed_answers") and results.get("questions"):
        used.questions, used.unanswered = results["questions"], results["failed_answers"]
    return {"questions": used.questions, "failed": used.unanswered, "causes": dict(used.failures)}


def notice_of(counts: Iterable[Mapping[str, Any]], causes: Mapping[str, int]) -> str | None:
    """What must be said first of results with these counts. `causes` were met in preparing them.

    Raises:
        NoAnswers: If every answer failed.
    """
    used = Usage(failures=Counter(causes))
    for count in counts:
        used.questions += count["questions"]
        used.unanswered += count["failed"]
        used.failures.update(count["causes"])
    used.failures = used.failures or Counter([_NO_CAUSE])
    return used.failure_notice()


def is_for_lack_of_answers(error: str | None) -> bool:
    """Whether a failed run's error says that every answer failed."""
    return str(error).startswith(f"{NoAnswers.__name__}: ")
