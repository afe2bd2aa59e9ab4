"""Probes, on a stand-in for the vision model whose states are the colours that it is shown."""

import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import normas
from normas import NormasError, Question, Scene
from normas.experiments.tuning.examples import examples_of, with_people
from normas.language_models.local.vision import VisionModel
from normas.perception.local.probes import FILE, Probes, claim_of

pytest.importorskip("safetensors")

NORMS = normas.Norms.from_text(
    'action(litter(Who), "{Who} dropped litter"). action(sing(Who), "{Who} sang").\n'
    "norm(tidy, forbidden(litter(_))). norm(quiet, forbidden(sing(_)))."
)
PEOPLE = ["Ann", "Bob"]


class Colours:
    """Ann is the left half of a picture, and Bob the right. Asked outright, it says no."""

    view_key = staticmethod(VisionModel.view_key)
    readings = 0

    def __init__(self, name):
        pass

    def states(self, path, crop, words):
        Colours.readings += 1
        left, right = np.asarray(Image.open(path), np.float32)[0] / 255
        return {"Ann is": left, "Bob is": right}.get(words, left + right)

    def whether(self, *claim):
        return normas.Answer(yes=0.0)


def examples(numbers):
    """Whoever drops litter is red, and nobody sings."""
    scenes = []
    for number in numbers:
        culprit, rng = [*PEOPLE, None][number % 3], random.Random(number)
        picture = Image.new("RGB", (2, 1))
        picture.putdata([(250 * (p == culprit), rng.randint(90, 130), 100) for p in PEOPLE])
        picture.save(f"{number}.png")
        facts = [f"litter({culprit})"] if culprit else []
        scenes.append(Scene(image=f"{number}.png", agents=PEOPLE, facts=facts))
    oracle = normas.perceiver("oracle")
    return examples_of(NORMS, with_people(NORMS, scenes, oracle), oracle, None, 0)


@pytest.fixture
def trainer(monkeypatch):
    pytest.importorskip("torch")
    from normas.experiments.tuning import picture_trainer

    monkeypatch.setattr(picture_trainer, "VisionModel", Colours)
    return lambda: picture_trainer.PictureTrainer("colours", Path(), lambda *_: None)


def test_probes_learn_whether_it_happened_and_who_did_it(trainer):
    results = trainer().train(examples(range(24)), examples(range(24, 33)))
    truths, before, after = zip(*results, strict=True)
    assert (sum(truths), sum(before), after) == (6, 0, truths)


def test_a_second_try_reads_no_picture_again(trainer):
    taught = examples(range(12))
    first, readings = trainer().train(taught, taught), Colours.readings
    assert (trainer().train(taught, taught), Colours.readings) == (first, readings)


def test_a_sentence_that_is_true_in_too_few_pictures_is_not_learnt(trainer):
    with pytest.raises(NormasError, match="must be true in 3 pictures"):
        trainer().train(examples(range(3)), examples([4]))


def test_people_are_numbered_in_the_order_of_the_sentence():
    Image.new("RGB", (2, 1)).save("p.png")
    scene = Scene(image="p.png", agents=["Ann", "Anna Lee", "Bob"])
    claim = claim_of(Question("claim", scene, "Bob thanked Anna Lee for Bob's annual gift."))
    assert (claim.sentence, claim.named) == ("{1} thanked {2} for {1}'s annual gift.", (3, 2))


def test_probes_are_stored_whole_and_a_damaged_file_is_named():
    Probes({("{1} sang.", 0): np.float32([1, 2])}).save(Path())
    assert {k: v.tolist() for k, v in Probes.of(".").weights.items()} == {("{1} sang.", 0): [1, 2]}
    Path(FILE).write_bytes(Path(FILE).read_bytes()[:20])
    with pytest.raises(NormasError, match=r"probes\.safetensors: it is damaged"):
        Probes.of(".")
