"""Event logs as people have them."""

import json

import pandas as pd
import pytest

import normas
from normas import NormasError, Norms
from tests.small import DUTY, SHIPPING, log, rules, saved, verdicts


def test_a_truth_value_in_a_table_is_the_true_of_the_same_log_as_xes(tmp_path):
    """pm4py reads <boolean value="true"/> as Python's True."""
    norms = Norms.from_text("""
    action(lend(Case, Blocked), "{Case} was lent, blocked: {Blocked}.", [Blocked: text]).
    norm(not_if_blocked, forbidden(lend(_, true))).
    """)
    xes = """<log><trace><string key="concept:name" value="k1"/><event>
    <string key="concept:name" value="Lend"/><boolean key="blocked" value="true"/>
    <date key="time:timestamp" value="2024-05-02T09:00:00"/></event></trace></log>"""
    assert verdicts(normas.audit(norms, saved(tmp_path, "log.xes", xes))) == [("violated", "k1")]
    source = log(("k1", "Lend", "2024-05-02T09:00:00", True), more=["blocked"])
    assert verdicts(normas.audit(norms, source)) == [("violated", "k1")]


def test_a_prohibition_counts_every_case_of_the_log():
    norms = Norms.from_text(
        'action(waive(C), "{C} was waived."). norm(no_waiver, forbidden(waive(_))).'
    )
    source = log(*[(case, "Open", "2024-05-02") for case in "abcd"], ("a", "Waive", "2024-05-03"))
    row = normas.audit(norms, source).summary().iloc[0]
    assert (row["cases"], row["kept"], row["broken"]) == (4, 3, 1)


def test_a_case_whose_duty_is_still_open_is_counted():
    source = log(
        ("a", "Order", "2024-05-02"), ("b", "Order", "2024-05-02"), ("a", "Ship", "2024-05-03")
    )
    row = normas.audit(Norms.from_text(SHIPPING), source).summary().iloc[0]
    assert (row["cases"], row["kept"], row["other"]) == (2, 1, 1)


def test_dates_without_hyphens_are_not_counted_as_steps(tmp_path):
    """20240430 and 20240501 are one day apart, not 71."""
    source = saved(tmp_path, "log.csv", "case,activity,date\nk1,Order,20240430\nk1,Ship,20240501\n")
    assert verdicts(normas.audit(Norms.from_text(SHIPPING), source, step="day")) == [
        ("fulfilled", "k1")
    ]


def test_resource_is_the_events_even_if_the_case_has_one_too(tmp_path):
    norms = Norms.from_text("""
    action(sign(Case, Resource), "{Resource} signed {Case}.").
    norm(no_trainees, forbidden(sign(_, trainee))).
    """)
    source = saved(
        tmp_path,
        "log.csv",
        "case:concept:name,case:resource,concept:name,org:resource,time:timestamp\n"
        "k1,manager,Sign,trainee,2024-05-02\n",
    )
    assert verdicts(normas.audit(norms, source)) == [("violated", "k1")]


def test_a_payment_that_is_too_small_does_not_end_the_lateness():
    """Due on 8 May. 10 of 100 is paid on 10 May, and the whole on 28 May."""
    norms = Norms.from_text("""
    action(bill(Case, Amount), "{Case} was billed {Amount}.", [Amount: number]).
    action(pay(Case, Amount), "{Case} paid {Amount}.", [Amount: number]).
    norm(settle, obliged(pay(C, Paid)), [on(bill(C, Due)), such_that(Paid >= Due),
         within(days(7))]).
    """)
    source = log(
        ("k1", "Bill", "2024-05-01", 100),
        ("k1", "Pay", "2024-05-10", 10),
        ("k1", "Pay", "2024-05-28", 100),
        more=["amount"],
    )
    assert normas.audit(norms, source).outcomes.late_by.tolist() == [20.0]


def test_declarations_tell_two_activities_apart(cli, write):
    text = "case,activity,timestamp\nk1,Approve < 500,2024-05-02\nk2,Approve > 500,2024-05-02\n"
    declared = cli("monitor", "--declarations", write("log.csv", text)).out
    norms = Norms.from_text(declared + "norm(n, forbidden(approve_greater_than_500(_))).")
    assert verdicts(normas.audit(norms, "log.csv")) == [("violated", "k2")]


def test_steps_of_a_day_do_not_put_an_answer_before_its_order():
    """The order is shipped one hour after it was placed, from another time zone."""
    source = log(
        ("k1", "Order", "2024-05-03T08:00:00+09:00"), ("k1", "Ship", "2024-05-02T19:00:00-05:00")
    )
    assert verdicts(
        normas.audit(Norms.from_text(SHIPPING), source, step="day", end="violated")
    ) == [("fulfilled", "k1")]


def test_nanoseconds_order_the_rows(tmp_path):
    source = saved(
        tmp_path,
        "log.csv",
        "case,activity,timestamp\nk1,Ship,2024-05-02 10:00:00.000001900\n"
        "k1,Order,2024-05-02 10:00:00.000001100\n",
    )
    assert verdicts(normas.audit(Norms.from_text(SHIPPING), source, end="violated")) == [
        ("fulfilled", "k1")
    ]


def test_one_missing_measurement_does_not_refuse_the_whole_log():
    norms = Norms.from_text("""
    action(weigh(Case, Tons), "{Case} weighed {Tons} tons.", [Tons: number]).
    norm(too_heavy, forbidden(weigh(_, Tons)), [if(Tons > 40)]).
    """)
    source = log(
        ("k1", "Weigh", "2024-05-02", None), ("k2", "Weigh", "2024-05-03", 44), more=["tons"]
    )
    found = verdicts(normas.audit(norms, source))
    assert found == [("undetermined", "k1"), ("violated", "k2")]


def test_an_xes_log_without_times_goes_by_the_order_of_its_events(tmp_path):
    norms = Norms.from_text("""
    action(vet(C), "{C} was vetted."). action(hire(C), "{C} was hired.").
    fact(vetted(C), "{C} has been vetted."). starts(vet(C), vetted(C)).
    norm(vet_first, forbidden(hire(C)), [unless(vetted(C))]).
    """)
    event = '<event><string key="concept:name" value="{}"/></event>'.format
    trace = '<trace><string key="concept:name" value="{}"/>{}</trace>'.format
    xes = trace("k1", event("Vet") + event("Hire")) + trace("k2", event("Hire") + event("Vet"))
    source = saved(tmp_path, "log.xes", f"<log>{xes}</log>")
    assert verdicts(normas.audit(norms, source)) == [("violated", "k2")]


def test_an_iso_timestamp_in_the_basic_format_is_read(tmp_path):
    source = saved(
        tmp_path,
        "log.csv",
        "case,activity,timestamp\nk1,Order,20240430T0815\nk1,Ship,20240501T1130\n",
    )
    assert verdicts(normas.audit(Norms.from_text(SHIPPING), source)) == [("fulfilled", "k1")]


def test_a_deadline_of_one_calendar_month():
    """31 days are in time from 10 January, and 29 late from 10 February."""
    source = log(
        ("k1", "Order", "2023-01-10"),
        ("k1", "Ship", "2023-02-10"),
        ("k2", "Order", "2023-02-10"),
        ("k2", "Ship", "2023-03-11"),
    )
    result = normas.audit(Norms.from_text(SHIPPING.replace("days(3)", "months(1)")), source)
    assert verdicts(result) == [("fulfilled", "k1"), ("violated", "k2")]


def test_one_story_does_not_undo_the_order_of_a_dated_logs_rows(tmp_path, cli):
    rows = [
        {"t": "2024-01-01", "text": "It rained.", "agents": ["Ines"], "facts": []},
        {"t": "2024-01-02 09:00", "event": "give_back(Omar)"},
        {"t": "2024-01-02 17:00", "event": "borrow(Omar)"},
        {"t": "2024-02-01", "event": "tick"},
    ]
    found = []
    for name, part in (("trace", rows[1:]), ("diary", rows)):
        (path := tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in part))
        done = cli("monitor", "loans", path, "--step", "day", "--model", "oracle", "--json")
        found.append([json.loads(line)["outcome"] for line in done.out.splitlines()])
    assert found == [["violated"], ["violated"]]


def test_a_fact_about_nobody_is_no_case():
    rows = log((1, "start(rain)"), (2, "go(bo)"), columns=("t", "event"))
    summary = normas.audit(rules("norm(f, forbidden(go(_)), [if(rain)])."), rows).summary()
    assert (summary.cases[0], summary.kept[0], summary.broken[0]) == (1, 0, 1)


def test_a_time_with_a_point_is_no_fraction_of_a_second():
    rows = log(("a", "go", "2024-03-01 09.30"), ("a", "hop", "2024-03-01 09.45"))
    assert verdicts(normas.audit(rules(DUTY % "minutes(10)"), rows)) == [("violated", "a")]


def test_parquet_tells_the_two_half_past_twos_of_october_apart(tmp_path):
    times = pd.to_datetime(["2024-10-27 00:30", "2024-10-27 01:30"], utc=True).as_unit("us")
    rows = pd.DataFrame({"case": "a", "activity": ["go", "hop"]})
    rows["timestamp"] = times.tz_convert("Europe/Berlin")
    rows.to_parquet(path := tmp_path / "log.parquet")
    norms = rules(DUTY % "minutes(30)")
    found = [normas.audit(norms, each).outcomes.outcome.tolist() for each in (rows, path)]
    assert found == [["violated"], ["violated"]]


def test_different_activities_are_not_merged_in_silence():
    text = 'action(amount_100(C), "{C}"). norm(f, forbidden(amount_100(_))).'
    rows = log(("a", "Amount > 100", 1), ("b", "Amount < 100", 2))
    with pytest.raises(NormasError) as refusal:
        normas.audit(normas.Norms.from_text(text), rows)
    assert "Amount > 100 and Amount < 100" in str(refusal.value)


def test_a_second_sheet_of_events_is_not_dropped_in_silence(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "log.xlsx") as book:
        january = log(
            ("a", "go", "2024-01-05"), ("a", "hop", "2024-01-06"), ("b", "go", "2024-01-31")
        )
        january.to_excel(book, sheet_name="January", index=False)
        log(("b", "hop", "2024-02-01")).to_excel(book, sheet_name="February", index=False)
    norms = rules(DUTY % "days(2)")
    with pytest.raises(NormasError, match="January, February; name each one to read with --sheet"):
        normas.audit(norms, path)
    both = normas.audit(norms, path, sheet=["January", "February"], end="violated")
    assert verdicts(both) == [("fulfilled", "a"), ("fulfilled", "b")]


def test_case_ids_keep_their_spelling_in_the_table():
    rows = log(("1", "go", 1), ("1.5", "go", 1), ("z", "hop", 9))
    assert sorted(map(str, normas.audit(rules(DUTY % 2), rows).outcomes.agent)) == ["1", "1.5"]


def test_a_damaged_workbook_is_refused(tmp_path):
    log(*[("a", "go", n) for n in range(3000)]).to_excel(path := tmp_path / "log.xlsx", index=False)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 50] = bytes(50)
    path.write_bytes(data)
    with pytest.raises(normas.NormasError):
        normas.audit(rules(DUTY % 2), path)


def xes(*events):
    """One case, from triples of an activity, a day in May and further attributes."""
    event = (
        '<event><string key="concept:name" value="{}"/>'
        '<date key="time:timestamp" value="2024-05-{:02}T00:00:00"/>{}</event>'
    )
    listed = "".join(event.format(*each) for each in events)
    return f'<log><trace><string key="concept:name" value="k1"/>{listed}</trace></log>'


def test_an_activity_that_was_withdrawn_did_not_happen(tmp_path):
    stage = '<string key="lifecycle:transition" value="{}"/>'.format
    text = xes(
        ("Order", 1, stage("complete")),
        ("Ship", 2, stage("schedule")),
        ("Ship", 3, stage("withdraw")),
    )
    audit = normas.audit(
        Norms.from_text(SHIPPING), saved(tmp_path, "log.xes", text), end="violated"
    )
    assert verdicts(audit) == [("violated", "k1")]


def test_two_missing_resources_are_not_one_person(tmp_path):
    """pm4py writes an empty cell as a float that is not a number."""
    norms = Norms.from_text("""action(file(C, Resource), "{Resource} filed {C}.").
        action(sign(C, Resource), "{Resource} signed {C}.").
        fact(filed(C, R), "{R} has filed {C}."). starts(file(C, R), filed(C, R)).
        norm(four_eyes, forbidden(sign(C, R)), [if(filed(C, R))]).""")
    nobody = '<float key="org:resource" value="nan"/>'
    audit = normas.audit(
        norms, saved(tmp_path, "log.xes", xes(("File", 1, nobody), ("Sign", 2, nobody)))
    )
    assert verdicts(audit) == [("undetermined", "k1")]


def test_a_deadline_in_working_days():
    """Ordered on a Friday, so three working days end on Wednesday."""
    source = log(
        ("k1", "Order", "2024-05-03"),
        ("k1", "Ship", "2024-05-08"),
        ("k2", "Order", "2024-05-03"),
        ("k2", "Ship", "2024-05-09"),
    )
    audit = normas.audit(Norms.from_text(SHIPPING.replace("days(3)", "working_days(3)")), source)
    assert sorted(verdicts(audit)) == [("fulfilled", "k1"), ("violated", "k2")]


def test_a_case_in_merged_cells_as_pandas_writes_it():
    log(("a", "order", "2024-03-01"), ("a", "ship", "2024-03-02")).set_index(
        ["case", "activity"]
    ).to_excel("log.xlsx")
    assert verdicts(normas.audit(Norms.from_text(SHIPPING), "log.xlsx")) == [("fulfilled", "a")]


def test_a_row_of_formulas_with_no_saved_values_is_not_dropped():
    log(("a", "order", "2024-03-01"), ("=A2", '=LOWER("SHIP")', "=C2")).to_excel(
        "log.xlsx", index=False
    )
    with pytest.raises(NormasError, match="xlsx:3: a formula has no saved value"):
        normas.audit(Norms.from_text(SHIPPING), "log.xlsx")
