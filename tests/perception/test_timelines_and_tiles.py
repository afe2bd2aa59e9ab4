"""What the app's timeline of duties and a report's tiles are drawn from."""

import re

import pytest

import normas
from normas.experiments.runs.run import Run
from normas.views.app.typed_diary import follow
from normas.views.duty_timeline import duty_figure, spans


def rows(diary, rules=":- include(loans)."):
    found = follow(normas.Norms.from_text(rules), diary, normas.perceiver("oracle"))
    assert duty_figure(found.outcomes, found.duties, found.last, found.clock).axes
    return [(each.agent, *each[2:]) for each in spans(found.outcomes, found.duties, found.last)]


@pytest.mark.parametrize("colon", [": ", ":", "\t", " : "])
def test_each_duty_runs_from_its_opening_to_its_end(colon):
    lines = [(1, "borrow(al)"), (18, "borrow(cy)."), (2, "borrow(bo)"), (9, "give_back(bo)")]
    diary = "\r\n\r\n".join(f" {step}{colon}{entry}" for step, entry in lines) + "\n20"
    assert rows(diary) == [
        ("al", "violated", 1, 15, 15),
        ("bo", "fulfilled", 2, 9, 16),
        ("cy", "still open", 18, 20, 32),
    ]


@pytest.mark.parametrize(
    "diary",
    ["2026-03-01: borrow(al)\n2026-04-01:", "1 March 2026 09:30: borrow(al)\n1 April 2026 10:00"],
)
def test_a_diary_may_have_dates(diary):
    assert rows(diary, ":- step(day).\n:- include(loans).") == [("al", "violated", 0, 14, 14)]


@pytest.mark.parametrize(
    ("diary", "message"),
    [
        (" ", "from 1 to 1,000 entries"),
        ("1:\n" * 1001, "from 1 to 1,000 entries"),
        ("1: borrow(al)\n\nAl forgot.", "line 3: begin it with a step or a date"),
        ("1:\n2: borow(al)", "line 2: .*did you mean borrow"),
        ("2026-03-01:\n7:", "line 2"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_diary_is_refused_by_its_line(diary, message):
    with pytest.raises(normas.NormasError, match=message):
        rows(diary)


def test_a_tile_says_whether_it_is_final_a_mean_or_a_total():
    found = Run(normas.Commons(seed=0, steps=3).run()).spans()
    assert [found[name] for name in ("stock", "harvest", "violations", "seasons")] == [
        "final value",
        "mean over the run",
        "total over the run",
        "total over the run",
    ]


@pytest.mark.filterwarnings("ignore::normas.errors.NormasWarning")
def test_a_town_with_no_witnesses_reports_the_violations_that_nobody_saw(tmp_path):
    town = normas.Town(seed=0, perceiver="oracle", witnesses=0, residents=10, steps=3).run()
    normas.save_run(town, tmp_path / "run")
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    assert "A violation that nobody saw" in page
    assert "Nobody violated" not in page
    assert set(re.findall("<small>(.*?)</small>", page)) == {
        "mean over the last tenth",
        "final value",
        "total over the run",
    }
