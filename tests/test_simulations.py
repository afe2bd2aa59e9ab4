"""Each script in simulations/, run small."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT

SMALL = {
    "town": ("--model oracle --steps 5", "compliance 0.", 2),
    "park": ("--walkers 10 30 --steps 10", "compliance 0.", 2),
    "observer_error": ("--runs 2 --workers 1", "established", 11),
}


@pytest.mark.parametrize(
    "script", sorted((ROOT / "simulations").glob("*.py")), ids=lambda p: p.stem
)
def test_script(script):
    arguments, words, count = SMALL[script.stem]
    ran = subprocess.run(
        [sys.executable, script, *arguments.split()], capture_output=True, text=True
    )
    assert ran.stdout.count(words) == count, ran.stdout + ran.stderr
