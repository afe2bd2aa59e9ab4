"""Draft a rule file from prose, and open it in the editor."""

from collections.abc import Callable

import solara

from normas.views.app.jobs import request_button, use_request
from normas.views.app.widgets import rendered, text_area, use_kept
from normas.views.app.workbench import Workbench

_PROSE = "Do not park on the grass, unless you are unloading. The fine is 20 euros."


@solara.component
def ProseTab(on_open: Callable[[str], None]) -> None:
    """The prose, and under it what was understood. `on_open` gets the rule file's text."""
    prose = use_kept("prose", _PROSE)
    text = prose.value
    drafting = use_request(lambda: Workbench.current.drafter.draft(text), [text])
    with solara.Column(gap="6px"):
        text_area("Rules in English", prose, rows=5)
        if drafted := request_button("Draft", drafting, "Reading the prose."):
            rendered(drafted._repr_html_())
            solara.Button("Open it in the editor", on_click=lambda: on_open(drafted.text))
