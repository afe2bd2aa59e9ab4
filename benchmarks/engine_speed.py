"""Measure the engine against a hand-written pyswip loop and plain Python, or against older code.

Ways that are compared judge the same events by the same rules, and must count the same outcomes.
Each runs in a process of its own, one after another.
"""

import argparse
import io
import json
import multiprocessing
import os
import random
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import normas

DAYS = 3
RULES = """
action(litter(Who), "{Who} dropped litter.").
action(order(Who, Item), "{Who} ordered {Item}.").
action(pay(Who, Item), "{Who} paid for {Item}.").
fact(in_public(Who), "{Who} is in public.").
fact(emergency(Who), "{Who} is dealing with an emergency.").

norm(no_littering, forbidden(litter(A)),
     [if(in_public(A)), unless(emergency(A)), sanction(fine(5))]).
norm(pay_up, obliged(pay(A, I)), [on(order(A, I)), within(DAYS)]).
""".replace("DAYS", str(DAYS))
AGENTS = [f"agent{index}" for index in range(10_000)]
IN_PUBLIC, IN_EMERGENCY = set(AGENTS[::2]), set(AGENTS[::10])
FACTS = [("in_public", a) for a in sorted(IN_PUBLIC)] + [
    ("emergency", a) for a in sorted(IN_EMERGENCY)
]
BALLAST = 100_000

HERE = Path(__file__).resolve().parent
BALLOT_RULES = HERE / "engine_ballot.pl"
VOTERS, MOTIONS = AGENTS[:1_000], [f"motion{index}" for index in range(10)]
CLUB = [("chair", "chair"), *(("voter", voter) for voter in VOTERS)]
# A motion is proposed, seconded, voted on, closed and declared in this many steps.
ROUND = 20

Event = tuple[str, ...]


@dataclass
class Result:
    """What one way counted, and the processor time of each step."""

    outcomes: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


def workload(steps: int, size: int) -> Iterator[list[Event]]:
    """Half the events are littering, and half are orders and payments. 80% of orders are paid."""
    rng = random.Random(1)
    ordered: list[Event] = []
    for step in range(steps):
        paid = [("pay", *order[1:]) for order in ordered[: len(ordered) * 4 // 5]]
        ordered = [("order", a, f"item{step % 8}") for a in rng.sample(AGENTS, size * 5 // 18)]
        littering = [("litter", a) for a in rng.sample(AGENTS, size - len(paid) - len(ordered))]
        events = [*paid, *ordered, *littering]
        rng.shuffle(events)
        yield events


def ballot(steps: int, size: int) -> Iterator[list[Event]]:
    """Nearly all events are votes, and 2% of those are on a motion whose ballot is not open."""
    rng = random.Random(1)
    for step in range(steps):
        events: list[Event] = []
        voting = []
        for index, motion in enumerate(MOTIONS):
            stage = (step - 2 * index) % ROUND if step >= 2 * index else None
            if stage in (0, 1):
                events.append(("second" if stage else "propose", rng.choice(VOTERS), motion))
            elif stage == ROUND - 2:
                events.append(("close", "chair", motion))
            elif stage == ROUND - 1:
                events.append(("declare", "chair", motion, rng.choice(["carried", "lost"])))
            elif stage is not None:
                voting.append(motion)
        for voter in rng.choices(VOTERS, k=size - len(events)):
            motion = rng.choice(voting if voting and rng.random() < 0.98 else MOTIONS)
            events.append(("vote", voter, motion, rng.choice(["aye", "nay"])))
        yield events


def timed(steps: Iterable[list[Any]], run: Callable[[int, list[Event]], list[str]]) -> Result:
    """Time `run`, which returns the kinds of a step's outcomes."""
    result = Result()
    for step, events in enumerate(steps, 1):
        start = time.process_time()
        kinds = run(step, events)
        result.seconds.append(time.process_time() - start)
        result.outcomes.update(kinds)
        result.megabytes.append(peak_megabytes(resource.RUSAGE_SELF))
    return result


def peak_megabytes(who: int) -> float:
    """Peak resident memory, which macOS gives in bytes and Linux in kilobytes."""
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def by_hand(steps: int, size: int) -> Result:
    """The usual pyswip loop: assertz, query and retract for each event."""
    from pyswip import Prolog

    Prolog.dynamic("did/1", "in_public/1", "emergency/1", "owes/3")
    for name, agent in FACTS:
        Prolog.assertz(f"{name}({agent})")
    for clause in (
        "outcome(_, violated) :- did(litter(A)), in_public(A), \\+ emergency(A)",
        f"outcome(T, _) :- did(order(A, I)), D is T + {DAYS}, assertz(owes(A, I, D)), fail",
        "outcome(_, fulfilled) :- did(pay(A, I)), retract(owes(A, I, _))",
    ):
        Prolog.assertz(clause)

    def run(step: int, events: list[Event]) -> list[str]:
        kinds = []
        for name, *args in events:
            Prolog.assertz(f"did({name}({','.join(args)}))")
            kinds += [row["Kind"] for row in Prolog.query(f"outcome({step}, Kind)")]
            Prolog.retract(f"did({name}({','.join(args)}))")
        return kinds + ["violated" for _ in Prolog.query(f"retract(owes(_, _, {step}))")]

    return timed(workload(steps, size), run)


def hard_coded(steps: int, size: int) -> Result:
    """The same two rules as Python sets and dicts."""
    owed: dict[Event, int] = {}

    def run(step: int, events: list[Event]) -> list[str]:
        kinds = []
        for event in events:
            if event[0] == "litter":
                if event[1] in IN_PUBLIC and event[1] not in IN_EMERGENCY:
                    kinds.append("violated")
            elif event[0] == "order":
                owed.setdefault(event[1:], step + DAYS)
            elif owed.pop(event[1:], None):
                kinds.append("fulfilled")
        for debt in [debt for debt, deadline in owed.items() if deadline == step]:
            del owed[debt]
            kinds.append("violated")
        return kinds

    return timed(workload(steps, size), run)


def stepped(
    rules: str, first: list[Any], steps: Iterable[list[Any]], explain: bool = False
) -> Result:
    """`Monitor.step`, after a first step that is not timed."""
    with normas.Norms.from_text(rules).monitor(explain=explain) as monitor:
        monitor.step(first)
        first.clear()
        return timed(steps, lambda _, events: [o.kind for o in monitor.step(events)])


def started(facts: Iterable[Event]) -> list[Any]:
    """The input that starts the facts."""
    return [("start", fact) for fact in facts]


def through_api(steps: int, size: int, loaded: bool = False, explain: bool = False) -> Result:
    """If `loaded`, the ballast shares its tables with the measured rules."""
    rules, first = RULES, started(FACTS)
    if loaded:
        rules += "".join(
            f'action(act{i}(W), "{{W}} did it.").\n'
            f"norm(ban{i}, forbidden(act{i}(A)), [if(in_public(A))]).\n"
            for i in range(1_000)
        )
        rules += """
            action(borrow(Who, Item), "{Who} borrowed {Item}.").
            norm(repay, obliged(pay(A, I)), [on(borrow(A, I)), within(1000000)]).
        """
        first += [("start", ("in_public", f"idler{i}")) for i in range(BALLAST)]
        first += [("borrow", f"idler{i}", "money") for i in range(BALLAST)]
    return stepped(rules, first, workload(steps, size), explain)


def through_command(steps: int, size: int) -> Result:
    """The two rules, through the command."""
    return commanded(RULES, FACTS, workload(steps, size))


def ballot_through_api(steps: int, size: int) -> Result:
    """The ballot, through `Monitor.step`."""
    return stepped(BALLOT_RULES.read_text(), started(CLUB), ballot(steps, size))


def ballot_through_command(steps: int, size: int) -> Result:
    """The ballot, through the command."""
    return commanded(BALLOT_RULES.read_text(), CLUB, ballot(steps, size))


def one_event_a_step(steps: int) -> Result:
    """The events of the two rules, each in a step of its own."""
    singles = ([event] for events in workload(steps // 100, 100) for event in events)
    return stepped(RULES, started(FACTS), singles)


def commanded(rules: str, facts: Iterable[Event], steps: Iterable[list[Event]]) -> Result:
    """`normas monitor --json`, from the start of the process to its end."""
    with tempfile.TemporaryDirectory() as folder:
        rule_file, trace, out = (Path(folder, name) for name in ("rules.pl", "trace.jsonl", "out"))
        rule_file.write_text(rules)
        with trace.open("w") as rows:
            for name, agent in facts:
                print(json.dumps({"t": 0, "event": f"start({name}({agent}))"}), file=rows)
            for step, events in enumerate(steps, 1):
                for name, *args in events:
                    print(json.dumps({"t": step, "event": f"{name}({', '.join(args)})"}), file=rows)
        command = [sys.executable, "-m", "normas", "monitor", str(rule_file), str(trace), "--json"]
        with out.open("w") as sink:
            subprocess.run(command, stdout=sink, check=True, cwd=code_in_use())
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        with out.open() as lines:
            outcomes = Counter(json.loads(line)["outcome"] for line in lines)
    seconds = usage.ru_utime + usage.ru_stime
    return Result(outcomes, [seconds], [peak_megabytes(resource.RUSAGE_CHILDREN)])


def code_in_use() -> Path:
    """The folder that has the package which this process imported."""
    return Path(normas.__file__).resolve().parent.parent


def repeated_judge() -> tuple[float, float]:
    """Median seconds to judge a situation for the first time, and again."""
    norms = normas.load("everyday")
    first: list[float] = []
    again: list[float] = []
    for agent in AGENTS[:200]:
        for times in (first, again):
            start = time.perf_counter()
            norms.judge([("litter", agent), ("saw", "bob", agent)])
            times.append(time.perf_counter() - start)
    return statistics.median(first), statistics.median(again)


def apart(function: Callable[..., Any], *args: Any) -> Any:
    """Run in a fresh process."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def with_code(folder: Path, function: Callable[..., Any], *args: Any) -> Any:
    """Run in a fresh process, which finds the package in a folder."""
    sys.path.insert(0, str(folder))
    try:
        return apart(function, *args)
    finally:
        sys.path.pop(0)


@contextmanager
def older_code(where: str) -> Iterator[Path]:
    """A folder as it is, or else a git revision of this repository, unpacked."""
    if Path(where, "normas").is_dir():
        yield Path(where).resolve()
        return
    archive = subprocess.run(
        ["git", "archive", "--end-of-options", where, "normas", "logic"],
        cwd=HERE.parent,
        capture_output=True,
    )
    if archive.returncode:
        sys.exit(f"{where} is neither a checkout of normas nor a git revision of this one")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder)
        yield Path(folder).resolve()


def against_older(where: str, runs: int, steps: int, size: int, only: str) -> None:
    """Print each workload's time now as a share of its time then. The two take turns."""
    ways: dict[str, tuple[Any, ...]] = {
        "ballot, normas monitor": (ballot_through_command, steps, size // 10),
        "ballot, Monitor.step": (ballot_through_api, steps, size // 10),
        "two rules, normas monitor": (through_command, steps, size),
        "two rules, Monitor.step": (through_api, steps, size),
        "two rules, with reasons": (through_api, steps // 10, size // 10, False, True),
        "two rules, one event a step": (one_event_a_step, steps * 50),
    }
    with older_code(where) as older, tempfile.TemporaryDirectory() as bytecode:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        folders = older, HERE.parent
        for folder in folders:
            assert with_code(folder, code_in_use) == folder
            with_code(folder, ballot_through_command, 1, 10)  # leaves Python's bytecode
        for name in (name for name in ways if only in name):
            pairs = [[with_code(folder, *ways[name]) for folder in folders] for _ in range(runs)]
            if any(then.outcomes != now.outcomes for then, now in pairs):
                sys.exit(f"{name}: the older code counted other outcomes")
            seconds = [[sum(result.seconds) for result in pair] for pair in pairs]
            shares = [now / then for then, now in seconds]
            then, now = map(statistics.median, zip(*seconds, strict=True))
            print(
                f"{name:<28}{then:7.2f} s then{now:7.2f} s now{statistics.median(shares):6.0%}"
                f" ({min(shares):.0%} to {max(shares):.0%})  {dict(pairs[0][0].outcomes)}",
                flush=True,
            )


def against_others(steps: int, size: int) -> None:
    """Print the speed of each way to follow the two rules."""
    shape = steps, size
    results: dict[str, Result] = {
        "pyswip by hand": apart(by_hand, *shape),
        "Python API": apart(through_api, *shape),
        "Python API, loaded": apart(through_api, *shape, True),
        "normas monitor": apart(through_command, *shape),
        "plain Python": apart(hard_coded, *shape),
    }
    baseline = results["pyswip by hand"]
    print(f"{steps} steps of {size:,} events: {dict(baseline.outcomes)}")
    for name, result in results.items():
        if result.outcomes != baseline.outcomes:
            sys.exit(f"{name} counted other outcomes: {dict(result.outcomes)}")
        seconds, memory = sum(result.seconds), result.megabytes
        print(
            f"{name:<20}{steps * size / seconds:>12,.0f} events/s"
            f"{sum(baseline.seconds) / seconds:>8.1f} x"
            f"{memory[len(memory) // 4]:>6.0f} MB at a quarter{memory[-1]:>6.0f} MB at the end"
        )
    slowdown = sum(results["Python API, loaded"].seconds) / sum(results["Python API"].seconds)
    first, again = apart(repeated_judge)
    print(f"loaded: {slowdown:.2f} times the time")
    print(
        f"judge: {first * 1e6:.0f} us at first, {again * 1e6:.1f} us again ({first / again:.0f} x)"
    )


def main() -> None:
    """Print one of the two tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--events", type=int, default=10_000, help="a step; a tenth in the ballot")
    parser.add_argument("--against", metavar="OLDER", help="a checkout, or a git revision")
    parser.add_argument("--runs", type=int, default=5, help="of each, with --against")
    parser.add_argument("--only", default="", help="the rows with this in their name")
    options = parser.parse_args()
    if options.against:
        against_older(options.against, options.runs, options.steps, options.events, options.only)
    else:
        against_others(options.steps, options.events)


if __name__ == "__main__":
    main()
