"""A user's own suite: a rule file and a scenes file."""

from pathlib import Path

from normas.benchmarks.fields import Row
from normas.benchmarks.methods import (
    VIOLATION,
    judge_truth,
    logic,
    usual_methods,
    with_nearest_norms,
)
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Query, Suite
from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.norms.rule_set import Norms
from normas.perception.inquiry import Inquiry
from normas.perception.reading import Reader
from normas.perception.scene_files import read_scenes

_LABEL = ("label", "violation")


def build(setup: Setup, norms: Norms, scenes_file: Path) -> Suite:
    """Does anyone in the scene violate a norm?"""
    if not norms.compiled.breachable:
        raise NormasError(f"{norms.name}: it has no norm that anyone could violate")
    items = [_item(norms, scene) for scene in read_scenes(scenes_file)]
    inquiry = Inquiry(norms.compiled, Reader())
    for item in items:
        inquiry.check(item.scene)
    notes = [f"The scenes of {scenes_file.name}, under {norms.name}."]
    if not all(_row(item.scene).optional(*_LABEL) for item in items):
        notes.append(
            "Where a scene has no label, the truth is the rules' verdict on its true facts, "
            "so logic cannot be wrong there."
        )
    if wordless := [norm.id for norm in norms.compiled.norms.values() if not norm.text]:
        notes.append(
            f"These norms have no text(...): {', '.join(wordless)}. Direct is told their content "
            "but not their conditions, which is unfair to it."
        )
    perceiver = setup.perceiver()
    methods = usual_methods(perceiver, for_direct=lambda some: with_nearest_norms(perceiver, some))
    if all(item.scene.facts is not None for item in items):
        methods["logic"] = logic
    return Suite(items, methods, notes)


def _row(scene: Scene) -> Row:
    return Row(scene.origin, scene.extra)


def _item(norms: Norms, scene: Scene) -> Item:
    row = _row(scene)
    if row.optional(*_LABEL):
        truth = row.truth(*_LABEL)
    elif scene.facts is None:
        raise NormasError(
            f"{scene.origin}: the scene needs a label (yes if anyone violates a norm), "
            "or its true facts"
        )
    else:
        truth = bool(judge_truth(norms, scene).violations)
    group = row.optional("group")
    return Item(scene, [Query.whether(VIOLATION, truth)], norms, {"group": group} if group else {})
