"""Tune a local model on scenes, in a folder that the same call takes up again."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.experiments.tuning.examples import examples_of, split, with_people
from normas.experiments.tuning.report import FORMAT, VERSION, Mistakes, Tuning
from normas.language_models.chat.local_model import is_chat_model
from normas.language_models.local.loading import (
    HALF,
    load_part,
    model_identity,
    require_local_extra,
)
from normas.language_models.questions import Backend, Question
from normas.language_models.scenes import Scene
from normas.norms.rule_set import Norms, as_norms
from normas.perception.local.backend import TEXT_MODEL, VISION_MODEL
from normas.perception.perceiver import perceiver
from normas.perception.scene_files import read_scenes
from normas.progress import now_and_then
from normas.storage.files import read_text, write_over
from normas.storage.journal import Manifest, check_same, digest, resuming
from normas.storage.stored import read_stored


def tune(
    norms: Norms | str | os.PathLike[str],
    scenes: Iterable[Scene] | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    model: str = "local",
    teacher: str | Backend = "oracle",
    held_out: float = 0.2,
    claims: int = 7,
    layers: int = 3,
    rounds: int = 2,
    seed: int = 0,
    say: Callable[[str], None] = lambda _: None,
    **options: Any,
) -> Tuning:
    """Adapt the local text or vision model to a rule file's sentences. The same call resumes.

    Args:
        norms: A rule set, a library name or a path.
        scenes: Scenes or their file: all stories, or all pictures.
        out: A new folder for the model, which `local:FOLDER` then names.
        model: What to start from: `local`, or `local:NAME` for an entailment or a vision model.
        teacher: Whose answers are learnt. The oracle's are the scenes' true facts.
        held_out: The share of the scenes that are only tested on.
        claims: The most claims that are drawn from each story, or from each held-out picture.
        layers: For stories: how many of the model's top layers are trained.
        rounds: For stories: how often training goes through the claims.
        seed: For the held-out scenes, the claims and their order.
        say: Called with each line of progress.
        **options: For the teacher, as for `normas.perceiver`.

    Returns:
        The mistakes on the held-out scenes, `before` and `after`, and whether it `is_worse`.

    Raises:
        NormasError: The scenes are too few or lack their facts, the model cannot be tuned, or the
            folder holds something else.

    Examples:
        >>> tune("everyday", [Scene("Ann was late.", facts=["arrive_late(Ann)"])], "tuned")
        Traceback (most recent call last):
        normas.errors.NormasError: 1 different scene(s) are too few to hold some out
    """
    if not 0 < held_out < 1:
        raise NormasError(f"the share that is held out must be between 0 and 1, not {held_out}")
    if claims < 2 or min(layers, rounds) < 1 or not 0 <= seed < 1 << 31:
        raise NormasError(
            "claims must be at least 2, layers and rounds at least 1, and the seed from 0 to 2**31"
        )
    rules, folder, taught_by = as_norms(norms), Path(out), perceiver(teacher, seed=seed, **options)
    listed = read_scenes(scenes) if isinstance(scenes, str | os.PathLike) else list(scenes)
    split(listed, held_out, seed)  # refuses too few before a model is asked
    pictures = _are_pictures(listed)
    base = _base_model(model, pictures)
    settings = {
        "model": model_identity(base),
        "teacher": taught_by.name,
        "sentences": digest([str(each.literal) for each in rules.vocabulary.declarations.values()]),
        "scenes": digest([_all_of(scene) for scene in listed]),
    } | {"held_out": held_out, "claims": claims, "layers": layers, "rounds": rounds, "seed": seed}
    if taught_by.way_of_asking == "scene":
        settings["ask"] = "scene"
    manifest, report = Manifest(format=FORMAT, version=VERSION, settings=settings), "tuning.json"
    if (folder / report).exists():  # nothing is touched, since cached answers go by its files
        check_same(folder, manifest)
        text = read_text(folder / report, 1 << 26)
        done = read_stored(Tuning, text, FORMAT, VERSION, str(folder / report))
        return done.model_copy(update={"model": f"local:{folder}"})
    require_local_extra()
    from normas.experiments.tuning.picture_trainer import PictureTrainer
    from normas.experiments.tuning.story_trainer import StoryTrainer

    if taught_by.asker.sees_truth:  # bad facts must not leave a folder behind
        listed = with_people(rules, listed, taught_by)
    with resuming(folder, manifest):
        if not taught_by.asker.sees_truth:
            listed = with_people(rules, listed, taught_by)
        training, testing = split(listed, held_out, seed)
        # A picture is read once for all its claims, so more of those cost nothing.
        taught = examples_of(rules, training, taught_by, None if pictures else claims, seed)
        tested = examples_of(rules, testing, taught_by, claims, seed)
        notice = taught_by.usage.failure_notice()
        say(f"{len(taught):,} claims to learn from, and {len(tested):,} to test on")
        work, progress = folder / "work", _stage_reporter(say)
        trainer = (
            PictureTrainer(base, work, progress)
            if pictures
            else StoryTrainer(base, layers, rounds, seed, work, progress)
        )
        results = trainer.train(taught, tested)
        truths, before, after = zip(*results, strict=True)
        tuning = Tuning(
            model=f"local:{folder}",
            teacher=taught_by.name,
            trained_on=len(training),
            held_out=[str(scene.id or scene.origin) for scene in testing],
            before=Mistakes.of(truths, before),
            after=Mistakes.of(truths, after),
            mended=sum(old != truth == new for truth, old, new in results),
            spoilt=sum(old == truth != new for truth, old, new in results),
            notice=notice,
        )
        trainer.save(folder)
        write_over(folder / report, tuning.model_dump_json(indent=1))
        shutil.rmtree(trainer.work)
    return tuning


def _are_pictures(scenes: Sequence[Scene]) -> bool:
    if odd := [scene for scene in scenes if bool(scene.text) != bool(scenes[0].text)]:
        raise NormasError(
            f"{odd[0].origin}: stories and pictures are read by different models, so each kind "
            "needs a file of its own"
        )
    return not scenes[0].text


def _base_model(model: str, pictures: bool) -> str:
    # Only a model whose weights stay as they are can do with half the precision.
    kind, _, name = (model if pictures else model.removesuffix(HALF)).partition(":")
    if kind != "local":
        raise NormasError(
            f"{model!r} cannot be tuned: write local or local:NAME, and name any other model as "
            "the teacher"
        )
    if not name:
        return VISION_MODEL if pictures else TEXT_MODEL
    if hasattr(load_part("AutoConfig", name), "vision_config") != pictures or is_chat_model(name):
        needed = "a vision model" if pictures else "an entailment model"
        raise NormasError(f"{name} cannot be tuned on these scenes, which take {needed}")
    return name


def _all_of(scene: Scene) -> list[str]:
    shown = Question("agents", scene).key("")
    return [shown, *map(repr, (scene.agents, scene.given, scene.facts, scene.extra.get("act")))]


def _stage_reporter(say: Callable[[str], None]) -> Callable[[str, int, int], None]:
    report = now_and_then(say)

    def progress(stage: str, done: int, total: int) -> None:
        line = f"  {stage}: {done / total:.0%}"
        if done == total:
            say(line)
        else:
            report(line)

    return progress
