"""What `normas monitor` does when some rows are stories or pictures."""

import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from normas.cli.perceiving import perceiving
from normas.errors import FailedAnswers, NormasError
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.norms.trace import TraceStep

if TYPE_CHECKING:
    from normas.language_models.scenes import Scene
    from normas.perception.perceiver import Perceiver


@dataclass(frozen=True)
class Diary:
    """The scenes of a file by step, and the perceiver that reads them."""

    scenes: dict[int, list["Scene"]]
    perceiver: "Perceiver"

    def add_rows(self, norms: Norms, file: Path, steps: Sequence[TraceStep]) -> None:
        """Take in the scenes of a file, and check each before any is read."""
        from normas.perception.diaries.scene import check_scene
        from normas.perception.scene_files import scene_of

        for rows in steps:
            for line, row in rows.scenes:
                try:
                    scene = scene_of(row, file, line)
                except NormasError as cause:
                    raise NormasError(f"{file}:{line}: {cause}") from None
                check_scene(self.perceiver.inquiry(norms.compiled), scene)
                self.scenes.setdefault(rows.step, []).append(scene)

    def add_frames(self, pictures: Path, story: str | None, agents: list[str]) -> list[TraceStep]:
        """Take in a strip or a folder of frames, and return a step for each frame."""
        frames = self.perceiver.follow(pictures, story=story, agents=agents)
        self.scenes.update({step: [frame] for step, frame in enumerate(frames, 1)})
        return [TraceStep(step, [], []) for step in self.scenes]

    def read(self, timeline: Monitor, rows: TraceStep) -> list[Outcome]:
        """Run a step. Its events are read too, so that their people are those of the stories."""
        scenes = self.scenes.get(rows.step, [])
        return timeline.read(scenes, self.perceiver, at=rows.step, events=rows.events)

    @staticmethod
    def spelling(timeline: Monitor, name: str) -> str:
        """A name as the timeline spells it, if that person is in the step just read."""
        from normas.perception.names import Names

        return str(Names(timeline.entry.agents if timeline.entry else ()).find(name) or name)


@contextmanager
def reading_diary(context: typer.Context) -> Iterator[Diary]:
    """An empty diary. What the block prints comes after any notice of failed answers."""
    results = io.StringIO()
    with perceiving(context) as perceiver, warnings.catch_warnings(), redirect_stdout(results):
        warnings.simplefilter("ignore", FailedAnswers)
        yield Diary({}, perceiver)
    sys.stdout.write(results.getvalue())
