"""Ctrl-C, a kill and a full disk. Killed sweeps are in test_sweeps.py."""

import json
import resource
import signal
import subprocess
import threading
from pathlib import Path

import pytest

import normas
from tests.helpers import ROOT, completion, reading, started, wait_for

PARK = ROOT / "tests/fixtures/park"
TOWN = f"run town --norms {PARK}.pl --set scenes={PARK}.jsonl --set residents=10 --set steps=5"
BENCH = f"bench {PARK}.pl --data {PARK}.jsonl"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=lambda how: how.name)
@pytest.mark.parametrize("command", [TOWN, BENCH], ids=["run", "bench"])
def test_a_stopped_command_keeps_its_answers(server, cli, command, how):
    released, stalled = threading.Event(), threading.Event()

    def respond(request):
        question = str(request["messages"])
        if "is hurt" in question and not released.is_set():  # the second round of questions
            stalled.set()
            released.wait(60)
        return completion(json.dumps({"answer": "no" if "is hurt" in question else "yes"}))

    server.respond = respond
    arguments = [*command.split(), "--model", "openai:stub", "--ask", "each", "--json"]
    with started("normas", *arguments, "--out", "cut", stderr=subprocess.PIPE) as process:
        wait_for(stalled.is_set)
        process.send_signal(how)
        released.set()
        assert b"Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode in (130, -signal.SIGKILL)
    assert not Path("cut/report.html").exists()
    asked = len(server.requests)
    assert cli(*arguments, "--out", "cut").status == 0
    answered = [each for each in server.requests[:asked] if "is hurt" not in str(each)]
    assert len(answered) >= 6
    assert not any(each in answered for each in server.requests[asked:])
    assert Path("cut/report.html").exists()


def on_a_full_disk(command, room, **options):
    """No file may grow past `room` bytes, which fails a write as a full disk does."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    with started("normas", *command.split(), preexec_fn=limit, **options) as process:
        out, err = process.communicate(timeout=120)
    assert (process.returncode, "Traceback" in err) == (2, False), err
    assert "cannot be written" in err.splitlines()[-1]
    return out


def test_a_run_on_a_full_disk_prints_its_figures_and_leaves_no_part_of_a_folder(cli):
    command = f"{TOWN} --model oracle --json --out out"
    Path("out").mkdir()
    figures = json.loads(on_a_full_disk(command, 20_000))
    assert list(Path("out").iterdir()) == []
    Path("out/.normas-left-by-a-kill").mkdir()
    assert cli(*command.split()).rows == [figures]


@pytest.mark.parametrize(
    "command",
    [
        "sweep naming_game --set agents=30 --runs 60",
        f"bench {PARK}.pl --data many.jsonl --model oracle",
    ],
)
def test_a_full_disk_keeps_the_finished_records(cli, write, command):
    facts = [["litter(ann)"], ["hurt(ann)"]]
    write("many.jsonl", [{"id": n, "text": "x", "facts": facts[n % 2]} for n in range(200)])
    on_a_full_disk(f"{command} --out cut", 40_000)
    kept = Path("cut/records.jsonl").read_text().rpartition("\n")[0]
    assert kept
    resumed, whole = (cli(*command.split(), "--json", "--out", out) for out in ("cut", "whole"))
    assert Path("cut/records.jsonl").read_text().startswith(kept)
    assert [row | {"seconds": 0, "calls": 0} for row in resumed.rows] == [
        row | {"seconds": 0, "calls": 0} for row in whole.rows
    ]
    assert resumed.status == 0


def test_output_to_a_full_disk_is_one_error(tmp_path):
    with (tmp_path / "out").open("w") as out:
        on_a_full_disk("check everyday", 10, stdout=out)


def test_a_cache_on_a_full_disk_keeps_its_answers(server):
    server.respond = lambda _: completion(reading(people=["Ann"]))
    norms, scenes = normas.load(f"{PARK}.pl"), normas.read_scenes(f"{PARK}.jsonl")
    normas.perceiver("openai:stub").judge_all(norms, scenes)
    command = ["judge", f"{PARK}.pl", "--text=New.", "--agent=Ann", "--model=openai:stub"]

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with started("normas", *command, preexec_fn=limit, stderr=subprocess.PIPE) as process:
        assert b"the answer cache cannot be used" in process.communicate(timeout=120)[1]
    assert len(normas.perceiver("openai:stub", offline=True).judge_all(norms, scenes)) == 6
