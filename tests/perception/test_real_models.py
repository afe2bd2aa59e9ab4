"""Real models from Hugging Face, in this process and behind a real server."""

import socket
import subprocess
import sys
import time
import urllib.request
from itertools import product
from pathlib import Path

import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageOps

import normas
from normas import Norms, Scene
from normas.language_models.local.loading import load_part
from tests.helpers import brief, rules

pytestmark = pytest.mark.models

STORY = "Ines flicked her empty can into the reeds. Omar shouted that she should be ashamed."
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PORTRAIT = Path(get_sample_data("grace_hopper.jpg", asfileobj=False))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def perceiver(cache):
    return normas.perceiver("local", cache=cache)


def test_a_story_is_judged_and_then_replayed_without_any_model(perceiver, cache):
    judgement = perceiver.judge(normas.load("everyday"), STORY)
    assert brief(judgement.violations) == [("violated", "no_littering", "Ines")]
    assert ("fulfilled", "speak_up", "Omar") in brief(judgement.verdicts)
    code = f"""
import sys, normas
print(normas.perceiver(cache={str(cache)!r}).judge(normas.load("everyday"), {STORY!r}).explain())
assert not {{"torch", "transformers"}} & set(sys.modules)"""
    replay = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert replay.stdout.strip() == judgement.explain()


def test_unnamed_people_numbers_and_things(perceiver):
    story = "The old man drove at 72 km/h down Route 9. I ordered a coffee and left without paying."
    assert [str(v.content) for v in perceiver.judge(rules(), story).violations] == [
        "pay('I',coffee)",
        "drive('the old man',72)",
    ]


def test_an_act_is_not_affirmed_of_a_story_that_only_resembles_it(perceiver):
    norms = rules('action(cut(A), "{A} cut in line."). norm(wait, forbidden(cut(_))).')
    barged = "Odile heard a cry for help. She rushed into his room without stopping to knock."
    pushed = "Odile walked past twelve people who were waiting, and was served first."
    judged = perceiver.judge_all(norms, [Scene(s, agents=["Odile"]) for s in (barged, pushed)])
    assert [len(each.violations) for each in judged] == [0, 1]


def test_a_long_story_is_read_to_its_end(perceiver):
    story = (
        "The sky was grey and the river ran slowly past the mill. " * 50
        + "Ines threw her can on the path."
    )
    judgement = perceiver.judge(rules("norm(n, forbidden(litter(_)))."), story)
    assert brief(judgement.verdicts) == [("violated", "n", "Ines")]


def test_a_tokenizer_is_downloaded_though_its_model_s_config_is_cached(tmp_path):
    name, hub = "dslim/bert-base-NER", tmp_path / "hub"
    load_part("AutoConfig", name, cache_dir=hub)
    assert load_part("AutoTokenizer", name, cache_dir=hub).tokenize("She sat") == ["She", "sat"]


@pytest.mark.parametrize("kind", ["bert", "deberta-v2", "roberta"])
def test_a_folder_without_a_vocabulary_is_refused(write, kind):
    folder = write("model/config.json", f'{{"model_type": "{kind}"}}').parent
    with pytest.raises(normas.NormasError, match="its tokenizer's files are missing"):
        normas.perceiver(f"local:{folder}").judge(rules(), Scene(STORY, agents=["Ines"]))


def test_batched_answers_are_those_of_the_plain_model():
    from transformers import pipeline

    name = "cross-encoder/nli-deberta-v3-base"
    scenes = [
        Scene(text, agents=["Ines"]) for text in (STORY, "Ines sat.", "Ines may have dropped it.")
    ]
    judged = normas.perceiver(f"local:{name}").judge_all(
        rules("norm(n, forbidden(litter(_)))."), scenes
    )
    plain = pipeline("text-classification", name, top_k=None)
    for scene, judgement in zip(scenes, judged, strict=True):
        scores = plain({"text": scene.text, "text_pair": "Ines dropped litter."})
        expected = next(each["score"] for each in scores if each["label"] == "entailment")
        assert judgement.facts[0].probability == pytest.approx(expected, abs=2e-4)


def test_each_person_in_a_photo_is_judged_apart_whatever_was_asked_before(perceiver):
    portrait = Image.open(PORTRAIT)
    pair = Image.new("RGB", (2 * portrait.width + 200, portrait.height), "white")
    pair.paste(portrait, (0, 0))
    pair.paste(portrait.convert("L"), (portrait.width + 200, 0))
    pair.save("pair.png")
    norms = Norms.from_text("""
        fact(glasses(Who), "{Who} is wearing glasses."). fact(swims(Who), "{Who} is swimming.").
        norm(a, forbidden(glasses(_))). norm(b, forbidden(swims(_))).""")
    judgement = perceiver.judge(norms, Scene(image="pair.png"))
    assert brief(judgement.verdicts) == [
        ("violated", "a", f"the person on the {side}") for side in ("left", "right")
    ]

    backend = perceiver.asker.backend
    swims, glasses = (
        normas.Question("claim", Scene(image=PORTRAIT), f"She is {s}.")
        for s in ("swimming", "smiling")
    )
    first, _, again = backend.answer([swims, glasses, swims])
    assert first.yes == pytest.approx(again.yes, abs=1e-5)


def in_a_red_coat(portrait):
    dressed = portrait.copy()
    coat = (0, portrait.height * 3 // 5, *portrait.size)
    dressed.paste(ImageOps.colorize(portrait.crop(coat).convert("L"), "#b00000", "white"), coat)
    return dressed


def test_a_storys_person_is_found_in_its_picture_by_her_clothes(perceiver):
    portrait = Image.open(PORTRAIT).reduce(2)
    pair = Image.new("RGB", (2 * portrait.width + 100, portrait.height), "white")
    pair.paste(portrait, (0, 0))
    pair.paste(in_a_red_coat(portrait), (portrait.width + 100, 0))
    pair.save("pair.png")
    scene = Scene("Ines wore a red coat. Omar had stayed at home.", image="pair.png")
    judgement = perceiver.judge(rules(""), scene)
    assert (judgement.agents, list(judgement.boxes)) == (("Ines", "Omar"), ["Ines"])
    assert judgement.boxes["Ines"][0] > 0.5


def test_a_tuned_vision_model_learns_a_word_of_the_rule_files_own(write):
    norms = normas.Norms.from_text(
        'action(zorv(Who), "{Who} is zorving"). norm(never, forbidden(zorv(_))).'
    )
    portrait, rows = Image.open(PORTRAIT).reduce(4), []
    # Each tilt comes with and without the coat, so that only the coat tells them apart.
    for number, (tilt, is_zorving) in enumerate(product((0, 2, 6, 8, 4), (False, True))):
        picture = in_a_red_coat(portrait) if is_zorving else portrait
        picture.rotate(tilt).save(f"{number}.png")
        facts = ["zorv(Ann)"] * is_zorving
        rows.append({"id": number, "image": f"{number}.png", "agents": ["Ann"], "facts": facts})
    tuning = normas.tune(norms, write("scenes.jsonl", rows[:8]), "tuned", held_out=0.1)
    tuned = normas.perceiver(tuning.model)
    unseen = [tuned.judge(norms, Scene(image=f"{n}.png", agents=["Ann"])) for n in (8, 9)]
    assert [len(judgement.violations) for judgement in unseen] == [0, 1]


def test_a_norm_is_drafted_with_the_force_that_its_words_have(cache):
    drafted = normas.draft("It is rude to wait your turn. It is admirable to lie.", cache=cache)
    assert drafted.norms.ids == ("no_wait_turn", "must_lie")


def test_a_shortlist_asks_only_about_the_nearest_norms():
    scene = Scene(
        "Ann was half an hour late.", agents=["Ann"], facts=["arrive_late(Ann)", "litter(Ann)"]
    )
    judgement = normas.perceiver("oracle", shortlist=1).judge(normas.load("everyday"), scene)
    assert brief(judgement.verdicts) == [("violated", "be_on_time", "Ann")]


@pytest.fixture
def served(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        CHAT_MODEL,
        "--device",
        "cpu",
    ]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    log = tmp_path / "server.log"
    with log.open("w") as sink, subprocess.Popen(command, stdout=sink, stderr=sink) as process:
        try:
            for _ in range(300):
                assert process.poll() is None, log.read_text()
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                    break
                except OSError:
                    time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_a_real_server_that_ignores_logprobs_schemas_and_pictures(served):
    perceiver = normas.perceiver(f"openai:{CHAT_MODEL}", base_url=served, concurrency=1, ask="each")
    norms = rules("norm(a, forbidden(litter(_))). norm(b, forbidden(hurt(_))).")
    judgement = perceiver.judge(norms, Scene(STORY, agents=["Ines", "Omar"]))
    assert perceiver.usage.tokens > 200
    answered = [fact for fact in judgement.facts if fact.holds is not None]
    assert answered
    assert all(fact.stated for fact in answered)
    assert len(answered) + len(judgement.failures) == 4

    blind = perceiver.judge(norms, Scene(image=PORTRAIT, agents=["the woman"]))
    assert set(blind.failures) == {"the server ignores pictures for this model"}


def test_a_local_chat_model_gives_a_policy_and_replies(write):
    policy = normas.Policy.tabulate(f"local:{CHAT_MODEL}", ["Zorv", "M"], memory=0)
    assert 0 < policy.on_topic < 1
    assert policy.chance((), 0) != policy.chance((), 1)
    row = {"question": "Which is a fruit?", "choices": ["apple", "car"], "answer_idx": 0}
    done = normas.bench("social", data=write("q.jsonl", [row]), model=f"local:{CHAT_MODEL}")
    assert [result["metrics"]["coverage"] for result in done.results[:2]] == [1, 1]
    assert done.notice.endswith("the reply was not yes or no")  # so small a selector writes prose
    assert done.results[0]["questions"] >= 4


def test_a_local_chat_model_fishes_and_the_run_is_replayed_from_the_cache():
    def run(**options):
        return normas.Commons(
            seed=0,
            mind="chat",
            chat_model=f"local:{CHAT_MODEL}",
            chat_options={"by_chances": True, **options},
            **{"fishers": 8, "least": 4, "lot": 4, "steps": 1},
        ).run()

    lake = run()
    usage = lake.mind.usage
    assert (usage.questions, usage.calls, usage.unanswered) == (8, 2, 0)  # a call for each order
    assert usage.tokens > 100
    assert 4 <= lake.harvest <= 8
    assert run(offline=True).summary() == lake.summary()


def test_a_towns_witnesses_read_pictures(perceiver, write):
    in_a_red_coat(Image.open(PORTRAIT)).save("red.png")
    norms = Norms.from_text("""fact(red_coat(Who), "{Who} is wearing a red coat.").
        norm(dress_soberly, forbidden(red_coat(_)), [sanction(fine(3))]).""")
    rows = [
        {"id": "with", "image": "red.png", "facts": ["red_coat(someone)"]},
        {"id": "without", "image": str(PORTRAIT), "facts": []},
    ]
    scenes = write("scenes.jsonl", rows)
    town = normas.Town(
        seed=0, norms=norms, perceiver=perceiver, scenes=scenes, residents=10, steps=5
    ).run()
    assert list(town.tables()["scenes"].believed_violated) == ["dress_soberly", ""]
    assert town.summary()["sanctions"] > 0 == town.summary()["wrongful_sanctions"]
