"""Time `normas monitor` on a million events: with integer steps, with dates, and as cases."""

import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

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


def run(label: str, folder: Path, header: str, lines: list[str], *options: str) -> None:
    """Print the processor time and the most memory of one run."""
    (folder / "log.csv").write_text("\n".join([header, *lines]))
    command = [sys.executable, "-m", "normas", "monitor", "rules.pl", "log.csv", "--json", *options]
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    usage = os.wait4(process.pid, 0)[2]
    processor = usage.ru_utime + usage.ru_stime
    times = f"{time.perf_counter() - started:5.1f} s ({processor:.1f} s of processor)"
    print(f"{label:<16}{times}, {usage.ru_maxrss >> 10} MB", flush=True)


if __name__ == "__main__":
    rows, dates = events(), [str(FIRST_DAY + timedelta(day)) for day in range(DAYS + 400)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rules.pl").write_text(RULES)
        run("integer steps", folder, "t,event", [f"{t},{a}({c})" for t, a, c in rows])
        run(
            "dates",
            folder,
            "t,event",
            [f"{dates[t]},{a}({c})" for t, a, c in rows],
            "--step",
            "day",
        )
        lines = [f"{c},{a},{dates[t]} 00:00:00+01:00" for t, a, c in rows]
        run("log of cases", folder, "Case ID,Activity,Timestamp", lines, "--step", "day")
