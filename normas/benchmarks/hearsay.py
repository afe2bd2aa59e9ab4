"""The rule against hearsay, on cases that a person wrote."""

from normas.benchmarks.legalbench import CREDIT, LABEL, read_task
from normas.benchmarks.methods import VIOLATION, norm_text, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Query, Suite, suite_rules

_PARTY = "the party"
# Each of the publisher's slices says which of the rule's elements are met.
_TRUE_FACTS = {
    "non-assertive conduct": [],
    "statement made in-court": ["in_words", "for_its_truth", "in_court"],
    "standard hearsay": ["in_words", "for_its_truth"],
    "non-verbal hearsay": ["by_gesture", "for_its_truth"],
    "not introduced to prove truth": ["in_words"],
}
_NOTES = (
    f"{CREDIT}, written and labelled by Neel Guha.",
    "An oracle reads the facts that each case's slice implies, so its score tests nothing.",
)


def build(setup: Setup) -> Suite:
    """Is the evidence hearsay?"""
    norms = suite_rules("hearsay")
    perceiver, rule = setup.perceiver(), norm_text(norms, "no_hearsay")
    if perceiver.way_of_asking == "scene":  # `direct` gets the definitions that the reader gets
        declared = norms.vocabulary.declarations.values()
        rule += "".join(
            f' "{each.template}" means: {each.means}' for each in declared if each.means
        )
    claim = "This evidence is hearsay.", rule
    items = []
    for _, name, row in read_task(setup, "hearsay"):
        kind = row.optional("slice")
        facts = _TRUE_FACTS.get(str(kind).casefold())
        scene = row.scene(name, row.text("text"), agents=[_PARTY], given=["offer(_)"], facts=facts)
        query = Query.whether(VIOLATION, row.truth(*LABEL), *claim)
        items.append(Item(scene, [query], norms, {"slice": kind.casefold()} if kind else {}))
    return Suite(items, usual_methods(perceiver), _NOTES)
