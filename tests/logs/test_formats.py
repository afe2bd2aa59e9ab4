"""One log gives the same verdicts, whichever way it was saved."""

import json
import random
from datetime import datetime
from xml.sax.saxutils import quoteattr

import openpyxl
import pandas as pd
import pytest

import normas
from normas import NormasError, Norms
from normas.logs import rows as row_store
from tests.small import DUTY, SHIPPING, log, rules, verdicts

CLAIMS = """
action(open(Case, Urgent), "{Case} was opened.", [Urgent: text]).
action(pay(Case, Amount, Resource), "{Case} was paid.", [Amount: number]).
fact(opened(Case), "{Case} is open."). starts(open(C, _), opened(C)).
norm(in_time, obliged(pay(C, A, _)), [on(open(C, true)), such_that(A >= 10), within(minutes(45))]).
norm(open_first, forbidden(pay(C, _, _)), [unless(opened(C))]).
norm(no_trainees, forbidden(pay(_, _, 7))).
"""
IDS = [["007", "7", "NA", "a b"], [1, 2, 3], [2**62 + 1, 2**62 + 2], ["1", "1.5", "Zoë"]]


def random_log(rng, zone):
    """Round the hour that October repeats in Berlin."""
    ids, start = rng.choice(IDS), pd.Timestamp("2024-10-27 00:00", tz="UTC" if zone else None)
    nanoseconds = [0, 100, 900] if zone else [0]
    table = pd.DataFrame(
        {
            "case:concept:name": rng.choice(ids),
            "concept:name": rng.choice(["Open", "Pay", "Pay", "Other"]),
            "time:timestamp": start
            + pd.Timedelta(minutes=30 * rng.randrange(6), nanoseconds=rng.choice(nanoseconds)),
            "urgent": rng.random() < 0.7,
            "amount": rng.choice([5, 10, 12.5, None]),
            "org:resource": rng.choice([7, 8, 8, None]),
        }
        for _ in range(14)
    )
    if zone:
        table["time:timestamp"] = table["time:timestamp"].dt.tz_convert(zone)
    return table


def as_text(table):
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return [row | {"time:timestamp": row["time:timestamp"].isoformat()} for row in rows]


def as_xes(table):
    def attribute(key, value):
        kind = {bool: "boolean", int: "int", float: "float"}.get(type(value), "string")
        written = "nan" if value is None else str(value).lower() if kind == "boolean" else value
        return f'<{kind} key="{key}" value={quoteattr(str(written))}/>'

    traces = (
        f"<trace>{attribute('concept:name', row.pop('case:concept:name'))}<event>"
        f"{''.join(attribute(*pair) for pair in row.items())}</event></trace>"
        for row in as_text(table)
    )
    return f"<log>{''.join(traces)}</log>"


@pytest.mark.parametrize("seed", range(12))
def test_every_format_gives_the_verdicts_of_the_table(seed, write):
    rng = random.Random(seed)
    zone = "Europe/Berlin" if seed % 3 else None
    table = random_log(rng, zone)
    table.to_parquet("log.parquet")
    files = [write("log.csv", table.to_csv()), write("log.xes", as_xes(table)), "log.parquet"]
    files.append(write("log.jsonl", as_text(table)))
    if zone is None:  # a workbook has no zones, and keeps long ids only as text
        table.astype({"case:concept:name": str}).to_excel("log.xlsx")
        files.append("log.xlsx")
    norms = Norms.from_text(CLAIMS)
    expected = normas.audit(norms, table, end="violated")
    assert len(expected.outcomes)
    for file in files:
        found = normas.audit(norms, file, end="violated")
        pd.testing.assert_frame_equal(found.outcomes, expected.outcomes, obj=str(file))
        pd.testing.assert_frame_equal(found.summary(), expected.summary(), obj=str(file))


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        (20240430, 20240501, {}),
        (20240430235900, 20240501000100, {}),
        (1714435200, 1714521600, {}),
        (1714435200000, 1714521600123, {}),
        (1714435200000000000, 1714521600000000001, {}),
        (45412.375, 45413.395833, {}),
        (45412, 45413, {"time_as": "serial"}),
        ("2024-04-30+02:00", "2024-05-01+02:00", {}),
        ("2024-04-30-05:00", "2024-05-01Z", {}),
        ("Tue, 30 Apr 2024 10:00:00 +0000", "Wed, 01 May 2024 10:00:00 GMT", {}),
        ("April 30th, 2024 at 9 PM", "May 1, 2024", {}),
        ("30.04.2024 09.30.15", "30.04.2024 24:00", {}),
        ("30-APR-24", "01-MAY-24", {}),
    ],
)
def test_times_that_are_a_day_apart(first, second, options):
    rows = log(("a", "go", first), ("a", "hop", second))
    outcomes = normas.audit(rules(DUTY % "days(1)"), rows, step="day", **options).outcomes
    assert outcomes[["t", "outcome"]].values.tolist() == [["2024-05-01", "fulfilled"]]


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        ((45412, 45413), "--time-as serial or --time-as steps"),
        ((240430, 240501), "dates without their marks"),
        ((30042024, 1052024), "dates without their marks"),
        ((2024043008, 2024050108), "--time-as compact or --time-as unix"),
        ((20240430, 20240231), "table:2: 20240231 is not a compact date"),
        ((20240430, 0), "table:2: 0 is not a compact date"),
        (("1.71E+12", "1.71E+12"), "with all its digits"),
        (("2024-04-30", "#N/A"), "table:2: the row has no time"),
        (("0001-01-01T00:00+05:00", "2024-04-30T00:00Z"), "cannot be put on a calendar"),
    ],
)
def test_times_that_are_refused(times, cause):
    with pytest.raises(NormasError, match=cause):
        normas.audit(rules(DUTY % "hours(1)"), log(("a", "go", times[0]), ("a", "hop", times[1])))


def test_whole_numbers_in_a_trace_stay_steps():
    trace = log((20240430, "go(a)"), (20240501, "hop(a)"), columns=("t", "event"))
    assert verdicts(normas.audit(rules(DUTY % 3), trace)) == [("violated", "a")]


@pytest.mark.parametrize(
    ("columns", "options"),
    [(("Date", "Time"), {}), (("Date", "Timestamp"), {}), (("Day", "At"), {"time": "Day+At"})],
)
def test_a_date_and_a_time_in_two_columns(columns, options):
    rows = [("a", "go", datetime(2024, 3, 1), "09:30"), ("a", "hop", datetime(2024, 3, 1), "9.45")]
    table = log(*rows, columns=("case", "activity", *columns))
    assert verdicts(normas.audit(rules(DUTY % "minutes(10)"), table, **options)) == [
        ("violated", "a")
    ]


@pytest.mark.parametrize(
    ("rival", "cause"), [("Case ID", "say which, with --case"), ("ACTIVITY", "two columns")]
)
def test_rival_columns_must_agree(rival, cause):
    table = log(("a", "order", "2024-03-01"), ("a", "ship", "2024-03-02"))
    same = table["case" if rival == "Case ID" else "activity"]
    norms = Norms.from_text(SHIPPING)
    assert verdicts(normas.audit(norms, table.assign(**{rival: same}))) == [("fulfilled", "a")]
    with pytest.raises(NormasError, match=cause):
        normas.audit(norms, table.assign(**{rival: "other"}))


@pytest.mark.parametrize(
    ("one", "other", "are_one"),
    [
        ("Send Fine", "send-fine!", True),
        ("İptal", "iptal", True),
        ("काम", "कम", False),
        ("Fee 1.5", "Fee 15", False),
        ("Step 1-2", "Step 12", False),
        ("Credit +5", "Credit -5", False),
        ("Cut 10%", "Cut 10", False),
        ("👍", "👎", False),
    ],
)
def test_which_activities_are_one(cli, write, one, other, are_one):
    write("log.csv", log(("a", one, 1), ("b", other, 2)).to_csv())
    declared = cli("monitor", "--declarations", "log.csv").out
    first = declared.partition("(")[2].partition("(")[0]
    found = normas.audit(Norms.from_text(f"{declared} norm(n, forbidden({first}(_)))."), "log.csv")
    assert found.outcomes.agent.tolist() == (["a", "b"] if are_one else ["a"])


def test_the_rules_can_ask_for_a_transition():
    rows = [("a", "Work", 1, "START"), ("a", "Work", 9, None), ("b", "Work", 1, "schedule")]
    norms = Norms.from_text("""action(work(Case, Transition), "{Case}: {Transition}.").
        norm(finish, obliged(work(C, complete)), [on(work(C, start)), within(3)]).""")
    outcomes = normas.audit(norms, log(*rows, more=["lifecycle:transition"])).outcomes
    assert outcomes[["agent", "outcome", "late_by"]].values.tolist() == [["a", "violated", 5]]


def test_nameless_traces_are_cases(write):
    event = '<event><string key="concept:name" value="{}"/></event>'.format
    text = f"<log><trace>{event('go')}</trace><trace>{event('hop')}</trace></log>"
    found = normas.audit(rules(DUTY % 3), write("log.xes", text), end="violated")
    assert verdicts(found) == [("violated", "unnamed trace 1")]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in [("case", "activity", "timestamp", "n"), *rows]:
        book.active.append(row)
    return book


def test_a_hidden_sheet_and_an_error_never_pass_for_data():
    book = workbook(("a", "pay", 1, "#N/A"))
    book.save("log.xlsx")
    norms = rules("norm(n, forbidden(pay(_, N)), [if(N > 5)]).")
    assert verdicts(normas.audit(norms, "log.xlsx")) == [("undetermined", "a")]
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save("log.xlsx")
    with pytest.raises(NormasError, match=r"Sheet Copy \(hidden\)"):
        normas.audit(norms, "log.xlsx")
    workbook(("#N/A", "pay", 1, 9)).save("log.xlsx")
    with pytest.raises(NormasError, match="no case in the column case, but only #N/A"):
        normas.audit(norms, "log.xlsx")


def test_an_index_that_repeats_a_column_and_an_id_that_lost_digits():
    table = log(("a", "go", 1), ("a", "hop", 2)).set_index("case", drop=False)
    assert verdicts(normas.audit(rules(DUTY % 3), table)) == [("fulfilled", "a")]
    with pytest.raises(NormasError, match="has lost digits"):
        normas.audit(rules(DUTY % 3), log((1.2345678901234568e17, "go", 1)))


def test_rows_that_are_fetched_in_several_passes_keep_their_order(monkeypatch, write):
    rng = random.Random(0)
    rows = [
        {"t": rng.randrange(300), "event": f"{rng.choice(['go', 'hop'])}(p{rng.randrange(40)})"}
        for _ in range(5_000)
    ]
    in_order = write("sorted.jsonl", sorted(rows, key=lambda row: row["t"]))
    expected = normas.audit(rules(DUTY % 3), in_order).outcomes
    monkeypatch.setattr(row_store, "_SHORTEST_PASS", 100)
    monkeypatch.setattr(row_store, "_BYTES_IN_MEMORY", 100)
    found = normas.audit(rules(DUTY % 3), write("log.jsonl", rows)).outcomes
    pd.testing.assert_frame_equal(found, expected)


def test_stories_and_events_of_one_day_are_turns(write):
    rows = [
        {"t": "2024-01-02 17:00", "text": "Omar took one.", "facts": ["borrow(Omar)"]},
        {"t": "2024-01-02 09:00", "text": "Omar gave one back.", "facts": ["give_back(Omar)"]},
        {"t": "2024-01-02 18:00", "event": "unknown(give_back(omar), 0.25)"},
        {"t": "2024-02-01", "event": "tick"},
    ]
    write("diary.jsonl", "".join(json.dumps(row) + "\n" for row in rows[:2] + rows[3:]))
    oracle = normas.perceiver("oracle")
    found = normas.audit("loans", "diary.jsonl", step="day", perceiver=oracle)
    assert verdicts(found) == [("violated", "Omar")]
    found = normas.audit("loans", write("all.jsonl", rows), step="day", perceiver=oracle)
    assert verdicts(found) == [("undetermined", "Omar")]


@pytest.mark.parametrize("cell", ["1,250.5", "1.250,5", "1\xa0250,5", "1'250.5", "1250,5"])
def test_a_number_with_thousands_marks_that_cannot_be_mistaken(cell):
    found = normas.audit(
        rules("norm(n, forbidden(pay(_, _)))."), log(("a", "pay", 1, cell), more="n")
    )
    assert found.outcomes.content.tolist() == ["pay(a,1250.5)"]


def test_a_log_with_no_rows_has_no_outcomes(write):
    empty = write("log.csv", "case,activity,timestamp\n")
    assert normas.audit(rules(DUTY % "months(1)"), empty).summary().cases.tolist() == [0]
