"""The code in the README and the docs runs and prints what they say, and they list what exists."""

import re

import pytest

import normas
from manual.parameters import with_tables
from normas.models.catalogue import MODELS
from tests.helpers import ROOT
from tests.manual import PAGES, blocks, save_files


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python", "prolog")], ids=lambda p: p.name
)
def test_code_runs(page, capsys):
    text = ""
    for block in blocks(page, "prolog"):
        text += block.text
        norms = normas.Norms.from_text(text)
        assert [result for result in norms.run_examples() if not result.passed] == []
        assert norms.warnings() == []
    save_files(page)
    for block in blocks(page, "python"):
        exec(block.text, {"__name__": "__main__"})
        assert capsys.readouterr().out == block.output


def test_the_links_of_the_readme_lead_somewhere():
    """MkDocs checks those of the other pages."""
    links = re.findall(r"\]\((?!http)([^)#]+)", PAGES[0].read_text(encoding="utf-8"))
    assert [name for name in links if not (ROOT / name).exists()] == []


def test_the_traces_in_the_manual_run(cli, write):
    terms, columns = (
        cli("monitor", "contract", write("events.csv", f"{block.text}9,tick"), "--json").rows
        for block in blocks(ROOT / "docs/monitor.md", "csv")
    )
    assert terms == columns
    assert [row["outcome"] for row in terms] == ["excused"]


def test_each_ready_model_has_its_table_of_parameters_and_it_is_up_to_date():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert sorted(re.findall(r"<!-- parameters of (\w+)", manual)) == sorted(MODELS)
    assert with_tables(manual) == manual


def test_every_public_name_and_allowed_goal_is_listed():
    api, language = ((ROOT / f"docs/{n}.md").read_text("utf-8") for n in ("api", "language"))
    assert [name for name in normas.__all__ if f"`{name}`" not in api] == ["__version__"]
    engine = (ROOT / "logic/engine/common/language.pl").read_text()
    allowed = re.findall(r"(\w+)\)?/\d", engine.partition("allowed_builtin(Indicator, test)")[2])
    assert [name for name in allowed if f"`{name}`" not in language] == []
