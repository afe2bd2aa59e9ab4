"""Each script in simulations/, run small."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT, completion

SMALL = {
    "town": ("--model oracle --steps 5", "compliance 0.", 2),
    "park": ("--walkers 10 30 --steps 10", "compliance 0.", 2),
    "norm_or_convention": ("--residents 8 --steps 4", ", belief ", 5),
    "perception_and_survival": (
        "--model oracle --bank built-in --resamples 2 --runs 1 --rates 0.2 --workers 1",
        "acquit",
        11,
    ),
    "two_communities": (
        "--model oracle --resamples 2 --runs 1 --steps 3 --workers 1",
        "returned_and_fined",
        9,
    ),
    "language_model_population": (
        "--model openai:stub --memory 0 --runs 2 --live 1 --workers 1",
        "individual bias 1.000",
        2,
    ),
    "observer_error": ("--runs 2 --workers 1", "established", 11),
}


@pytest.mark.parametrize(
    "script", sorted((ROOT / "simulations").glob("*.py")), ids=lambda p: p.stem
)
def test_script(script, server):
    server.respond = lambda request: completion("Zorv" if "Zorv" in str(request) else "Q")
    arguments, words, count = SMALL[script.stem]
    ran = subprocess.run(
        [sys.executable, script, *arguments.split()], capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.count(words) == count, ran.stdout + ran.stderr
    usage = subprocess.run([sys.executable, script, "--help"], capture_output=True, text=True)
    assert arguments.split()[0] in usage.stdout
