"""What a run takes from outside its code: files, rule sets and the answers of language models."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from normas.experiments.runs.inputs import Opened, noting_files
from normas.experiments.runs.run import Run
from normas.language_models.answers import Answer
from normas.language_models.asker import Asker
from normas.language_models.run import keeping_answers
from normas.language_models.usage import Usage, counting_usage
from normas.norms.sources import Carried, carried_now, carrying

# How many attributes may lie between a model and a language model: agent, mind, chat model.
_DEPTH = 5


@dataclass
class Recording:
    """Usage is by the model's name, and answers are by their keys."""

    opened: Opened
    rule_sets: Carried
    usage: dict[str, Usage]
    answers: dict[str, Answer]

    @classmethod
    def after(cls, run: Run) -> "Recording":
        """Of a run that nobody watched: what the language models that it holds remember."""
        askers = _askers(run)
        usage: dict[str, Usage] = defaultdict(Usage)
        for asker in {id(each.usage): each for each in askers}.values():
            if asker.usage.questions:
                usage[asker.counted_as].add(asker.usage)
        answers = {key: answer for each in askers for key, answer in each.answered.items()}
        return cls(Opened(), {}, usage, answers)


@contextmanager
def recording(rule_sets: Carried | None = None) -> Iterator[Recording]:
    """Note what this thread uses meanwhile. Rule sets that are given are not read again."""
    carried = dict(carried_now()) if rule_sets is None else rule_sets
    with (
        noting_files() as opened,
        counting_usage() as usage,
        keeping_answers() as answers,
        carrying(carried),
    ):
        yield Recording(opened, carried, usage, answers)


def _askers(run: Run) -> list[Asker]:
    reached = [run.model, *(run.arguments or {}).values(), *getattr(run.model, "agents", ())]
    for held in vars(run.model).values():
        if isinstance(held, dict | list | tuple):  # such as a mind for each agent
            reached += held.values() if isinstance(held, dict) else held
    seen: dict[int, Any] = {}
    for _ in range(_DEPTH + 1):
        objects = (each for each in reached if hasattr(each, "__dict__") and not callable(each))
        fresh = {id(each): each for each in objects if id(each) not in seen}
        seen |= fresh
        reached = [part for each in fresh.values() for part in vars(each).values()]
    return [each for each in seen.values() if isinstance(each, Asker)]
