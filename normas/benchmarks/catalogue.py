"""Find the suite that a name stands for."""

import os
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from normas.benchmarks import custom
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Suite
from normas.errors import NormasError, suggestion
from normas.norms.rule_set import Norms, load
from normas.norms.sources import library_names

SUITES = (
    "stories",
    "casa",
    "hard_hats",
    "vests",
    "hearsay",
    "diversity",
    "airline",
    "moral_stories",
    "social",
)
_SCENES = (".jsonl", ".csv", ".tsv")


def build_suite(wanted: str | os.PathLike[str] | Norms, setup: Setup) -> tuple[str, Suite]:
    """One of `SUITES`, or a rule set with `setup.data` as its scenes. Return its name too."""
    name = wanted.name if isinstance(wanted, Norms) else os.fspath(wanted)
    _check_options(name, setup)
    if name == "casa" and setup.judge is not None:
        # A small chat model reads worse than the usual local models, so its guard uses those.
        is_local = isinstance(setup.model, str) and setup.model.startswith("local")
        guarded = replace(setup, guard=setup.guard or ("local" if is_local else setup.model))
        return name, import_module("normas.benchmarks.casa_protocol").build(guarded)
    if name in SUITES:
        return name, import_module(f"normas.benchmarks.{name}").build(setup)
    path = Path(name)
    if isinstance(wanted, Norms):
        norms = wanted
    elif path.is_dir():
        path = _only(path, ".pl")
        norms = load(path)
    elif path.exists() or Path(f"{name}.pl").exists() or name in library_names():
        norms = load(name)
    else:
        raise NormasError(
            f"{name}: no such suite ({', '.join(SUITES)}), and no such rule file"
            + suggestion(name, SUITES)
        )
    scenes = setup.data or (path.parent if Path(name).is_dir() else None)
    if scenes is None:
        raise NormasError(f"give the scenes to judge by {name} with --data FILE")
    scenes = _only(scenes, *_SCENES) if scenes.is_dir() else scenes
    return path.stem.strip("<>"), custom.build(setup, norms, scenes)


def _check_options(name: str, setup: Setup) -> None:
    for option, given, fits, where in (
        ("--judge", setup.judge, name == "casa", "the suite casa"),
        ("--guard", setup.guard, setup.judge is not None, "--judge"),
        ("--judge-base-url", setup.judge_base_url, setup.judge is not None, "--judge"),
        ("--retrieval", setup.retrieval, name == "social", "the suite social"),
        ("--contact", setup.contact, setup.retrieval is not None, "--retrieval"),
        (
            "--shortlist",
            setup.options.get("shortlist"),
            name == "casa" or name not in SUITES,
            "casa, or a suite of your own",
        ),
    ):
        if given is not None and not fits:
            raise NormasError(f"{option} goes only with {where}")


def _only(folder: Path, *suffixes: str) -> Path:
    found = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in suffixes]
    if len(found) != 1:
        raise NormasError(
            f"{folder}: it has {len(found)} {' or '.join(suffixes)} files, and must have one; "
            "name the rule file as the suite, and the scenes file with --data"
        )
    return found[0]
