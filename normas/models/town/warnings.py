"""Settings and clauses that a town allows, and that cannot do what they were written for."""

from collections.abc import Iterator, Sequence

from normas.errors import suggestion
from normas.models.ignored import possible_terms
from normas.models.town.parameters import TownParameters
from normas.models.town.stories import Story
from normas.norms.outline import has_memory, signature
from normas.norms.rule_set import Norms
from normas.prolog.syntax import parse_terms

_REACTIONS = ("silence", "accusation", "approval")


def idle_settings(
    settings: TownParameters, norms: Norms, stories: Sequence[Story]
) -> Iterator[str]:
    """A warning for each setting that can have no effect."""
    if (settings.quorum or 0) > settings.witnesses:
        yield (
            f"quorum={settings.quorum} is more than witnesses={settings.witnesses}, "
            "so no act is sanctioned"
        )
    if settings.gossip and settings.record == "public":
        yield "gossip has no effect: it reaches private records only, so set record=private"
    if settings.errors == "tellings" and len({story.act for story in stories}) == len(stories):
        yield "errors=tellings has no effect: no two scenes have the same act"
    declared = [f"{name}/{arity}" for name, arity in norms.vocabulary.declarations]
    reworded = [
        s for s in _REACTIONS if getattr(settings, s) != TownParameters.model_fields[s].default
    ]
    for setting in reworded:
        for term in parse_terms(getattr(settings, setting)):
            if (name := f"{term.name}/{len(term.args)}") not in declared:
                yield f"{setting}: {norms.name} does not declare {name}{suggestion(name, declared)}"
    wanted = "silence" in reworded or "metanorms" in settings.model_fields_set
    if wanted and settings.metanorms and not _condemns_silence(settings, norms, stories):
        yield (
            f"metanorms has no effect: no norm of {norms.name} condemns a witness "
            f"of whom this is true: {settings.silence}"
        )


def _condemns_silence(settings: TownParameters, norms: Norms, stories: Sequence[Story]) -> bool:
    vocabulary = norms.vocabulary
    silence = list(filter(vocabulary.find, parse_terms(settings.silence)))
    for story in (each for each in stories if each.violated or each.duties):
        facts, agents = story.scene.facts or (), [*(a.id for a in story.scene.agents), "Witness"]
        silent = [vocabulary.renamed(term, {"Actor": agents[0]}) for term in silence]
        anyway = norms.judge(facts, agents=agents).violations
        violations = norms.judge([*facts, *silent], agents=agents).violations
        if any(each.agent == "Witness" and each not in anyway for each in violations):
            return True
    return False


def idle_clauses(settings: TownParameters, norms: Norms, stories: Sequence[Story]) -> Iterator[str]:
    """A warning for each clause of the rule file that cannot do in a town what it says."""
    rules, vocabulary = norms.compiled.rules, norms.vocabulary
    reactions = [term for name in _REACTIONS for term in parse_terms(getattr(settings, name))]
    shown = [
        term for story in stories for term in (*(story.scene.facts or ()), *story.believed_facts)
    ]
    possible = possible_terms(rules, map(signature, (*reactions, *shown)), timeline=True)
    for rule in rules:
        place = f"{rule.file}:{rule.line}: "
        needed = rule.head if rule.statement == "forbidden" else rule.trigger
        # Scenes of one's own are often for a few norms of a larger file.
        if needed and signature(needed) not in possible and settings.scenes is None:
            if rule.statement != "counts_as":
                yield f"{place}no story has {needed.name}, so this clause has no effect in the town"
        elif rule.statement == "starts" and not vocabulary.agents_in(rule.head):
            yield (
                f"{place}each resident has a timeline of its own, so {rule.head.name} starts only "
                "for the resident whose act started it"
            )
        elif ("aggregate", 0) in rule.mentions and has_memory(rules) and len(rule.foreign) > 1:
            yield f"{place}each resident has a timeline of its own, so no other is counted"
    unpaid = next((rule for rule in rules if rule.rewards), None)
    if unpaid and settings.reward_scale is None and not has_memory(rules):
        yield (
            f"{unpaid.file}:{unpaid.line}: under rules with no effects or deadlines, rewards are "
            "paid only if reward_scale is set"
        )
