import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import normas

ROOT = Path(normas.__file__).parent.parent
JUDGE = """
import normas
print(len(normas.load("everyday").judge(["litter(ann)"]).violations))
"""


def test_the_compiled_engine_is_kept_and_gives_way_to_an_edit(tmp_path):
    for folder in ("normas", "logic"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    unset = ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")
    environment = {name: value for name, value in os.environ.items() if name not in unset}

    def run():
        command = [sys.executable, "-c", JUDGE]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        assert not done.stderr
        (compiled,) = (tmp_path / "normas").rglob("*.qlf")
        return done.stdout.split(), compiled.name, compiled.stat().st_mtime_ns

    first = run()
    assert first[0] == ["1"]
    assert run() == first
    with (tmp_path / "logic/engine/timeline/facts.pl").open("a") as source:
        source.write(":- initialization((writeln(edited), flush_output)).\n")
    assert run()[0] == ["edited", "1"]


def test_a_folder_of_the_engine_uses_only_those_before_it():
    order = ["common", "load", "compile", "situation", "timeline", "search", "tools"]
    backward = [
        (file.name, used)
        for place, folder in enumerate(order)
        for file in (ROOT / "logic/engine" / folder).glob("*.pl")
        for used in re.findall(r"use_module\('\.\./(\w+)/", file.read_text())
        if order.index(used) > place
    ]
    assert backward == []
