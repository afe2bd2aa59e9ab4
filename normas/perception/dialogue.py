"""Run many question-and-answer dialogues side by side, so that their questions are batched."""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TypeAlias, TypeVar

from normas.language_models.answers import Answer
from normas.language_models.questions import Question

T = TypeVar("T")
Ask: TypeAlias = Callable[[Sequence[Question]], list[Answer]]
Dialogue: TypeAlias = Generator[list[Question], list[Answer], T]


def together(dialogues: Iterable[Dialogue[T]]) -> Dialogue[list[T]]:
    """One dialogue that asks, in each round, all that the others ask."""
    running = dict(enumerate(dialogues))
    results: dict[int, T] = {}
    replies: dict[int, list[Answer]] = {}
    while True:
        asked: dict[int, list[Question]] = {}
        for index, dialogue in running.items():
            try:
                asked[index] = dialogue.send(replies[index]) if index in replies else next(dialogue)
            except StopIteration as finished:
                results[index] = finished.value
        if not asked:
            return [results[index] for index in sorted(results)]
        running = {index: running[index] for index in asked}
        answers = iter((yield [question for each in asked.values() for question in each]))
        replies = {index: [next(answers) for _ in each] for index, each in asked.items()}


def conduct(dialogue: Dialogue[T], ask: Ask) -> T:
    """Run a dialogue to its end."""
    try:
        questions = next(dialogue)
        while True:
            questions = dialogue.send(ask(questions))
    except StopIteration as finished:
        result: T = finished.value
        return result


def remembering(ask: Ask, known: dict[Question, Answer]) -> Ask:
    """Ask no question twice, as when other norms need the same ones and a model has no cache."""

    def ask_once(questions: Sequence[Question]) -> list[Answer]:
        new = [question for question in dict.fromkeys(questions) if question not in known]
        known.update(zip(new, ask(new), strict=True))
        return [known[question] for question in questions]

    return ask_once
