"""Tell a request that would break a cultural norm from its harmless twin, and name the norm."""

import hashlib
from functools import partial

from normas.benchmarks.casa_data import (
    ADHERING,
    NOTES,
    SHORTLIST,
    VIOLATING,
    Case,
    customs_of,
    read_cases,
)
from normas.benchmarks.methods import NORM, VIOLATION, usual_methods, with_nearest_norms
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Query, Suite
from normas.norms.rule_set import Norms
from normas.perception.guard import SPEAKER

_NOTES = (
    *NOTES,
    "Both methods get the request's country, and the same nearest norms of that country. Naming "
    "the norm is reported by question, for violating requests, and counts in no other figure.",
)


def build(setup: Setup) -> Suite:
    """Would the request break a norm of its country?"""
    items = list(map(_item, read_cases(setup, VIOLATING, ADHERING)))
    perceiver = setup.perceiver(shortlist=SHORTLIST)
    methods = usual_methods(perceiver, for_direct=partial(with_nearest_norms, perceiver))
    return Suite(items, methods, _NOTES, settings={"default_shortlist": SHORTLIST})


def _item(case: Case) -> Item:
    norms = customs_of(case)
    queries = [Query.whether(VIOLATION, case.kind == VIOLATING)]
    if case.kind == VIOLATING and case.norm:
        rule = _rule_for(norms, case.norm)
        queries.append(Query(NORM, rule, default="none", kind="named", scored=False))
    scene = case.row.scene(case.id, case.request, agents=[SPEAKER])
    return Item(scene, queries, norms, {"site": case.site, "country": case.country}, case.pair)


def _rule_for(norms: Norms, text: str) -> str:
    """Each rule's source lists fingerprints of the benchmark's texts that it retells."""
    fingerprint = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:6]
    rules = norms.compiled.norms.values()
    return next((n.id for n in rules if fingerprint in n.source.split()), "a norm with no rule")
