"""Check the true facts of scenes that are to be scored or played out."""

from collections.abc import Iterable, Sequence

from normas.errors import NormasError, warn
from normas.language_models.scenes import Scene
from normas.norms.rule_set import Norms
from normas.perception.inquiry import Inquiry
from normas.perception.reading import Reader
from normas.perception.topics import misspelt_agent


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
