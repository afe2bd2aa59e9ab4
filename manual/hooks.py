"""What MkDocs calls as it builds the manual: the reference is generated here."""

import re
import sys
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

sys.path.insert(0, str(Path(__file__).parents[1]))  # MkDocs loads this file by its path

import normas
from manual.commands import commands_page
from manual.public import MEMBERS
from normas.norms.sources import LIBRARY, library_names

_ROOT = Path(__file__).parents[1]
_TOPICS = {
    "rules": ("Rules and verdicts", "norms prolog verification logs drafting timelines errors"),
    "perception": ("Perception", "perception language_models"),
    "society": ("Societies", "society learning"),
    "models": ("The ready models", "models"),
    "experiments": ("Experiments and benchmarks", "experiments benchmarks views"),
}


def on_files(files: Files, config: Any) -> Files:
    """Add the commands, the library, the changelog, and a page for each topic of the API."""
    changelog = (_ROOT / "CHANGELOG.md").read_text(encoding="utf-8").replace("](docs/", "](")
    pages = {"reference/commands": commands_page(), "reference/library": _library()}
    pages["changelog"] = changelog
    exported = [getattr(normas, name) for name in normas.__all__ if name != "__version__"]
    public = sorted({*exported, *MEMBERS}, key=lambda each: each.__name__.lower())
    topic_of = {part: topic for topic, (_, parts) in _TOPICS.items() for part in parts.split()}
    for topic, (title, _) in _TOPICS.items():
        own = [each for each in public if topic_of[each.__module__.split(".")[1]] == topic]
        entries = (_entry(each, each in exported) for each in own)
        pages[f"reference/{topic}"] = "\n".join([f"# {title}\n", *entries])
    for name, page in pages.items():
        files.append(File.generated(config, f"{name}.md", content=page))
    return files


def _library() -> str:
    """Each rule file with its opening comment. The files stay out of the search."""
    parts = ["# The rule library", 'Give one by its name, or extend it with `:- include("NAME").`']
    for name in library_names():
        text = (LIBRARY / f"{name}.pl").read_text(encoding="utf-8")
        about = re.sub(r"^% ?", "", re.split(r"\n(?!% )", text)[0], flags=re.MULTILINE)
        parts += [f"## {name}", about, '<details markdown data-search-exclude="true">']
        parts += [f"<summary>{name}.pl</summary>", f"```prolog\n{text}```", "</details>"]
    return "\n\n".join(parts)


def _entry(public: Any, is_exported: bool) -> str:
    """What tells mkdocstrings to describe a name. Fields are described by their class."""
    names = MEMBERS.get(public, "").split()
    members = [name for name in names if getattr(getattr(public, name, None), "__doc__", None)]
    fields = {*getattr(public, "__dataclass_fields__", ()), *getattr(public, "model_fields", ())}
    title = f"normas.{public.__name__}" if is_exported else public.__name__
    return (
        f"::: {public.__module__}.{public.__name__}\n"
        "    options:\n"
        f"      heading: {title}\n"
        f"      toc_label: {title}\n"
        f"      members: {[name for name in members if name not in fields]}\n"
    )
