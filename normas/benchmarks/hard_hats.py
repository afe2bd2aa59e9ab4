"""Photos of people with and without hard hats, as Roboflow exports them for YOLO."""

from dataclasses import replace
from pathlib import Path

import yaml

from normas.benchmarks.methods import VIOLATION, breach, norm_text, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Query, Suite, suite_rules
from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.storage.files import open_text, read_text

_SOURCE = (
    "Download version 28 of https://universe.roboflow.com/roboflow-universe-projects/"
    "construction-site-safety in a YOLO format, unpack it, and give the folder, or one of its "
    "splits, as --data. It needs the folders images and labels side by side."
)
_NOTES = (
    "Photos from Construction Site Safety v28 (Roboflow Universe, CC BY 4.0), with boxes drawn by "
    "its contributors. No model sees the boxes.",
    "A photo with a NO-Hardhat box is a violation, one with only Hardhat boxes is compliant, and "
    "the rest are skipped. Both methods are told that the place is a building site.",
)
_PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".bmp")
_HAT, _BARE_HEAD = 0, 2


def build(setup: Setup) -> Suite:
    """Is anyone without a hard hat?"""
    norms = suite_rules("hard_hats")
    rule = f"{norm_text(norms, 'hard_hat')} This is a building site."
    items = []
    for folder in _label_folders(setup):
        hat, bare_head = _classes(folder)
        for image, labels in _labelled_pictures(folder):
            classes = _box_classes(labels)
            if not classes & {hat, bare_head}:
                continue
            # The boxes say whether there are heads of each kind, so one agent stands for each.
            facts = ["wears_hard_hat(covered)"] if hat in classes else []
            facts += ["on_site(bare)"] if bare_head in classes else []
            scene = Scene(
                image=image,
                id=f"{folder.parent.name}/{image.name}",
                given=["on_site(_)"],
                facts=facts,
                origin=str(image),
            )
            query = Query.whether(VIOLATION, bare_head in classes)
            items.append(Item(scene, [replace(query, options=[breach(scene, rule)])], norms))
    if not items:
        raise NormasError(f"{setup.data}: no photo has a Hardhat or NO-Hardhat box. {_SOURCE}")
    return Suite(items, usual_methods(setup.perceiver()), _NOTES)


def _label_folders(setup: Setup) -> list[Path]:
    found = [path for path in setup.find("labels", _SOURCE) if (path.parent / "images").is_dir()]
    if not found:
        raise NormasError(f"{setup.data}: it has no folders images and labels. {_SOURCE}")
    return [path.absolute() for path in found]


def _labelled_pictures(labels: Path) -> list[tuple[Path, Path]]:
    """A picture with no label file has no boxes, as in YOLO."""
    images = sorted((labels.parent / "images").iterdir())
    pairs = [(p, labels / f"{p.stem}.txt") for p in images if p.suffix.lower() in _PICTURES]
    return [(image, boxes) for image, boxes in pairs if boxes.is_file()]


def _classes(labels: Path) -> tuple[int, int]:
    """Other versions of the data number their classes differently, and say so in data.yaml."""
    path = next((p for f in labels.parents[:2] if (p := f / "data.yaml").is_file()), None)
    if path is None:
        return _HAT, _BARE_HEAD
    try:
        names = yaml.safe_load(read_text(path, 1 << 20))["names"]
        numbered = names.items() if isinstance(names, dict) else enumerate(names)
        numbers = {name.casefold(): int(number) for number, name in numbered}
        return numbers["hardhat"], numbers["no-hardhat"]
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise NormasError(f"{path}: its names must list Hardhat and NO-Hardhat") from None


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
