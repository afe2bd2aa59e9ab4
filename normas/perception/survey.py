"""Ask every sentence about a scene, for someone who cannot know which of them matter."""

from collections.abc import Sequence
from itertools import islice

from normas.norms.judgement import Fact
from normas.norms.rule_set import Norms
from normas.perception.dialogue import conduct, together
from normas.perception.inquiry import Inquiry
from normas.perception.perceiver import Perceiver
from normas.perception.scenes import Scene
from normas.perception.topics import find_topics, stated_terms

_SCENES_AT_ONCE = 256


def survey(
    perceiver: Perceiver, norms: Norms, scenes: Sequence[Scene], first_only: bool = False
) -> list[list[Fact]]:
    """For each scene, which lists its agents, what is so or unknown about them or the first."""
    asker, reader, compiled = perceiver.asker, perceiver.reader, norms.compiled
    inquiry = Inquiry(compiled, reader)
    found = []
    for start in range(0, len(scenes), _SCENES_AT_ONCE):
        asked = []
        for scene in scenes[start : start + _SCENES_AT_ONCE]:
            scene = inquiry.with_truth(scene) if asker.sees_truth else scene
            agents = scene.agents[: 1 if first_only else None]
            given = stated_terms(compiled.vocabulary, scene.given, scene.agents)
            asked.append((scene, given, find_topics(compiled.vocabulary, agents, given)))
        reading = (reader.read(scene, topic) for scene, _, topics in asked for topic in topics)
        readings = iter(conduct(together(reading), asker.ask))
        for _, given, topics in asked:
            read = [fact for each in islice(readings, len(topics)) for fact in each.facts]
            known = [Fact(term, True, 1.0, "") for term in given]
            found.append([fact for fact in (*known, *read) if fact.holds is not False])
    return found
