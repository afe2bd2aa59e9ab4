import gc
import itertools
import json
import linecache
import multiprocessing
import pickle
import sys
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from normas import Monitor, NormasError, RuleError
from normas.norms.engine import inputs
from normas.prolog.bridge import call
from normas.prolog.syntax import parse_many, parse_term
from tests.helpers import FIRST_LINE, ROOT, SHOP, brief, rules


def test_open_duties_and_their_reasons():
    with rules().monitor() as monitor:
        monitor.step([("order", "ann", "tea"), ("order", "bob", "pie")], at=1)
        (duty,) = monitor.duties("ann")
        assert (duty.norm, str(duty.content), duty.opened, duty.deadline) == (
            "pay_up",
            "pay(ann,tea)",
            1,
            4,
        )
        assert "still open, with its deadline in step 4" in str(monitor.why("pay_up", "ann"))
        monitor.step(["pay(bob, pie)"])
        (missed,) = monitor.step(at=4)
        assert "When the duty opened: ann ordered tea." in missed.explain()
        assert monitor.duties() == []
    with pytest.raises(NormasError, match="closed"):
        monitor.step()


@pytest.mark.parametrize("keep", [False, True])
def test_reasons_outlive_their_step_only_if_asked_to(keep):
    monitor = rules().monitor(explain=keep)
    (outcome,) = monitor.step([("start", ("outside", "ann")), ("litter", "ann")])
    monitor.step([("stop", ("outside", "ann"))])
    assert ("ann is outside" in outcome.explain()) == keep
    assert ("explain=True" in outcome.explain()) != keep
    assert pickle.loads(pickle.dumps(outcome)) == outcome


def test_what_if_changes_nothing():
    monitor = rules().monitor()
    monitor.step(["order(ann, tea)"])
    before = monitor.snapshot()
    imagined = monitor.what_if(["start(outside(cy))", "litter(cy)", "order(cy, pie)"], at=9)
    assert brief(imagined) == [("violated", "pay_up", "ann"), ("violated", "tidy", "cy")]
    assert monitor.snapshot() == before
    monitor.step(["litter(cy)"])
    assert monitor.query("agent(A)") == [{"A": "ann"}, {"A": "cy"}]


@pytest.mark.parametrize(
    "endless",
    [
        "norm(n, forbidden(outside(_)), [if((now(T), T mod 7 =:= 0))]).",
        "norm(n, obliged(litter(A)), [on(scold(A, _)), within(9)])."
        " counts_as(violated(n, A), scold(A, A)).",
    ],
)
def test_a_what_if_that_heads_past_its_limit_is_refused_on_the_way(endless):
    monitor = rules(endless).monitor()
    monitor.step([e for k in range(50) for e in (("start", ("outside", k)), ("scold", k, k))])
    before = monitor.snapshot()
    with pytest.raises(NormasError, match="100,000 busy steps, and step 1000000 is about"):
        monitor.what_if([], at=10**6)
    assert monitor.snapshot() == before
    assert monitor.what_if([], at=30) == monitor.step(at=30) != []


def test_a_far_what_if_is_answered_if_few_steps_are_busy():
    monitor = rules("norm(n, obliged(litter(A)), [on(drive(A, Days)), within(Days)]).").monitor()
    monitor.step([("drive", k, 1 + k % 500) for k in range(15_000)])
    assert len(monitor.what_if([], at=10**12)) == 15_000


def test_new_norms_hold_from_the_next_step_and_only_in_their_monitor():
    norms = rules()
    monitor, other = norms.monitor(), norms.monitor()
    monitor.step(["order(ann, tea)", "start(hurt(ann))", "litter(bob)"])
    with pytest.raises(NormasError, match="repeated"):
        monitor.add_norms("norm(tidy, forbidden(litter(_))).")
    monitor.add_norms("""norm(stay_well, forbidden(hurt(_))).
        norm(free_tea, exempt(pay(_, tea))). overrides(free_tea, pay_up).""")
    assert brief(monitor.step(at=5)) == [
        ("violated", "stay_well", "ann"),
        ("excused", "pay_up", "ann"),
    ]
    assert other.step(["start(hurt(ann))"]) == []


def test_a_stored_snapshot_of_version_1_goes_on():
    monitor = Monitor.restore((ROOT / "tests" / "fixtures" / "monitor-1.json").read_text())
    outcomes = monitor.step(at=20)
    assert [(o.step, o.kind, o.norm, o.agent) for o in outcomes] == [
        (6, "violated", "return_excess", "Zoë O'Brien")
    ]
    assert monitor.query("warned(A)") == [{"A": "Zoë O'Brien"}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "upgrade"),
        ({"last_step": "x"}, "last_step"),
        ({"state": ["holds(nothing(ann),inf)"]}, "does not fit"),
        ({"state": ["duty(pay_up,[ann],1,4)"]}, "does not fit"),
        ({"state": ["halt("]}, "cannot be read"),
        ({"rules": [{"name": "x", "text": ":- halt."}]}, "directive"),
    ],
)
def test_a_damaged_snapshot_is_refused(change, cause):
    with pytest.raises(NormasError, match=cause):
        Monitor.restore(json.loads(rules().monitor().snapshot()) | change)


@pytest.mark.parametrize(
    ("helper", "cause"),
    [
        ("bad(A) :- bad(A).", "inference limit"),
        ("bad(A) :- bad(f(A)), hurt(A).", "limit"),
        ("bad(_) :- between(1, inf, _), fail.", "inference limit"),
        ("bad(_) :- numlist(1, 500000, L), between(1, inf, _), msort(L, _), fail.", "limit"),
        ("bad(_) :- length(L, 1000000000), L = [].", "memory"),
        ("bad(_) :- X = 9 ** (9 ** 9), 0 < X.", "too large"),
        ("bad(A) :- A > 1.", "number, but got bob"),
        ("bad(_) :- 0 < 1 / 0.", "divides by zero"),
    ],
)
def test_a_failed_step_names_the_rule_and_changes_nothing(helper, cause):
    monitor = rules(f"norm(n, forbidden(scold(A, _)), [if(bad(A))]). {helper}\n{SHOP}").monitor()
    monitor.step(["order(ann, tea)", "order(ann, pie)"])
    before = monitor.snapshot()
    with pytest.raises(RuleError, match=rf"rules.pl:{FIRST_LINE}: the norm n .*{cause}"):
        monitor.step(["start(hurt(cy))", "order(cy, jam)", "scold(bob, cy)"], at=9)
    assert monitor.snapshot() == before
    assert [o.kind for o in monitor.step(["pay(ann, tea)"], at=3)] == ["fulfilled", "violated"]


def test_endless_counts_as_is_stopped():
    norms = rules("counts_as(drive(A, K), drive(A, L), [if(L is K + 1)]).")
    for run in (norms.monitor().step, norms.judge):
        with pytest.raises(RuleError, match=f"rules.pl:{FIRST_LINE}: this counts_as"):
            run(["drive(ann, 1)"])


def test_a_gap_is_skipped_unless_a_rule_reads_the_clock():
    monitor = rules("norm(n, obliged(litter(A)), [on(drive(A, Days)), within(Days)]).").monitor()
    monitor.step([("drive", "ann", 10**12), ("drive", "bob", 10**6)])
    assert [(o.step, o.agent) for o in monitor.step(at=10**15)] == [(10**6, "bob"), (10**12, "ann")]

    monitor = rules("norm(n, forbidden(outside(_)), [if((now(T), T mod 2500 =:= 0))]).").monitor()
    monitor.step(["start(outside(ann))"], at=1)
    assert [o.step for o in monitor.step(at=5001)] == [2500, 5000]


def test_monitors_share_nothing_across_threads():
    norms = rules()

    def work(index):
        with norms.monitor() as monitor:
            for step in range(20):
                monitor.step([("order", index, step)])
            return {duty.agent for duty in monitor.duties()}

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(32))) == [{index} for index in range(32)]


def test_closed_and_dropped_monitors_give_their_memory_back():
    norms = rules()

    def footprint(count):
        for index in range(count):
            monitor = norms.monitor()
            monitor.step([("order", f"a{index}", "tea"), ("start", ("hurt", f"a{index}"))])
            if index % 2:
                monitor.close()
        del monitor
        return call("footprint")

    gc.collect()
    assert footprint(10) == footprint(300)


def test_names_are_forgotten_and_learned_again(monkeypatch):
    monkeypatch.setattr(inputs, "_REMEMBERED_NAMES", 3)
    monitor = rules().monitor()
    for step in range(4):
        names = [f"a{index}" for index in range(step, step + 5)]
        outcomes = monitor.step([("drive", name, 60) for name in names])
        assert [outcome.agent for outcome in outcomes] == names
        assert f"a{step} drove at 60" in outcomes[0].explain()


@given(st.text(st.characters(exclude_characters="\0\x1f", exclude_categories=["Cs"]), max_size=12))
def test_any_name_is_only_data(name):
    monitor = rules().monitor()
    monitor.step([("order", name, name)])
    (outcome,) = Monitor.restore(monitor.snapshot()).step(at=3)
    composed = unicodedata.normalize("NFC", name)
    assert outcome.agent == composed
    assert parse_term(str(outcome.content)) == ("pay", composed, composed)
    assert monitor.query(("order", name, name)) == [{}]


_CELLS = st.sampled_from(["a", "B_1", "7", "007", "1.5", "1a", "a b", "'q'"])


@given(st.lists(st.lists(_CELLS, max_size=3), min_size=1, max_size=3), st.sampled_from([",", ", "]))
def test_reading_events_in_bulk_is_reading_them_one_by_one(rows, comma):
    texts = [f"p({comma.join(row)})" if row else "tick" for row in rows]
    tables, others = parse_many(texts)
    in_bulk = [(name, *cells) for name, columns in tables for cells in zip(*columns, strict=True)]
    assert Counter([*in_bulk, *others]) == Counter(map(parse_term, texts))


def test_numbers_of_any_kind():
    events = [("drive", np.int64(7), np.float32(60.5)), ("drive", "7", 10**30)]
    assert [o.content.args for o in rules().monitor().step(events)] == [(7, 60.5), ("7", 10**30)]


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (("liter", "ann"), "did you mean litter"),
        (("litter",), "takes 1 argument"),
        (("hurt", "ann"), r"start\(hurt\(ann\)\)"),
        (("start", ("litter", "ann")), "is an event"),
        (("litter", None), "neither a name"),
        (("litter", True), "neither a name"),
        (("litter", ["ann"]), "neither a name"),
        (("litter", "a\x1fb"), r"U\+001F"),
        (("litter", "\ud800"), r"U\+D800"),
        (("enact", "tidi"), "did you mean tidy"),
        ("litter(ann", "closing bracket"),
        ((), "not a term"),
        (5, "not a term"),
    ],
)
def test_bad_events_are_refused_whole(event, cause):
    monitor = rules().monitor()
    with pytest.raises(NormasError, match=cause):
        monitor.step([("order", "ann", "tea"), event])
    assert (monitor.next_step, monitor.duties()) == (0, [])


@pytest.mark.parametrize(
    "speed", [np.float64(62.5), np.float32(62.5), Fraction(125, 2), Decimal("62.5"), "62.50"]
)
def test_a_goal_takes_the_numbers_that_a_step_takes(speed):
    event = ("drive", np.int64(7), speed)
    monitor = rules().monitor(show=[event])
    monitor.step([event])
    assert monitor.query(event) == [{}]
    assert monitor.query(("drive", 7, np.float64(1.5))) == []
    assert [change.goal for change in monitor.changes] == ["drive(7,62.5)"]
    assert [each.goal for each in rules().judge([event], show=[event]).shown] == ["drive(7,62.5)"]


@pytest.mark.parametrize("value", [True, float("nan"), object()])
def test_a_goal_refuses_what_a_step_refuses(value):
    with pytest.raises(NormasError, match="neither a name"):
        rules().monitor().query(("drive", "ann", value))


def interrupt_at_line(count):
    """A trace function that is Ctrl-C at the given line of those that a step runs."""
    lines = itertools.count()

    def trace(frame, event, _):
        code = frame.f_code
        if "normas" not in frame.f_globals["__name__"]:
            return None
        if code.co_name in ("step", "_call", "next_step") and event == "line":
            # A signal never comes between a with block and its exit, as a line event does.
            text = linecache.getline(code.co_filename, frame.f_lineno).split()
            if text[0] in ("with", "return"):
                return trace
        if event == "line" and next(lines) == count:
            raise KeyboardInterrupt
        return trace

    return trace


def test_ctrl_c_at_any_line_of_a_step_loses_nothing():
    norms, events = rules(), [("drive", "bob", 60), ("order", "cy", "jam")]
    ran = set()
    for count in itertools.count():
        monitor = norms.monitor()
        monitor.step([("order", "ann", "tea")])
        usual = sys.gettrace()
        gc.disable()  # a finalizer would swallow the interrupt
        sys.settrace(interrupt_at_line(count))
        try:
            monitor.step(events, at=5)
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(usual)
            gc.enable()
        ran.add(monitor.next_step)
        if monitor.next_step == 6:
            assert monitor.why("slow", "bob").outcomes
        outcomes = monitor.step(events, at=5) if monitor.next_step == 1 else []
        outcomes += monitor.step(at=9)
        assert [(o.step, o.agent) for o in outcomes] == [(3, "ann"), (5, "bob"), (8, "cy")]
        assert len(monitor.query("agent(A)")) == 3
    assert ran == {1, 6}


def test_time_does_not_run_backwards():
    monitor = rules().monitor()
    monitor.step(at=5)
    with pytest.raises(NormasError, match="from 6"):
        monitor.step(at=5)


def finish(monitor):
    return brief(monitor.step(at=9))


def test_a_monitor_goes_on_in_a_spawned_worker():
    monitor = rules().monitor()
    monitor.step(["order(ann, tea)"])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(finish, (monitor,)) == [("violated", "pay_up", "ann")]
