"""Run a benchmark, and write its results and report."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from normas.benchmarks.catalogue import build_suite
from normas.benchmarks.report import Benchmark, constant_methods, render
from normas.benchmarks.runner import FORMAT, VERSION, run_suite
from normas.benchmarks.setup import Setup
from normas.errors import NormasError
from normas.language_models.questions import Backend
from normas.norms.rule_set import Norms
from normas.storage.files import write_over

_OPTIONS = (
    "base_url concurrency timeout yes no shortlist cache offline max_calls max_tokens progress "
    "reasoning_effort reply_tokens extra_body escalate doubt ask"
)


def bench(
    suite: str | os.PathLike[str] | Norms,
    *,
    data: str | os.PathLike[str] | None = None,
    model: str | Backend = "local",
    limit: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    judge: str | Backend | None = None,
    judge_base_url: str | None = None,
    guard: str | Backend | None = None,
    retrieval: str | os.PathLike[str] | None = None,
    say: Callable[[str], None] = lambda _: None,
    contact: str | None = None,
    **options: Any,
) -> Benchmark:
    """Measure the hybrid against the same model alone. The same call resumes a run.

    Args:
        suite: The name of a suite, or a rule set of your own.
        data: The publisher's data, or your own scenes file.
        model: As for `normas.perceiver`. For `social`, and with a judge, it is a chat model.
        limit: Take a sample of this many items.
        seed: For the sample, the folds and the intervals.
        out: The folder for the records and the report. By default, one under `runs`.
        judge: For `casa`: follow its own protocol, with this chat model as the judge.
        judge_base_url: The judge's server, if it is not the model's.
        guard: The perceiver of that protocol's guard.
        retrieval: For `social`: a folder of texts, `wikipedia`, or a wiki's api.php.
        say: Called with each line of progress.
        contact: Your email address or web page, for that wiki. By default, NORMAS_CONTACT.
        **options: Those of `normas.perceiver`, but for `calibration` and `record`.

    Returns:
        The figures of each method, with notes and the path of the report.

    Raises:
        NormasError: For bad data or settings, or if every answer failed.

    Examples:
        >>> bench("stories", model="oracle", limit=6).table().index.tolist()
        ['hybrid', 'majority']
    """
    if unknown := [name for name in options if name not in _OPTIONS.split()]:
        raise NormasError(f"bench has no option {unknown[0]}")
    if (limit is not None and limit < 1) or seed < 0:
        raise NormasError("the limit must be at least 1, and the seed at least 0")
    source = None if retrieval is None else os.fspath(retrieval)
    path = None if data is None else Path(data)
    setup = Setup(path, model, seed, judge, judge_base_url, guard, source, contact, options)
    name, built = build_suite(suite, setup)
    try:
        run = run_suite(name, built, setup, limit, None if out is None else Path(out), say)
    finally:
        for role, asker in setup.askers.items():
            if asker.usage.questions:
                say(f"The {role}: {asker.usage}")
    stored = {"format": FORMAT, "version": VERSION, "notice": run.notice, "results": run.results}
    write_over(run.folder / "results.json", json.dumps(stored, indent=1))
    write_over(run.folder / "report.html", render(run))
    notes = filter(None, [run.notice, *built.notes, *constant_methods(run)])
    return Benchmark(run.results, tuple(notes), run.folder / "report.html", run.notice)
