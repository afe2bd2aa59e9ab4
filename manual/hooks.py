"""What MkDocs calls as it builds the manual: the API reference is put together here."""

import sys
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

sys.path.insert(0, str(Path(__file__).parents[1]))  # MkDocs loads this file by its path

import normas
from manual.public import MEMBERS

_TOPICS = {
    "rules": ("Rules and verdicts", "norms prolog verification logs drafting errors"),
    "perception": ("Perception", "perception language_models"),
    "society": ("Institutions, witnesses and minds", "society"),
    "models": ("The ready models", "models"),
    "experiments": ("Experiments and benchmarks", "experiments benchmarks views"),
}


def on_files(files: Files, config: Any) -> Files:
    """Add a page of the reference for each topic."""
    exported = [getattr(normas, name) for name in normas.__all__ if name != "__version__"]
    public = sorted({*exported, *MEMBERS}, key=lambda each: each.__name__.lower())
    topic_of = {part: topic for topic, (_, parts) in _TOPICS.items() for part in parts.split()}
    for topic, (title, _) in _TOPICS.items():
        own = [each for each in public if topic_of[each.__module__.split(".")[1]] == topic]
        page = "\n".join([f"# {title}\n", *(_entry(each, each in exported) for each in own)])
        files.append(File.generated(config, f"reference/{topic}.md", content=page))
    return files


def _entry(public: Any, is_exported: bool) -> str:
    """What tells mkdocstrings to describe a name. Fields are described by their class."""
    names = MEMBERS.get(public, "").split()
    members = [name for name in names if getattr(getattr(public, name, None), "__doc__", None)]
    fields = {*getattr(public, "__dataclass_fields__", ()), *getattr(public, "model_fields", ())}
    return (
        f"::: {public.__module__}.{public.__name__}\n"
        "    options:\n"
        f"      heading: {'normas.' * is_exported}{public.__name__}\n"
        f"      members: {[name for name in members if name not in fields]}\n"
    )
