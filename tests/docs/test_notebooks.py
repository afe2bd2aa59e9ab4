"""Each notebook runs from top to bottom, and objects display as HTML in which text stays text."""

import nbformat
import pytest
from nbclient import NotebookClient

import normas
from tests.helpers import ROOT, Scripted

# What the outputs must show, for the notebook's own words to be true.
SHOWN = {
    "1_tour": ["Ines violated no_littering", "It is undetermined", "violated deliver_in_time"],
    "2_extending_rules": [
        "did you mean in_library",
        "no_calls and staff_calls conflict",
        "{'a call': True, 'staff': True}",
        "Ann violated no_calls",
        "Bob is excused from no_calls",
    ],
    "3_hybrid_against_model": ["hybrid minus direct", "Exception: Eva is blind."],
    "4_conventions": ["image/png", "critical_mass", "Means, with 95% intervals"],
    "5_your_own_model": ["image/png", "speed_limit (road.pl:5)"],
    "6_mesa_example": ["image/png", "violated spare_the_poor", "is poor."],
    "7_life_of_a_norm": ["conflict: ", "0 finding(s)", "image/png", "carried", "differs: "],
}
NOTEBOOKS = [
    pytest.param(path, id=path.stem, marks=[pytest.mark.models] * ("local" in path.read_text()))
    for path in sorted((ROOT / "notebooks").glob("*.ipynb"))
]


@pytest.mark.parametrize("path", NOTEBOOKS)
def test_notebook(path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    NotebookClient(notebook, timeout=900).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    text = "".join(
        f"{kind} {data}"
        for output in outputs
        for kind, data in output.get("data", {"text": output.get("text")}).items()
    )
    assert [words for words in SHOWN[path.stem] if words not in text] == []


def test_displays_escape_names_sentences_and_settings(write):
    hostile = "<img src=x onerror=alert(1)>"
    norms = normas.Norms.from_text(
        f'action(a(W), "{{W}} {hostile}"). norm(n, forbidden(a(_)), [text("{hostile}")]).', hostile
    )
    backend = Scripted({f"{hostile} {hostile}": 1}, agents=[hostile])
    judgement = normas.perceiver(backend).judge(norms, hostile, show=["a(W)"])
    scenes = write("s.jsonl", [{"id": hostile, "text": hostile, "facts": [["a", hostile]]}])
    swept = normas.sweep(
        "town",
        {"silence": [f"saw(Witness, Actor), silent(Witness), silent('{hostile}')"]},
        fixed={"perceiver": "oracle", "residents": 4, "steps": 1},
        runs=2,
    )
    for shown in (
        norms,
        judgement,
        judgement.violations[0],
        judgement.why("n", hostile),
        judgement.why("n", hostile + " too"),
        normas.bench(norms, data=scenes, model="oracle"),
        swept,
    ):
        assert "&lt;img src=x" in shown._repr_html_()
        assert "<img" not in shown._repr_html_()


def test_a_model_displays_before_and_after_it_runs():
    town = normas.Town(seed=0, perceiver="oracle", residents=4, steps=2)
    assert "town, seed 0, step 0" in town._repr_html_()
    assert "compliance_by_norm: " in town.run()._repr_html_()
    assert "order_bias" in normas.Policy.load(ROOT / "tests/fixtures/policy-1.json")._repr_html_()
