"""Judge a story or a photo under the rules in the editor."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import solara

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.language_models.usage import Usage
from normas.norms.judgement import Judgement
from normas.views.app.jobs import request_button, use_request
from normas.views.app.widgets import failure, or_error, rendered, text_area, use_kept
from normas.views.app.workbench import MAX_PHOTO_BYTES, Draft, Workbench
from normas.views.pages import thumbnail

_STORY = "Ines flicked her empty can into the reeds. Omar shouted that she should be ashamed."
_PEOPLE = "People, if the model should not find them"


@solara.component_vue("photo_chooser.vue")
def _PhotoChooser(label: str, limit: int, event_choose: Callable[..., None]) -> None:
    """Takes a file by click, keyboard or drop. One past the limit is named and not sent."""


@solara.component
def SceneTab(draft: Draft, is_broken: bool) -> None:
    """The scene's fields, and the verdicts under them."""
    workbench = Workbench.current
    story = use_kept("story", _STORY)
    people, given = use_kept("people", ""), use_kept("given", "")
    photo: solara.Reactive[Path | None] = use_kept("photo", None)
    refusal, set_refusal = solara.use_state(None)
    typed = text, agents, facts, image = story.value, people.value, given.value, photo.value
    preview = solara.use_memo(lambda: image and thumbnail(image), [image])

    def judge() -> Judgement:
        scene = Scene(text, image=image, agents=agents, given=facts)
        if workbench.perceiver.asker.sees_truth:  # all that an oracle can know of a typed story
            scene = scene.but(facts=scene.given or None)
        judgement = workbench.perceiver.judge(draft.load(), scene)
        Usage.of(judgement.questions, judgement.failures).failure_notice()  # raises if all failed
        return judgement

    def take(file: dict[str, Any], data: Sequence[bytes] = ()) -> None:
        kept = or_error(lambda: workbench.keep_photo(file["name"], file["size"], b"".join(data)))
        set_refusal(kept if isinstance(kept, NormasError) else None)
        if isinstance(kept, Path):
            photo.value = kept
            if story.value == _STORY:
                story.value = ""

    judging = use_request(judge, [draft, *typed])
    solara.use_effect(lambda: set_refusal(None), [draft, *typed, judging.is_running])
    is_of_this_photo = judging.about is None or judging.about[-1] == image
    shows_it = isinstance(judging.result, Judgement) and judging.result.boxes
    with solara.Column(gap="6px"):
        text_area("A story", story)
        solara.InputText(_PEOPLE, people, continuous_update=True)
        solara.InputText("Known facts, such as emergency('Ines')", given, continuous_update=True)
        if preview and (judging.is_stale or not shows_it):
            solara.v.Html(
                tag="img", attributes={"src": preview, "alt": "The photo"}, class_="photo"
            )
        with solara.Row(style="align-items: center"):
            label = f"Choose {'another' if image else 'a'} photo, or drop one here"
            _PhotoChooser(label=label, limit=MAX_PHOTO_BYTES, event_choose=take)
            if image:
                solara.Button("Remove the photo", on_click=lambda: photo.set(None), text=True)
        if refusal:
            failure(refusal)
        waiting = "Reading the scene. The first time, the model is loaded."
        judgement = request_button("Judge", judging, waiting, is_broken)
        if judgement and is_of_this_photo:
            rendered(judgement._repr_html_())
