import subprocess

import pytest

import normas
from normas.norms.sources import library_names
from tests.helpers import ROOT

CONFORMANCE = sorted((ROOT / "tests" / "conformance").glob("*.pl"))
SUITES = sorted((ROOT / "logic" / "benchmarks").glob("*.pl"))


@pytest.mark.parametrize("name", [*library_names(), *CONFORMANCE, *SUITES], ids=str)
def test_examples_pass(name):
    results = normas.load(name).run_examples()
    assert results
    assert [result for result in results if not result.passed] == []


@pytest.mark.parametrize("name", library_names())
def test_library_has_no_warnings(name):
    assert normas.load(name).warnings() == []


def test_library_sets_can_be_included_together():
    text = "".join(f":- include({name}).\n" for name in library_names() if "/" not in name)
    assert all(result.passed for result in normas.Norms.from_text(text).run_examples())


@pytest.mark.parametrize(
    "file", sorted((ROOT / "logic" / "engine").rglob("*.plt")), ids=lambda p: p.stem
)
def test_plunit(file):
    command = ["swipl", "--on-error=status", "-g", "run_tests", "-t", "halt", "-l", file]
    ran = subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=60
    )
    assert ran.returncode == 0, ran.stderr
    assert "passed" in ran.stderr + ran.stdout
