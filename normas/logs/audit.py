"""What the norms made of a whole log: tables, and a report."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from normas._version import __version__
from normas.logs.following import Follower, check_ending
from normas.logs.reading import Log, LogOptions, read_log
from normas.norms.clock import DAY, StepLength
from normas.norms.outcome import Outcome
from normas.norms.reasons import Narrator
from normas.norms.rule_set import Norms, as_norms
from normas.norms.vocabulary import BUILT_IN_EVENTS, as_term, is_change
from normas.prolog.terms import Term, term_text
from normas.storage.files import staged
from normas.storage.spreadsheets import write_csv

if TYPE_CHECKING:
    from normas.perception.perceiver import Perceiver

_ABOUT_NOBODY = {*BUILT_IN_EVENTS, "start", "stop", "unknown"}
_TRACED_CASES, _TRACED_ROWS = 3, 40
_COLUMNS = ["t", "step", "outcome", "norm", "agent", "content", "sanctions", "rewards", "late_by"]


class Audit:
    """The outcomes of a log. Get one from `normas.audit`.

    Attributes:
        notes: What was skipped, and any declared action that never occurred.
    """

    notes: Sequence[str] = ()

    def __init__(self, log: Log, end: str | None, outcomes: list[Outcome], ended: Follower) -> None:
        assert log.norms is not None
        self._log = log
        self._norms = log.norms
        self._end = end
        self._outcomes = outcomes
        self._open = ended.open_duties()
        self._met_late = ended.met_late()
        self._people = ended.people
        self.notes = log.notes

    def _events(self) -> Iterator[tuple[int, Any, Term]]:
        """Each event that is about someone, after its step and who that is."""
        for step in self._log.steps():
            for written in step.events:
                if isinstance(written, str | tuple | list):
                    event = as_term(written)
                    about = event[1] if is_change(event) else event
                    if len(about) > 1 and about[0].lower() not in _ABOUT_NOBODY:
                        yield step.step, about[1], event

    @cached_property
    def _cases(self) -> set[Any]:
        if self._log.activities:
            return self._log.activities.cases
        return {agent for _, agent, _ in self._events()} | set(self._people)

    def _when(self, step: int) -> Any:
        return self._log.clock.written(step) if self._log.clock else step

    @property
    def unit(self) -> str:
        """What `late_by` counts: `days` in a dated log, and otherwise `steps`."""
        return "days" if self._log.clock else "steps"

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """A row for each outcome. `late_by` is for a duty that was done after its deadline."""
        clock = self._log.clock
        days = clock.length / DAY if clock and isinstance(clock.length, timedelta) else 1
        unclaimed = {missed: iter(steps) for missed, steps in self._met_late.items()}
        when = cache(self._when)
        rows = []
        for each in self._outcomes:
            step, content, late_by = each.step or 0, each.content, None
            if each.kind == "violated" and unclaimed:
                missed = each.norm, content, term_text([*each.sanctions]), step
                met = next(unclaimed.get(missed, iter(())), None)
                late_by = None if met is None else (met - step) * days
            terms = ("; ".join(map(term_text, some)) for some in (each.sanctions, each.rewards))
            names = each.kind, each.norm, each.agent, term_text(content)
            rows.append((when(step), step, *names, *terms, late_by))
        table = pd.DataFrame(rows, columns=_COLUMNS).astype({"late_by": float})
        if table.agent.dtype.kind == "f":  # or the case 1 would become 1.0 beside a case 1.5
            table["agent"] = pd.Series([each.agent for each in self._outcomes], dtype=object)
        return table

    def summary(self) -> pd.DataFrame:
        """For each norm: how many cases kept it and broke it, and how late its duties were done.

        An obligation counts the cases that had a duty under it, and any other norm every case.
        A case that never broke it is `other` if a duty was excused, lapsed, in conflict or
        still open, or if a verdict is undetermined.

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
            owing = {agent for name, agent, _ in self._open if name == norm}
            other = {*own.agent[own.outcome != "fulfilled"], *owing} - broken
            everyone = owing if norm in self._norms.compiled.with_duties else self._cases
            cases = len({*own.agent, *everyone})
            late = own.late_by.dropna()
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
        events: dict[Any, list[tuple[int, Term]]] = {
            agent: [] for agent in [*broken.head(_TRACED_CASES), *kept.head(1)]
        }
        for step, agent, event in self._events() if events else ():
            if agent in events and len(events[agent]) < _TRACED_ROWS:
                events[agent].append((step, event))
        for agent, theirs in events.items():
            rows = [(step, narrator.sentence(event), False) for step, event in theirs]
            judged = own[own.agent == agent].head(_TRACED_ROWS)
            for step, kind, sanctions in zip(
                judged.step, judged.outcome, judged.sanctions, strict=True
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
        from normas.views.pages import page_templates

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
            manifest=manifest, norms=norms, cases=len(self._cases), unit=self.unit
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
    time_as: str | None = None,
    sheet: str | Sequence[str] | None = None,
    perceiver: "Perceiver | None" = None,
) -> Audit:
    """Follow a whole event log, as `normas monitor` does.

    Args:
        norms: A rule set, a library name or a path.
        log: A pandas table, or the path of an XES, CSV, JSON Lines, Parquet or Excel file.
        step: What a step is worth, such as `day` or `15min`. By default, the log's finest unit.
        end: `pending` lists the duties that are still open at the end, and `violated` closes them.
        case: The column of the case, if it has none of the usual names.
        activity: The same for the activity.
        time: The same for the time. `Day+Hour` names a date and a time of day.
        day_first: Whether 03/04/2024 is in April. By default, the other rows tell.
        time_as: What times that are numbers stand for: `steps`, `compact` dates, `unix` times or
            a spreadsheet's `serial` dates. By default their size tells, where it can.
        sheet: The sheet or sheets to read, if a workbook has several with rows.
        perceiver: Reads the rows that are stories or pictures.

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
    options = LogOptions(case, activity, time, step, day_first, time_as, sheet)
    read = read_log(log, as_norms(norms), options)
    with Follower(read, perceiver, lateness=True) as follower:
        outcomes = [outcome for _, some in follower.steps() for outcome in some]
        return Audit(read, end, outcomes + follower.at_the_end(end), follower)
