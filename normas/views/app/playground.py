"""The page on which a rule file is edited, and tried on a scene or a diary."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import solara

from normas.errors import NormasError, Problem, RuleFileError
from normas.norms.sources import library_names
from normas.verification.verify import verify
from normas.views.app.diary_tab import DiaryTab
from normas.views.app.jobs import Waiting, use_job
from normas.views.app.prose_tab import ProseTab
from normas.views.app.scene_tab import SceneTab
from normas.views.app.widgets import failure, preformatted, this_visit, use_kept
from normas.views.app.workbench import Draft, Workbench

_SCENE, _DIARY, _PROSE = "A scene", "A diary", "Rules from prose"
_LISTED_PROBLEMS = 5


@dataclass(frozen=True)
class Checked:
    """What `normas check` would say of a draft. Each finding is an error or a warning."""

    loads: bool
    verdict: str
    findings: list[tuple[str, Problem]]

    @classmethod
    def of(cls, draft: Draft) -> "Checked":
        """Load a draft, lint it and run its examples."""
        try:
            norms = draft.load()
            warnings, examples = norms.warnings(), norms.run_examples()
        except RuleFileError as refused:
            return cls(False, "The rules do not load.", [("error", p) for p in refused.problems])
        except NormasError as error:
            return cls(False, str(error), [])
        failed = [
            Problem(each.file, each.line, f"this example fails: {'; '.join(each.faults)}")
            for each in examples
            if not each.passed
        ]
        passed = f"{len(examples) - len(failed)} of {len(examples)} examples pass"
        findings = [("warning", problem) for problem in (*failed, *warnings)]
        size = "1 norm" if len(norms.ids) == 1 else f"{len(norms.ids)} norms"
        return cls(True, f"{size}, {passed}.", findings)


@solara.component_vue("editor.vue")
def _Editor(
    first_text: str,
    marks: list[dict[str, Any]],
    event_keep: Callable[[str], object],
    event_edit: Callable[[str], None],
) -> None:
    """The browser owns the text once it has it, so that a slow reply undoes no typing."""


@solara.component
def Playground(draft: "solara.Reactive[Draft]", run_model: Callable[[], None] | None) -> None:
    """The rules on the left, and what they are tried on to the right."""
    now, visit, tab = draft.value, this_visit(), use_kept("tab", _SCENE)
    checked = use_job(lambda _: Checked.of(now), [now], at_once=True).result
    is_broken = checked is not None and not checked.loads
    with solara.Div(classes=["playground"]):
        _Rules(draft, checked, run_model)
        with solara.Column(gap="10px"):
            solara.ToggleButtonsSingle(tab, values=[_SCENE, _DIARY, _PROSE], dense=True)
            # All stay alive, so that a look at another loses no result.
            with solara.Div(classes=["hidden"] * (tab.value != _SCENE)):
                SceneTab(now, is_broken)
            with solara.Div(classes=["hidden"] * (tab.value != _DIARY)):
                DiaryTab(now, is_broken)
            with solara.Div(classes=["hidden"] * (tab.value != _PROSE)):
                ProseTab(lambda text: draft.set(visit.keep_new(text)))


@solara.component
def _Rules(
    draft: "solara.Reactive[Draft]", checked: Checked | None, run_model: Callable[[], None] | None
) -> None:
    """`checked` is None while the check is in progress."""
    now = draft.value
    reverts, set_reverts = solara.use_state(0)
    first_text = solara.use_memo(lambda: now.text, [now.path, reverts])
    is_broken = checked is not None and not checked.loads
    marks = [
        {"line": problem.line, "kind": kind, "message": problem.message}
        for kind, problem in (checked.findings if checked else ())
        if problem.file == now.name
    ]
    workbench, visit = Workbench.current, this_visit()
    library = [f"{name}.pl" for name in library_names()]
    files = [*dict.fromkeys([workbench.first_draft.name, *visit.edits, *library])]

    def keep(text: str) -> Draft:
        return visit.keep(replace(now, text=text))

    def edit(text: str) -> None:
        draft.value = keep(text)

    def open_other(name: str) -> None:
        draft.value = visit.keep(visit.edits.get(name) or workbench.on_disk(name))

    def revert() -> None:
        draft.value = visit.keep(workbench.on_disk(now.name))
        set_reverts(reverts + 1)

    with solara.Column(gap="6px"):
        with solara.Row(style="align-items: center; flex-wrap: wrap"):
            label = "Rule file (edited)" if now.is_edited else "Rule file"
            solara.Select(label, values=files, value=now.name, on_value=open_other)
            solara.Button("Revert", on_click=revert, disabled=now.saved in (None, now.text))
            solara.FileDownload(now.text, now.path.name, label="Download", mime_type="text/plain")
            if run_model:
                label = f"Run the {workbench.maker.name.replace('_', ' ')}"
                solara.Button(label, on_click=run_model, disabled=is_broken)
        editor = _Editor(first_text=first_text, marks=marks, event_keep=keep, event_edit=edit)
        editor.key(f"{now.name} {reverts}")
        _Findings(checked)
        _Verification(now, is_broken)


@solara.component
def _Findings(checked: Checked | None) -> None:
    if checked is None:
        solara.Info("Checking the rules.", dense=True)
        return
    lines = [checked.verdict, *(str(p) for _, p in checked.findings[:_LISTED_PROBLEMS])]
    if not checked.loads:
        alert = solara.Error
    else:
        alert = solara.Warning if checked.findings else solara.Success
    alert(children=[preformatted("\n".join(lines))], dense=True)


@solara.component
def _Verification(draft: Draft, is_broken: bool) -> None:
    search = use_job(lambda _: verify(draft.load()), [draft])
    solara.Button("Verify", on_click=search.start, disabled=is_broken or search.is_running)
    if search.is_running:
        Waiting("Searching for dilemmas, conflicts and idle norms.")
    elif isinstance(search.result, NormasError) and not search.is_stale:
        failure(search.result)
    elif search.result is not None and not search.is_stale:
        preformatted(str(search.result))
