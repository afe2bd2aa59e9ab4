"""The code in the README and the docs runs, and what they list is what exists."""

import re
from pathlib import Path

import pytest

import normas
from normas.models.catalogue import MODELS, ready_model
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:python|prolog)")], ids=lambda p: p.name
)
def test_code_runs(page):
    text = ""
    for block in blocks(page, "prolog"):
        text += block
        norms = normas.Norms.from_text(text)
        assert [result for result in norms.run_examples() if not result.passed] == []
        assert norms.warnings() == []
    for name in ("reading_room.pl", "wealth.pl", "ducks.pl"):
        Path(name).write_text(text)
    for block in blocks(page, "python"):
        exec(block, {})


def test_links_lead_somewhere():
    for page in PAGES:
        links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = page.parent / (name or page.name)
            assert target.exists(), (page.name, name)
            if anchor:
                heading = rf"(?im)^#+ {anchor.replace('-', '[ -]')}$"
                assert re.search(heading, target.read_text(encoding="utf-8")), (page.name, anchor)


def test_the_traces_in_the_manual_run(cli, write):
    terms, columns = (
        cli("monitor", "contract", write("events.csv", f"{block}9,tick"), "--json").rows
        for block in blocks(ROOT / "docs/monitor.md", "csv")
    )
    assert terms == columns
    assert [row["outcome"] for row in terms] == ["excused"]


def test_every_public_name_parameter_and_allowed_goal_is_documented():
    def page(name):
        return (ROOT / "docs" / name).read_text(encoding="utf-8")

    for name in set(normas.__all__) - {"__version__"}:
        assert getattr(normas, name).__doc__
        assert f"`{name}" in page("api.md")
    for model in MODELS:
        homes = {"town": "town", "newcomer": "learning", "model_population": "populations"}
        homes |= {"self_government": "government", "junction": "synthesis"}
        text = page(f"{homes.get(model, 'models')}.md")
        fields = ready_model(model).parameter_class.model_fields
        assert [name for name in fields if f"`{name}`" not in text] == []
    lists = (
        (ROOT / "logic/engine/load/language.pl")
        .read_text()
        .partition("allowed_builtin(Indicator, test)")[2]
    )
    assert [
        name for name in re.findall(r"(\w+)\)?/\d", lists) if f"`{name}`" not in page("language.md")
    ] == []


def test_the_life_of_a_norm_prints_what_it_says(write, capsys):
    page = ROOT / "docs/life-of-a-norm.md"
    write("ducks.pl", blocks(page, "prolog")[0])
    judging, pond = blocks(page, "python")
    exec(judging, {})
    assert capsys.readouterr().out == blocks(page, "text")[0]
    exec(pond, {"__name__": "__main__"})
    assert capsys.readouterr().out.split() == re.findall(r"# (\d\.\d)", pond)
