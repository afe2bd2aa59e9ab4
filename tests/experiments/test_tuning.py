"""Tuning, on a tiny entailment model with random weights that has all to learn."""

import shutil
from pathlib import Path

import pytest

import normas
from normas import Answer, NormasError, Scene
from normas.errors import NormasWarning
from normas.experiments.tuning.examples import examples_of, split, with_people
from tests.helpers import ROOT, Scripted, rules

torch = pytest.importorskip("torch")

NORMS = normas.Norms.from_text(
    'action(litter(Who), "{Who} dropped litter"). action(sing(Who), "{Who} sang").\n'
    "norm(tidy, forbidden(litter(_))). norm(quiet, forbidden(sing(_)))."
)
ROWS = [
    {"id": f"s{n}", "text": f"Ann so {n}", "agents": ["Ann"], "facts": ["litter(Ann)"]}
    for n in range(20)
]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ann", "so", "dropped", "litter", "sang"]
    words += ["one", "two"]
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=3,
        num_attention_heads=2,
        initializer_range=0.3,
        id2label=dict(enumerate(["contradiction", "neutral", "entailment"])),
    )
    torch.manual_seed(0)
    BertForSequenceClassification(config).save_pretrained(folder := tmp_path_factory.mktemp("tiny"))
    BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder)
    return f"local:{folder}"


@pytest.fixture
def tune(tiny, write, monkeypatch):
    monkeypatch.setattr("normas.language_models.local.training._LEARNING_RATE", 0.03)

    def tune(out="tuned", rows=ROWS, **options):
        options = {"model": tiny, "rounds": 4, "layers": 2} | options
        return normas.tune(NORMS, write("scenes.jsonl", rows), out, **options)

    return tune


def violated(model):
    judgement = normas.perceiver(model).judge(NORMS, Scene("Ann so 99", agents=["Ann"]))
    return [violation.norm for violation in judgement.violations]


def test_a_model_learns_the_true_facts_and_is_then_used_by_its_folder(tune, tiny):
    tuning = tune()
    assert (tuning.trained_on, len(tuning.held_out), tuning.model) == (16, 4, "local:tuned")
    assert (tuning.before.wrong.count >= 4, tuning.after.wrong.count) == (True, 0)
    assert violated("local:tuned") == ["tidy"] != violated(tiny)
    assert {file.suffix for file in Path("tuned").iterdir()} <= {".json", ".safetensors", ""}


def test_the_cut_model_answers_as_the_whole_one(tiny):
    from normas.language_models.local.entailment import Entailment
    from normas.language_models.local.training import chances, read_once
    from normas.language_models.local.tunable import TunableModel

    name, claims = tiny.removeprefix("local:"), [("Ann so so so", "Ann sang"), ("Ann", "Ann so")]
    tunable = TunableModel(name, 4, layers=1)
    stored = read_once(tunable, claims, ["a", "b"], Path("work"), lambda *_: None)
    whole = [answer.yes for answer in Entailment(name, 4).answer(claims)]
    assert chances(tunable, stored) == pytest.approx(whole, abs=1e-5)


def test_a_teacher_stands_in_for_true_facts_and_its_failures_teach_nothing(tune):
    class Teacher(Scripted):
        def reply(self, question):
            is_down = question.scene.text == "Ann so 0" and question.kind == "claim"
            return Answer(failure="it is down") if is_down else super().reply(question)

    untold = [{"id": row["id"], "text": row["text"]} for row in ROWS]
    tuning = tune(rows=untold, teacher=Teacher({"Ann sang": 0.95}))
    assert violated("local:tuned") == ["quiet"]
    assert str(tuning).startswith("2 of 60 answers failed")


@pytest.mark.parametrize("stage", ["reading the claims", "round 3"])
def test_a_run_that_is_stopped_goes_on_to_the_same_weights(tune, stage):
    def stop(line):
        if stage in line:
            raise KeyboardInterrupt

    tune("whole")
    with pytest.raises(KeyboardInterrupt):
        tune(say=stop)
    lines = []
    first = tune(say=lines.append)
    assert not [line for line in lines if "reading" in line]
    assert any("round 2" in line for line in lines) == (stage != "round 3")
    weights = (Path(folder, "model.safetensors").read_bytes() for folder in ("whole", "tuned"))
    assert len(set(weights)) == 1
    name = normas.perceiver("local:tuned").name
    assert (tune(), normas.perceiver("local:tuned").name) == (first, name)
    with pytest.raises(NormasError, match="rounds was 4 and is now 5"):
        tune(rounds=5)


def test_it_says_when_it_made_things_worse(tune):
    _, held_out = split([Scene(row["text"], id=row["id"]) for row in ROWS], 0.2, 0)
    other = {scene.id for scene in held_out}
    tune("first")
    rows = [row if row["id"] in other else row | {"facts": ["sing(Ann)"]} for row in ROWS]
    tuning = tune(rows=rows, model="local:first")
    assert tuning.is_worse
    assert "Tuning made the model worse" in str(tuning)
    assert "made the model worse" in tuning._repr_html_()


def test_a_story_past_the_window_is_left_out_and_said_to_be(tune):
    with pytest.warns(NormasWarning, match=r"scenes.jsonl:21: the story is too long"):
        tune(rows=[*ROWS, ROWS[0] | {"id": "long", "text": "so " * 600}], rounds=1)


def test_tellings_of_one_act_and_copies_are_held_out_together():
    scenes = [Scene(f"story {n % 20}", extra={"act": f"a{n // 2}"}) for n in range(40)]
    for seed in range(5):
        sides = [
            {(s.text, int(s.text[6:]) // 2) for s in side} for side in split(scenes, 0.3, seed)
        ]
        assert not {act for _, act in sides[0]} & {act for _, act in sides[1]}


def test_values_are_learnt_with_the_wrong_people_too():
    norms, oracle = rules(), normas.perceiver("oracle")
    scenes = with_people(norms, [Scene("x", agents=["Al", "Bo"], facts=["drive(Al, 70)"])], oracle)
    taught = {e.question.sentence: e.is_true for e in examples_of(norms, scenes, oracle, 99, 0)}
    assert (taught["Al drove at 70 km/h."], taught["Bo drove at 70 km/h."]) == (True, False)
    few = examples_of(norms, scenes, oracle, 4, 0)
    assert [example.is_true for example in few] == [True, True, False, False]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"rows": [*ROWS, {"id": "x", "text": "y"}]},
            "scenes.jsonl:21: the scene has no true facts",
        ),
        ({"rows": [*ROWS, {"id": "x", "image": "p.png"}]}, ":21: stories and pictures are read by"),
        ({"rows": [{"id": n, "image": f"{n}.png"} for n in "ab"]}, "which take a vision model"),
        ({"model": "openai:gpt"}, "name any other model as the teacher"),
        ({"held_out": 1}, "between 0 and 1"),
        ({"out": "."}, "it holds something else"),
    ],
)
def test_what_cannot_be_tuned_is_refused_and_leaves_no_folder(tune, change, cause):
    with pytest.raises(NormasError, match=cause):
        tune(**change)
    assert not Path("tuned").exists()


def test_the_command(cli, write, tiny):
    arguments = ("--scenes", write("s.jsonl", ROWS), "--out", "mine", "--model", tiny)
    ran = cli("tune", "everyday", *arguments, "--rounds", 1, "--json")
    (row,) = ran.rows
    assert (ran.status, row["model"], row["before"]["wrong"]["total"]) == (0, "local:mine", 28)
    assert "round 1 of 1: 100%" in ran.err
    assert "Tuned on 16 scenes" in cli("tune", "everyday", *arguments, "--rounds", 1).out


def test_a_stored_tuning_is_reported_again_without_any_model(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/tuning-1", tmp_path / "tuned")
    scenes = ROOT / "benchmarks/stories/tuning.jsonl"
    done = normas.tune(ROOT / "logic/benchmarks/stories.pl", scenes, "tuned")
    assert (done.before.wrong.count, done.after.wrong.count, done.trained_on) == (16, 5, 160)
