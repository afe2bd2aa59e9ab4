"""Photos of people with and without hard hats, as Roboflow exports them for YOLO."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import yaml

from normas.benchmarks.methods import VIOLATION, breach, norm_text, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Query, Suite, suite_rules
from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.storage.files import open_text, read_text
from normas.storage.pictures import is_picture

_SOURCE = (
    "Download version 28 of https://universe.roboflow.com/roboflow-universe-projects/"
    "construction-site-safety in a YOLO format, unpack it, and give the folder, or one of its "
    "splits, as --data. It needs the folders images and labels side by side."
)
_CREDIT = (
    "Photos from Construction Site Safety v28 (Roboflow Universe, CC BY 4.0), with boxes drawn by "
    "its contributors. No model sees the boxes."
)
_LABELS = (
    "A photo with a NO-{0} box is a violation, one with only {0} boxes is compliant, and "
    "the rest are skipped. Both methods are told that the place is a building site."
)


class Gear(NamedTuple):
    """Something to wear. `classes` are version 28's for the boxes with it and without it."""

    rules: str
    norm: str
    fact: str
    label: str
    classes: tuple[int, int]


def build(setup: Setup) -> Suite:
    """Is anyone without a hard hat?"""
    return photo_suite(setup, Gear("hard_hats", "hard_hat", "wears_hard_hat", "Hardhat", (0, 2)))


def photo_suite(setup: Setup, gear: Gear) -> Suite:
    """Is anyone without the gear?"""
    norms = suite_rules(gear.rules)
    rule = f"{norm_text(norms, gear.norm)} This is a building site."
    items = []
    for folder in _label_folders(setup):
        worn, lacking = _classes(folder, gear)
        for image, labels in _labelled_pictures(folder):
            classes = _box_classes(labels)
            if not classes & {worn, lacking}:
                continue
            # The boxes say whether there are people of each kind, so one agent stands for each.
            facts = [f"{gear.fact}(covered)"] if worn in classes else []
            facts += ["on_site(bare)"] if lacking in classes else []
            scene = Scene(
                image=image,
                id=f"{folder.parent.name}/{image.name}",
                given=["on_site(_)"],
                facts=facts,
                origin=str(image),
            )
            query = Query.whether(VIOLATION, lacking in classes)
            items.append(Item(scene, [replace(query, options=[breach(scene, rule)])], norms))
    if not items:
        boxes = f"{gear.label} or NO-{gear.label}"
        raise NormasError(f"{setup.data}: no photo has a {boxes} box. {_SOURCE}")
    return Suite(items, usual_methods(setup.perceiver()), (_CREDIT, _LABELS.format(gear.label)))


def _label_folders(setup: Setup) -> list[Path]:
    found = [path for path in setup.find("labels", _SOURCE) if (path.parent / "images").is_dir()]
    if not found:
        raise NormasError(f"{setup.data}: it has no folders images and labels. {_SOURCE}")
    return [path.absolute() for path in found]


def _labelled_pictures(labels: Path) -> list[tuple[Path, Path]]:
    """A picture with no label file has no boxes, as in YOLO."""
    images = sorted((labels.parent / "images").iterdir())
    pairs = [(p, labels / f"{p.stem}.txt") for p in images if is_picture(p)]
    return [(image, boxes) for image, boxes in pairs if boxes.is_file()]


def _classes(labels: Path, gear: Gear) -> tuple[int, int]:
    """Other versions of the data number their classes differently, and say so in data.yaml."""
    path = next((p for f in labels.parents[:2] if (p := f / "data.yaml").is_file()), None)
    if path is None:
        return gear.classes
    try:
        names = yaml.safe_load(read_text(path, 1 << 20))["names"]
        numbered = names.items() if isinstance(names, dict) else enumerate(names)
        numbers = {name.casefold(): int(number) for number, name in numbered}
        return numbers[gear.label.casefold()], numbers[f"no-{gear.label.casefold()}"]
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise NormasError(f"{path}: its names must list {gear.label} and NO-{gear.label}") from None


def _box_classes(path: Path) -> set[int]:
    classes = set()
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            first = (line.replace(",", " ").replace(";", " ").split() or ["#"])[0]
            if first.removesuffix(".0").isdecimal():
                classes.add(int(float(first)))
            elif not first.startswith("#"):
                raise NormasError(
                    f"{path}:{number}: a box begins with the number of its class, not {first!r:.40}"
                )
    return classes
