"""Diversity jurisdiction: relations between the parties, sums of claims and a threshold."""

from normas.benchmarks.legalbench import CREDIT, LABEL, read_task
from normas.benchmarks.methods import ANSWERS, norm_text, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Query, Suite, suite_rules

# The publisher's two intermediate labels: the rule file's fact for each, and what it says.
_ELEMENTS = {
    "parties_are_diverse": (
        "agreed_diverse",
        "No plaintiff is from the same state as a defendant.",
    ),
    "aic_is_met": (
        "agreed_amount",
        "A plaintiff claims more than $75,000 in all from a defendant.",
    ),
}
_NOTES = (
    f"{CREDIT}, generated from templates.",
    "The perceiver finds the parties, each claim with its amount, and who shares a state or, if "
    "it reads the scene whole, each one's state. The publisher's two intermediate labels are "
    "reported by question, and count in no other figure. They are all that an oracle reads, so "
    "its score tests nothing.",
    "A false alarm is a finding of jurisdiction where there is none.",
)


def build(setup: Setup) -> Suite:
    """May a federal court hear the case?"""
    perceiver = setup.perceiver()
    is_whole = perceiver.way_of_asking == "scene"
    norms = suite_rules("diversity_by_state" if is_whole else "diversity")
    claim = "A federal court may hear this suit.", norm_text(norms, "need_jurisdiction")
    items = []
    for task, name, row in read_task(setup, "diversity*"):
        known = {element: row.truth(element) for element in _ELEMENTS if row.optional(element)}
        queries = [Query.whether("jurisdiction", row.truth(*LABEL), *claim)]
        queries += [
            Query.whether(e, met, _ELEMENTS[e][1], scored=False) for e, met in known.items()
        ]
        facts = [_ELEMENTS[element][0] for element, met in known.items() if met]
        scene = row.scene(name, row.text("text"), facts=facts if len(known) == 2 else None)
        items.append(Item(scene, queries, norms, {"task": task}))
    return Suite(items, usual_methods(perceiver, ANSWERS), _NOTES)
