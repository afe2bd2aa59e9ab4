"""The page on which a rule file is edited, and tried on a story or a photo."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import solara
import solara.lab

from normas.errors import NormasError, Problem, RuleFileError
from normas.norms.judgement import Judgement
from normas.norms.rule_set import Norms
from normas.norms.sources import library_names
from normas.perception.scenes import Scene
from normas.storage.pictures import load_picture
from normas.verification.verify import verify
from normas.views.app.widgets import (
    Waiting,
    failure,
    or_error,
    preformatted,
    rendered,
    this_visit,
    use_kept,
)
from normas.views.app.workbench import MAX_PHOTO_BYTES, Draft, Workbench

_STORY = "Ines flicked her empty can into the reeds. Omar shouted that she should be ashamed."
_LISTED_PROBLEMS = 5


@dataclass(frozen=True)
class Checked:
    """What `normas check` would say of a draft. Each finding is an error or a warning."""

    norms: Norms | None
    verdict: str
    findings: list[tuple[str, Problem]]

    @classmethod
    def of(cls, draft: Draft) -> "Checked":
        """Load a draft, lint it and run its examples."""
        try:
            norms = draft.load()
            warnings, examples = norms.warnings(), norms.run_examples()
        except RuleFileError as refused:
            return cls(None, "The rules do not load.", [("error", p) for p in refused.problems])
        except NormasError as error:
            return cls(None, str(error), [])
        failed = [
            Problem(each.file, each.line, f"this example fails: {'; '.join(each.faults)}")
            for each in examples
            if not each.passed
        ]
        passed = f"{len(examples) - len(failed)} of {len(examples)} examples pass"
        findings = [("warning", problem) for problem in (*failed, *warnings)]
        return cls(norms, f"{len(norms.ids)} norms, {passed}.", findings)


@solara.component_vue("editor.vue")
def _Editor(
    first_text: str, marks: list[dict[str, Any]], event_edit: Callable[[str], None]
) -> None:
    """The browser owns the text once it has it, so that a slow reply undoes no typing."""


@solara.component
def Playground(draft: "solara.Reactive[Draft]", run_town: Callable[[], None] | None) -> None:
    """The rules on the left, and a scene on the right."""
    checked = solara.use_memo(lambda: Checked.of(draft.value), [draft.value])
    with solara.Div(classes=["playground"]):
        _Rules(draft, checked, run_town)
        _Scene(checked.norms)


@solara.component
def _Rules(
    draft: "solara.Reactive[Draft]", checked: Checked, run_town: Callable[[], None] | None
) -> None:
    now = draft.value
    reverts, set_reverts = solara.use_state(0)
    first_text = solara.use_memo(lambda: now.text, [now.path, reverts])
    marks = [
        {"line": problem.line, "kind": kind, "message": problem.message}
        for kind, problem in checked.findings
        if problem.file == now.name
    ]
    workbench, visit = Workbench.current, this_visit()
    names = [*dict.fromkeys([workbench.first_draft.name, *(f"{n}.pl" for n in library_names())])]

    def edit(text: str) -> None:
        draft.value = visit.keep(replace(now, text=text))

    def open_other(name: str) -> None:
        draft.value = visit.keep(visit.edits.get(name) or workbench.on_disk(name))

    def revert() -> None:
        draft.value = visit.keep(workbench.on_disk(now.name))
        set_reverts(reverts + 1)

    with solara.Column(gap="6px"):
        with solara.Row(style="align-items: center; flex-wrap: wrap"):
            label = "Rule file (edited)" if now.is_edited else "Rule file"
            solara.Select(label, values=names, value=now.name, on_value=open_other)
            solara.Button("Revert", on_click=revert, disabled=not now.is_edited)
            solara.FileDownload(now.text, now.path.name, label="Download", mime_type="text/plain")
            if run_town:
                solara.Button("Run the town", on_click=run_town, disabled=checked.norms is None)
        _Editor(first_text=first_text, marks=marks, event_edit=edit).key(f"{now.name} {reverts}")
        lines = [checked.verdict, *(str(p) for _, p in checked.findings[:_LISTED_PROBLEMS])]
        alert = (
            solara.Error
            if checked.norms is None
            else solara.Warning
            if lines[1:]
            else solara.Success
        )
        alert(children=[preformatted("\n".join(lines))], dense=True)
        _Verification(checked.norms)


@solara.component
def _Verification(norms: Norms | None) -> None:
    def search() -> tuple[Norms, Any]:
        assert norms is not None
        return norms, or_error(lambda: verify(norms))

    searching = solara.lab.use_task(search, dependencies=None, prefer_threaded=True)
    solara.Button("Verify", on_click=searching, disabled=norms is None or searching.pending)
    if searching.pending:
        Waiting("Searching for dilemmas, conflicts and idle norms.")
    elif searching.finished and searching.value[0] is norms:
        found = searching.value[1]
        failure(found) if isinstance(found, NormasError) else preformatted(str(found))


@solara.component
def _Scene(norms: Norms | None) -> None:
    workbench = Workbench.current
    story = use_kept("story", _STORY)
    people, given = use_kept("people", ""), use_kept("given", "")
    photo: solara.Reactive[Path | NormasError | None] = use_kept("photo", None)
    image = photo.value if isinstance(photo.value, Path) else None
    preview = solara.use_memo(lambda: image and load_picture(image), [image])
    inputs = norms, story.value, people.value, given.value, image

    def judge() -> Judgement:
        assert norms is not None
        scene = Scene(story.value, image=image, agents=people.value, given=given.value)
        if workbench.perceiver.asker.sees_truth:  # all that an oracle can know of a typed story
            scene = scene.but(facts=scene.given or None)
        return workbench.perceiver.judge(norms, scene)

    def take(file: Any) -> None:
        if file["size"] > MAX_PHOTO_BYTES:
            limit = f"the limit of {MAX_PHOTO_BYTES >> 20} MB"
            photo.value = NormasError(f"{file['name']}: the file is larger than {limit}")
            return
        kept = or_error(lambda: workbench.keep_photo(file["name"], file["file_obj"].read()))
        if story.value == _STORY and isinstance(kept, Path):
            story.value = ""
        photo.value = kept  # last: it removes the drop zone, which cancels this thread

    judging = solara.lab.use_task(
        lambda: (inputs, or_error(judge)), dependencies=None, prefer_threaded=True
    )
    with solara.Column(gap="6px"):
        solara.v.Textarea(
            label="A story",
            v_model=story.value,
            on_v_model=story.set,
            rows=3,
            outlined=True,
            hide_details=True,
        )
        with solara.Row():
            solara.InputText("People, if the model should not find them", people)
            solara.InputText("Known facts, such as emergency('Ines')", given)
        if preview:
            with solara.Row(style="align-items: flex-start"):
                solara.Image(preview, classes=["photo"])
                solara.Button("Remove the photo", on_click=lambda: photo.set(None), text=True)
        else:
            solara.FileDrop("Or drop a photo here", on_file=take)
        if isinstance(photo.value, NormasError):
            failure(photo.value)
        solara.Button(
            "Judge", on_click=judging, color="primary", disabled=norms is None or judging.pending
        )
        if judging.pending:
            Waiting("Reading the scene. The first time, the model is loaded.")
        elif judging.finished:
            judged, result = judging.value
            if judged != inputs:
                solara.Info("The rules or the scene have changed since. Judge again.", dense=True)
            if isinstance(result, NormasError):
                failure(result)
            else:
                if result.failures:
                    failure(f"{len(result.failures)} answer(s) failed: {result.failures[0]}")
                rendered(result._repr_html_())
