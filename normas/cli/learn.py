"""`normas learn`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from normas.cli import log_options as logs
from normas.cli import options as opt
from normas.errors import NormasError
from normas.storage.files import check_new, write_new


def learn(
    trace: Annotated[Path, typer.Argument(help=logs.LOG_FORMATS)],
    sanction: Annotated[
        str, opt.Option(help="The action that is a sanction, such as scold or 'fine(Who, _)'.")
    ],
    norms: Annotated[
        str | None, opt.Option(help="A rule file to take the words from. Default: the log's own.")
    ] = None,
    learner: Annotated[str, opt.Option(help="bayes or mining.")] = "bayes",
    within: Annotated[
        int | None, opt.Option(min=0, help="The steps allowed for a duty. Default: learned.")
    ] = None,
    delay: Annotated[
        int | None, opt.Option(min=0, help="The most steps until a sanction. Default: learned.")
    ] = None,
    memory: Annotated[int, opt.Option(min=1, help="Use only the last N episodes.")] = 20_000,
    out: Annotated[Path | None, opt.Option(help="A new rule file. Default: print it.")] = None,
    as_json: opt.Json = False,
    step: logs.Step = None,
    case: logs.Column = None,
    activity: logs.Column = None,
    time: logs.Column = None,
    day_first: logs.DayFirst = None,
    time_as: logs.TimeAs = None,
    sheet: logs.Sheets = None,
) -> None:
    """Infer norms from an event log, and write them as a rule file."""
    from normas.learning.bayes import BayesianLearner
    from normas.learning.event_log import vocabulary_of_log
    from normas.learning.mining import AssociationLearner
    from normas.logs.reading import LogOptions
    from normas.storage.event_files import twice_readable

    if learner not in ("bayes", "mining"):
        raise NormasError(f"the learner is bayes or mining, not {learner}")
    if out:
        check_new(out)
    kind = BayesianLearner if learner == "bayes" else AssociationLearner
    options: dict[str, Any] = {"case": case, "activity": activity, "time": time}
    options |= {"step": step, "day_first": day_first, "time_as": time_as, "sheet": sheet}
    with twice_readable(trace) as log:
        mind = kind(norms or vocabulary_of_log(log, LogOptions(**options)), memory=memory)
        mind.read_log(log, sanction, within=within, delay=delay, **options)
    text, ids = mind.rule_file(), mind.norms().ids
    if out:
        write_new(out, text)
    if as_json:
        opt.print_json({"observations": len(mind), "norms": ids, "rule_file": text})
    elif not out:
        print(text, end="")
    older = " (the latest; --memory allows more)" * (len(mind) == memory)
    opt.say(f"{len(ids)} norm(s), from {len(mind):,} episodes{older}")
    if not ids:
        opt.say(f"No norm was learned, since {mind.why_none()}.")
