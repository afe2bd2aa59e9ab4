"""Search for the numbers in a rule file under which a model does best."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import floor, inf, log10, prod
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd

from normas.errors import NormasError, check_flags, suggestion, warn
from normas.experiments.measures import mean_interval
from normas.experiments.sweeps.answers import one_budget
from normas.experiments.sweeps.plan import MAX_RUNS, first_norms
from normas.experiments.sweeps.results import Results, failed_runs_notice
from normas.experiments.sweeps.runner import check_whole, sweep
from normas.models.catalogue import model_class
from normas.norms.clauses import clauses_of
from normas.norms.rule_set import Norms
from normas.storage.files import check_new, staged_into, write_over
from normas.storage.journal import digest, unfinished
from normas.storage.spreadsheets import write_csv

# Trials are asked for in rounds of this many, whatever the workers, so that results are the same.
_ROUND = 4
_MANIFEST = "optimisation.json"


@dataclass(frozen=True)
class Optimisation:
    """The best numbers that were found, and how they did on seeds that the search never saw.

    Attributes:
        numbers: The winning values.
        norms: The rule set with them.
        measure: What was maximised or minimised.
        searched: The winner's mean in the search, which flatters it, since it won by luck too.
        confirmed: Its mean on the fresh seeds, and the two ends of a 95% interval.
        change: The same, for its difference from the first rules on those seeds.
        trials: A row for each trial, with its numbers and its mean.
        folder: Where the sweeps, `trials.csv` and `best.pl` are.
        failure_notice: Says which runs or answers failed, or is None if none did.
    """

    numbers: dict[str, float]
    norms: Norms
    measure: str
    searched: float
    confirmed: tuple[float, float, float]
    change: tuple[float, float, float]
    trials: pd.DataFrame
    folder: Path
    failure_notice: str | None = None

    def __str__(self) -> str:
        numbers = ", ".join(f"{name}={value:.4g}" for name, value in self.numbers.items())
        interval = "{:.4g} ({:.4g} to {:.4g})"
        notice = f"{self.failure_notice}\n" if self.failure_notice else ""
        return (
            f"{notice}Best of {len(self.trials)} trials: {numbers}, "
            f"with {self.measure} {self.searched:.4g}.\n"
            f"On fresh seeds: {interval.format(*self.confirmed)}. "
            f"Change from the first rules: {interval.format(*self.change)}."
        )


def optimise(
    model: type | str,
    numbers: Mapping[str, Sequence[float]],
    measure: str,
    *,
    minimise: bool = False,
    norms: Norms | str | os.PathLike[str] | None = None,
    fixed: Mapping[str, Any] | None = None,
    trials: int = 32,
    runs: int = 5,
    confirm: int = 20,
    seed: int = 0,
    workers: int = 1,
    out: str | os.PathLike[str] | None = None,
    max_steps: int | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> Optimisation:
    """Search with Optuna for the best values of some numbers in the rules. The same call resumes.

    Args:
        model: A Mesa model's class that takes `norms`, or the name of a ready one.
        numbers: For each name in `Norms.numbers`, `(low, high)` or `(low, high, step)`. If those
            are whole numbers, so is each value.
        measure: One of the model's results.
        minimise: Whether less of it is better.
        norms: The first rules. By default, the model's own.
        fixed: The model's other arguments.
        trials: How many sets of values to try. None is tried twice.
        runs: How many for each trial. Every trial gets the same seeds.
        confirm: How many fresh seeds the winner and the first rules are then run on.
        seed: The same seed gives the same result, on any number of workers.
        workers: How many processes to use.
        out: The folder. By default, one under `runs`.
        max_steps: As for `sweep`.
        say: Called with each line of progress.

    Returns:
        The winner, and its figures on the fresh seeds.

    Raises:
        NormasError: A name or a range is wrong, every trial failed, or Optuna is not installed.

    Examples:
        >>> import normas
        >>> imposed = {"rules": "imposed", "fine": 9, "levy": 0.3, "fishers": 4, "steps": 5}
        >>> quota = {"catch_limit.if.1": (5, 6)}
        >>> few = {"trials": 8, "runs": 1, "confirm": 2}
        >>> normas.optimise("self_government", quota, "stock", fixed=imposed, **few).numbers
        {'catch_limit.if.1': 5}
    """
    kind = model_class(model) if isinstance(model, str) else model
    for name, value, least in (("trials", trials, 1), ("confirm", confirm, 2), ("seed", seed, 0)):
        check_whole(name, value, least)
    check_whole("runs", runs, 1)
    if (most := trials * runs + 2 * confirm) > MAX_RUNS:
        raise NormasError(f"the search has {most:,} runs, and the limit is {MAX_RUNS:,}")
    check_flags(minimise=minimise)
    first, optuna = first_norms(kind, norms), _optuna()
    space = _space(optuna, first, numbers)
    settings = [kind.__name__, first.hash, str(numbers), measure, minimise, str(fixed), runs, seed]
    usual = Path("runs", f"optimise-{kind.__name__}-{digest(settings)[:8]}")
    run = partial(sweep, kind, fixed=fixed, workers=workers, max_steps=max_steps)
    sampler = optuna.samplers.TPESampler(seed=seed % 2**32, constant_liar=True)
    study = optuna.create_study(direction="minimize" if minimise else "maximize", sampler=sampler)
    with (
        unfinished(usual, "best.pl") if out is None else nullcontext(Path(out)) as folder,
        one_budget((fixed or {}).values()),
    ):
        _claim(folder)
        means = partial(_means, partial(run, runs=runs, seed=seed), measure, folder)
        _search(study, first, space, trials, means, seed, say)
        if all(trial.value is None for trial in study.trials):
            tried = pd.concat(Results(each).runs for each in sorted(folder.glob("trials-*")))
            errors = tried.error.dropna()
            cause = f"every run failed: {errors.iloc[0]}" if len(errors) == len(tried) else ""
            cause = cause or f"no trial gave {measure} in all of its runs"
            raise NormasError(f"{cause}; the sweeps are in {folder}")
        best = _rounded(study.best_params, space)
        winner = first.with_numbers(best)
        confirming = folder / f"confirmation-{winner.hash[:8]}-{confirm}"
        results = run({"norms": [winner, first]}, runs=confirm, seed=seed + 1, out=confirming)
        fresh = _values(results, measure)
        done = [each for each in study.trials if each.state != optuna.trial.TrialState.PRUNED]
        table = pd.DataFrame(_rounded(each.params, space) | {measure: each.value} for each in done)
        confirmed, change = mean_interval(fresh[0]), mean_interval(fresh[0] - fresh[1])
        if notice := _failure_notice(results, fresh, table[measure]):
            warn(notice)
        figures = study.best_value, confirmed, change, table
        return _saved(Optimisation(best, winner, measure, *figures, folder, notice))


def _search(
    study: Any,
    first: Norms,
    space: Mapping[str, Any],
    trials: int,
    means_of: Callable[[list[Norms], int], "pd.Series[float]"],
    seed: int,
    say: Callable[[str], None],
) -> None:
    """It ends early if every set of values has been tried."""
    failed, random = _optuna().trial.TrialState.FAIL, Random(seed)
    grids = [_grid(each) for each in space.values()]
    trials = min(trials, prod(len(grid) if grid else trials for grid in grids))
    tried: set[tuple[float, ...]] = set()
    for start in range(0, trials, _ROUND):
        asked = []
        for _ in range(min(_ROUND, trials - start)):
            trial = study.ask(space)
            while (values := tuple(_rounded(trial.params, space).values())) in tried:
                study.tell(trial, state=_optuna().trial.TrialState.PRUNED)
                study.enqueue_trial(_untried(space, tried, random))
                trial = study.ask(space)
            tried.add(values)
            asked.append(trial)
        rule_sets = [first.with_numbers(_rounded(trial.params, space)) for trial in asked]
        for trial, mean in zip(asked, means_of(rule_sets, start + 1), strict=True):
            if pd.isna(mean):
                study.tell(trial, state=failed)
            else:
                study.tell(trial, mean)
        say(f"{start + len(asked)} of {trials} trials")


def _grid(values: Any) -> range | None:
    """The numbers of the steps from its low end, or None if it has no step."""
    return range(round((values.high - values.low) / values.step) + 1) if values.step else None


def _untried(
    space: Mapping[str, Any], tried: set[tuple[float, ...]], random: Random
) -> dict[str, float]:
    """Drawn at random, in place of values that the sampler has proposed before."""

    def draw(values: Any) -> float:
        if grid := _grid(values):
            return min(values.high, values.low + values.step * random.choice(grid))  # type: ignore[no-any-return]
        return random.uniform(values.low, values.high)

    while True:
        drawn = {name: draw(values) for name, values in space.items()}
        if tuple(_rounded(drawn, space).values()) not in tried:
            return drawn


def _means(
    run: Callable[..., Results], measure: str, folder: Path, rule_sets: list[Norms], trial: int
) -> "pd.Series[float]":
    """Of each rule set, or NaN if one of its runs gave none."""
    results = run({"norms": rule_sets}, out=folder / f"trials-{trial}")
    if results.runs.error.notna().all():
        return pd.Series([float("nan")] * len(rule_sets))
    return _values(results, measure).mean(skipna=False)


def _failure_notice(results: Results, fresh: pd.DataFrame, means: "pd.Series[float]") -> str | None:
    runs = results.runs.assign(error=results.runs.error.astype(object))
    lacking = fresh.unstack().isna().to_numpy() & runs.error.isna()
    runs.loc[lacking, "error"] = f"the run gave no {means.name}"
    notices = [
        failed_runs_notice(runs[: len(fresh)], "fresh runs of the winner"),
        failed_runs_notice(runs[len(fresh) :], "fresh runs of the first rules"),
        results.failure_notice,
    ]
    if left_out := means.isna().sum():
        notices.append(f"{left_out} of {len(means)} trials had a failed run, and could not win.")
    return "\n".join(filter(None, notices)) or None


def _optuna() -> Any:
    try:
        import optuna
    except ImportError:
        raise NormasError("optimise needs Optuna: pip install 'normas[optimise]'") from None
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna


def _space(optuna: Any, norms: Norms, numbers: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    if not numbers:
        listed = ", ".join(f"{name}={value}" for name, value in norms.numbers.items())
        raise NormasError(f"say which numbers to search. {norms.name} has: {listed or 'none'}")
    space = {}
    for name, ends in numbers.items():
        are_numbers = isinstance(ends, Sequence) and all(isinstance(n, int | float) for n in ends)
        if not (
            are_numbers and len(ends) in (2, 3) and ends[0] < ends[1] and min([*ends[2:], 1]) > 0
        ):
            raise NormasError(
                f"{name} needs a low end, a higher one and perhaps a step, not {ends}"
            )
        for end in ends[:2]:
            norms.with_numbers({name: end})
        is_whole = all(isinstance(each, int) for each in ends)
        kinds = optuna.distributions
        kind = kinds.IntDistribution if is_whole else kinds.FloatDistribution
        space[name] = kind(*ends[:2], **dict(zip(["step"], ends[2:], strict=False)))
    return space


def _rounded(values: Mapping[str, float], space: Mapping[str, Any]) -> dict[str, float]:
    """A millionth of the range is less than runs can tell apart, and reads better in a file."""
    found = {}
    for name, own in space.items():
        digits = 5 - floor(log10(min(own.high - own.low, own.step or inf) or 1))
        found[name] = min(max(round(values[name], digits), own.low), own.high)
    return found


def _values(results: Results, measure: str) -> pd.DataFrame:
    """A column for each rule set, and a row for each seed."""
    runs, column = results.runs, results.column_of(measure)
    if runs.error.notna().all():
        raise NormasError(f"every run failed: {runs.error.iloc[0]}")
    if column in results.manifest["about"]["parameters"]:
        raise NormasError(f"{measure} is a parameter of the model, which no rule changes")
    if column not in results.measures:
        hint = suggestion(measure, results.measures) or f"; it has {', '.join(results.measures)}"
        raise NormasError(f"the model has no result called {measure}{hint}")
    values = runs[column].astype(float).to_numpy()
    return pd.DataFrame(values.reshape(-1, runs.replicate.nunique()).T)


def _claim(folder: Path) -> None:
    """Each sweep in the folder checks for itself that its settings are the same as before."""
    if not (folder / _MANIFEST).exists():
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            check_new(folder)
        write_over(folder / _MANIFEST, json.dumps({"format": "normas.optimisation", "version": 1}))


def _saved(result: Optimisation) -> Optimisation:
    """The results of another search in the folder are set aside."""
    folder, clauses = result.folder, clauses_of(result.norms.compiled.sources)
    with staged_into(folder) as draft:
        draft.mkdir()
        write_csv(result.trials, draft / "trials.csv")
        write_over(draft / "best.pl", "".join(f"{clause.text}\n" for clause in clauses))
        earlier = [folder / path.name for path in draft.iterdir() if (folder / path.name).exists()]
        if any(path.read_bytes() != (draft / path.name).read_bytes() for path in earlier):
            aside = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
            for path in earlier:
                write_over(aside / path.name, path.read_bytes())
    return result
