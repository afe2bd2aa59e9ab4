"""`./run` chooses a Python that the pins support, and fetches torch only when it is needed."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from normas.language_models.local import loading
from tests.helpers import ROOT

# Stands in for Python and pip. It notes its calls, and makes a venv of copies of itself.
PYTHON = """#!/bin/sh
echo "$(basename "$0") $*" >>"$CALLS"
case "$*" in
*version_info*) exit {status} ;;
"-m venv"*) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" && cp "$0" "$4/bin/pip" ;;
esac
"""


@pytest.fixture
def run(write):
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, name)
    programs = {"python3": PYTHON.format(status=1), "python3.13": PYTHON.format(status=0)}
    for name, text in (programs | {"swipl": "", "nvidia-smi": "#!/bin/sh\nexit 9"}).items():
        write(f"bin/{name}", text).chmod(0o755)

    def run(*command):
        calls = write("calls", "")
        path = f"{Path('bin').absolute()}:{os.environ['PATH']}"
        subprocess.run(["./run", *command], env={"PATH": path, "CALLS": calls}, check=True)
        return calls.read_text()

    return run


def test_a_python_that_is_too_new_is_passed_over_and_torch_waits(run):
    first = run("true")
    assert "python3.13 -m venv" in first
    assert "local" not in first
    assert "[local,dev-local]" in run("--local", "true")
    assert "pip install" not in run("--local", "true")


def test_a_local_model_has_the_script_install_torch(monkeypatch, write):
    script = write("script", '#!/bin/sh\necho "$@" >asked')
    script.chmod(0o755)
    monkeypatch.setenv("NORMAS_RUN_SCRIPT", str(script))
    monkeypatch.setattr(loading, "find_spec", lambda _: Path("asked").exists())
    loading.require_local_extra()
    assert Path("asked").read_text() == "--local true\n"
