"""A bank of scenes, each judged twice: by its true facts, and by what a perceiver makes of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from normas.errors import NormasError, warn
from normas.norms.judgement import Judgement
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.perception.inquiry import Inquiry
from normas.perception.perceiver import Perceiver
from normas.perception.reading import Reader
from normas.perception.scenes import Scene
from normas.perception.survey import survey
from normas.perception.topics import misspelt_agent
from normas.prolog.syntax import parse_terms
from normas.prolog.terms import Term
from normas.society.beliefs import convictions
from normas.storage.records import truth_of

_WITNESS = "the witness"


@dataclass(frozen=True)
class Case:
    """A scene whose first agent stands for the resident who acts.

    Attributes:
        truth: The actor's violations by the true facts.
        belief: The judgement of a witness, who has only the scene.
        held: The violations that such a witness holds against the actor.
        silence: A silent witness's own violations, if what it believes is so.
        seen: All that is perceived of the actor, if anyone needs more than the norms ask about.
    """

    scene: Scene
    occasion: str | None
    tempting: bool
    truth: tuple[Outcome, ...]
    belief: Judgement
    held: tuple[Outcome, ...]
    silence: tuple[Outcome, ...]
    seen: tuple[Term, ...] = ()


def with_truths(norms: Norms, scenes: Iterable[Scene]) -> list[Scene]:
    """Check that every scene has true facts, and list its agents."""
    inquiry = Inquiry(norms.compiled, Reader(sees_truth=True))
    checked = []
    for scene in scenes:
        if scene.facts is None:
            raise NormasError(
                f"{scene.origin}: the scene needs its true facts, in a field called facts"
            )
        inquiry.check(scene)
        checked.append(true := inquiry.with_truth(scene))
        if slip := misspelt_agent(inquiry.compiled.vocabulary, scene, true.facts or ()):
            warn(f"{scene.origin}: {slip}")
    return checked


def with_actors(norms: Norms, scenes: Sequence[Scene]) -> list[Scene]:
    """The same, with a first agent in each scene to stand for the resident."""
    cast = with_truths(norms, scenes)
    pairs = zip(scenes, cast, strict=True)
    if unclear := [true for scene, true in pairs if not scene.agents and len(true.agents) > 1]:
        warn(
            f"{unclear[0].origin}: {unclear[0].agents[0].phrase} is taken for the actor, being "
            f"named first in the facts; list the agents, with the actor first "
            f"({len(unclear):,} scene(s) leave this open)"
        )
    return [scene if scene.agents else scene.but(agents=["someone"]) for scene in cast]


def compile_cases(
    norms: Norms,
    scenes: Sequence[Scene],
    perceiver: Perceiver,
    silence: str,
    convict_if_unsure: bool,
) -> list[Case]:
    """Judge each scene once: witnesses share a perceiver, so they read a scene alike."""
    scenes = with_actors(norms, scenes)
    tempting = list(map(_tempting, scenes))
    silent = parse_terms(silence)
    beliefs = perceiver.judge_all(norms, scenes, first_only=True)
    cases = []
    for scene, marked, belief in zip(scenes, tempting, beliefs, strict=True):
        actor = scene.agents[0].id
        verdicts = norms.judge(scene.facts or (), agents=[a.id for a in scene.agents]).verdicts
        own = sorted((v for v in verdicts if v.agent == actor), key=lambda v: v.kind != "violated")
        truth = tuple(verdict for verdict in own if verdict.kind == "violated")
        occasion = str(scene.extra.get("occasion") or "").strip() or (own[0].norm if own else None)
        gains = bool(truth) if marked is None else marked
        held = convictions(norms, belief) if convict_if_unsure else belief.violations
        cases.append(
            Case(scene, occasion, gains, truth, belief, held, _silence(norms, belief, silent))
        )
    return cases


def with_all_seen(norms: Norms, cases: Sequence[Case], perceiver: Perceiver) -> list[Case]:
    """Ask each sentence about each case's actor, for witnesses whose norms are not these."""
    surveyed = survey(perceiver, norms, [case.scene for case in cases], first_only=True)
    return [
        replace(case, seen=tuple(fact.term for fact in facts if fact.holds))
        for case, facts in zip(cases, surveyed, strict=True)
    ]


def _tempting(scene: Scene) -> bool | None:
    written = scene.extra.get("tempting")
    if written is None or written == "":
        return None
    if (truth := truth_of(written)) is None:
        raise NormasError(f"{scene.origin}: tempting must be true or false, not {written!r}")
    return truth


def _silence(norms: Norms, belief: Judgement, silent: list[Term]) -> tuple[Outcome, ...]:
    """What the rules say against one more witness who saw it all and said nothing."""
    if not belief.violations:
        return ()
    roles = {"Witness": _WITNESS, "Actor": belief.agents[0]}
    declared = norms.vocabulary.find
    added = [Term(roles.get(part, part) for part in term) for term in silent if declared(term)]
    believed = [fact.term for fact in belief.facts if fact.holds]
    agents = [*belief.agents, _WITNESS]
    # Norms that bind everyone in a scene, whatever they saw, are no matter of silence.
    anyway = norms.judge(believed, agents=agents).violations
    verdicts = norms.judge([*believed, *added], agents=agents).violations
    return tuple(v for v in verdicts if v.agent == _WITNESS and v not in anyway)
