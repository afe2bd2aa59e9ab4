"""What a passenger pays under a real baggage policy, with its tables, exceptions and sums."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from normas.benchmarks.fields import Row, read_rows
from normas.benchmarks.methods import ANSWERS, logic, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Attempt, Item, Method, Query, Suite, suite_rules
from normas.benchmarks.transcript import Transcript, follow_script
from normas.errors import NormasError
from normas.language_models.numbers import numbers_in
from normas.norms.rule_set import Norms
from normas.perception.dialogue import Dialogue
from normas.storage.files import read_text

_SOURCE = (
    "Get the folder airline from https://github.com/SkyRiver-2000/RuleArena, and give it as --data."
)
_NO_TOTAL = (
    "the row has no total, the right answer in dollars. The published files have none: "
    "add it to each row, as the benchmark's own program computes it"
)
_NOTES = (
    "From RuleArena (Zhou et al., arXiv 2412.08972; MIT licence), generated from templates on "
    "American Airlines' published fees.",
    "The hybrid's model reads only the route, the cabin, the price and each bag. `direct` gets the "
    "policy's text and room to work the total out. `logic` is the rule file on the true facts.",
)
_POLICY = "reference_rules.txt"
# What the rule file knows beyond the policy's text.
_TASK = """\
Work out what the passenger below must pay in all, for the ticket and the bags, under this policy.
An item that fits is carried on. A bag pays the greater of its oversize and overweight fees, \
and the complimentary places go to the bags that gain most by them.
Work step by step, briefly, and end with the line: The total cost is $NUMBER.

"""
_TOTAL = re.compile(r"total[^\d\n]{0,40}?(?:\bis\b|[=:])(?:[^\n]*=)?[^\d]{0,20}(\d[\d,.]*)", re.I)
_WORKING_TOKENS = 1_536
_PASSENGER = "the passenger"


def build(setup: Setup) -> Suite:
    """What is the total?"""
    norms, paths = suite_rules("airline"), setup.find("comp_*.jsonl", _SOURCE)
    items = [
        _item(norms, f"{path.stem}/{number}", row)
        for path in paths
        for number, row in enumerate(read_rows(path, ["prompt"]), 1)
    ]
    perceiver = setup.perceiver()
    methods: dict[str, Method] = {}
    if perceiver.way_of_asking == "scene":
        script = partial(_worked_out, _TASK + _policy(paths[0]) + "\n\n")
        methods = usual_methods(perceiver, ANSWERS)
        methods["direct"] = partial(follow_script, perceiver.asker, script)
    elif not perceiver.asker.sees_truth:
        raise NormasError(
            "airline needs a chat model that reads a scene whole, or the oracle: "
            "give --model openai:MODEL, or --model local:NAME with a chat model"
        )
    if perceiver.asker.sees_truth or all(item.scene.facts for item in items):
        methods["logic"] = partial(logic, show=ANSWERS)
    return Suite(items, methods, _NOTES, settings=setup.reply_limit)


def _item(norms: Norms, name: str, row: Row) -> Item:
    totals = numbers_in(row.optional("total") or "")
    if len(totals) != 1:
        raise NormasError(f"{row.place}: {_NO_TOTAL}")
    info = row.fields.get("info")
    try:
        facts = _true_facts(info) if info else None
    except (LookupError, TypeError, AttributeError, ValueError) as cause:
        raise NormasError(f"{row.place}: info is not as RuleArena writes it: {cause!r}") from None
    level = name.partition("/")[0]
    query = Query("total", str(totals[0]), kind=level)
    return Item(row.scene(name, row.text("prompt"), facts=facts), [query], norms, {"level": level})


def _true_facts(info: Any) -> list[tuple[Any, ...]]:
    ends = ["us", info["routine"].removesuffix(".")]
    origin, destination = reversed(ends) if info["direction"] else ends
    bags = [map(_number, (bag["id"], *bag["size"], bag["weight"])) for bag in info["bag_list"]]
    return [
        ("cabin", _PASSENGER, info["customer_class"].lower().replace(" ", "_")),
        ("flight", "a city", origin, "a city", destination),
        ("ticket", _PASSENGER, _number(info["base_price"])),
        *(("bag", *bag) for bag in bags),
    ]


def _number(cell: Any) -> int | float:
    """216.0 is 216, so that a total is spelled as its label is."""
    if len(numbers := numbers_in(str(cell))) != 1:
        raise ValueError(f"{cell!r:.40} is not a number")
    return numbers[0]


def _policy(problems: Path) -> str:
    """The policy's text, without the padding of its tables."""
    for folder in problems.absolute().parents[:2]:
        if (folder / _POLICY).is_file():
            return re.sub(r"([ -])\1{2,}", r"\1", read_text(folder / _POLICY, 1 << 20))
    raise NormasError(f"{problems}: `direct` needs {_POLICY} beside it or in the folder above")


def _worked_out(task: str, transcript: Transcript) -> Dialogue[Attempt]:
    text = f"{task}Passenger: {transcript.item.scene.text}"
    said = yield from transcript.ask("Working", text, _WORKING_TOKENS, shared=task)
    totals = _TOTAL.findall(said or "")
    if said and not totals:
        transcript.failures.append("the reply gave no total")
    return transcript.attempt(total=str(numbers_in(totals[-1])[0]) if totals else None)
