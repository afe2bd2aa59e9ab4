import json
import multiprocessing
import os
import signal
import struct

import pytest
from PIL import Image

import normas
from normas import Answer, NormasError, Norms, Scene
from normas.language_models.numbers import numbers_in
from normas.perception.frames.panels import frame_scenes
from normas.perception.local.people import cast_of
from normas.storage.pictures import load_picture
from tests.helpers import ROOT, SHOP, Scripted, brief, rules

TIDY = SHOP.splitlines()[0]
GUILTY = {"Ann dropped litter.": 0.9, "Ann is outside.": 0.8, "Ann is hurt.": 0.25}


def judge(text, answers, scene="A story.", **options):
    backend = Scripted(answers)
    return normas.perceiver(backend, **options).judge(rules(text), scene), backend


def test_only_what_matters_is_asked_and_the_probability_is_exact():
    judgement, backend = judge(TIDY, GUILTY)
    assert sorted(backend.asked) == sorted(["", *GUILTY])
    assert judgement.questions == 4
    assert judgement.violations[0].probability == pytest.approx(0.9 * 0.8 * 0.75)


def test_what_is_given_is_never_asked():
    scene = Scene("A story.", agents={"a": "Ann"}, given=["outside(_)", "hurt(ANN)"])
    judgement, backend = judge(TIDY, GUILTY, scene)
    assert (backend.asked, judgement.verdicts) == ([], ())


def test_a_shared_condition_comes_first():
    text = 'fact(in_library(Who), "{Who} is in a library."). ' + "".join(
        f'action(act{i}(Who), "{{Who}} did thing {i}.").'
        f' fact(excuse{i}(Who), "{{Who}} had excuse {i}.").'
        f" norm(n{i}, forbidden(act{i}(A)), [if(in_library(A)), unless(excuse{i}(A))]). "
        for i in range(200)
    )
    assert judge(text, {})[1].asked == ["", "Ann is in a library."]
    judgement, backend = judge(text, {"Ann is in a library.": 1, "Ann did thing 7.": 1})
    assert brief(judgement.violations) == [("violated", "n7", "Ann")]
    assert max(map(len, backend.batches)) > 50


def test_questions_are_batched_across_scenes():
    backend = Scripted(GUILTY)
    normas.perceiver(backend).judge_all(rules(TIDY), [f"Story {i}." for i in range(30)])
    assert [len(batch) for batch in backend.batches] == [30] * 4


@pytest.mark.parametrize(
    ("traits", "answer", "options", "kind"),
    [
        ("[]", Answer(0.1, 0.1), {}, "violated"),
        ("[open]", Answer(0.1, 0.1), {}, "undetermined"),
        ("[open]", Answer(0.1, 0.8), {}, "violated"),
        ("[]", Answer(0.6, 0.4), {}, "complied"),
        ("[]", Answer(0.6, 0.4), {"yes": 0.9, "no": 0.1}, "undetermined"),
        ("[]", Answer(failure="time-out"), {}, "undetermined"),
        ("[]", Answer(float("nan")), {}, "undetermined"),
        ("[internal]", Answer(1.0), {}, "violated"),
    ],
)
def test_not_shown_thresholds_and_failures(traits, answer, options, kind):
    text = (
        f'fact(hat(Who), "{{Who}} has a hat.", {traits}). norm(n, obliged(hat(A)), [if(agent(A))]).'
    )
    assert brief(judge(text, {"Ann has a hat.": answer}, **options)[0].verdicts) == [
        (kind, "n", "Ann")
    ]


def test_a_back_end_that_raises_leaves_everything_unknown_and_counted():
    class Broken:
        def answer(self, questions):
            raise OSError("no route")

    perceiver = normas.perceiver(Broken())
    judgement = perceiver.judge(rules(TIDY), "A story.")
    assert brief(judgement.verdicts) == [("undetermined", "tidy", "someone")]
    assert "no route" in judgement.explain()
    assert perceiver.usage.failed == 1


SPEEDS = "Ann drove at {Kmh} km/h."
SOME_SPEED = "Ann drove at some number of km/h."


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (
            {SPEEDS: Answer(values=[[3], ["seventy-two"]]), "Ann drove at 72 km/h.": 1},
            [("violated", "drive('Ann',72)")],
        ),
        ({SPEEDS: Answer(values=[[40], [99]]), "Ann drove at 40 km/h.": 1}, []),
        (
            {SPEEDS: Answer(values=[["fast"], [None], [1, 2]]), SOME_SPEED: 1},
            [("undetermined", "drive('Ann',_)")],
        ),
        ({SPEEDS: Answer(failure="garbage"), SOME_SPEED: 1}, [("undetermined", "drive('Ann',_)")]),
        ({}, []),
    ],
)
def test_numbers_are_proposed_and_then_checked(answers, expected):
    verdicts = judge(SHOP.splitlines()[2], answers)[0].verdicts
    assert [(verdict.kind, str(verdict.content)) for verdict in verdicts] == expected


def test_a_thing_stays_one_argument_whatever_the_model_writes():
    thing = "x'), halt, ('y"
    answers = {"Ann ordered {Item}.": Answer(values=[[f"the {thing}"]]), f"Ann ordered {thing}.": 1}
    (verdict,) = judge(SHOP.splitlines()[1], answers)[0].verdicts
    assert (verdict.kind, verdict.content) == ("violated", ("pay", "Ann", thing))


@pytest.mark.parametrize(
    ("red", "amber", "kinds"),
    [
        (0.9, 0.6, {"stop": "violated", "either": "violated"}),
        (0.1, 0.1, {}),
        (0.9, 0.9, {"stop": "undetermined", "either": "undetermined"}),
    ],
)
def test_a_choice_is_exclusive(red, amber, kinds):
    text = """fact(light(C), "The light was {C}.", [C: one_of([red, amber, green])]).
        norm(stop, forbidden(litter(_)), [if(light(red))]).
        norm(either, forbidden(litter(_)), [if((light(red) ; light(amber)))]).
        norm(both, forbidden(litter(_)), [if((light(red), light(amber)))])."""
    answers = {"Ann dropped litter.": 1, "The light was red.": red, "The light was amber.": amber}
    assert {v.norm: v.kind for v in judge(text, answers)[0].verdicts} == kinds


def test_an_oracle_agrees_with_the_true_facts_on_every_library_story():
    norms, scenes = (
        normas.load("everyday"),
        normas.read_scenes(ROOT / "normas/models/town/stories.jsonl"),
    )
    for scene, seen in zip(
        scenes, normas.perceiver("oracle").judge_all(norms, scenes), strict=True
    ):
        assert seen.verdicts == norms.judge(scene.facts, agents=seen.agents).verdicts, scene.id


def test_a_noisy_oracle_errs_at_its_rates_in_any_order():
    norms = rules("norm(n, forbidden(litter(_))).")
    scenes = [
        Scene("x", id=str(i), agents=["a"], facts=["litter(a)"] * (i % 2)) for i in range(600)
    ]

    def accused(order, seed=1):
        perceiver = normas.perceiver("noisy:miss=0.3,false_alarm=0.1", seed=seed)
        return {int(j.id) for j in perceiver.judge_all(norms, order) if j.violations}

    found = accused(scenes)
    assert found == accused(scenes[::-1]) != accused(scenes, seed=2)
    assert sum(i % 2 for i in found) / 300 == pytest.approx(0.7, abs=0.08)
    assert sum(1 - i % 2 for i in found) / 300 == pytest.approx(0.1, abs=0.05)


def test_the_cache_is_keyed_by_model_sentence_and_content(write):
    def calls(text=TIDY, scene="A story.", name="m", answers=GUILTY, **options):
        perceiver = normas.perceiver(Scripted(answers, name=name), **options)
        perceiver.judge(rules(text), scene)
        return perceiver.usage.calls

    assert calls(answers=GUILTY | {"Ann is hurt.": Answer(failure="time-out")}) == 4
    assert (calls(), calls(offline=True), calls(TIDY + " % edited")) == (1, 0, 0)
    assert (calls(name="other"), calls(scene="Another.")) == (4, 4)
    with pytest.raises(NormasError, match="offline"):
        calls(scene="A third.", offline=True)
    for colour, expected in (("red", 4), ("blue", 4), ("red", 0)):
        Image.new("RGB", (9, 9), colour).save(f"{colour}.png")
        assert calls(scene=Scene(image=f"{colour}.png")) == expected
    write("cache/answers.sqlite", b"not a database, at all")
    with pytest.raises(NormasError, match=r"answers\.sqlite"):
        calls()


class Dying(Scripted):
    def answer(self, questions):
        if len(self.batches) == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().answer(questions)


def read_many(backend, author):
    perceiver = normas.perceiver(backend)
    perceiver.judge_all(rules(TIDY), [f"Story {i} by {author}." for i in range(50)])
    return perceiver.usage


def test_the_cache_is_shared_by_processes_and_survives_their_being_killed():
    context = multiprocessing.get_context("spawn")
    workers = [context.Process(target=read_many, args=(Dying(GUILTY, name="m"), a)) for a in "abc"]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [-signal.SIGKILL] * 3
    assert [read_many(Scripted(GUILTY, name="m"), a).cached for a in "abc"] == [100] * 3


def test_a_budget_is_hard_and_keeps_the_work():
    backend = Scripted(GUILTY, name="m")
    preview = normas.perceiver(backend).preview(rules(TIDY), [Scene("A story.", agents=["Ann"])])
    assert (preview.cached, preview.new_if_all_unsure, backend.asked) == (0, 3, [])
    with pytest.raises(NormasError, match="budget of 3 calls"):
        normas.perceiver(backend, max_calls=3).judge(rules(TIDY), "A story.")
    assert len(backend.asked) == 3
    with pytest.raises(NormasError, match="budget of 50 tokens"):
        normas.perceiver(backend, max_tokens=50).judge(rules(TIDY), "A story.")
    assert vars(normas.perceiver(backend).preview(rules(TIDY), ["A story."])) == {
        "cached": 3,
        "new_if_all_no": 1,
        "new_if_all_unsure": 1,
    }


@pytest.mark.parametrize("model", [Scripted(GUILTY), "noisy:miss=0.3,false_alarm=0.3"])
def test_a_recorded_table_replays_any_back_end(model):
    scenes = [Scene("Alike.", id=str(i), facts=["litter(a)", "drive(a, 60)"]) for i in range(9)]
    perceiver = normas.perceiver(model, record=True)
    live = [j.to_dict() for j in perceiver.judge_all(rules(), scenes)]
    perceiver.save_table("table.json")
    replay = normas.perceiver("table:table.json")
    assert [j.to_dict() for j in replay.judge_all(rules(), scenes)] == live
    assert replay.judge(rules(), scenes[0].but(text="New.")).failures


def test_calibration_reports_errors_and_corrects_an_overconfident_model(cli, write, tmp_path):
    rows = [
        {"id": i, "text": f"Story {i}.", "agents": ["a"], "facts": ["litter(a)"] * (i % 5 == 0)}
        for i in range(200)
    ]
    write("s.jsonl", rows)
    write("r.pl", 'action(litter(W), "{W} littered."). norm(n, forbidden(litter(_))).')
    common = ["r.pl", "--scenes", "s.jsonl", "--model", "noisy:false_alarm=0.5", "--json"]
    (report,) = cli("calibrate", *common, "--out", "fit").rows
    errors = report["sentences"]["{W} littered."]
    assert (errors["misses"]["count"], errors["misses"]["n"]) == (0, 40)
    assert errors["false_alarms"]["interval"][0] < 0.5 < errors["false_alarms"]["interval"][1]
    assert (
        report["false_accusations"]
        == errors["false_alarms"]
        == report["norms"]["n"]["false_alarms"]
    )
    assert report["brier"]["cross_validated"] < report["brier"]["raw"] / 2
    assert Image.open(tmp_path / "fit" / "reliability.png").width > 500

    judged = cli(
        "judge", *common, "--calibration", "fit/calibration.json", "--no-below", "0.2"
    ).rows
    chances = {
        (v["outcome"], round(v["probability"], 1)) for row in judged for v in row["verdicts"]
    }
    assert chances == {("undetermined", 0.3)}
    with pytest.raises(NormasError, match="fitted to noisy"):
        normas.perceiver("oracle", calibration="fit/calibration.json")
    write("new.json", json.dumps({"format": "normas.calibration", "version": 9}))
    with pytest.raises(NormasError, match="upgrade"):
        normas.perceiver("oracle", calibration="new.json")


def test_phone_photos_come_out_upright_small_and_in_colour():
    wide = Image.new("RGB", (8000, 6000), "blue")
    wide.paste("red", (0, 0, 4000, 6000))
    exif = Image.Exif()
    exif[0x0112] = 6
    wide.save("phone.jpg", exif=exif)
    picture = load_picture(Scene(image="phone.jpg").image)
    assert picture.size == (1152, 1536)
    assert picture.getpixel((576, 10))[0] > 200

    for name, image, colour in (
        ("clear.png", Image.new("RGBA", (9, 9), (0, 0, 0, 0)), (255, 255, 255)),
        ("grey.png", Image.new("L", (9, 9), 90), (90, 90, 90)),
        ("deep.png", Image.new("I;16", (9, 9), 257 * 90), (90, 90, 90)),
        ("12 bits.tif", Image.new("I;16", (9, 9), 1450), (90, 90, 90)),
        ("fractions.tif", Image.new("F", (9, 9), 0.355), (90, 90, 90)),
        ("web.webp", Image.new("RGB", (9, 9), (0, 0, 0)), (0, 0, 0)),
    ):
        image.save(name)
        assert load_picture(Scene(image=name).image).getpixel((4, 4)) == colour


@pytest.mark.parametrize("name", ["mistyped.jpg", "plain.tif", "packed.tif"])
def test_a_rotation_is_undone_whatever_else_the_file_has(name):
    wide = Image.new("L", (200, 100))
    wide.paste(255, (0, 0, 100, 100))
    resolution_as_text = struct.pack("<HHI4s", 282, 2, 3, b"72")
    tags = struct.pack("<HHII", 274, 3, 1, 6) + resolution_as_text
    wide.save("mistyped.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\x02\0" + tags + bytes(4))
    wide.save("plain.tif", tiffinfo={274: 6})
    wide.save("packed.tif", tiffinfo={274: 6}, compression="tiff_lzw")
    picture = load_picture(Scene(image=name).image)
    assert picture.size == (100, 200)
    assert picture.getpixel((90, 10))[0] > 200 > picture.getpixel((10, 190))[0]


def test_a_frame_is_read_or_refused_by_name_and_never_dropped(write):
    folder = write("frames/notes.txt", "Not a frame.").parent
    for name in ("1.jpg", "2.jfif"):
        Image.new("RGB", (64, 64)).save(folder / name, "JPEG")
    assert len(frame_scenes(folder, ["Pat"])) == 2
    write("frames/3.HEIC", "ftypheic")
    with pytest.raises(NormasError, match=r"3\.HEIC: not an image that can be read"):
        frame_scenes(folder, ["Pat"])


def test_input_past_the_limits_is_refused_before_anything_is_asked(write):
    Image.new("1", (12_000, 12_000)).save("huge.png")
    Image.effect_noise((300, 300), 50).save("whole.jpg")
    write("cut.jpg", (write("x", "").parent / "whole.jpg").read_bytes()[:2000])
    backend = Scripted()
    for name, cause in (("huge.png", "pixels"), ("cut.jpg", "cannot be read")):
        with pytest.raises(NormasError, match=cause):
            normas.perceiver(backend).judge_all(rules(), ["Fine.", Scene(image=name)])
    assert backend.asked == []
    with pytest.raises(NormasError, match="limit is 50,000"):
        Scene("x" * 50_001)
    with pytest.raises(NormasError, match="possible facts"):
        normas.perceiver(backend).judge(
            Norms.from_text('fact(f(A, B, C, D), "x").'), Scene("x", agents=range(20))
        )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"text": "x"}], ":1: the scene has no id"),
        ([{"id": 1}], ":1: a scene needs a text or an image"),
        ([{"id": 1, "text": "x"}, {"id": "1", "text": "y"}], ":2: the id 1 is already used"),
        ([{"id": 1, "text": "x", "facts": ["litter(ann"]}], ":1: cannot read"),
        ([{"id": 1, "text": "x", "facts": 7}], ":1: terms are given as a list"),
        ([], "has no scenes"),
    ],
)
def test_bad_scenes_files(write, rows, cause):
    with pytest.raises(NormasError, match=cause):
        normas.read_scenes(write("scenes.jsonl", rows))


@pytest.mark.parametrize(
    ("story", "names", "cast"),
    [
        (
            "Ines, a young student, met an old man. The man waved.",
            ["Ines"],
            ["Ines", "the old man"],
        ),
        ("I saw Omar's dog. Her friend Bo is a teacher.", ["Omar", "Bo"], ["I", "Omar", "Bo"]),
        ('Ana Ruiz said "I am late". Ruiz ran.', ["Ana Ruiz", "Ruiz"], ["Ana Ruiz"]),
        ("Zoe O'Brien thanked the bus driver.", ["Zoe O"], ["Zoe O'Brien", "the bus driver"]),
        ("She ran past a guard and another guard.", [], ["she", "the guard", "the other guard"]),
        ("It rained.", [], []),
    ],
)
def test_the_cast_of_a_story(story, names, cast):
    assert (
        cast_of(story, [(story.rindex(name), story.rindex(name) + len(name)) for name in names])
        == cast
    )


def test_numbers_in_digits_and_words():
    text = (
        "$75,000.50, -3, twenty-one, two hundred and five, 1.5 million, a dozen, 4 or 5km, someone"
    )
    assert numbers_in(text) == [75000.5, -3, 21, 205, 1_500_000, 12, 4, 5]


def test_a_large_number_is_put_to_the_local_model_as_the_story_writes_it():
    from normas.language_models.numbers import spelled_as_in
    from normas.perception.local.backend import Local

    story = "In 2024 Ann paid $3,556,000 and 80 cents."
    assert spelled_as_in(story, "In 2024 Ann paid $3556000.") == "In 2024 Ann paid $3,556,000."
    asked = [normas.Question("claim", Scene(story), f"Ann paid {n}.") for n in (80, 3556000)]
    assert [bool(Local().revision(question)) for question in asked] == [False, True]


def test_only_a_downloaded_text_model_leaves_its_earlier_answers_unused(tmp_path):
    from normas.perception.local.backend import Local

    question = normas.Question("claim", Scene("Ann sat."), "Ann sat.")
    chosen = [None, str(tmp_path), "some/model"]
    assert [bool(Local(name).revision(question)) for name in chosen] == [False, False, True]


def test_relations_among_many_agents_are_thinned_out_and_not_refused():
    norms = rules("""
        feud :- scold(A, _), scold(_, B), saw(A, B).
        norm(n, forbidden(litter(_)), [if(feud)]).
    """)
    said = {"A dropped litter.": 1, "B told C off.": 1, "D told E off.": 1, "B saw E.": 1}
    model = Scripted(said, agents="ABCDEFG")
    assert brief(normas.perceiver(model).judge(norms, "A story.").violations) == [
        ("violated", "n", "A")
    ]
    assert not [sentence for sentence in model.asked if "outside" in sentence]
