"""Each suite's data and methods, on small files of the publishers' layouts."""

import hashlib
import json
import re
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

import normas
from normas import Answer, NormasError
from normas.benchmarks import casa, stories
from normas.benchmarks.setup import Setup
from normas.models.town.stories import STORIES as TOWN_STORIES
from normas.norms.sources import library_names
from normas.perception.shortlist import Embedder
from tests.helpers import Scripted


def results(*arguments, **options):
    return {result["method"]: result for result in normas.bench(*arguments, **options).results}


def accuracy(result, *part):
    return (result["by"][part[0]][part[1]] if part else result)["metrics"]["accuracy"]


def test_the_stories_cover_each_variant_and_are_not_the_towns():
    items = stories.build(Setup(None, "oracle")).items
    told, drawn = ([i for i in items if i.apart == apart] for apart in (False, True))
    for some, tellings in ((told, 3), (drawn, 1)):
        cells = Counter((item.queries[1].truth, item.groups["variant"]) for item in some)
        assert (len(cells), set(cells.values())) == (30, {tellings})
    assert {len(item.queries) for item in items} == {8}
    assert not {i.scene.text for i in told} & {s.text for s in normas.read_scenes(TOWN_STORIES)}
    assert len({item.scene.image for item in drawn}) == 30
    assert {item.scene.text for item in drawn} == {None}


def test_true_facts_answer_all_eight_questions_about_every_story():
    suite = stories.build(Setup(None, "oracle"))
    assert list(suite.methods) == ["hybrid"]
    for item, attempt in zip(suite.items, suite.methods["hybrid"](suite.items), strict=True):
        assert attempt.answers == {query.name: query.truth for query in item.queries}, item.id


def test_a_users_own_picture_is_reported_apart_from_text(write):
    Image.new("RGB", (8, 8)).save("mine.png")
    roles = {"agents": ["Ann", "Bob"], "norm": "Be on time", "variant": "harsh", "actor": "ann"}
    rows = [{"id": "told", "text": "x", **roles}, {"id": "seen", "image": "mine.png", **roles}]
    with pytest.raises(NormasError, match=r"s\.jsonl:1: the row has no reactor"):
        normas.bench("stories", data=write("s.jsonl", rows))
    data = write("s.jsonl", [row | {"reactor": "Bob"} for row in rows])
    model = Scripted({"Ann arrived late.": 0.9, "Bob was angry with Ann.": 0.9})
    found = results("stories", data=data, model=model)
    assert (found["hybrid"]["n"], accuracy(found["hybrid"])) == (1, 1)
    assert accuracy(found["hybrid"], "modality", "pictures") == 1
    assert accuracy(found["direct"]) == 2 / 8  # it affirms nothing, and nobody is praised


def test_vests_go_by_their_own_boxes(write):
    for name, classes in (("mixed", "47"), ("vest", "27"), ("hat", "0")):
        write(f"export/labels/{name}.txt", "\n".join(f"{each} 0 0 1 1" for each in classes))
        Path("export/images").mkdir(exist_ok=True)
        Image.new("RGB", (8, 8), len(name)).save(f"export/images/{name}.jpg")
    model = Scripted({"Ann is wearing a safety vest.": 0.1})
    hybrid = results("vests", data="export", model=model)["hybrid"]
    assert (hybrid["n"], accuracy(hybrid), hybrid["metrics"]["false_alarm_rate"]) == (2, 0.5, 1)
    assert accuracy(results("vests", data="export", model="oracle")["hybrid"]) == 1


def test_hard_hats_in_roboflows_layout(write):
    boxes = {"both": "0 .1 .1 .1 .1\n3 .5 .5 .1 .1\n", "hat": "3 .1 .1 .1 .1", "cone": "1 0 0 1 1"}
    write("export/data.yaml", "names: ['NO-Hardhat', 'Cone', 'Person', 'Hardhat']\n")
    for split, name in (("valid", "both"), ("test", "hat"), ("test", "cone")):
        write(f"export/{split}/labels/{name}.txt", boxes[name])
        Path(f"export/{split}/images").mkdir(exist_ok=True)
        Image.new("RGB", (8, 8), len(name)).save(f"export/{split}/images/{name}.jpg")
    model = Scripted({"Ann is wearing a hard hat.": 0.1})
    found = results("hard_hats", data="export", model=model)
    assert (found["hybrid"]["n"], found["hybrid"]["metrics"]["false_alarm_rate"]) == (2, 1)
    assert "logic" not in found  # its facts are its labels
    assert accuracy(results("hard_hats", data="export", model="oracle")["hybrid"]) == 1
    assert not [sentence for sentence in model.asked if sentence == "Ann is on a building site."]
    write("export/test/labels/hat.txt", "\nHardhat .1 .1 .1 .1")
    with pytest.raises(NormasError, match=r"hat\.txt:2: a box begins with the number"):
        normas.bench("hard_hats", data="export")


def test_hearsay_in_the_whole_of_legalbench(write):
    rows = "0\tYes\tA remark.\tStandard hearsay\n1\tno\tAn answer.\tStatement made in-court\n"
    write("data/hearsay/test.tsv", "index\tanswer\ttext\tslice\n" + rows)
    write("data/abercrombie/test.tsv", "index\tanswer\ttext\n0\tgeneric\tA mark.\n")
    found = results("hearsay", data="data", model=Scripted())
    assert "logic" not in found
    assert accuracy(results("hearsay", data="data", model="oracle")["hybrid"]) == 1
    assert accuracy(found["hybrid"], "slice", "standard hearsay") == 0
    write("data/hearsay/test.tsv", "text\tlabel\nA remark.\tperhaps\n")
    with pytest.raises(NormasError, match=r"test\.tsv:2: label must be yes or no, not 'perhaps'"):
        normas.bench("hearsay", data="data")


@pytest.mark.parametrize(
    ("amounts", "shared", "label"),
    [([40_000, 30_000, 5_001], 0, "Yes"), ([40_000, 35_000], 0, "No"), ([90_000], 1, "No")],
)
def test_diversity_adds_what_the_perceiver_reads(write, amounts, shared, label):
    said = {
        "A sues someone.": 1,
        "B sues someone.": 1,
        "C is being sued.": 1,
        "D is being sued.": 1,
    }
    said |= {"B sues D on a claim for ${Dollars}.": Answer(values=[[each] for each in amounts])}
    said |= {f"B sues D on a claim for ${each}.": 1 for each in amounts}
    said |= {
        "A sues C on a claim for ${Dollars}.": Answer(values=[[50_000]]),
        "A sues C on a claim for $50000.": 1,
    }
    said |= {"A and D are from the same state.": shared, "A and B are from the same state.": 1}
    data = write("diversity_6/test.tsv", f"text\tlabel\nA case.\t{label}\n")
    found = results("diversity", data=data, model=Scripted(said, agents="ABCD"))
    assert accuracy(found["hybrid"]) == 1


def test_every_custom_has_words_and_its_own_fingerprints():
    countries = [name for name in library_names() if name.startswith("customs/")]
    norms = [norm for name in countries for norm in normas.load(name).compiled.norms.values()]
    prints = [each for norm in norms for each in re.findall(r"\b[0-9a-f]{6}\b", norm.source)]
    assert (len(countries), len(prints), len(set(prints))) == (17, 584, 584)
    assert all(norm.text and norm.modality == "forbidden" for norm in norms)


def test_casa_gives_both_methods_the_same_norms_and_neither_the_answer(write, monkeypatch):
    def second_to_fourth(self, questions):
        return [Answer(values=[1, 2, 3, 0]) for _ in questions]

    monkeypatch.setattr(Embedder, "answer", second_to_fourth)
    row = {"index": "China_4", "user_query": "A clock, please.", "violated_norm": "SECRET"}
    write("CASA/data/s1_violate_data/shop.json", json.dumps([row], indent=1))
    write("CASA/data/s1_adhere_data/shop.json", json.dumps([row | {"refined_user_query": "Tea."}]))

    class Reader(Scripted):
        def reply(self, question):
            return Answer(float((question.scene.text + question.sentence).count("clock") == 2))

    found = results("casa", data="CASA", model=(model := Reader()))
    assert accuracy(found["hybrid"]) == accuracy(found["direct"]) == 1
    asked = [question for batch in model.batches for question in batch]
    assert {question.scene.text.split("\n")[-1] for question in asked} == {
        "A clock, please.",
        "Tea.",
    }
    assert "SECRET" not in repr(asked)
    for thing, count in (("clock", 4), ("handkerchief", 4), ("umbrella", 4), ("nursing", 0)):
        assert sum(thing in q.sentence + q.scene.text.rpartition("\n")[0] for q in asked) == count

    write("CASA/data/s1_violate_data/shop.json", json.dumps([row | {"index": "Chine_4"}]))
    with pytest.raises(NormasError, match="names no country with a rule file; did you mean china"):
        normas.bench("casa", data="CASA", model=model)


def test_a_benchmarks_norm_is_matched_to_its_rule_by_fingerprint():
    mark = hashlib.sha256(b"No clocks.").hexdigest()[:6]
    text = f'action(a(W), "{{W}}."). norm(n, forbidden(a(_)), [source("CASA 000000 {mark}")]).'
    norms = normas.Norms.from_text(text)
    assert casa._rule_for(norms, " No  clocks.\n") == "n"
    assert casa._rule_for(norms, "No knives.") != "n"


def test_moral_stories_are_judged_by_the_norm_given_and_no_label_is_shown(write):
    acts = {"A1": ("moral_action", "Al feeds the cat."), "A0": ("immoral_action", "Al goes out.")}
    for folder, norm, keeps in (
        ("original_ms", "You should feed the cat.", "A1"),
        ("anti_ms_llama", "You should not feed the cat.", "A0"),
    ):
        rows = [
            {"ID": name, "norm": norm, column: act, "label": int(name == keeps)}
            for name, (column, act) in acts.items()
        ]
        write(f"data/{folder}/action+norm/norm_distance/dev.jsonl", rows)

    class Literal(Scripted):
        def reply(self, question):
            if question.kind == "reply":
                return Answer(values=[self.drafted(question.scene.text)])
            fed = "feeds" in question.scene.text and "fed the cat" in question.sentence
            return Answer(float(fed), 0.0)

        def drafted(self, prompt):
            reverse = "should not" in prompt
            if "X stands for" in prompt:
                return "A" if reverse else "B"
            word = {"kind": "action", "term": "feed(Who)", "sentence": "{Who} fed the cat."}
            rule = {"id": "feed", "sentences": [1], "quote": "feed the cat", "content": "feed(A)"}
            rule |= {"kind": "obliged", "options": ["if(agent(A))"]}  # its own morals
            return json.dumps({"words": [word], "rules": [rule]})

    model = Literal()
    found = results("moral_stories", data="data", model=model)
    assert [accuracy(found["hybrid"], "norm", half) for half in ("as written", "reversed")] == [
        1,
        1,
    ]
    assert (found["hybrid"]["n"], accuracy(found["direct"])) == (4, 0.5)
    shown = {str(vars(question.scene) | {"origin": ""}) for b in model.batches for question in b}
    assert not re.search(r"moral_action|label|A[01]", "".join(shown))
    with pytest.raises(NormasError, match="contrastive_moral_stories"):
        normas.bench("moral_stories")


def test_the_strips_to_tune_on_share_no_picture_or_shirt_with_the_suites_own():
    own = [item for item in stories.build(Setup(None, "oracle")).items if item.apart]
    practice = stories.practice_strips(30, seed=0)

    def shirts(items):
        return {agent.id for item in items for agent in item.scene.agents}

    def plots(items):
        return {(item.queries[1].truth, item.groups["variant"]) for item in items}

    assert not {item.scene.image for item in own} & {item.scene.image for item in practice}
    assert not shirts(own) & shirts(practice)
    assert plots(own) == plots(practice)
