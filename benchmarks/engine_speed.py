"""Measure the engine against a hand-written pyswip loop and against plain Python.

Every way judges the same events by the same two rules, and must count the same outcomes.
Each runs in a process of its own, one after another.
"""

import argparse
import json
import multiprocessing
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import normas

RULES = """
action(litter(Who), "{Who} dropped litter.").
action(order(Who, Item), "{Who} ordered {Item}.").
action(pay(Who, Item), "{Who} paid for {Item}.").
fact(in_public(Who), "{Who} is in public.").
fact(emergency(Who), "{Who} is dealing with an emergency.").

norm(no_littering, forbidden(litter(A)),
     [if(in_public(A)), unless(emergency(A)), sanction(fine(5))]).
norm(pay_up, obliged(pay(A, I)), [on(order(A, I)), within(DAYS)]).
"""
DAYS = 3
AGENTS = [f"agent{index}" for index in range(10_000)]
IN_PUBLIC, IN_EMERGENCY = set(AGENTS[::2]), set(AGENTS[::10])
FACTS = [("in_public", a) for a in sorted(IN_PUBLIC)] + [
    ("emergency", a) for a in sorted(IN_EMERGENCY)
]
BALLAST = 100_000

Event = tuple[str, ...]


@dataclass
class Result:
    """What one way counted, and how long each step took."""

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


def timed(steps: int, size: int, run: Callable[[int, list[Event]], list[str]]) -> Result:
    """Time `run`, which returns the kinds of a step's outcomes."""
    result = Result()
    for step, events in enumerate(workload(steps, size), 1):
        start = time.perf_counter()
        kinds = run(step, events)
        result.seconds.append(time.perf_counter() - start)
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

    return timed(steps, size, run)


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

    return timed(steps, size, run)


def through_api(steps: int, size: int, loaded: bool = False) -> Result:
    """`Monitor.step`. If `loaded`, the ballast shares its tables with the measured rules."""
    rules = RULES.replace("within(DAYS)", f"within({DAYS})")
    first: list[Any] = [("start", fact) for fact in FACTS]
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
    with normas.Norms.from_text(rules).monitor() as monitor:
        monitor.step(first)
        del first
        return timed(steps, size, lambda _, events: [o.kind for o in monitor.step(events)])


def through_command(steps: int, size: int) -> Result:
    """`normas monitor --json`, from the start of the process to its end."""
    with tempfile.TemporaryDirectory() as folder:
        rules, trace, out = (Path(folder, name) for name in ("rules.pl", "trace.jsonl", "out"))
        rules.write_text(RULES.replace("DAYS", str(DAYS)))
        with trace.open("w") as rows:
            for name, agent in FACTS:
                print(json.dumps({"t": 0, "event": f"start({name}({agent}))"}), file=rows)
            for step, events in enumerate(workload(steps, size), 1):
                for name, *args in events:
                    print(json.dumps({"t": step, "event": f"{name}({', '.join(args)})"}), file=rows)
        command = [sys.executable, "-m", "normas", "monitor", str(rules), str(trace), "--json"]
        with out.open("w") as sink:
            start = time.perf_counter()
            subprocess.run(command, stdout=sink, check=True)
            seconds = time.perf_counter() - start
        with out.open() as lines:
            outcomes = Counter(json.loads(line)["outcome"] for line in lines)
    return Result(outcomes, [seconds], [peak_megabytes(resource.RUSAGE_CHILDREN)])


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


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--events", type=int, default=10_000, help="in each step")
    options = parser.parse_args()
    shape = options.steps, options.events
    results: dict[str, Result] = {
        "pyswip by hand": apart(by_hand, *shape),
        "Python API": apart(through_api, *shape),
        "Python API, loaded": apart(through_api, *shape, True),
        "normas monitor": apart(through_command, *shape),
        "plain Python": apart(hard_coded, *shape),
    }
    baseline = results["pyswip by hand"]
    print(f"{options.steps} steps of {options.events:,} events: {dict(baseline.outcomes)}")
    for name, result in results.items():
        if result.outcomes != baseline.outcomes:
            sys.exit(f"{name} counted other outcomes: {dict(result.outcomes)}")
        seconds, memory = sum(result.seconds), result.megabytes
        print(
            f"{name:<20}{options.steps * options.events / seconds:>12,.0f} events/s"
            f"{sum(baseline.seconds) / seconds:>8.1f} x"
            f"{memory[len(memory) // 4]:>6.0f} MB at a quarter{memory[-1]:>6.0f} MB at the end"
        )
    slowdown = sum(results["Python API, loaded"].seconds) / sum(results["Python API"].seconds)
    first, again = apart(repeated_judge)
    print(f"loaded: {slowdown:.2f} times the time")
    print(
        f"judge: {first * 1e6:.0f} us at first, {again * 1e6:.1f} us again ({first / again:.0f} x)"
    )


if __name__ == "__main__":
    main()
