"""Time `normas monitor` on a million events: with integer steps, with dates, and as cases."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from datetime import date, timedelta
from pathlib import Path

from engine_speed import HERE, apart, older_code

CASES, DAYS, FIRST_DAY = 333_334, 1_000, date(2020, 1, 1)
RULES = """action(create(Case), "{Case} was created."). action(send(Case), "{Case} was sent.").
action(close(Case), "{Case} was closed.").
norm(in_time, obliged(send(C)), [on(create(C)), within(90)]).
"""


def events() -> list[tuple[int, str, str]]:
    """Three for each case, in the order of their days."""
    rng, rows = random.Random(0), []
    for case in range(CASES):
        day = rng.randrange(DAYS)
        for activity in ("create", "send", "close"):
            rows.append((day, activity, f"c{case}"))
            day += rng.randint(1, 120)
    return sorted(rows, key=lambda row: row[0])


def run(code: Path, folder: Path, options: list[str]) -> tuple[float, int]:
    """The processor time and the most memory, in MB, of one run of the package in a folder."""
    command = [sys.executable, "-m", "normas", "monitor", "rules.pl", "log.csv", "--json", *options]
    environment = {**os.environ, "PYTHONPATH": str(code)}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{code}: the run failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


def write_logs(folder: Path) -> None:
    """The same events in three forms."""
    rows = events()
    dates = [str(FIRST_DAY + timedelta(day)) for day in range(DAYS + 400)]
    logs = {
        "integer steps": ["t,event", *(f"{t},{a}({c})" for t, a, c in rows)],
        "dates": ["t,event", *(f"{dates[t]},{a}({c})" for t, a, c in rows)],
        "log of cases": [
            "Case ID,Activity,Timestamp",
            *(f"{c},{a},{dates[t]} 00:00:00+01:00" for t, a, c in rows),
        ],
    }
    for label, lines in logs.items():
        (folder / label).mkdir()
        (folder / label / "rules.pl").write_text(RULES)
        (folder / label / "log.csv").write_text("\n".join(lines))


def main() -> None:
    """Print the figures of each form."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="OLDER", help="a checkout, or a git revision")
    against = parser.parse_args().against
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        # A child's peak memory counts that of its parent, which must therefore stay small.
        apart(write_logs, Path(name))
        older = stack.enter_context(older_code(against)) if against else None
        for label in ("integer steps", "dates", "log of cases"):
            options = [] if label == "integer steps" else ["--step", "day"]
            seconds, memory = run(HERE.parent, Path(name, label), options)
            line = f"{label:<16}{seconds:5.1f} s of processor, {memory} MB"
            if older:
                then, old_memory = run(older, Path(name, label), options)
                line += f"; {seconds / then:.0%} of {then:.1f} s, against {old_memory} MB"
            print(line, flush=True)


if __name__ == "__main__":
    main()
