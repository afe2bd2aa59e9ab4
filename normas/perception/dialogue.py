"""Run many question-and-answer dialogues side by side, so that their questions are batched."""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TypeAlias, TypeVar

from normas.perception.questions import Answer, Question

T = TypeVar("T")
Q = TypeVar("Q")
Exchange: TypeAlias = Generator[list[Q], list[Answer], T]
Dialogue: TypeAlias = Exchange[Question, T]


def together(dialogues: Iterable[Exchange[Q, T]]) -> Exchange[Q, list[T]]:
    """One dialogue that asks, in each round, all that the others ask."""
    running = dict(enumerate(dialogues))
    results: dict[int, T] = {}
    replies: dict[int, list[Answer]] = {}
    while True:
        asked: dict[int, list[Q]] = {}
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


def conduct(dialogue: Exchange[Q, T], ask: Callable[[Sequence[Q]], list[Answer]]) -> T:
    """Run a dialogue to its end."""
    try:
        questions = next(dialogue)
        while True:
            questions = dialogue.send(ask(questions))
    except StopIteration as finished:
        result: T = finished.value
        return result
