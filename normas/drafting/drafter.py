"""Draft a rule file from prose."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from normas.drafting import chat
from normas.drafting.account import account_of
from normas.drafting.checking import check
from normas.drafting.fidelity import unused_numbers
from normas.drafting.local.reader import read_locally
from normas.drafting.prose import sentences_of
from normas.drafting.rules import Reading
from normas.drafting.writer import Writer
from normas.errors import NormasError
from normas.language_models.asker import Asker
from normas.language_models.chat.local_model import is_chat_model
from normas.language_models.choosing import chat_model, chat_options
from normas.language_models.numbers import numbers_in
from normas.language_models.questions import Backend
from normas.language_models.usage import Usage
from normas.norms.rule_set import Norms
from normas.perception.dialogue import Dialogue, conduct, together
from normas.perception.perceiver import Perceiver
from normas.perception.perceiver import perceiver as make_perceiver
from normas.storage.files import read_text

_REPAIRS = 2


class Note(NamedTuple):
    """Something that is said of one sentence of the prose."""

    sentence: str
    says: str


@dataclass(frozen=True)
class Draft:
    """A rule file, with an account of how the prose was read. Get one from `normas.draft`.

    Attributes:
        text: The rule file.
        norms: The same, loaded.
        understood: What each norm does, in plain sentences.
        left_out: The sentences that gave no norm, each with the cause.
        warnings: What to look at: the drafter's doubts, and the warnings of `normas check`.
        step: What a step is worth, such as `day`, or None if there is no deadline.
        notice: Says that some of the model's answers failed, if any did.
        usage: The questions, calls and tokens that it took.

    Examples:
        >>> import normas
        >>> print(normas.draft("Do not feed the ducks.").explain())
        Understood:
          "Do not feed the ducks."
            no_feed_duck: It is a violation if someone fed the ducks.
    """

    text: str
    norms: Norms
    understood: tuple[Note, ...]
    left_out: tuple[Note, ...]
    warnings: tuple[Note, ...]
    step: str | None
    notice: str | None
    usage: Usage

    def explain(self) -> str:
        """Give an account of the draft.

        Returns:
            Lines that say what was understood, what was left out, and what to look at.
        """
        lines = [self.notice] if self.notice else []
        for title, notes in self._sections():
            lines += [f"{title}:", *(f'  "{n.sentence}"\n    {n.says}' for n in notes)]
        if self.step:
            lines.append(f"A step is one {self.step}.")
        return "\n".join(lines)

    def _sections(self) -> list[tuple[str, tuple[Note, ...]]]:
        every = {"Understood": self.understood, "Left out": self.left_out, "Check": self.warnings}
        return [(title, notes) for title, notes in every.items() if notes]

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        rows = [(title, *note) for title, notes in self._sections() for note in notes]
        title = self.notice or f"Norms drafted: {len(self.norms.ids)}"
        return html("table", title, ("", "the prose", "the draft"), rows)


class Drafter:
    """A model that reads prose.

    `options` are those of `normas.perceiver`. A `perceiver` of the same model saves loading it
    twice, and shares its budget.
    """

    def __init__(
        self, model: str | Backend, perceiver: Perceiver | None = None, **options: Any
    ) -> None:
        kind, _, name = model.partition(":") if isinstance(model, str) else ("own", "", "")
        if kind not in ("local", "openai", "own"):
            raise NormasError(f"{model!r} cannot draft: write local, local:NAME or openai:MODEL")
        self._chats = kind != "local" or (bool(name) and is_chat_model(name))
        self.asker: Asker
        if self._chats:
            self.asker = chat_model(model, **chat_options(options))
            if perceiver:
                self.asker.budget = perceiver.asker.budget
        else:
            self.asker = (perceiver or make_perceiver(model, **options)).asker

    def read(self, passages: Sequence[list[str]], hint: str = "") -> list[Reading]:
        """Each passage's rules, less those with faults. A chat model is told the `hint` too."""
        return conduct(together(self._read(each, hint) for each in passages), self.asker.ask)

    def _read(self, sentences: list[str], hint: str) -> Dialogue[Reading]:
        reading: Reading
        if self._chats:
            reading = yield from chat.read_by_chat(sentences, hint)
        else:
            reading = yield from read_locally(sentences)
        repairs = _REPAIRS if self._chats else 0
        while faults := check(reading, "", closed=False).faults:
            if repairs:
                repairs -= 1
                yield from chat.repair(reading, faults)
                continue
            for place in sorted(faults, reverse=True):
                rule = reading.rules.pop(place)
                cause = f'the draft "{rule.conduct}" failed a check: {faults[place][0]}'
                reading.left_out.append((rule.sentence, cause))
        return reading

    def draft(self, prose: str, origin: str = "the prose") -> Draft:
        """As `normas.draft`. `origin` names the prose in messages and in each norm's source."""
        (reading,) = self.read([sentences_of(prose, origin)])
        left_out = _left_out(reading)
        if not reading.rules:
            causes = "".join(f'\n  "{note.sentence}": {note.says}' for note in left_out[:10])
            raise NormasError(f"{origin}: no rule could be drafted from it{causes}")
        writer, text = Writer(reading, origin, False), check(reading, origin, False).text
        norms = Norms.from_text(text, "<draft>")
        understood = [Note(reading.source(r), account_of(r, writer)) for r in reading.rules]
        warnings = _warnings(reading, writer, norms)
        notice = Usage.of(reading.questions, reading.failures).failure_notice()
        notes = tuple(understood), tuple(left_out), tuple(warnings)
        return Draft(text, norms, *notes, writer.step, notice, self.asker.usage)


def draft(prose: str | os.PathLike[str], model: str | Backend = "local", **options: Any) -> Draft:
    """Draft a rule file from rules in English. Nothing that the model writes is run.

    Args:
        prose: The rules as text, or the `Path` of a text file that has them.
        model: `local`, which needs no chat model, or `local:NAME`, `openai:MODEL` or an object
            with an `answer` method.
        **options: For the model, as for `normas.perceiver`: `base_url`, `cache`, `max_calls` and
            the like.

    Returns:
        The rule file, whose examples all pass, with what was understood and what was left out.

    Raises:
        NormasError: The prose cannot be read or is too long, or no rule was found in it.

    Examples:
        >>> drafted = draft("Do not park on the grass, unless you are unloading.")
        >>> print(drafted.understood[0].says)
        no_park_grass: It is a violation if someone parked on the grass, unless the person was unloading.
        >>> [each.norm for each in drafted.norms.judge(["park_grass(ann)"]).violations]
        ['no_park_grass']
    """  # noqa: E501
    drafter = Drafter(model, **options)
    if isinstance(prose, str):
        return drafter.draft(prose)
    return drafter.draft(read_text(Path(prose), 1 << 20), Path(prose).name)


def _left_out(reading: Reading) -> list[Note]:
    causes = list(reading.left_out)
    spoken_for = {rule.sentence for rule in reading.rules} | reading.used | dict(causes).keys()
    fines = [rule.fine for rule in reading.rules if rule.fine is not None]
    for number, sentence in enumerate(reading.sentences, 1):
        if number not in spoken_for and not set(fines) & set(numbers_in(sentence)):
            causes.append((number, "no rule was found in it"))
    return [Note(reading.sentences[number - 1], cause) for number, cause in sorted(causes)]


def _warnings(reading: Reading, writer: Writer, norms: Norms) -> list[Note]:
    found = list(reading.warnings)
    for number in dict.fromkeys(rule.sentence for rule in reading.rules):
        found += [(number, f"the draft has no {n}") for n in unused_numbers(reading, number)]
    starts = [norms.compiled.norms[norm].line for norm in writer.ids]
    for problem in norms.warnings():
        place = max(0, sum(line <= problem.line for line in starts) - 1)
        found.append((reading.rules[place].sentence, problem.message))
    return [Note(reading.sentences[n - 1], says) for n, says in sorted(set(found))]
