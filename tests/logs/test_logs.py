"""Logs of cases and activities, with dates, in the formats that people keep them in."""

import gzip
import io
import random
import sys
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

import normas
from normas import Monitor, NormasError, Norms
from normas.logs import following
from tests.reference.generator import Generator

RULES = """\
action(open_claim(Case, Resource), "{Resource} opened {Case}.").
action(pay_claim(Case), "{Case} was paid.").
norm(in_time, obliged(pay_claim(C)), [on(open_claim(C, _)), within(days(30)), sanction(interest)]).
"""
# The clocks go forward between the first two rows, which are just 30 days apart.
ROWS = [
    ("NA", "Open Claim", "2024-03-15 00:00:00+01:00", "Ann"),
    ("NA", "Pay claim!", "2024-04-14 00:00:00+02:00", ""),
    ("007", "Open Claim", "2024-03-16 00:00:00+01:00", "Bob"),
    ("007", "Archive", "2024-03-17 00:00:00+01:00", "Bob"),
    ("007", "Pay claim!", "2024-04-20 00:00:00+02:00", "Bob"),
    ("12", "Open Claim", "2024-04-25 00:00:00+02:00", "Ann"),
]
HEADER = ["case:concept:name", "concept:name", "time:timestamp", "org:resource"]
EXPECTED = [("2024-04-14", "fulfilled", "NA"), ("2024-04-15", "violated", "007")]


def table(header=HEADER):
    return pd.DataFrame(ROWS, columns=header).assign(Costs=5)


def xes():
    traces = ""
    for case, rows in table().groupby(HEADER[0]):
        events = "".join(
            f'<event><string key="concept:name" value="{name}"/><date key="time:timestamp" '
            f'value="{time.replace(" ", "T")}"/><string key="org:resource" value="{who}">'
            '<string key="concept:name" value="nested"/></string></event>\n'
            for _, name, time, who, _ in rows.itertuples(index=False)
        )
        traces += f'<trace>{events}<string key="concept:name" value="{case}"/></trace>\n'
    return f'<?xml version="1.0"?>\n<log xmlns="http://www.xes-standard.org/">{traces}</log>'


def saved(form, **options):
    getattr(table(), form)(data := io.BytesIO(), **options)
    return data.getvalue()


FILES = {
    "log.csv": lambda: table().to_csv(),
    "disco.csv": lambda: (
        "My log\n" + table(["Case ID", "Activity", "Timestamp", "Resource"]).to_csv(sep=";")
    ),
    "log.csv.gz": lambda: gzip.compress(table().to_csv().encode()),
    "log.jsonl": lambda: table().to_json(orient="records", lines=True),
    "log.xes": xes,
    "log.xes.gz": lambda: gzip.compress(xes().encode()),
    "log.parquet": lambda: saved("to_parquet"),
    "log.xlsx": lambda: saved("to_excel", startrow=2),
}


@pytest.fixture
def monitor(cli, write):
    def monitor(log, *options, rules=RULES, name="log.csv"):
        return cli("monitor", write("rules.pl", rules), write(name, log), *options)

    return monitor


def brief(ran):
    assert ran.status == 0, ran.err
    return [(row["t"], row["outcome"], row["agent"]) for row in ran.rows]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same(monitor, name):
    ran = monitor(FILES[name](), "--json", name=name)
    assert brief(ran) == EXPECTED
    assert "skipped 1 events of undeclared activities: Archive (1)" in ran.err


def test_standard_input_and_a_table(cli, write, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES["log.xes.gz"]())))
    assert brief(cli("monitor", write("rules.pl", RULES), "-", "--json")) == EXPECTED
    times = pd.to_datetime(table()[HEADER[2]], utc=True).dt.tz_convert("Europe/Rome")
    outcomes = normas.audit("rules.pl", table().assign(**{HEADER[2]: times})).outcomes
    assert list(outcomes[["t", "outcome", "agent"]].itertuples(index=False)) == EXPECTED


def test_flags_name_other_columns(monitor):
    log = table(["Claim", "What", "When", "Resource"]).to_csv()
    assert (
        brief(monitor(log, "--case", "Claim", "--activity", "what", "--time", "When", "--json"))
        == EXPECTED
    )
    assert "name it with --case" in monitor(log, "--activity", "what", "--time", "When").err


def test_the_end_of_the_log(monitor):
    log = table().to_csv()
    assert brief(monitor(log, "--json", "--end", "pending"))[2:] == [("2024-04-25", "pending", 12)]
    closed = monitor(log, "--json", "--end", "violated").rows[-1]
    assert (closed["outcome"], closed["sanctions"]) == ("violated", ["interest"])
    assert (
        "opened on 2024-04-25, with its deadline on 2024-05-25"
        in monitor(log, "--end", "pending", "--explain").out
    )
    leave = RULES + "norm(leave, exempt(pay_claim(12)), [rank(1)])."
    assert brief(monitor(log, "--json", "--end", "violated", rules=leave))[-1][1] == "excused"


def test_tables_and_a_report(monitor):
    hostile = table().to_csv().replace("007", "=<b>x</b>")
    assert monitor(hostile, "--end", "pending", "--out", "out").status == 0
    (row,) = pd.read_csv("out/norms.csv").to_dict("records")
    assert [row[name] for name in ("cases", "kept", "broken", "other", "most_late")] == [
        3,
        1,
        1,
        1,
        5,
    ]
    assert "'=<b>" in Path("out/outcomes.csv").read_text()
    page = Path("out/report.html").read_text()
    assert ("2024-04-20" in page, "<b>x" in page) == (True, False)


def test_declarations_start_a_rule_file(cli, write, monitor):
    log = table().to_csv().replace("Archive", "Start")
    declared = cli("monitor", "--declarations", write("log.csv", log)).out
    assert declared.startswith('action(open_claim(Case), "{Case}: Open Claim.").')
    ran = monitor(log, rules=declared + 'action(pay_clam(Case), "x").')
    assert "skipped" not in ran.err
    assert "pay_clam never occurs in the log; the nearest activity is Pay claim!" in ran.err


def test_rows_of_one_time_are_in_the_order_of_the_file(monitor):
    rules = """action(a(C), "a"). action(b(C), "b"). fact(had_a(C), "had a").
    starts(a(C), had_a(C)). norm(a_first, forbidden(b(C)), [unless(had_a(C))])."""
    rows = [(1, "a", 5), (2, "b", 5), (2, "a", 5), (1, "b", 5), (3, "b", 6), (3, "a", 5)]
    log = "case,activity,timestamp\n" + "".join(
        f"{c},{a},2024-01-01T0{h}:00Z\n" for c, a, h in rows
    )
    for step in ("day", "hour"):
        assert [row[2] for row in brief(monitor(log, "--json", "--step", step, rules=rules))] == [2]


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ("2024/1/2", "2024/1/30", ()),
        ("2.1.2024", "30.1.2024", ()),
        ("1/2/24 9:05 AM", "1/30/24 11:00 PM", ("--step", "day")),
        ("2 Jan 2024", "January 30 2024", ()),
        ("2024-01-02T23:59:59.999-11:00", "2024-01-30 00:00:01 UTC", ("--step", "day")),
    ],
)
def test_dates_as_people_write_them(monitor, first, second, options):
    log = f"t,event\n{first},open_claim(c, ann)\n{second},pay_claim(c)\n"
    assert brief(monitor(log, "--json", *options)) == [("2024-01-30", "fulfilled", "c")]


@pytest.mark.parametrize(
    ("log", "options", "cause"),
    [
        ("t,event\n1/2/2024,tick\n3/4/2024,tick", (), "log.csv:2: in 1/2/2024, and in every other"),
        (
            "t,event\n13/2/2024,tick\n2/13/2024,tick",
            (),
            "log.csv:3: '2/13/2024' is not a date, with",
        ),
        ("t,event\n2024-02-01,tick\n2024-02-30,tick", (), "log.csv:3: '2024-02-30' is not a date"),
        ("t,event\n2024-02-01,tick\n,tick", (), "log.csv:3: the row has no time"),
        ("t,event\n2024-02-01,tick\n2024-02-01T01:00Z,tick", (), "only one has a UTC offset"),
        ("t,event\n1,tick", (), "rules.pl:3: this rule has a unit of time"),
        ("t,event\n2024-02-01,tick", ("--step", "week"), "days(30) is no whole number of steps"),
        ("t,event\n2024-02-01,tick", ("--step", "month"), "a step is a length of time"),
        (
            "t,event\n2024-01-01,open_claim(a,b)\n2024-05-01,tick\n2024-06-01,fly(a)",
            (),
            "log.csv:4",
        ),
        ("case,activity,time\n,Pay Claim,2024-01-01", (), "log.csv:2: the row has no case"),
        ("case,activity,time\na,Open Claim,2024-01-01", (), "takes Resource from a column"),
        ("<log><trace>", (), "not valid XML"),
        ('<?xml version="1.0"?><!DOCTYPE log [<!ENTITY a "b">]><log/>', (), "no XML entities"),
        (gzip.compress(b"t,event\n1,tick")[:-9], ("--step", "day"), "damaged or cut short"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_log_is_refused_before_any_outcome(monitor, log, options, cause):
    ran = monitor(log, *options)
    assert (ran.status, ran.out, cause in ran.err) == (2, "", True), ran.err


def test_swappable_dates_take_a_flag_and_plain_numbers_a_step(monitor):
    log = "t,event\n1/2/2024,open_claim(c, ann)\n1/4/2024,pay_claim(c)\n"
    assert brief(monitor(log, "--json", "--month-first")) == [("2024-01-04", "fulfilled", "c")]
    assert brief(monitor(log, "--json", "--day-first")) == [("2024-03-02", "violated", "c")]
    plain = RULES.replace("days(30)", "30")
    assert "rules.pl:3: this rule counts in steps" in monitor(log, "--day-first", rules=plain).err
    assert (
        brief(monitor(log, "--json", "--day-first", "--step", "day", rules=plain))[0][0]
        == "2024-03-02"
    )
    answer = monitor(log, "--day-first", "--why", "in_time:c:2024-02-10").out
    assert "did not violate in_time (" in answer
    assert "violated on 2024-03-02" in answer


def test_why_a_shown_fact_started_and_ended(monitor):
    rules = (
        RULES
        + """fact(hot(C), "hot"). fact(old(C), "old").
    starts(open_claim(C, _), hot(C), [for(days(2))]). stops(pay_claim(C), hot(C))."""
    )
    rows = ["01,open_claim(a, ann)", "01,open_claim(b, ann)", "02,pay_claim(a)", "09,start(old(a))"]
    log = "t,event\n" + "".join(f"2024-01-{row}\n" for row in rows)
    ran = monitor(log, "--json", "--explain", "--show", "hot(C)", "--show", "old(C)", rules=rules)
    changes = [(row["shown"], row["reasons"][0]["kind"]) for row in ran.rows if "shown" in row]
    assert changes == [
        ("hot(a)", "starts"),
        ("hot(b)", "starts"),
        ("hot(a)", "stops"),
        ("hot(b)", "expired"),
        ("old(a)", "given"),
    ]


def test_datetimes_and_scheduler_times_from_python():
    norms, rome = Norms.from_text(RULES), ZoneInfo("Europe/Rome")
    monitor = norms.monitor(step="hour")
    monitor.step(["open_claim(c, ann)"], at=datetime(2024, 3, 15, 12, tzinfo=rome))
    (late,) = Monitor.restore(monitor.snapshot()).step(at=datetime(2024, 6, 1, tzinfo=rome))
    assert late.time == datetime(2024, 4, 14, 12, tzinfo=timezone(timedelta(hours=1)))
    with pytest.raises(NormasError, match="has been run"):
        monitor.step(at=datetime(2024, 3, 15, 12, 30, tzinfo=rome))
    scheduled = normas.load("contract").monitor(step=0.1)
    scheduled.step(["order(ann, sam, desk)"], at=0.3)
    assert [each.time for each in scheduled.step(at=0.85)] == [0.8]
    with pytest.raises(NormasError, match="say what a step is worth"):
        normas.load("contract").monitor().step(at=date(2024, 1, 1))


def test_units_in_examples_variables_and_verify():
    text = """action(lend(A, N), "x", [N: number]). action(back(A), "y").
    norm(n, obliged(back(A)), [on(lend(A, N)), within(weeks(N))]). {}
    example(e, [0: lend(ann, 2), 20: tick], [{}: violated(n, ann)])."""
    for directive, step in (("", 2), (":- step(day).", 14)):
        norms = Norms.from_text(text.format(directive, step))
        assert [each.passed for each in norms.run_examples()] == [True]
        assert (norms.warnings(), normas.verify(norms).findings) == ([], ())


def test_sharing_turns_changes_no_outcome(monkeypatch):
    shared = 0
    for seed in range(600):
        generator = Generator(f"turns {seed}")
        norms = Norms.from_text(text := generator.rules().text())
        if following.may_share_turns(norms):
            rng, shared = random.Random(seed), shared + 1
            events = [
                str(normas.Term(generator.ground(["go", "hop", "give", "pay"]))) for _ in range(60)
            ]
            log = pd.DataFrame(
                {"t": [date(2024, 1, rng.randint(1, 8)) for _ in events], "event": events}
            )
            with monkeypatch.context() as patch:
                patch.setattr(following, "may_share_turns", lambda _: False)
                apart = normas.audit(norms, log, step="day").outcomes
            together = normas.audit(norms, log, step="day").outcomes
            assert sorted(map(str, together.values.tolist())) == sorted(
                map(str, apart.values.tolist())
            ), text
    assert shared > 5
