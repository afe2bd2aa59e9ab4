"""Follow a diary under the rules in the editor, and show its duties on a timeline."""

import solara

from normas.logs.reading import LogOptions
from normas.views.app.jobs import request_button, use_request
from normas.views.app.typed_diary import Followed, follow
from normas.views.app.widgets import failure, preformatted, rendered, text_area, use_kept
from normas.views.app.workbench import Draft, Workbench
from normas.views.displays import html
from normas.views.duty_timeline import duty_figure

_DIARY = """\
1: Ines and Omar each borrowed a racket from the tennis club.
9: Omar handed his racket in at the club office.
20:"""
_HELP = (
    "A line for each entry: its step or date, a colon, and a story or an event such as "
    "borrow(ines). An empty entry lets time pass. With dates, a step is a day unless you or the "
    "rules say otherwise. The sample is written for loans.pl."
)
_CARDS = 50
_AUTOMATIC = "automatic"
_STEPS = {
    _AUTOMATIC: None,
    "a minute": "minute",
    "an hour": "hour",
    "a day": "day",
    "a week": "week",
}
_ORDERS = {_AUTOMATIC: None, "the day": True, "the month": False}


@solara.component
def DiaryTab(draft: Draft, is_broken: bool) -> None:
    """The diary, and under it the timeline, the outcomes and what was read."""
    diary = use_kept("diary", _DIARY)
    text = diary.value
    step, order = use_kept("step", _AUTOMATIC), use_kept("order", _AUTOMATIC)
    options = LogOptions(step=_STEPS[step.value], day_first=_ORDERS[order.value])
    following = use_request(
        lambda: follow(draft.load(), text, Workbench.current.perceiver, options),
        [draft, text, options],
    )
    with solara.Column(gap="6px"):
        text_area("A diary", diary, rows=5)
        solara.Text(_HELP, classes=["muted"])
        with solara.Row():
            solara.Select("A step is", list(_STEPS), step)
            solara.Select("Dates begin with", list(_ORDERS), order)
        if followed := request_button("Follow", following, "Reading the diary.", is_broken):
            _Timeline(followed)


@solara.component
def _Timeline(followed: Followed) -> None:
    if followed.notice:
        failure(followed.notice)
    if followed.outcomes or followed.duties:
        figure = duty_figure(followed.outcomes, followed.duties, followed.last, followed.clock)
        with solara.Div(classes=["timeline"]):
            solara.FigureMatplotlib(figure, format="png", dpi=110)
    else:
        solara.Info("No duty opened, and no norm was violated.", dense=True)
    cards = [outcome._repr_html_() for outcome in followed.outcomes[:_CARDS]]
    if (more := len(followed.outcomes) - _CARDS) > 0:
        cards.append(html("card", None, f"... and {more:,} more outcomes."))
    cards += [html("card", None, text) for text in followed.open_duties[:_CARDS]]
    rendered("".join(cards))
    preformatted("\n".join(entry.explain() for entry in followed.entries if entry.questions))
