"""Stories in pictures, and where the people in a picture are."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import normas
from normas import Answer, NormasError, Scene
from normas.benchmarks.strips import draw_strip
from normas.errors import NormasWarning
from tests.helpers import Scripted, rules

SHIRTS = {"red": (214, 39, 40), "blue": (31, 95, 214), "green": (44, 160, 44)}
PLACES = [(0.1, 0.2, 0.3, 0.9), (0.6, 0.2, 0.8, 0.9)]


def frame(*shirts):
    picture = Image.new("RGB", (100, 100), "tan")
    for shirt, place in zip(shirts, PLACES, strict=False):
        picture.paste(SHIRTS[shirt], tuple(round(100 * edge) for edge in place))
    return picture


def strip(frames, columns, gutter="white", margin=6):
    rows = -(-len(frames) // columns)
    size = (106 * columns - 6 + 2 * margin, 106 * rows - 6 + 2 * margin)
    page = Image.new("RGB", size, gutter)
    for number, each in enumerate(frames):
        page.paste(each, (margin + 106 * (number % columns), margin + 106 * (number // columns)))
    return page


class Eyes(Scripted):
    """Sees a person in each place that is not bare. Whoever is on the right drops litter."""

    def reply(self, question):
        picture = Image.open(question.scene.image)
        seen = {
            place: picture.getpixel((round(100 * place[0]) + 9, 50))[:3]
            for place in PLACES
            if picture.getpixel((round(100 * place[0]) + 9, 50)) != picture.getpixel((45, 50))
        }
        if question.kind == "claim":
            is_so = "litter" in question.sentence and question.about[0].box == PLACES[1]
            return Answer(float(is_so), float(not is_so))
        names = ["left", "right"][: len(seen)]
        if question.scene.text:
            names = ["Ines" if shirt == SHIRTS["red"] else "Omar" for shirt in seen.values()]
        return Answer(values=names, boxes=[*seen, *self.answers.get("specks", ())])


STORY = [frame("red", "blue"), frame("blue", "red"), frame("green")]


@pytest.mark.parametrize(
    "layout",
    [(3,), (1,), (2,), (3, "black"), (3, "navy"), (3, "white", 0), (2, "black", 0)],
    ids=str,
)
@pytest.mark.parametrize("name", ["strip.png", "strip.JPG"])
def test_panels_are_found_in_reading_order(layout, name):
    strip(STORY, *layout).save(name, quality=95)
    scenes = normas.perceiver(Eyes()).follow(name, agents=["anyone"])
    shirts = [Image.open(scene.image).getpixel((20, 50)) for scene in scenes]
    assert np.allclose(shirts, [SHIRTS[each] for each in ("red", "blue", "green")], atol=12)


def test_a_horizon_is_no_gutter_and_a_strip_with_nobody_in_it_is_said_to_be():
    drawn = draw_strip("no_littering", "gentle", list(SHIRTS))
    with pytest.warns(NormasWarning, match="nobody is found"):
        scenes = normas.perceiver(Scripted(agents=())).follow(drawn)
    assert [round(Image.open(scene.image).height, -1) for scene in scenes] == [400] * 3


def test_a_picture_with_no_gutters_is_one_frame():
    noise = np.random.default_rng(0).integers(0, 255, (60, 90, 3), dtype=np.uint8)
    Image.fromarray(noise).save("photo.png")
    (scene,) = normas.perceiver(Eyes()).follow("photo.png", agents=["anyone"])
    assert scene.image == Path("photo.png")


def test_people_keep_their_names_as_they_change_places():
    strip(STORY, 3).save("strip.png")
    red, blue, green = (f"the person in {colour}" for colour in SHIRTS)
    scenes = normas.perceiver(Eyes()).follow("strip.png")
    assert [{a.id: PLACES.index(a.box) for a in scene.agents} for scene in scenes] == [
        {red: 0, blue: 1},
        {red: 1, blue: 0},
        {green: 0},
    ]
    named = normas.perceiver(Eyes()).follow("strip.png", story="Ines wore red.")
    assert [[a.id for a in scene.agents] for scene in named] == [["Ines", "Omar"]] * 2 + [[green]]


def test_two_who_are_dressed_alike_are_two_people():
    frame("red", "red").save("a.png")
    scenes = normas.perceiver(Eyes()).follow(["a.png", "a.png"])
    assert scenes[0].agents == scenes[1].agents
    assert [agent.id for agent in scenes[0].agents] == ["the person in red", "person 2 in red"]


def test_the_command_follows_a_folder_or_a_strip_step_by_step(cli, write, monkeypatch):
    monkeypatch.setattr("normas.perception.local.backend.Local", lambda *_: Eyes())
    Path("frames").mkdir()
    for name, each in zip(("f2", "F10", "f11"), STORY, strict=True):
        each.save(f"frames/{name}.png")
    strip(STORY, 3).save("strip.png")
    norms = write(
        "n.pl", 'action(litter(Who), "{Who} dropped litter."). norm(n, forbidden(litter(_))).'
    )
    for pictures in ("frames", "strip.png"):
        outcomes = [
            (row["t"], row["agent"]) for row in cli("monitor", norms, pictures, "--json").rows
        ]
        assert outcomes == [(1, "the person in blue"), (2, "the person in red")]
    assert "n, Ines" in cli("monitor", norms, "strip.png", "--story", "Ines wore red.").out
    assert "are for a strip" in cli("monitor", norms, write("t.csv", "t,event"), "--story", "x").err
    assert "cannot be read" in cli("monitor", norms, "missing.png").err


def test_no_frames_and_too_many_are_refused():
    for pictures in ([], ["a.png"] * 1_001):
        with pytest.raises(NormasError, match="from 1 to 1,000 frames"):
            normas.perceiver(Eyes()).follow(pictures)


def test_a_judgement_has_each_box_and_draws_the_accused_in_red():
    frame("green", "green").save("p.png")
    judgement = normas.perceiver(Eyes()).judge(
        rules("norm(n, forbidden(litter(_)))."), Scene(image="p.png")
    )
    assert judgement.boxes == dict(zip(("left", "right"), PLACES, strict=True))
    assert judgement.to_dict()["boxes"][1] == {"agent": "right", "box": list(PLACES[1])}
    (data,) = re.findall(r'base64,([^"]+)', judgement._repr_html_())
    drawn = Image.open(io.BytesIO(base64.b64decode(data)))
    reds = [drawn.getpixel((box[0] * drawn.width + 1, drawn.height / 2))[0] for box in PLACES]
    assert reds[0] < 130 < reds[1]
    assert max(drawn.size) >= 750
    text = re.sub("<[^>]*>", " ", judgement._repr_html_())
    assert re.search(r"1\. left\s+No violation\.\s+2\. right\s+right violated n", text)


def test_people_who_are_too_small_are_left_out_and_said_to_be():
    frame("green").save("p.png")
    perceiver = normas.perceiver(Eyes({"specks": [(0.5, 0.1, 0.51, 0.13)] * 2}))
    judgement = perceiver.judge(rules(), Scene(image="p.png"))
    assert (judgement.agents, judgement.too_small) == (("left",), 2)
    assert "2 people are too small in the picture to judge" in judgement.explain()
    with pytest.warns(NormasWarning, match="frame 1: 2 people are too small"):
        perceiver.follow(["p.png"])
