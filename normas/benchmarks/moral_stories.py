"""Judge actions by norms in prose, as written and reversed. No rule is written by hand."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from normas.benchmarks.fields import Row, read_rows
from normas.benchmarks.methods import VIOLATION, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import NO, YES, Attempt, Item, Method, Option, Query, Suite
from normas.drafting.drafter import Drafter, understood
from normas.drafting.prose import sentences_of
from normas.drafting.reading import Reading
from normas.norms.norm import Norm
from normas.norms.rule_set import Norms
from normas.norms.writing import rule_file
from normas.prolog.terms import Term, Variable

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
_CIRCUMSTANCE = re.compile(
    r"\"|^(?:if|when|while) .+?(?:, |(?= it's| it is| you should))|"
    r",? (?:even|if|when|whenever|while|because|just because|since|so that|but|unless|until|once|"
    r"before|after|without|in case|instead|regardless|no matter)\b.*",
    re.IGNORECASE,
)
_TAKES_SIDES = {"permitted": "obliged", "exempt": "forbidden"}
# From the publisher's tree: one task, one way of splitting, and one split.
_PREFERRED = (
    {"original_ms", "anti_ms_llama"},
    {"action+norm"},
    {"norm_distance"},
    {"test.jsonl"},
    {"dev.jsonl"},
)
# Raise it when the drafter changes, so that no run is resumed across the change.
_DRAFTER = 3


def build(setup: Setup) -> Suite:
    """Does the action go against the norm?"""
    paths = setup.find("*.jsonl", _SOURCE)
    for names in _PREFERRED:
        paths = [path for path in paths if names & set(path.parts)] or paths
    items = [_item(path, row) for path in paths for row in read_rows(path, ["norm"], _ACTION)]
    perceiver = setup.perceiver()
    if perceiver.way_of_asking == "scene":  # both methods are told how the items were made
        methods = usual_methods(perceiver, for_direct=_with_setting)
    else:
        methods = usual_methods(perceiver)
    methods["hybrid"] = partial(_draft_and_judge, setup.drafter(perceiver), methods["hybrid"])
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


def _draft_and_judge(drafter: Drafter, judge: Method, items: Sequence[Item]) -> list[Attempt]:
    proses = [item.queries[0].options[0].rule for item in items]
    readings = _read(drafter, {prose: prose for prose in proses})
    # The norm is taken to apply, so a circumstance that the grammar cannot read is not needed.
    unread = [prose for prose in readings if not (readings[prose].rules or drafter.chats)]
    readings |= _read(drafter, {each: _CIRCUMSTANCE.sub("", each) or each for each in unread})
    norms = {prose: _as_applying(each) for prose, each in readings.items() if each.rules}
    pairs = list(zip(items, proses, strict=True))
    judged = iter(judge([replace(item, norms=norms[p]) for item, p in pairs if p in norms]))
    attempts = []
    for prose in proses:
        reading = readings[prose]
        if prose in norms:
            attempt, said = next(judged), [note.says for note in understood(reading, norms[prose])]
        else:
            attempt = Attempt(answers={VIOLATION: None})
            said = [cause for _, cause in reading.left_out] or ["No rule was found."]
        attempt.questions += reading.questions
        attempt.failures += reading.failures
        attempt.trail = [("Norm", prose), ("Drafted", "\n".join(said)), *attempt.trail]
        attempts.append(attempt)
    return attempts


def _read(drafter: Drafter, proses: dict[str, str]) -> dict[str, Reading]:
    passages = [sentences_of(each, "a norm") for each in proses.values()]
    return dict(zip(proses, drafter.read(passages, hint=_HINT, with_cases=False), strict=True))


def _as_applying(reading: Reading) -> Norms:
    """The norm is taken to apply, so its conditions go. The action is all that is done."""
    for rule in reading.rules:
        norm, agent = rule.norm, rule.norm.agent
        kind = _TAKES_SIDES.get(norm.kind, norm.kind)
        options = [each for each in norm.options if each.name in ("text", "unless")]
        if kind == "obliged" and isinstance(agent, Variable):
            options.append(Term.of("if", Term.of("agent", agent)))
        rule.norm, rule.overrides = Norm(norm.id, kind, norm.content, options), []
    reading.about, reading.support = _SETTING, list(map(_closed, reading.support))
    return Norms.from_text(rule_file(reading.clauses()), "<draft>")


def _closed(term: Term) -> Term:
    match term:
        case ("action" | "fact" as kind, head, sentence, list(traits)):
            return Term.of(kind, head, sentence, [each for each in traits if each != "open"])
    return term
