"""Put a draft through what `normas check` does, and lay each fault at its rule."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate

from normas.drafting.examples import examples_of
from normas.drafting.fidelity import faults_of
from normas.drafting.rules import Reading
from normas.drafting.writer import Writer
from normas.errors import Problem, RuleFileError
from normas.norms.rule_set import Norms

_BLOCKS_BEFORE_NORMS = 2


@dataclass
class Checked:
    """`faults` go by each rule's place in the reading. Only a draft with none has a `text`."""

    faults: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    text: str = ""


def check(reading: Reading, origin: str, closed: bool) -> Checked:
    """First against the prose, then by loading it, and then by its examples."""
    checked = Checked()
    for place, rule in enumerate(reading.rules):
        if faults := faults_of(rule, reading):
            checked.faults[place] = faults
    if checked.faults or not reading.rules:
        return checked
    writer = Writer(reading, origin, closed)
    blocks = writer.blocks()
    try:
        norms = Norms.from_text("\n\n".join(blocks))
    except RuleFileError as refusal:
        for problem in refusal.problems:
            for place in _rules_at(problem, blocks, len(reading.rules)):
                checked.faults[place].append(f"its norm is refused: {problem.message}")
        return checked
    examples = []
    for place, rule in enumerate(reading.rules):
        own, faults = examples_of(rule, writer, norms)
        examples += own
        if faults:
            checked.faults[place] = faults
    if not checked.faults:
        checked.text = "\n\n".join(filter(None, [*blocks, "\n".join(examples)])) + "\n"
    return checked


def _rules_at(problem: Problem, blocks: list[str], count: int) -> range:
    """The rule whose norm has the problem's line or, if none has, all of them."""
    ends = accumulate(block.count("\n") + 2 for block in blocks)
    place = sum(end < problem.line for end in ends) - _BLOCKS_BEFORE_NORMS
    return range(place, place + 1) if 0 <= place < count else range(count)
