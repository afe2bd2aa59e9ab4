"""`./run`, in a copy of the checkout's top, with stubs for Python, pip and SWI-Prolog."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.helpers import ROOT

PYTHON = """#!/bin/bash
echo "$(basename "$0") $*" >>"$LOG"
case "$*" in
    --version | -VV) echo "Python VERSION" ;;
    "-c import sys"*) [ VERSION != 3.9 ] ;;
    "-m venv --clear"*) rm -rf "$4"; mkdir -p "$4/bin"
        cp "$0" "$4/bin/python"; cp "$0" "$4/bin/pip" ;;
    "-m pip install"*"[$INTERRUPTED"*) kill -INT $PPID; exit 1 ;;
    "-m pip install"*"[$UNAVAILABLE"*) exit 1 ;;
esac
"""


@pytest.fixture
def run(write, tmp_path):
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, name)
    for name, version in (
        ("python3", "3.11"),
        ("new python", "3.13"),
        ("old", "3.9"),
        ("swipl", ""),
    ):
        write(f"bin/{name}", PYTHON.replace("VERSION", version)).chmod(0o755)

    def run(**variables):
        """Show the environment's Python. `installs` are the extras that pip was asked for."""
        log = write("log", "")
        environment = {"PATH": f"{tmp_path / 'bin'}:{os.defpath}", "LOG": str(log)}
        environment |= {"UNAVAILABLE": "none", "INTERRUPTED": "none", **variables}
        command = ["./run", "python", "--version"]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True)
        lines = log.read_text().splitlines()
        ran.installs = [line.rpartition("[")[2][:-1] for line in lines if "pip install" in line]
        return ran

    return run


def test_the_size_is_said_first_and_a_second_run_installs_nothing(run):
    first, second = run(), run()
    assert "GB" in first.stderr.splitlines()[0]
    assert first.installs == ["app,dev", "local,dev-local"]
    assert (second.stdout, second.stderr, second.installs) == ("Python 3.11\n", "", [])


def test_a_changed_python_is_honoured_and_then_kept(run):
    run()
    assert run(PYTHON="python3").installs == []
    assert run(PYTHON="new python").stdout == "Python 3.13\n"
    for variables in ({}, {"PYTHON": "new python"}, {"PYTHON": ".venv/bin/python"}):
        kept = run(**variables)
        assert (kept.stdout, kept.installs) == ("Python 3.13\n", [])


def test_an_environment_with_no_record_of_its_python_goes_by_the_version(run):
    run()
    Path(".venv/made-by").unlink()
    assert run(PYTHON="python3").installs == []
    assert run(PYTHON="new python").stdout == "Python 3.13\n"


@pytest.mark.parametrize("python", ["old", "missing"])
def test_a_python_that_will_not_do_is_refused_and_the_environment_is_kept(run, python):
    assert run(PYTHON=python).returncode == 2
    run()
    refused = run(PYTHON=python)
    assert (refused.returncode, f"PYTHON is {python}" in refused.stderr) == (2, True)
    assert run().installs == []


def test_it_goes_on_without_torch(run):
    ran = run(UNAVAILABLE="local")
    assert (ran.returncode, ran.stdout) == (0, "Python 3.11\n")
    assert "without torch" in ran.stderr
    assert run().installs == []


@pytest.mark.parametrize("trouble", [{"UNAVAILABLE": "app"}, {"INTERRUPTED": "local"}])
def test_an_install_that_stopped_is_taken_up_again(run, trouble):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    assert run(**trouble).returncode != 0
    assert len(run().installs) == 2
