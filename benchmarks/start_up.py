"""Time the commands that should answer at once, each in a new process."""

import argparse
import statistics
import subprocess
import sys
import time


def seconds(command: str) -> float:
    """From starting Python to its exit."""
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "normas", *command.split()], check=True, capture_output=True
    )
    return time.perf_counter() - began


def main() -> None:
    """Print each command's median and slowest time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21)
    runs = parser.parse_args().runs
    for command in ("--help", "check everyday"):
        times = [seconds(command) for _ in range(runs)]
        print(f"normas {command}: median {statistics.median(times):.2f} s, most {max(times):.2f} s")


if __name__ == "__main__":
    main()
