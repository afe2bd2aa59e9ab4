"""What the norms made of a whole log: tables, and a report."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from normas._version import __version__
from normas.display.pages import page_templates
from normas.errors import NormasError
from normas.logs.following import Follower, at_the_end, check_ending
from normas.logs.reading import Log, LogOptions, read_log
from normas.norms.clock import DAY, StepLength
from normas.norms.monitor import open_monitor
from normas.norms.outcome import Outcome
from normas.norms.reasons import Narrator
from normas.norms.rule_set import Norms, as_norms
from normas.norms.trace import TraceStep
from normas.norms.vocabulary import as_term, is_change
from normas.prolog.terms import term_text
from normas.storage.files import staged
from normas.storage.spreadsheets import write_csv

_TRACED_CASES, _TRACED_ROWS = 3, 40
_COLUMNS = ["t", "step", "outcome", "norm", "agent", "content", "sanctions", "rewards", "late_by"]


class Audit:
    """The outcomes of a log. Get one from `normas.audit`.

    Attributes:
        notes: What was skipped, and any declared action that never occurred.
    """

    notes: Sequence[str] = ()

    def __init__(self, log: Log, norms: Norms, end: str | None) -> None:
        self._log, self._norms, self._end = log, norms, end
        self._outcomes: list[Outcome] = []
        self._events: dict[Any, list[tuple[int, Any]]] = defaultdict(list)
        self.notes = list(log.activities.notes()) if log.activities else []

    def _note(self, rows: TraceStep | None, outcomes: Iterable[Outcome]) -> None:
        self._outcomes += outcomes
        for written in rows.events if rows else ():
            event = written if type(written) is tuple else as_term(written)
            about = event[1] if is_change(event) else event  # type: ignore[arg-type]
            if rows and len(about) > 1 and not isinstance(about[1], list):
                self._events[about[1]].append((rows.step, event))

    def _when(self, step: int) -> Any:
        return self._log.clock.written(step) if self._log.clock else step

    @property
    def unit(self) -> str:
        """What `late_by` counts: `days` in a dated log, and otherwise `steps`."""
        return "days" if self._log.clock else "steps"

    def _late_by(self, outcome: Outcome) -> float | None:
        """From a missed deadline to when the content was done after all."""
        if outcome.kind != "violated" or outcome.norm not in self._norms.compiled.with_duties:
            return None
        clock, content, due = self._log.clock, outcome.content, outcome.step or 0
        for step, event in self._events.get(outcome.agent, ()):
            done = event[1] if event[0] == "start" else event
            fits = len(done) == len(content) and all(
                c in (None, d) for c, d in zip(content, done, strict=True)
            )
            if step > due and fits:
                return (step - due) * (clock.length / DAY if clock else 1)  # type: ignore[operator]
        return None

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """A row for each outcome. `late_by` is for a duty that was done after its deadline."""
        rows = [
            (
                self._when(each.step or 0),
                each.step,
                each.kind,
                each.norm,
                each.agent,
                term_text(each.content),
                "; ".join(map(term_text, each.sanctions)),
                "; ".join(map(term_text, each.rewards)),
                self._late_by(each),
            )
            for each in self._outcomes
        ]
        return pd.DataFrame(rows, columns=_COLUMNS).astype({"late_by": float})

    def summary(self) -> pd.DataFrame:
        """For each norm: how many cases kept it and broke it, and how late its duties were done.

        An obligation counts the cases that had a duty under it, and any other norm every case.
        A case that never broke it is `other` if a duty was excused, lapsed, in conflict or pending.

        Returns:
            A row for each norm, as in `norms.csv`.

        Examples:
            >>> import normas, pandas as pd
            >>> log = pd.DataFrame({"t": [1, 20], "event": ["borrow(ann)", "give_back(ann)"]})
            >>> result = normas.audit("loans", log)
            >>> result.summary().broken.tolist(), result.save("audit").name
            ([1], 'report.html')
        """
        rows = []
        for norm in self._norms.compiled.breachable:
            own = self.outcomes[self.outcomes.norm == norm]
            broken = set(own.agent[own.outcome == "violated"])
            other = set(own.agent[own.outcome != "fulfilled"]) - broken
            everyone = () if norm in self._norms.compiled.with_duties else self._events
            cases, late = len({*own.agent, *everyone}), own.late_by.dropna()
            counts = {"kept": cases - len(broken) - len(other), "broken": len(broken)}
            lateness = {
                "done_late": len(late),
                "median_late": late.median(),
                "most_late": late.max(),
            }
            rows.append({"norm": norm, "cases": cases, **counts, "other": len(other), **lateness})
        return pd.DataFrame(rows)

    def _traced(self, norm: str) -> list[tuple[Any, list[tuple[Any, str, bool]]]]:
        """A few cases that broke a norm and one that kept it, each with its events and outcomes."""
        own = self.outcomes[self.outcomes.norm == norm]
        broken = own.agent[own.outcome == "violated"].drop_duplicates()
        kept = own.agent[(own.outcome == "fulfilled") & ~own.agent.isin(broken)]
        narrator, cases = Narrator(self._norms.compiled), []
        for agent in [*broken.head(_TRACED_CASES), *kept.head(1)]:
            rows = [(step, narrator.sentence(event), False) for step, event in self._events[agent]]
            theirs = own[own.agent == agent]
            for step, kind, sanctions in zip(
                theirs.step, theirs.outcome, theirs.sanctions, strict=True
            ):
                rows.append((step, f"{norm}: {kind}{f', {sanctions}' * bool(sanctions)}", True))
            rows.sort(key=lambda row: row[0])
            shown = [
                (self._when(step), words, is_bold) for step, words, is_bold in rows[:_TRACED_ROWS]
            ]
            cases.append((agent, shown))
        return cases

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write `outcomes.csv`, `norms.csv`, `manifest.json` and `report.html` to a new folder.

        Args:
            folder: One that is new or empty.

        Returns:
            The report's path.

        Raises:
            NormasError: The folder is taken, or cannot be written.
        """
        summary, narrator = self.summary(), Narrator(self._norms.compiled)
        manifest = {
            "format": "normas.audit",
            "version": 1,
            "normas": __version__,
            "log": self._log.name,
            "step": self._log.clock and str(self._log.clock.length),
            "end": self._end,
            "notes": self.notes,
            "rules": {source.name: source.text for source in self._norms.compiled.sources},
        }
        norms = [
            row | {"text": narrator.wording(row["norm"]), "traced": self._traced(row["norm"])}
            for row in summary.to_dict("records")
        ]
        template = page_templates("normas.logs").get_template("audit.html")
        page = template.render(
            manifest=manifest, norms=norms, cases=len(self._events), unit=self.unit
        )
        with staged(Path(folder)) as draft:
            draft.mkdir()
            write_csv(self.outcomes, draft / "outcomes.csv")
            write_csv(summary, draft / "norms.csv")
            (draft / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")
            (draft / "report.html").write_text(page, encoding="utf-8")
        return Path(folder, "report.html")

    def _repr_html_(self) -> str:
        return self.summary().to_html(index=False)


def audit(
    norms: Norms | str | os.PathLike[str],
    log: Any,
    *,
    step: StepLength | None = None,
    end: str | None = None,
    case: str | None = None,
    activity: str | None = None,
    time: str | None = None,
    day_first: bool | None = None,
) -> Audit:
    """Follow a whole event log, as `normas monitor` does.

    Args:
        norms: A rule set, a library name or a path.
        log: A pandas table, or the path of an XES, CSV, JSON Lines, Parquet or Excel file.
        step: What a step is worth, such as `day` or `15min`. By default, the log's finest unit.
        end: `pending` lists the duties that are still open at the end, and `violated` closes them.
        case: The column of the case, if it has none of the usual names.
        activity: The same for the activity.
        time: The same for the time.
        day_first: Whether 03/04/2024 is in April. By default, the other rows tell.

    Returns:
        The `outcomes` as a table, with a `summary` for each norm.

    Raises:
        NormasError: A row is refused, or the rules need to know what a step is worth.

    Examples:
        >>> import normas, pandas
        >>> norms = normas.Norms.from_text('''
        ...     action(order(Case), "{Case} was ordered."). action(ship(Case), "{Case} was shipped.").
        ...     norm(on_time, obliged(ship(C)), [on(order(C)), within(days(2))]).''')
        >>> log = pandas.DataFrame({"Case ID": "A1", "Activity": ["Order", "Ship"],
        ...                         "Timestamp": pandas.to_datetime(["2024-03-01", "2024-03-08"])})
        >>> normas.audit(norms, log).outcomes[["t", "outcome", "agent", "late_by"]]
                    t   outcome agent  late_by
        0  2024-03-03  violated    A1      5.0
    """  # noqa: E501
    check_ending(end)
    opened = read_log(log, as_norms(norms), LogOptions.of(case, activity, time, step, day_first))
    assert opened.norms is not None
    result = Audit(opened, opened.norms, end)
    with open_monitor(opened.norms.compiled, (), False, clock=opened.clock) as monitor:
        monitor._has_reasons = False
        follower = Follower(opened.norms, monitor, opened.name)
        for rows in opened.steps:
            if rows.scenes:
                raise NormasError(
                    f"{opened.name}:{rows.scenes[0][0]}: a story needs a model; use Monitor.read"
                )
            result._note(rows, follower.take(rows))
        result._note(None, at_the_end(monitor, end))
    return result
