"""Traces that give an event's name and its arguments as columns."""

import pytest

from tests.cli.test_commands import OUTCOMES
from tests.helpers import SHOP, WORDS


@pytest.fixture
def monitor(cli, write):
    rules = write("shop.pl", WORDS + SHOP)
    return lambda text: cli("monitor", rules, write("log.csv", text), "--json")


@pytest.mark.parametrize(
    "text",
    [
        "t,event,arg1,arg2\n9,tick,,\n1,order,ann,tea\n1,start,outside,Zoë\n2,litter,Zoë,",
        "t,event,arg1,arg2\n1,order,ann,tea\n1,start,outside,Zoë\n2,litter,Zoë,NA\n9,tick,NA,NA",
        "T;Name;Arg 2;Arg 1\n1;Order;tea;ann\n1;start outside;;Zoë\n2;LITTER;;Zoë\n9;tick",
        "t,action,agent,object\n1,order,ann,tea\n1,start(outside),Zoë,\n2,litter,Zoë,\n9,tick,,",
        "item,note,who,fact,event,t\ntea,hm,ann,,order,1\n,,Zoë,outside,start,1\n"
        ",again,Zoë,,litter,2\n,,,,tick,9",
        't,event,args\n1,order,"ann, tea"\n1,start,outside(Zoë)\n2,litter,"[""Zoë""]"\n9,tick,',
        "t,event,agent,args\n1,order,ann,tea\n1,start,Zoë,outside\n2,litter,Zoë,Zoë\n9,tick,ann,",
        't,event,agent\n1,"order(ann, tea)",x\n1,start(outside(Zoë)),x\n2,litter(Zoë),x\n9,tick,x',
        [
            {"t": 1, "event": "order", "args": ["ann", "tea"]},
            {"t": 1, "event": "start", "args": [["outside", "Zoë"]]},
            {"t": 2, "action": "litter", "agent": "Zoë"},
            {"t": 9, "event": "tick", "args": []},
        ],
    ],
    ids=lambda text: str(text)[:24],
)
def test_each_layout_gives_the_same_outcomes(monitor, text):
    assert monitor(text).rows == OUTCOMES


def test_a_cell_is_a_number_or_a_name_and_never_a_term(monitor):
    rows = monitor("t;event;agent;kmh\n1;drive;a), halt, b(;50,5\n1;drive;7.0;70.0").rows
    assert {row["content"] for row in rows} == {"drive('a), halt, b(',50.5)", "drive(7,70)"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t,event,agent,a,b\n1,order,ann,tea,shop", "call the arguments' columns who, item"),
        ("t,event,agent,thing,note\n1,order,ann,,late", "order takes 2 argument(s)"),
        ("t,event,arg1,arg2,arg3\n1,order,ann,,tea", "an argument before arg3 is empty"),
        ("t,event,arg1,arg2\n1,order,,tea", "order takes 2 argument(s), not 1"),
        ("t,event,agent\n1,start,ann", "start needs a fact"),
        ("t,event,agent\n1,liter,ann", "did you mean litter?"),
        ('t,event,agent,kmh\n1,drive,ann,"1,200"', "the number 1,200 is ambiguous"),
    ],
)
def test_an_ambiguous_row_is_refused_at_its_line(monitor, text, cause):
    ran = monitor(text)
    assert (ran.status, ran.out) == (2, "")
    assert "log.csv:2: " in ran.err
    assert cause in ran.err


def test_a_learner_reads_columns_as_it_reads_terms(cli, write):
    rows = [(t, "drive", t % 7, 40 + t % 2 * 30) for t in range(100)]
    rows += [(t, "fine", t % 7, "") for t in range(1, 100, 2)]
    terms = "".join(f'{t},"{act}(p{n}{kmh and f", {kmh}"})"\n' for t, act, n, kmh in rows)
    cells = "".join(f"{t},{act},p{n},{kmh}\n" for t, act, n, kmh in rows)
    for name, text in (("a", "t,event\n" + terms), ("b", "t,event,agent,speed\n" + cells)):
        log = write("log.csv", text)
        assert cli("learn", log, "--sanction=fine", "--delay=0", f"--out={name}.pl").status == 0
    first, second = (log.with_name(name).read_text() for name in ("a.pl", "b.pl"))
    assert first == second
    assert "forbidden(drive(" in first
