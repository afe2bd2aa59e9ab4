"""An id keeps its spelling in every reader, and two Unicode spellings of a name are one."""

import json

import pytest

from normas import Monitor, Norms, Scene, perceiver
from normas.learning.event_log import vocabulary_of_log
from normas.models.networks import read_network
from tests.helpers import SHOP, WORDS, Scripted, brief, rules

COMPOSED, DECOMPOSED = "Zo\u00eb", "Zoe\u0308"
LOOK_ALIKES = [("007", "7"), ("12.10", "12.1"), ("1e3", "1000"), ("+49", "49"), ("-0", "0")]


@pytest.fixture
def monitor(cli, write):
    shop = write("shop.pl", WORDS + SHOP)
    return lambda text, *options: cli("monitor", shop, write("log.csv", text), *options)


def violators(ran):
    assert ran.status == 0, ran.err
    return [str(row["agent"]) for row in ran.rows if row.get("outcome") == "violated"]


@pytest.mark.parametrize(("late", "prompt"), LOOK_ALIKES)
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("t,event", '{},"{}({}, tea)"'),
        ("t,event,agent,item", "{},{},{},tea"),
        ("t,event,args", '{},{},"[{}, tea]"'),
        ("", '{{"t": {}, "event": "{}", "args": ["{}", "tea"]}}'),
    ],
)
def test_ids_that_look_alike_are_two_agents(monitor, header, row, late, prompt):
    rows = [(0, "order", late), (0, "order", prompt), (1, "pay", prompt), (9, "order", "ann")]
    text = "\n".join([header, *(row.format(*cells) for cells in rows)])
    ran = monitor(text, "--json", "--why", f"pay_up:{late}:3", "--why", f"pay_up:{prompt}:1")
    assert violators(ran) == [late]
    assert [row["outcomes"] for row in ran.rows[-2:]] == [["violated"], ["fulfilled"]]


def test_a_json_number_keeps_its_last_zero_as_an_id_and_loses_it_as_a_number(monitor):
    ran = monitor('{"t": 1.00, "event": ["drive", 12.10, 60.50]}', "--json")
    assert [row["content"] for row in ran.rows] == ["drive('12.10',60.5)"]


@pytest.mark.parametrize("trait", ["", ", [Kmh: number]"])
@pytest.mark.parametrize("speed", ["060", "60.50", "6e1", "+60"])
def test_a_quantity_is_compared_however_it_is_written(trait, speed):
    norms = Norms.from_text(f"""action(drive(Who, Kmh), "{{Who}} drove."{trait}).
        norm(slow, forbidden(drive(_, Kmh)), [if(Kmh > 50)]).""")
    events = [f"drive(ann, {speed})", "drive(bob, 040.0)"]
    assert brief(norms.monitor().step(events)) == [("violated", "slow", "ann")]
    assert brief(norms.judge(events).violations) == [("violated", "slow", "ann")]


@pytest.mark.parametrize("name", ["NA", "NaN", "nan"])
def test_a_missing_mark_in_quotes_is_a_name(monitor, name):
    header = "t,event,agent,kmh,item\n"
    assert violators(monitor(f'{header}1,"drive","{name}",60,NA', "--json")) == [name]
    assert violators(monitor([{"t": 1, "event": "drive", "who": name, "kmh": 60}], "--json")) == [
        name
    ]
    bare = monitor(f"{header}1,litter,{name},,")
    assert bare.status == 2
    assert f"{name} in the column agent is read as an empty cell" in bare.err


@pytest.mark.parametrize(("late", "prompt"), LOOK_ALIKES)
def test_scenes_and_given_terms_keep_ids(cli, write, late, prompt):
    scenes = f'id,text,agents,facts\n007,x,"[{late}, {prompt}]","litter({late}); litter({prompt})"'
    files = write("shop.pl", WORDS + SHOP), "--scenes", write("scenes.csv", scenes)
    given = "--given", f"outside({late})", "--why", f"tidy:{late}"
    (row,) = cli("judge", *files, *given, "--model", "oracle", "--json").rows
    assert (row["id"], list(map(str, row["agents"]))) == ("007", [late, prompt])
    assert [verdict["agent"] for verdict in row["verdicts"]] == [late]
    assert [why["outcomes"] for why in row["why"]] == [["violated"]]


def test_a_network_keeps_ids(write):
    edges = f"source,target\n007,7\n12.10,12.1\n7.0,7\n7.0,{COMPOSED}\n{DECOMPOSED},NA"
    graph = read_network(str(write("edges.csv", edges)))
    assert list(graph) == ["007", "7", "12.10", "12.1", COMPOSED, "NA"]
    assert len(graph.edges) == 4


def test_a_log_without_rules_tells_prices_from_ids(write):
    log = f"t,event,arg1,arg2,arg3,arg4\n1,buy,{COMPOSED},007,12.10,{DECOMPOSED}"
    log += f"\n2,buy,{DECOMPOSED},7,3,{DECOMPOSED}"
    (declared,) = vocabulary_of_log(write("log.csv", log)).vocabulary.declarations.values()
    assert declared.types == ("agent", "thing", "number", "agent")


@pytest.mark.parametrize(("one", "other"), [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)])
def test_two_spellings_of_a_name_are_one_agent(monitor, one, other):
    timeline = rules(f"{SHOP} norm(ban, forbidden(scold('{one}', _))).").monitor()
    timeline.step([("order", one, "tea"), ("order", other, "tea")])
    assert [duty.agent for duty in timeline.duties(other)] == [COMPOSED]
    assert timeline.query(f"order('{other}', tea)") == timeline.query(("agent", other)) == [{}]
    assert brief(timeline.step([f"pay({other}, tea)", ("scold", other, "bob")])) == [
        ("violated", "ban", COMPOSED),
        ("fulfilled", "pay_up", COMPOSED),
    ]
    judgement = rules().judge([("outside", one), f"litter({other})"])
    assert judgement.why("tidy", other).outcomes == judgement.violations != ()
    ran = monitor(f"t,event,who,kmh\n1,drive,{one},60", "--json", "--why", f"slow:{other}")
    assert ran.rows[-1]["outcomes"] == ["violated"]


@pytest.mark.parametrize("given", [COMPOSED, DECOMPOSED])
def test_a_name_that_a_model_finds_is_the_one_that_is_given(given):
    model = Scripted({f"{COMPOSED} dropped litter.": 1.0}, agents=(DECOMPOSED, COMPOSED))
    scene = Scene(f"{DECOMPOSED} dropped a can.", given=[("outside", given)])
    judgement = perceiver(model).judge(rules(), scene)
    assert judgement.agents == (COMPOSED,)
    assert brief(judgement.violations) == [("violated", "tidy", COMPOSED)]


def test_a_snapshot_that_holds_a_decomposed_name_goes_on():
    timeline = rules().monitor()
    timeline.step([("order", COMPOSED, "tea"), ("start", ("hurt", COMPOSED))])
    saved = json.loads(timeline.snapshot())
    saved["state"] += [item.replace(COMPOSED, DECOMPOSED) for item in saved["state"]]
    outcomes = Monitor.restore(saved).step([("pay", DECOMPOSED, "tea")], at=3)
    assert brief(outcomes) == [("fulfilled", "pay_up", COMPOSED)]
