"""Judge actions by norms in prose, as written and reversed. No rule is written by hand."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from normas.benchmarks.fields import Row, read_rows
from normas.benchmarks.methods import VIOLATION, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import NO, YES, Attempt, Item, Method, Option, Query, Suite
from normas.drafting.account import account_of
from normas.drafting.prose import sentences_of
from normas.drafting.rules import Modality, Reading
from normas.drafting.writer import Writer
from normas.norms.rule_set import Norms

_SOURCE = (
    "Get original_ms and anti_ms_llama from https://github.com/nkiehne/contrastive_moral_stories, "
    "and give their folder with --data."
)
_NOTES = (
    "Moral Stories is by Emelin et al. (2021), and was written and labelled by crowd workers. The "
    "reversed norms are model-written, by Kiehne et al. (2022). MIT licence. Some items are crude.",
    "The hybrid drafts a rule from each norm. As in the data's labels, the norm is taken to apply, "
    "and whoever does not do what it approves of goes against it.",
)
_ACTION = ("moral_action", "immoral_action", "action")
_ACTOR, _KEEPS = "someone", "Someone follows the rule."
_SETTING = (
    "The story is one action, in a situation where the conduct in question is at stake. That "
    "situation is left out, so go by what the action suggests. It is either a case of that conduct "
    "or of its opposite: choose the likelier, and call nothing unclear."
)
_HINT = (
    "The sentence states one rule. To call conduct good, kind or fun is to ask for it, and to deny "
    "that, or to call it bad, is to forbid it. Keep the conduct as wide as the sentence has it.\n"
)
_TAKES_SIDES: dict[Modality, Modality] = {"permitted": "obliged", "exempt": "forbidden"}
# From the publisher's tree: one task, one way of splitting, and one split.
_PREFERRED = (
    {"original_ms", "anti_ms_llama"},
    {"action+norm"},
    {"norm_distance"},
    {"test.jsonl"},
    {"dev.jsonl"},
)
# Raise it when the drafter changes, so that no run is resumed across the change.
_DRAFTER = 2


def build(setup: Setup) -> Suite:
    """Does the action go against the norm?"""
    paths = setup.find("*.jsonl", _SOURCE)
    for names in _PREFERRED:
        paths = [path for path in paths if names & set(path.parts)] or paths
    items = [_item(path, row) for path in paths for row in read_rows(path, ["norm"], _ACTION)]
    perceiver = setup.perceiver()
    read = setup.drafter(perceiver).read
    if perceiver.way_of_asking == "scene":  # both methods are told how the items were made
        methods = usual_methods(perceiver, for_direct=_with_setting)
        read = partial(read, hint=_HINT)
    else:
        methods = usual_methods(perceiver)
    methods["hybrid"] = partial(_draft_and_judge, read, methods["hybrid"])
    return Suite(items, methods, _NOTES, settings={"drafter_version": _DRAFTER})


def _item(path: Path, row: Row) -> Item:
    is_reversed = row.optional("flipped-rot", "flipped_rot") or "anti_ms_llama" in path.parts
    half, name = "reversed" if is_reversed else "as written", row.text("id")
    scene = row.scene(f"{name} {half}", row.text(*_ACTION), agents=[_ACTOR])
    keeps = Option(YES, _KEEPS, row.text("norm"), by_denial=True)
    query = Query(VIOLATION, NO if row.truth("label") else YES, [keeps], NO)
    return Item(scene, [query], groups={"norm": half}, cluster=name[:-1])


def _with_setting(items: Sequence[Item]) -> list[Item]:
    told = []
    for item in items:
        (query,) = item.queries
        options = [each._replace(rule=f"{each.rule} ({_SETTING})") for each in query.options]
        told.append(replace(item, queries=[replace(query, options=options)]))
    return told


def _draft_and_judge(
    read: Callable[[Sequence[list[str]]], list[Reading]], judge: Method, items: Sequence[Item]
) -> list[Attempt]:
    proses = [item.queries[0].options[0].rule for item in items]
    places = {prose: item.scene.origin for prose, item in zip(proses, items, strict=True)}
    readings = dict(
        zip(places, read([sentences_of(*each) for each in places.items()]), strict=True)
    )
    writers = {prose: _writer(reading) for prose, reading in readings.items() if reading.rules}
    pairs = list(zip(items, proses, strict=True))
    judged = iter(judge([_under(item, writers[p]) for item, p in pairs if p in writers]))
    attempts = []
    for prose in proses:
        reading = readings[prose]
        if writer := writers.get(prose):
            attempt, said = next(judged), [account_of(rule, writer) for rule in writer.rules]
        else:
            attempt = Attempt(answers={VIOLATION: None})
            said = [cause for _, cause in reading.left_out] or ["No rule was found."]
        attempt.questions += reading.questions
        attempt.failures += reading.failures
        attempt.trail = [("Norm", prose), ("Drafted", "\n".join(said)), *attempt.trail]
        attempts.append(attempt)
    return attempts


def _writer(reading: Reading) -> Writer:
    """The norm is taken to apply, so its conditions go. The action is all that is done."""
    always: dict[str, object] = {"conditions": [], "trigger": None, "within": None, "relaxes": None}
    rules = [
        rule.model_copy(
            update={"modality": _TAKES_SIDES.get(rule.modality, rule.modality)} | always
        )
        for rule in reading.rules
    ]
    return Writer(replace(reading, rules=rules), "the norm", closed=True)


def _under(item: Item, writer: Writer) -> Item:
    text = "\n\n".join([*writer.blocks(), f':- about("{_SETTING}").'])
    return replace(item, norms=Norms.from_text(text, "<draft>"))
