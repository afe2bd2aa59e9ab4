"""Damaged and hostile input loads or is refused, and does nothing else."""

import json
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import normas
from normas import NormasError
from normas.norms.sources import LIBRARY
from normas.prolog.syntax import parse_term
from normas.prolog.terms import Term
from tests.helpers import SHOP, WORDS, brief, rules

in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

EFFECTS = [
    "open(touched, write, _)",
    "shell('touch touched')",
    "assertz(user:touched)",
    "op(700, xfx, touched)",
    "set_prolog_flag(double_quotes, codes)",
    "format('touched')",
    "halt",
]
PLACES = [
    ":- {}.",
    "?- {}.",
    ":- initialization({}).",
    "term_expansion(_, _) :- {}.",
    "user:goal_expansion(_, _) :- {}.",
    "x --> {{ {} }}.",
    "x :- {}. norm(n, forbidden(litter(_)), [if(x)]).",
    "norm(n, forbidden(litter(_)), [if((G = {}, G))]).",
    "norm(n, forbidden(litter(_)), [if(findall(_, system:{}, _))]).",
    "norm(n, forbidden(litter(_)), [if(maplist(call, [{}]))]).",
    "norm(n, forbidden(litter(_)), [if((X = {}, _ is X))]).",
    "norm(n, forbidden(litter(_)), [sanction({})]).",
    'example("e", [litter(a)], [holds({})]).',
]
PIECES = [
    *"()[]{}|,.:;!_'\"`%\\\n\0é",
    *(" ", ":-", "->", "\\+", "/*", "0'", "1e999", "-1", "A", "[]", '""', "inf", "f(A)"),
    *("if(", "on(", "within(", "unless(", "sanction(", "violated(", "now(T)", "include"),
]
SOURCES = [(LIBRARY / f"{name}.pl").read_text() for name in ("contract", "ballot", "fishing")]


@st.composite
def damaged(draw, texts, pieces):
    text = draw(st.sampled_from(texts))
    rng = draw(st.randoms(use_true_random=True))
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        put = rng.choice([rng.choice(pieces), text[other : other + rng.randint(1, 30)], ""])
        text = text[:at] + put + text[at + rng.choice([0, 1, 1, 8]) :]
    return text


def use(text):
    with suppress(NormasError):
        norms = normas.Norms.from_text(text)
        norms.warnings()
        norms.run_examples()
        norms.judge(["litter(ann)"]).explain()
        norms.monitor().step(["litter(ann)"])


def assert_untouched(capfd):
    assert capfd.readouterr() == ("", "")
    assert not Path("touched").exists()
    assert brief(rules().judge(["drive(ann, 60)"]).verdicts) == [("violated", "slow", "ann")]


@pytest.mark.parametrize("place", PLACES)
def test_no_place_in_a_rule_file_runs_a_goal_with_an_effect(place, capfd):
    for effect in EFFECTS:
        use(WORDS + place.format(effect))
    assert_untouched(capfd)


@in_one_folder
@given(damaged(SOURCES, PIECES + EFFECTS) | st.text())
def test_the_rule_loader(capfd, text):
    use(text)
    assert_untouched(capfd)


EVENTS = ["order(ann, tea)", "start(outside('Zoë'))", "drive(bob, 70.5)", "repeal(slow)", "tick"]
TRACES = [
    "t,event\n" + "".join(f'{t},"{event}"\n' for t, event in enumerate(EVENTS)),
    "".join(json.dumps({"t": t, "event": event}) + "\n" for t, event in enumerate(EVENTS)),
    "t;event;agent;args\n1;order;ann;tea\n2;start;ann;outside\n3;drive;bob;[70]\n4;enact;;slow\n",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(EVENTS + PIECES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("t"), inner),
    max_leaves=4,
)
NAMES = st.sampled_from(["order", "litter", "start", "stop", "outside", "enact", "violated"])
ROWS = st.fixed_dictionaries(
    {"t": st.just(1) | JSON, "event": NAMES | JSON | st.tuples(NAMES, JSON)},
    optional=dict.fromkeys(["agent", "args", "arg1", "fact", "item"], NAMES | JSON),
)


@in_one_folder
@given(
    damaged(TRACES, PIECES + EFFECTS).map(str.encode)
    | ROWS.map(lambda row: json.dumps(row).encode())
    | st.binary()
)
def test_the_event_reader(cli, write, data):
    ran = cli("monitor", write("shop.pl", WORDS + SHOP), write("log", data), "--json")
    assert ran.status == 0 or (ran.status == 2 and "log:" in ran.err)
    assert all("outcome" in row for row in ran.rows)
    assert not Path("touched").exists()


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\x1f")) | st.sampled_from(EFFECTS)
)
def test_any_name_comes_back_as_it_went_in(name):
    (verdict,) = rules().judge([("drive", name, 60)]).verdicts
    name = unicodedata.normalize("NFC", name)
    assert verdict.agent == name
    assert parse_term(str(verdict.content)) == Term(("drive", name, 60))
