"""Write a timeline's outcomes, and the changes of its shown goals."""

import json
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import merge
from typing import Any

from normas.cli.options import json_line
from normas.logs.causes import Causes
from normas.norms.entries import Entry
from normas.norms.judgement import Shown
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome, batches_of
from normas.norms.reasons import Reason
from normas.prolog.terms import on_one_line, term_text, texts_of


class Printer:
    """Writes to standard output, in the order of the steps."""

    def __init__(self, timeline: Monitor, as_json: bool, explain: bool, full: bool) -> None:
        self._timeline, self._as_json, self._explain, self._full = timeline, as_json, explain, full
        self._causes = Causes(timeline)

    def step(self, outcomes: list[Outcome], changes: list[Shown], entry: Entry | None) -> None:
        """The last call of the monitor, after what was read for it."""
        reasons = self._causes.reasons(changes) if self._explain else [None] * len(changes)
        shown = [(c.step, self._change(c, r)) for c, r in zip(changes, reasons, strict=True)]
        read = (
            [(entry.step, json_line(entry.to_dict()) if self._as_json else entry.explain())]
            if entry
            else []
        )
        lines = self._lines(outcomes)
        if shown or read:
            timed = zip((outcome.step for outcome in outcomes), lines, strict=True)
            lines = (line for _, line in merge(read, timed, shown, key=lambda pair: pair[0] or 0))
        _write(lines)

    def ending(self, outcomes: list[Outcome]) -> None:
        """The duties that were left open."""
        _write(self._lines(outcomes))

    def _lines(self, outcomes: list[Outcome]) -> Iterable[str]:
        if not self._explain:
            return self._short_lines(outcomes)
        return (
            json_line(o.to_dict()) if self._as_json else o.explain(full=self._full)
            for o in outcomes
        )

    def _when(self, step: int | None) -> Any:
        clock = self._timeline.clock
        return clock.written(step or 0) if clock else step

    def _change(self, change: Shown, reason: Reason | None) -> str:
        if self._as_json:
            reasons = {"reasons": [reason.to_dict()]} if reason else {}
            return json_line(change.to_dict() | {"t": self._when(change.step)} | reasons)
        words = {True: "holds", False: "no longer holds", None: "may hold"}[change.holds]
        line = f"{self._when(change.step)}: {change.goal} {words}{_odds(change.probability)}"
        return f"{line}\n  - {reason.sentence}" if reason else line

    def _short_lines(self, outcomes: list[Outcome]) -> Iterator[str]:
        """Outcomes of one batch differ only in agent and content, so the rest is written once."""
        for first, batch in batches_of(outcomes):
            agents, contents = batch.columns[0], texts_of(batch.name, batch.columns)
            if self._as_json:
                fields = first.to_dict(reasons=False)
                opening = {name: fields.pop(name) for name in ("t", "outcome", "norm")}
                start = json_line(opening)[:-1]
                del fields["agent"], fields["content"]
                end = json_line(fields)[1:]
                quoted = map(json.encoder.encode_basestring, contents)
                for agent, content in zip(_json_names(agents), quoted, strict=True):
                    yield f'{start}, "agent": {agent}, "content": {content}, {end}'
            else:
                terms = f" -> {', '.join(map(term_text, batch.terms))}" if batch.terms else ""
                terms += _odds(batch.probability, batch.sampled)
                start = f"{self._when(batch.step)}: {batch.kind} {batch.norm}"
                for agent, content in zip(agents, contents, strict=True):
                    yield f"{start}, {_plain_name(agent)}: {content}{terms}"


def _write(lines: Iterable[str]) -> None:
    if text := "\n".join(lines):
        sys.stdout.write(text + "\n")


def _odds(probability: float | None, sampled: bool = False) -> str:
    notes = [] if probability is None else [f"probability {probability:.3g}"]
    notes += ["sampled"] if sampled else []
    return f" ({', '.join(notes)})" if notes else ""


@lru_cache(maxsize=1 << 16, typed=True)
def _plain_name(agent: Any) -> str:
    return on_one_line(str(agent))


def _json_names(agents: list[Any]) -> Iterable[str]:
    if set(map(type, agents)) == {str}:
        return map(
            json.encoder.encode_basestring_ascii if "".join(agents).isascii() else json_line, agents
        )
    return map(json_line, agents)
