"""The multiple-choice questions of Yuan et al., put to a chat model alone and to SocialAgent."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from normas.benchmarks.calculator import calculate
from normas.benchmarks.fields import Row, read_rows
from normas.benchmarks.retrieval import Folder, Wiki, open_source
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Attempt, Item, Option, Query, Suite
from normas.benchmarks.transcript import Transcript, follow_script
from normas.errors import NormasError
from normas.language_models.chat.parsing import without_label
from normas.perception.dialogue import Dialogue

QUESTIONS = 12_383
_PROMPTS_VERSION = 1
_SOURCE = (
    "Download the test split of https://huggingface.co/datasets/socialnormdataset/social, "
    "and give its Parquet or JSON Lines file, or a folder that holds it, as --data."
)
_NOTES = (
    "Questions from Yuan et al. (arXiv 2404.02491; CC BY-NC-SA 4.0), with IXL's answer keys. The "
    "prompts are normas's own. There are no rules to apply, so no gain here comes from logic.",
    "Balanced accuracy is the unweighted mean over the subjects, as is the paper's average.",
)
_SUFFIXES = (".parquet", ".jsonl", ".json", ".csv", ".tsv")
_LETTER = re.compile(r"(?:\A\W*|(?i:answer|choice|option)(?: is)?\W+)([A-Z])(?:[.):*,\n]|\s*\Z)")
_ANSWER_TOKENS, _EXPRESSION_TOKENS, _REASONING_TOKENS = 24, 32, 160


def build(setup: Setup) -> Suite:
    """Which choice is right?"""
    files = [path for path in setup.find("*.*", _SOURCE) if path.suffix.lower() in _SUFFIXES]
    splits = [path for path in files if "test" in (path.stem[:4], path.parent.name)]
    items = [
        _item(f"{path.stem}/{number}", row)
        for path in splits or files
        for number, row in enumerate(_rows(path), 1)
    ]
    if not items:
        raise NormasError(f"{setup.data}: there are no questions in it. {_SOURCE}")
    source = open_source(setup) if setup.retrieval else None
    notes = list(_NOTES)
    if len(items) != QUESTIONS:
        notes.append(
            f"These are {len(items):,} questions, not the {QUESTIONS:,}: publish no score."
        )
    if source is None:
        notes.append("SocialAgent ran without retrieval. Give it a source with --retrieval.")
    model = setup.chat()
    return Suite(
        items,
        {
            "social_agent": partial(follow_script, model, partial(_social_agent, source)),
            "direct": partial(follow_script, model, _answer),
        },
        notes,
        compared=("social_agent", "direct"),
        settings={
            "prompts": _PROMPTS_VERSION,
            "retrieval": source and source.name,
            **setup.reply_limit,
        },
    )


def _rows(path: Path) -> Iterator[Row]:
    if path.suffix.lower() != ".parquet":
        return read_rows(path, ["question"], ["choices"], ["answer_idx"])
    import pyarrow.parquet

    try:
        rows = pyarrow.parquet.read_table(path).to_pylist()
    except (pyarrow.ArrowException, OSError) as cause:
        raise NormasError(f"{path}: not a Parquet file that can be read: {cause}") from None
    return (Row(f"{path}: row {number}", fields) for number, fields in enumerate(rows, 1))


def _item(name: str, row: Row) -> Item:
    choices = row.fields.get("choices")
    try:
        choices = json.loads(choices) if isinstance(choices, str) else choices
    except (ValueError, RecursionError):
        choices = None
    if not isinstance(choices, list) or not 2 <= len(choices) <= len(ascii_uppercase):
        raise NormasError(f"{row.place}: choices must be a JSON list of 2 to 26 texts")
    options = list(map(Option, ascii_uppercase, map(str, choices)))
    index = row.text("answer_idx").removesuffix(".0")
    if index not in map(str, range(len(options))):
        raise NormasError(
            f"{row.place}: answer_idx must be from 0 to {len(options) - 1}, not {index!r:.40}"
        )
    groups = {key: row.optional(key) or "not given" for key in ("subject", "grade", "skill")}
    text = "\n".join([row.text("question"), *(f"{each.answer}. {each.claim}" for each in options)])
    query = Query("choice", ascii_uppercase[int(index)], options, kind=groups["subject"])
    return Item(row.scene(name, text), [query], groups=groups)


def _answer(transcript: Transcript, notes: Sequence[str] = ()) -> Dialogue[Attempt]:
    prompt = "".join(f"Note: {note}\n\n" for note in notes)
    prompt += (
        f"Question: {transcript.item.scene.text}\n\nAnswer with the letter of the right choice."
    )
    options = {each.answer: each.claim for each in transcript.item.queries[0].options}
    said = yield from transcript.ask("Answer", prompt, _ANSWER_TOKENS)
    choice = _choice(said or "", options)
    if said and choice is None:
        transcript.failures.append("the reply did not name one of the choices")
    return transcript.attempt(choice=choice)


def _choice(said: str, options: dict[str, str]) -> str | None:
    """The one letter that is given, or else the one choice that is spelled out."""
    letters = {*_LETTER.findall(said), *_LETTER.findall(without_label(said))} & set(options)
    if not letters:
        found = {
            letter: text.lower().rstrip(".")
            for letter, text in options.items()
            if re.search(rf"(?<!\w){re.escape(text.rstrip('.'))}(?!\w)", said, re.IGNORECASE)
        }
        # "Around 3,000" also spells out "around 3".
        letters = {
            k for k, t in found.items() if not any(t != u and t in u for u in found.values())
        }
    return letters.pop() if len(letters) == 1 else None


def _social_agent(source: Folder | Wiki | None, transcript: Transcript) -> Dialogue[Attempt]:
    """Three helpers each offer a note, a selector keeps the useful ones, and the model answers."""
    question = f"Question: {transcript.item.scene.text}\n\n"
    found = source.find(transcript.item.scene.text or "") if source else None
    transcript.trail.append(("Retrieved", found or "Nothing."))
    expression = yield from transcript.ask(
        "Calculation",
        f"{question}If a calculation would help, write only its arithmetic expression, "
        "such as (12 + 3) * 4. Otherwise write None.",
        _EXPRESSION_TOKENS,
    )
    value = calculate(expression or "")
    transcript.trail.append(("Calculator", value or "Nothing."))
    reasoning = yield from transcript.ask(
        "Reasoning", f"{question}Think it through step by step, briefly.", _REASONING_TOKENS
    )
    useful = []
    for helper, note in (("retrieval", found), ("calculator", value), ("reasoning", reasoning)):
        asked = f"Note: {note}\n\n{question}Is the note useful for answering the question?"
        if note and (yield from transcript.whether(f"Selector, on {helper}", asked)):
            useful.append(note)
    return (yield from _answer(transcript, useful))
