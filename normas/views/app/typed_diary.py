"""Read a diary as it is typed in the playground, and run it through a monitor."""

import re
import warnings
from collections import defaultdict
from dataclasses import dataclass

from normas.errors import FailedAnswers, NormasError
from normas.language_models.scenes import Scene
from normas.language_models.usage import Usage
from normas.logs.dates import read_times, step_for_dates
from normas.norms.clock import Clock
from normas.norms.duties import Duty
from normas.norms.entries import Entry
from normas.norms.monitor import open_monitor
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver

MAX_ENTRIES = 1_000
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
    lines, clock = _lines(diary), None
    numbers, whens = list(lines), [line["when"] for line in lines.values()]
    if all(when.isdecimal() for when in whens):
        steps = list(map(int, whens))
    else:
        times = read_times(whens, None, lambda row: _place(numbers[row]))
        length = step_for_dates(norms.compiled.timing, times.finest_unit(), "the diary")
        clock, counted = times.clock(length)
        norms, steps = norms.with_step(length), counted.tolist()
    by_step = defaultdict(list)
    for step, number in zip(steps, numbers, strict=True):
        by_step[step].append(number)
    outcomes: list[Outcome] = []
    entries: list[Entry] = []
    with (
        open_monitor(norms.compiled, (), explain=True, clock=clock) as monitor,
        warnings.catch_warnings(action="ignore", category=FailedAnswers),
    ):
        for step, own in sorted(by_step.items()):
            texts = {number: lines[number]["entry"] for number in own if lines[number]["entry"]}
            events = {n: found[0] for n, text in texts.items() if (found := _EVENT.match(text))}
            scenes = [Scene(text, origin=_place(n)) for n, text in texts.items() if n not in events]
            if scenes and perceiver.asker.sees_truth:
                raise NormasError(f"{scenes[0].origin}: an oracle reads no stories; write events")
            try:
                outcomes += monitor.read(scenes, perceiver, at=step, events=events.values())
            except NormasError as cause:
                raise NormasError(f"{_place(own[0])}: {cause}") from None
            entries += [monitor.entry] if monitor.entry else []
        duties = monitor.duties()
    failures = [cause for entry in entries for cause in entry.failures]
    notice = Usage.of(sum(entry.questions for entry in entries), failures).failure_notice()
    return Followed(outcomes, duties, entries, max(steps), clock, notice)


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
    return f"the diary, line {line}"
