"""Read a diary as it is typed in the playground, and run it through a monitor."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from normas.errors import FailedAnswers, NormasError
from normas.language_models.usage import Usage
from normas.logs.following import Follower
from normas.logs.reading import LogOptions, read_log
from normas.norms.clock import Clock
from normas.norms.duties import Duty
from normas.norms.entries import Entry
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.storage.blocks import Block

MAX_ENTRIES = 1_000
_NAME = "the diary"
# The colon of a time of day stands between two digits.
_LINE = re.compile(r"(?P<when>\d[^\t]{0,40}?)\s*(?:\t|:(?!\d)|$)\s*(?P<entry>.*)")
_EVENT = re.compile(r"[a-z]\w*(?:\(.*\))?(?=\.?$)")


@dataclass(frozen=True)
class Followed:
    """`duties` are those that are still open at the step `last`."""

    outcomes: list[Outcome]
    duties: list[Duty]
    entries: list[Entry]
    last: int
    clock: Clock | None
    notice: str | None


def follow(norms: Norms, diary: str, perceiver: Perceiver) -> Followed:
    """Run the entries in the order of their steps, which are whole numbers or dates."""
    try:
        return _follow(norms, _lines(diary), perceiver)
    except NormasError as cause:
        raise NormasError(str(cause).replace(f"{_NAME}:", f"{_NAME}, line ", 1)) from None


def _follow(norms: Norms, lines: dict[int, re.Match[str]], perceiver: Perceiver) -> Followed:
    events = [_EVENT.match(line["entry"] or "tick") for line in lines.values()]
    texts = [
        None if event else line["entry"] for line, event in zip(lines.values(), events, strict=True)
    ]
    if perceiver.asker.sees_truth and any(texts):
        first = next(number for number, text in zip(lines, texts, strict=True) if text)
        raise NormasError(f"{_place(first)}: an oracle reads no stories; write events")
    columns: dict[str, Sequence[Any]] = {
        "t": [line["when"] for line in lines.values()],
        "event": [event and event[0] for event in events],
        "text": texts,
    }
    log = read_log(Block(_NAME, list(lines), columns), norms, LogOptions())
    outcomes: list[Outcome] = []
    entries: list[Entry] = []
    with (
        Follower(log, perceiver, explain=True) as follower,
        warnings.catch_warnings(action="ignore", category=FailedAnswers),
    ):
        for _, some in follower.steps():
            outcomes += some
            entries += [follower.monitor.entry] if follower.monitor.entry else []
        duties = follower.monitor.duties()
        last = follower.monitor.next_step - 1
    failures = [cause for entry in entries for cause in entry.failures]
    notice = Usage.of(sum(entry.questions for entry in entries), failures).failure_notice()
    return Followed(outcomes, duties, entries, last, log.clock, notice)


def _lines(diary: str) -> dict[int, re.Match[str]]:
    """The entries, by the numbers of their lines."""
    texts = {n: text.strip() for n, text in enumerate(diary.splitlines(), 1) if text.strip()}
    if not 0 < len(texts) <= MAX_ENTRIES:
        raise NormasError(f"a diary here has from 1 to {MAX_ENTRIES:,} entries")
    lines = {}
    for number, text in texts.items():
        if not (found := _LINE.fullmatch(text)):
            raise NormasError(f"{_place(number)}: begin it with a step or a date, and a colon")
        lines[number] = found
    return lines


def _place(line: int) -> str:
    return f"{_NAME}, line {line}"
