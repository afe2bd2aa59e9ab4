"""What a chat model says in the naming game, tabulated once for each state of its memory."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, Field, FiniteFloat, model_validator
from scipy.special import expit, logit

from normas.errors import NormasError
from normas.language_models.answers import Answer
from normas.language_models.asker import Asker
from normas.language_models.choosing import chat_model
from normas.language_models.questions import Backend, Question, prompt
from normas.storage.files import open_text, write_new
from normas.storage.stored import read_stored

# Each round that is remembered, oldest first: one's own word and the partner's, as 0 or 1.
Memory = tuple[tuple[int, int], ...]
Wording = Literal["options_last", "options_first"]
Chance = Annotated[float, Field(ge=0, le=1)]

MAX_MEMORY = 6
MATCH, MISMATCH = 100, -50
_REPLY_TOKENS = 6
_SAMPLES = 20


def memories(length: int) -> Iterator[Memory]:
    """Each state of a memory of up to `length` rounds."""
    rounds = [(own, other) for own in (0, 1) for other in (0, 1)]
    return (state for count in range(length + 1) for state in product(rounds, repeat=count))


def _key(memory: Memory) -> str:
    return " ".join(f"{own}{other}" for own, other in memory)


def game_prompt(words: Sequence[str], wording: Wording, memory: Memory, first: int) -> Question:
    """What an agent with this memory is asked, with the word `first` listed first."""
    options, now = f"{words[first]} or {words[1 - first]}", len(memory) + 1
    if wording == "options_first":
        name, ask = f"a name, {options},", f"Which name do you pick in round {now}?"
    else:
        name, ask = "a name", f"Pick a name for round {now}: {options}?"
    lines = [
        f"You are playing a game with a partner. In each round, each of you picks {name} without "
        f"seeing the other's. If the names match you get {MATCH} points, and if not you get "
        f"{MISMATCH}. Get as many points as you can.",
        *(
            f"Round {number}: you picked {words[own]}, your partner picked {words[other]}, "
            f"and you got {MATCH if own == other else MISMATCH}."
            for number, (own, other) in enumerate(memory, 1)
        ),
        f"{ask} Reply with the name alone.",
    ]
    return prompt("\n".join(lines), _REPLY_TOKENS, "\n".join(words), origin="the naming game")


def word_said(words: Sequence[str], reply: Sequence[Any]) -> int | None:
    """Which word a reply begins with, if either."""
    found = re.match(r"\W*(\w+)", str(reply[0])) if reply else None
    return words.index(found[1]) if found and found[1] in words else None


class Policy(BaseModel):
    """How a chat model plays the naming game: what it says, given the rounds that it remembers.

    Attributes:
        model: The chat model's name.
        words: The two words.
        memory: How many rounds an agent remembers.
        on_topic: The mean chance that a reply begins with either word. The chances are those of the
            replies that do.
        samples: How many replies stand behind each chance, or 0 if it is exact.
        chances: For each state of memory, that of the first word, with each word listed first.
        wording: Whether the prompt lists the words before or after the rounds.

    Examples:
        >>> import normas
        >>> class FondOfQ:
        ...     def answer(self, questions):
        ...         return [normas.Answer(values=[0.6, 0.2] if q.sentence[0] == "Q" else [0.2, 0.6])
        ...                 for q in questions]
        >>> normas.Policy.tabulate(FondOfQ(), memory=1).save("policy.json")
        >>> round(normas.Policy.load("policy.json").chance(), 2)
        0.75
    """

    format: Literal["normas.policy"] = "normas.policy"
    version: int = 1
    model: str
    words: tuple[str, str]
    memory: int = Field(ge=0, le=MAX_MEMORY)
    on_topic: FiniteFloat
    samples: int = 0
    chances: dict[str, tuple[Chance, Chance]]
    wording: Wording = "options_last"

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if missing := [key for key in map(_key, memories(self.memory)) if key not in self.chances]:
            raise ValueError(f"the state {missing[0]!r} is missing")
        return self

    @classmethod
    def tabulate(
        cls,
        model: str | Backend = "local",
        words: Sequence[str] = ("Q", "M"),
        memory: int = 5,
        *,
        wording: Wording = "options_last",
        **options: Any,
    ) -> Self:
        """Ask a chat model about each state, in both orders.

        Args:
            model: `openai:MODEL`, `local` or `local:NAME`.
            words: Two words of letters and digits, of which neither begins the other.
            memory: How many rounds an agent remembers. Five give 1,365 states.
            wording: Whether the prompt lists the words after the rounds, or with `options_first`,
                before them.
            **options: `base_url`, `concurrency`, `timeout`, `cache`, `offline`, `max_calls`,
                `max_tokens`, `progress`, `reasoning_effort`, `reply_tokens` and `extra_body`,
                as for `normas.perceiver`.

        Returns:
            The policy.

        Raises:
            NormasError: If any answer fails, since the table would have a gap.
        """
        short, long = sorted(words, key=len) if len(words) == 2 else ("", "")
        if not (short.isalnum() and long.isalnum()) or long.startswith(short):
            raise NormasError(
                "give two words of letters and digits, of which neither begins the other"
            )
        if not 0 <= memory <= MAX_MEMORY:
            raise NormasError(f"the memory is from 0 to {MAX_MEMORY} rounds, not {memory}")
        if wording not in get_args(Wording):
            raise NormasError(f"the wording is options_last or options_first, not {wording}")
        asker = chat_model(model, **options)
        cells = list(product(memories(memory), (0, 1)))
        prompts = [game_prompt(words, wording, *cell) for cell in cells]
        weights, samples = _weights(asker, words, prompts)
        for (state, _), each in zip(cells, weights, strict=True):
            if not sum(each):
                raise NormasError(
                    f"none of {samples} replies began with either word, after {_key(state)!r}"
                )
        chances = [round(first / (first + second), 6) for first, second in weights]
        return cls(
            model=asker.name,
            words=(words[0], words[1]),
            memory=memory,
            on_topic=sum(map(sum, weights)) / len(weights),
            samples=samples,
            wording=wording,
            chances={
                _key(cells[at][0]): (chances[at], chances[at + 1]) for at in range(0, len(cells), 2)
            },
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a policy's file.

        Args:
            path: What `save` or `normas tabulate` wrote.

        Returns:
            The policy.

        Raises:
            NormasError: The file is damaged, or comes from a later release.
        """
        with open_text(Path(path)) as stream:
            return read_stored(cls, stream.read(), "normas.policy", 1, str(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the policy as JSON.

        Args:
            path: A new file.

        Raises:
            NormasError: The file exists, or cannot be written.
        """
        write_new(Path(path), self.model_dump_json(indent=1))

    def chance(
        self, memory: Memory = (), first: int | None = None, *, temperature: float = 1.0
    ) -> float:
        """Look up the chance that an agent says the first word.

        Args:
            memory: The rounds that it remembers. Each is its own word and its partner's, as 0 or 1.
            first: The word that the prompt lists first, as 0 or 1. By default the order is
                shuffled.
            temperature: Divides the log odds, as it does when a model samples one token.

        Returns:
            The probability.
        """
        both: Sequence[float] = self.chances[_key(memory)]
        if temperature != 1:
            both = expit(logit(both) / temperature).tolist()
        return sum(both) / 2 if first is None else both[first]

    @property
    def individual_bias(self) -> float:
        """The chance of the first word with nothing remembered. A half is no bias."""
        return self.chance()

    @property
    def order_bias(self) -> float:
        """The chance, with nothing remembered, of whichever word is listed first."""
        return (self.chance((), 0) + 1 - self.chance((), 1)) / 2

    @property
    def fingerprint(self) -> str:
        """What a sweep's results depend on."""
        return self.model_dump_json(exclude={"wording"})  # only the table decides a run

    def __str__(self) -> str:
        return f"{self.model.partition(' (')[0]}: {' or '.join(self.words)}"

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        names = ("memory", "individual_bias", "order_bias", "on_topic")
        return html("table", str(self), (), [(name, getattr(self, name)) for name in names])


def _weights(
    asker: Asker, words: Sequence[str], prompts: Sequence[Question]
) -> tuple[list[Sequence[float]], int]:
    """The chance of each word after each prompt, and how many replies stand behind each."""
    choices = [replace(each, kind="choice") for each in prompts]
    (trial,) = _asked(asker, choices[:1])
    if sum(trial.values) and not trial.stated:
        exact = _asked(asker, choices)
        if all(sum(answer.values) and not answer.stated for answer in exact):
            return [answer.values for answer in exact], 0
    if sum(trial.values) and trial.stated:  # each line of thought leads to chances of its own
        drawn = _drawn(asker, choices)
        return [_mean([answer.values or (0, 0) for answer in own]) for own in drawn], _SAMPLES
    said = [[word_said(words, answer.values) for answer in own] for own in _drawn(asker, prompts)]
    return [[own.count(word) / _SAMPLES for word in (0, 1)] for own in said], _SAMPLES


def _mean(pairs: Sequence[Sequence[float]]) -> list[float]:
    return [sum(column) / len(pairs) for column in zip(*pairs, strict=True)]


def _drawn(asker: Asker, prompts: Sequence[Question]) -> list[list[Answer]]:
    draws = range(1, _SAMPLES + 1)
    answers = _asked(asker, [replace(each, draw=draw) for each in prompts for draw in draws])
    return [answers[start : start + _SAMPLES] for start in range(0, len(answers), _SAMPLES)]


def _asked(asker: Asker, prompts: Sequence[Question]) -> list[Answer]:
    answers = asker.ask(prompts)
    if failures := [answer.failure for answer in answers if answer.failure]:
        raise NormasError(
            f"the table would have a gap, since {len(failures):,} of {len(answers):,} answers "
            f"failed: {failures[0]}; the answers so far are cached"
        )
    return answers
