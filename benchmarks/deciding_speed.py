"""What norms cost a model, beside the same model with its rules written in Python.

Each trader picks a partner, and robs it or trades with it. Robbing the poor is forbidden, and a
second offence is fined more. Every way must end with the same wealth as plain Python does.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import mesa
import psutil
from engine_speed import HERE, older_code

import normas

RULES = """
action(rob(Who, Whom), "{Who} robbed {Whom}.").
action(trade(Who, Whom), "{Who} traded with {Whom}.").
fact(poor(Who), "{Who} is poor.").
fact(offender(Who), "{Who} has robbed the poor before.").

starts(violated(spare_the_poor, A), offender(A)).
penalty(A, 6) :- offender(A).
penalty(A, 2) :- \\+ offender(A).
norm(spare_the_poor, forbidden(rob(A, B)), [if((poor(B), penalty(A, F))), sanction(fine(F))]).
"""
# The same ban with one fine, and with a ladder of two rungs that are both that fine.
ONE_FINE = """
action(rob(Who, Whom), "{Who} robbed {Whom}.").
action(trade(Who, Whom), "{Who} traded with {Whom}.").
fact(poor(Who), "{Who} is poor.").
norm(spare_the_poor, forbidden(rob(_, B)), [if(poor(B)), %s]).
"""
SANCTIONS = {"flat": "sanction(fine(2))", "ladder": "ladder([fine(2), forfeit(2)], 20)"}
POOR_BELOW = 2
# Every size runs the same steps, since offenders, and so violations, grow more common with time.
# The first are not counted: most kinds of question are then asked for the first time.
WARM_UP, ROUND = 10, 5


class Trader(mesa.Agent):  # type: ignore[misc]
    """`gain` is what a robbery is worth to it in this step."""

    def __init__(self, model: mesa.Model) -> None:
        super().__init__(model)
        self.wealth, self.offends_from = 5.0, float("inf")
        self.partner, self.gain, self.robs = self, 0.0, False

    def step(self) -> None:
        """Pick a partner, and choose what to do."""
        self.pick()
        self.choose()

    def pick(self) -> None:
        """Draw a partner, and what robbing it would gain."""
        random = self.model.random
        self.partner, self.gain = random.choice(self.model.traders), random.uniform(-4, 4)

    def choose(self) -> None:
        """Rob if that is worth the fine, or without thinking of it."""
        market, fine = self.model, 0.0
        if market.way == "weigh_all":
            fine = market.weighed[self][0].expected_sanction
        elif market.way == "weigh":
            fine = market.law.weigh(self, _options(self))[0].expected_sanction
        elif market.way == "expected_sanction":
            fine = market.law.expected_sanction(("rob", self, self.partner))
        elif market.weighs:
            fine = market.fine(self)
        self.robs = self.gain > fine
        if market.way != "python":
            market.law.act(("rob" if self.robs else "trade", self, self.partner))


def is_poor(trader: Trader) -> bool:
    """The bound fact."""
    return trader.wealth < POOR_BELOW


class Market(mesa.Model):  # type: ignore[misc]
    """Wealth changes only after all have acted, and one warden sees every act."""

    def __init__(
        self,
        traders: int,
        way: str,
        weighs: bool,
        keep: bool = True,
        turnover: float = 0,
        rules: str = RULES,
    ) -> None:
        super().__init__(rng=1)
        self.way, self.weighs, self.turnover = way, weighs, turnover
        self.traders_set = Trader.create_agents(self, traders)
        self.traders = list(self.traders_set)
        norms, warden = normas.Norms.from_text(rules), Warden([mesa.Agent(self)])
        self.law = normas.Institution(
            self, norms, witnesses=warden, order="simultaneous", keep_incidents=keep
        )
        self.law.bind("poor", is_poor, of=Trader)

    def step(self) -> None:
        """Choose, act, judge and pay."""
        if self.way == "weigh_all":
            self.traders_set.shuffle_do("pick")
            self.weighed = self.law.weigh_all({each: _options(each) for each in self.traders})
            self.traders_set.do("choose")
        else:
            self.traders_set.shuffle_do("step")
        moves = [trader.robs for trader in self.traders]
        for trader, fine in self._python_fines(moves) if self.way == "python" else self._fines():
            trader.wealth -= fine
        for trader, robs in zip(self.traders, moves, strict=True):
            trader.wealth += (5 - trader.wealth) / 4 + 2 * robs
            trader.partner.wealth -= 2 * robs
        places = range(len(self.traders))
        for place in self.random.sample(places, int(self.turnover * len(places))):
            self.traders_set.discard(self.traders[place])
            self.traders[place].remove()
            self.traders[place] = Trader(self)
            self.traders_set.add(self.traders[place])

    def fine(self, trader: Trader) -> float:
        """The rules, written in Python."""
        return (6 if self.steps >= trader.offends_from else 2) * is_poor(trader.partner)

    def _python_fines(self, moves: list[bool]) -> list[tuple[Trader, float]]:
        robbers = (trader for trader, robs in zip(self.traders, moves, strict=True) if robs)
        fines = [(trader, fine) for trader in robbers if (fine := self.fine(trader))]
        for trader, _ in fines:  # the echo takes a step, and its effect another
            trader.offends_from = min(trader.offends_from, self.steps + 2)
        return fines

    def _fines(self) -> list[tuple[Trader, float]]:
        return [(each.actor, each.penalty) for each in self.law.step() if each.penalty]


class Warden:
    """Witnesses who say who is `near`, so that weighing need not try them out."""

    chance, most = 1.0, None

    def __init__(self, wardens: list[Any]) -> None:
        self._wardens = wardens

    def near(self, _actor: Any) -> list[Any]:
        """Always the same ones."""
        return self._wardens

    __call__ = near


def _options(trader: Trader) -> list[Any]:
    return [("rob", trader, trader.partner), ("trade", trader, trader.partner)]


def timed(market: Market, steps: int) -> float:
    """The processor time for one trader's step, in microseconds, with the collection of garbage."""
    start = time.process_time()
    for _ in range(steps):
        market.step()
    return (time.process_time() - start) / steps / len(market.traders) * 1e6


def compare(size: int, way: str, rounds: int, turnover: float) -> None:
    """Time one way and plain Python by turns, so that both meet the same load."""
    plain, ours = (
        Market(size, each, weighs=way != "act", turnover=turnover) for each in ("python", way)
    )
    times = [(timed(ours, steps), timed(plain, steps)) for steps in [WARM_UP, *[ROUND] * rounds]]
    assert [t.wealth for t in ours.traders] == [t.wealth for t in plain.traders], way
    cost, base = (statistics.mean(each) for each in zip(*times[1:], strict=True))
    ratios = [own / python for own, python in times[1:]]
    violations = 1 - ours.law.ledger.rates()[0]
    print(
        f"{size:>6,} traders, {way:<17} {cost:6.1f} µs against {base:.2f}: {cost / base:.0f} times "
        f"({min(ratios):.0f} to {max(ratios):.0f}); {violations:.0%} of acts are violations",
        flush=True,
    )


def speed(options: argparse.Namespace) -> None:
    """Each way at each size, in a process of its own."""
    for size in options.traders:
        for way in options.ways:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                process.submit(compare, size, way, options.rounds, options.turnover).result()


def ladder(options: argparse.Namespace) -> None:
    """A ladder and a flat sanction, by turns. They are as costly, so the traders act alike."""
    for size in options.traders:
        for way in options.ways:
            flat, graduated = (
                Market(size, way, weighs=way != "act", keep=False, rules=ONE_FINE % each)
                for each in SANCTIONS.values()
            )
            rounds = [WARM_UP * 3, *[ROUND] * 3 * options.rounds]
            ratios = [timed(graduated, steps) / timed(flat, steps) for steps in rounds][1:]
            assert [t.wealth for t in flat.traders] == [t.wealth for t in graduated.traders], way
            print(f"{size:>6,} traders, {way:<17} a ladder takes {statistics.median(ratios):.0%}")


def against(options: argparse.Namespace) -> None:
    """Each way's time as a share of what older code takes. The two take turns."""
    with older_code(options.against) as older:
        for size, way in product(options.traders, options.ways):
            pairs = [
                [_cost_under(code, size, way) for code in (HERE.parent, older)]
                for _ in range(options.rounds)
            ]
            shares = [now / then for now, then in pairs]
            print(
                f"{size:>6,} traders, {way:<17} {statistics.median(shares):.0%} of the time "
                f"({min(shares):.0%} to {max(shares):.0%})",
                flush=True,
            )


def _cost_under(code: Path, size: int, way: str) -> float:
    command = [sys.executable, __file__, "alone", "--traders", str(size), "--ways", way]
    environment = {**os.environ, "PYTHONPATH": str(code)}
    return float(subprocess.check_output(command, env=environment))


def alone(options: argparse.Namespace) -> None:
    """The cost of one way, over enough steps to include its share of garbage collection."""
    (size,), (way,) = options.traders, options.ways
    market = Market(size, way, weighs=way != "act")
    timed(market, WARM_UP)
    print(timed(market, 10 * ROUND))


def memory(options: argparse.Namespace) -> None:
    """A long run that keeps only totals."""
    market = Market(2_000, "act", weighs=False, keep=False)
    steps = options.acts // 2_000
    for step in range(1, steps + 1):
        market.step()
        if step % max(1, steps // 10) == 0:
            megabytes = psutil.Process().memory_info().rss >> 20
            print(f"{market.law.ledger.totals()['events']:>12,} acts: {megabytes} MB", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, ladder, alone, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, default="speed")
    parser.add_argument("--traders", type=int, nargs="+", default=[200, 2_000, 20_000])
    parser.add_argument(
        "--ways", nargs="+", default=["act", "weigh_all", "weigh", "expected_sanction"]
    )
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--turnover", type=float, default=0, help="share replaced in each step")
    parser.add_argument("--acts", type=int, default=10_000_000, help="in the long run")
    parser.add_argument("--against", metavar="OLDER", help="a checkout, or a git revision")
    arguments = parser.parse_args()
    (against if arguments.against else parts[arguments.part])(arguments)
