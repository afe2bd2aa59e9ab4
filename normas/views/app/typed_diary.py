"""Read a diary as it is typed in the playground, and run it through a monitor."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from normas.errors import FailedAnswers, NormasError
from normas.language_models.usage import Usage
from normas.logs.following import Follower
from normas.logs.reading import LogOptions, read_log
from normas.norms.clock import Clock
from normas.norms.duties import Duty
from normas.norms.entries import Entry
from normas.norms.outcome import Outcome
from normas.norms.reasons import Narrator
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.storage.blocks import Block

MAX_ENTRIES = 1_000
_NAME = "the diary"
_AS_FOUND = LogOptions()
# What the page has in place of each flag that an error may advise.
_CONTROLS = {
    "with --step day": 'under "A step is"',
    "with --day-first or --month-first": 'under "Dates begin with"',
    "say which, with --time-as.*": "write steps as small numbers, and dates as 2024-03-01",
}
# The colon of a time of day stands between two digits.
_LINE = re.compile(
    r"(?P<when>(?:[A-Z][a-z]+[.,]? ){0,2}\d[^\t]{0,40}?)\s*(?:\t|:(?!\d)|$)\s*(?P<entry>.*)"
)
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
    open_duties: list[str]


def follow(
    norms: Norms, diary: str, perceiver: Perceiver, options: LogOptions = _AS_FOUND
) -> Followed:
    """Run the entries in the order of their steps, which are whole numbers or dates."""
    try:
        return _follow(norms, _lines(diary), perceiver, options)
    except NormasError as cause:
        message = str(cause).replace(f"{_NAME}:", f"{_NAME}, line ", 1)
        for flag, control in _CONTROLS.items():
            message = re.sub(flag, control, message)
        raise NormasError(message) from None


def _follow(
    norms: Norms, lines: dict[int, re.Match[str]], perceiver: Perceiver, options: LogOptions
) -> Followed:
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
    timing = norms.compiled.timing
    has_dates = not all(when.isdecimal() for when in columns["t"])
    if has_dates and timing.counts_steps and not (timing.step or options.step):
        options = replace(options, step="day")  # the page says so
    log = read_log(Block(_NAME, list(lines), columns), norms, options)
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
    narrator = Narrator(norms.compiled, clock=log.clock)
    cards = [_open_duty(narrator, duty) for duty in duties]
    return Followed(outcomes, duties, entries, last, log.clock, notice, cards)


def _open_duty(narrator: Narrator, duty: Duty) -> str:
    due = "" if duty.deadline is None else f", and is due {narrator.during(duty.deadline)}"
    return (
        f"Still open: {narrator.name(duty.agent)} has a duty under {narrator.cite(duty.norm)}.\n"
        f"  - It opened {narrator.during(duty.opened)}{due}.\n"
        f"  - To meet it: {narrator.sentence(duty.content)}"
    )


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
