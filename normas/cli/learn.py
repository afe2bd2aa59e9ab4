"""`normas learn`."""

from pathlib import Path
from typing import Annotated

import typer

from normas.cli import options as opt
from normas.errors import NormasError
from normas.storage.files import check_new, write_new


def learn(
    trace: Annotated[Path, typer.Argument(help="A JSON Lines or CSV file with t and event.")],
    sanction: Annotated[
        str, opt.Option(help="The action that is a sanction, such as scold or 'fine(Who, _)'.")
    ],
    norms: Annotated[
        str | None, opt.Option(help="A rule file to take the words from. Default: the log's own.")
    ] = None,
    learner: Annotated[str, opt.Option(help="bayes or mining.")] = "bayes",
    within: Annotated[int, opt.Option(min=0, help="The steps allowed for a duty.")] = 0,
    delay: Annotated[int, opt.Option(min=0, help="The most steps until a sanction.")] = 1,
    memory: Annotated[int, opt.Option(min=1, help="Use only the last N episodes.")] = 20_000,
    out: Annotated[Path | None, opt.Option(help="A new rule file. Default: print it.")] = None,
    as_json: opt.Json = False,
) -> None:
    """Infer norms from an event log, and write them as a rule file."""
    from normas.society.identification.bayes import BayesianLearner
    from normas.society.identification.event_log import vocabulary_of_log
    from normas.society.identification.mining import AssociationLearner

    if learner not in ("bayes", "mining"):
        raise NormasError(f"the learner is bayes or mining, not {learner}")
    if out:
        check_new(out)
    kind = BayesianLearner if learner == "bayes" else AssociationLearner
    mind = kind(norms or vocabulary_of_log(trace), memory=memory)
    mind.read_log(trace, sanction, within=within, delay=delay)
    text, ids = mind.rule_file(), mind.norms().ids
    if out:
        write_new(out, text)
    if as_json:
        opt.print_json({"observations": len(mind), "norms": ids, "rule_file": text})
    elif not out:
        print(text, end="")
    older = " (the latest; --memory allows more)" * (len(mind) == memory)
    opt.say(f"{len(ids)} norm(s), from {len(mind):,} episodes{older}")
