import os
import subprocess
import sys

import pytest

from tests.helpers import SHOP, WORDS

TRACE = [(1, "order(ann, tea)"), (1, "start(outside('Zoë'))"), (2, "litter('Zoë')"), (9, "tick")]
OUTCOMES = [
    {
        "t": 2,
        "outcome": "violated",
        "norm": "tidy",
        "agent": "Zoë",
        "content": "litter('Zoë')",
        "sanctions": ["fine(5)"],
        "rewards": [],
    },
    {
        "t": 4,
        "outcome": "violated",
        "norm": "pay_up",
        "agent": "ann",
        "content": "pay(ann,tea)",
        "sanctions": [],
        "rewards": [],
    },
]


@pytest.fixture
def shop(write):
    return write("shop.pl", WORDS + SHOP)


@pytest.fixture
def trace(write):
    return write("trace.jsonl", [{"t": t, "event": event} for t, event in TRACE])


def table(separator, header="t{}event", rows=TRACE, quote='"'):
    return "\n".join(
        [header.format(separator), *(f"{t}{separator}{quote}{e}{quote}" for t, e in rows)]
    )


def test_check_exits_0_1_or_2(cli, write):
    good = write("good.pl", WORDS + SHOP + "norm(free, permitted(litter(_))).")
    failing = write(
        "failing.pl", WORDS + SHOP + 'example("e", [1: drive(a, 60)], [2: violated(slow, a)]).'
    )
    assert (ran := cli("check", good, "everyday")).status == 0
    assert "good.pl:12: warning: tidy and free conflict" in ran.out
    assert (ran := cli("check", failing, good)).status == 1
    assert "missing 2: violated(slow,a)\n  extra 1: violated(slow,a)" in ran.out
    assert (ran := cli("check", "absent.pl", failing, "--json")).status == 2
    assert "absent.pl: no such file" in ran.err
    assert ran.rows[0]["failed"][0]["name"] == "e"


def test_monitor_writes_outcomes_and_shown_goals_in_order(cli, shop, trace):
    ran = cli("monitor", shop, trace, "--json", "--show", "violated(N, _)")
    assert [row for row in ran.rows if "outcome" in row] == OUTCOMES
    assert [(row["t"], row.get("holds")) for row in ran.rows] == [
        (2, None),
        (3, True),
        (4, None),
        (4, False),
        (5, True),
        (6, False),
    ]
    assert "2: violated tidy, Zoë: litter('Zoë') -> fine(5)" in cli("monitor", shop, trace).out


def test_monitor_explains(cli, shop, trace):
    out = cli("monitor", shop, trace, "--explain", "--why", "pay_up:ann:3", "--why", "slow:ann").out
    for words in (
        "Zoë is outside.",
        "is still open",
        "ann ordered tea",
        "It is not the case that ann drove",
    ):
        assert words in out
    rows = cli("monitor", shop, trace, "--explain", "--json").rows
    assert [{k: v for k, v in row.items() if k != "reasons"} for row in rows] == OUTCOMES


@pytest.mark.parametrize(("asked", "step"), [("pay_up:ann", 9), ("pay_up:ann:0", 0)])
def test_why_names_its_step_and_points_to_the_outcomes(cli, shop, trace, asked, step):
    out = cli("monitor", shop, trace, "--why", asked).out
    assert f"shop.pl:10) in step {step}." in out
    assert "violated in step 4.\n  Ask about one with --why pay_up:ann:4" in out
    row = cli("monitor", shop, trace, "--why", asked, "--json").rows[-1]
    assert (row["t"], row["other_steps"]) == (step, [{"t": 4, "outcome": "violated"}])
    assert "Other outcomes" not in cli("monitor", shop, trace, "--why", "pay_up:ann:4").out


@pytest.mark.parametrize(
    "text",
    [
        table(","),
        table(";"),
        table("\t", quote=""),
        table(",", quote=""),
        table(", ", header=" T {}Event"),
        table(",", rows=TRACE[::-1]),
        table(",", rows=[(f"{t:.18e}", event) for t, event in TRACE]),
        table(
            ",",
            rows=[
                (f"{t}.0", event.replace("'", "").capitalize().replace("zoë", "Zoë"))
                for t, event in TRACE
            ],
        ),
        "\ufeffMy log\r\n\r\n" + table(",").replace("\n", "\r\n,\r\n"),
        '[{"T": 1, "event": ["order", "ann", "tea"]},'
        ' {"t": "1", "event": "start(outside(Zoë))."},\n'
        '{"t": 2, "event": "litter(Zoë)"}, {"t": 9, "event": "tick"}]',
    ],
)
def test_traces_as_people_save_them(cli, shop, write, text):
    assert cli("monitor", shop, write("log.csv", text), "--json").rows == OUTCOMES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "t,event\n1,tick\n1,liter(ann)",
            ":3: liter/1 is not declared as an action or fact; did you mean litter?",
        ),
        ("t,event\n1.5,tick", ":2: t must be a whole number"),
        ("t,event\n1.000,tick", ":2: t must be a whole number"),
        ("t,event\n1.7E+09,tick", ":2: t must be a whole number"),
        ("t,event\n-1,tick", ":2: t must be a whole number"),
        ("t,event\n1,", ":2: the row has no event"),
        ("t,event\n1,litter(_)", ":2: in litter: the argument _"),
        ("t,event\n1,litter,ann", ":2: the row has more cells"),
        ('t,event\n1,"drive(ann, fast)"', ":2: by step 1: "),
        ("time,what\n1,tick", ":1: found no header row with the columns t and event"),
        ('{"t": 1, "event": "tick"}\n\n{"t": 2', ":3: not valid JSON"),
        ('{"t": 1, "event": "tick"}\n{"t": true, "event": "tick"}', ":2: t must be"),
        ('{"t": 1, "event": ' + "[" * 100_000, ":1: a value is too long or nested"),
        ("t,event\n1,litter(Zoë)".encode("cp1252"), ":2: the file is not UTF-8"),
    ],
    ids=lambda text: str(text)[:30],
)
def test_a_bad_trace_is_refused_at_its_line(cli, shop, write, text, cause):
    ran = cli("monitor", shop, write("log.csv", text), "--json")
    assert (ran.status, ran.out) == (2, "")
    assert "log.csv" + cause in ran.err


def test_judge_scenes_with_an_oracle(cli, shop, write):
    scenes = write(
        "scenes.csv",
        "Stories\nID;Text;Agents;Facts\n"
        '1;x;Ann, Bob;"litter(ann); drive(Bob, 70)"\n2;y;;litter(cy) hurt(cy)\n',
    )
    first, second = cli(
        "judge",
        shop,
        "--scenes",
        scenes,
        "--model",
        "oracle",
        "--given",
        "outside(_)",
        "--show",
        "hurt(A)",
        "--why",
        "tidy:cy",
        "--json",
    ).rows
    assert [(v["outcome"], v["norm"], v["agent"], v["probability"]) for v in first["verdicts"]] == [
        ("violated", "slow", "Bob", 1.0),
        ("violated", "tidy", "Ann", 1.0),
        ("complied", "tidy", "Bob", 0.0),
    ]
    assert "drive('Bob',70)" in [fact["term"] for fact in first["facts"]]
    assert second["shown"] == [{"shown": "hurt(cy)", "holds": True, "probability": 1.0}]
    assert second["why"][0]["reasons"][-1]["kind"] == "exception"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("judge everyday", "give --text"),
        ("judge evryday --text x", "did you mean everyday"),
        ("judge everyday --image absent.jpg", "absent.jpg: the image cannot be read"),
        ("judge everyday --image shop.pl", "shop.pl: not an image"),
        ("judge everyday --scenes absent.csv", "absent.csv: cannot be read"),
        ("judge everyday --text x --model oracle", "true facts"),
        ("judge everyday --text x --model locl", "did you mean local"),
        ("judge everyday --text x --model noisy:mis=1", "did you mean miss"),
        ("judge everyday --text x --model openai:m", "OPENAI_API_KEY"),
        ("judge everyday --text x --given liter(a)", "did you mean litter"),
        ("judge everyday --text x --show halt", "allow-list"),
        ("judge everyday --text x --yes-from 0.2 --no-below 0.8", "thresholds"),
        ("judge everyday --text x --offline", "cache has no answer"),
        ("run twon", "did you mean town"),
        ("run town --set residnets=5", "did you mean residents"),
        ("run town --set residents=many", "residents=many"),
        ("run town --set enforcement", "KEY=VALUE"),
        ("run town --norms site_safety", "--set scenes=FILE"),
        ("run town --out shop.pl", "exists already"),
        ("run town --out shop.pl/x", "cannot be written"),
    ],
)
def test_bad_input_exits_2_with_one_line(cli, shop, arguments, cause):
    ran = cli(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err.splitlines()[-1]


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_without_prolog_one_line_says_what_to_install():
    code = """
import sys; sys.modules["pyswip"] = None; sys.argv = ["normas", "run", "town"]
from normas.cli import main; main()"""
    ran = python(code)
    assert ran.returncode == 2
    assert ran.stderr.count("\n") == 1
    assert "swi-prolog-nox" in ran.stderr


def test_without_the_local_extra_one_line_says_what_to_install():
    code = """
import sys; sys.modules["torch"] = None; sys.argv = ["normas", "run", "town"]
from normas.cli import main; main()"""
    ran = python(code)
    assert ran.returncode == 2
    assert ran.stderr.count("\n") == 1
    assert "[local]" in ran.stderr


def test_checking_imports_nothing_heavy_and_works_in_the_c_locale(write):
    write("r.pl", WORDS + "norm(n, forbidden(litter('Zoë'))). example(\"é\", [litter('Zoë')], []).")
    code = """
import atexit, sys; sys.argv = ["normas", "check", "r.pl"]
atexit.register(lambda: print({"mesa", "pandas", "torch", "openai", "numpy"} & set(sys.modules)))
from normas.cli import main; main()"""
    ran = python(code, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert "extra violated(n,'Zoë')" in ran.stdout
    assert ran.stdout.endswith("set()\n")
