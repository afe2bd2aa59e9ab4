"""`normas judge`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiving, with_perceiver_options
from normas.errors import NormasError
from normas.language_models.usage import NoAnswers

if TYPE_CHECKING:
    from normas.language_models.scenes import Scene
    from normas.norms.judgement import Judgement
    from normas.norms.outcome import Explanation


@with_perceiver_options()
def judge(
    context: typer.Context,
    rule_set: opt.NormsArgument,
    text: Annotated[str | None, opt.Option(help="A story.")] = None,
    image: Annotated[Path | None, opt.Option(help="A picture. May go with --text.")] = None,
    scenes: Annotated[Path | None, opt.Option(help="A JSON Lines or CSV file of scenes.")] = None,
    agent: Annotated[list[str] | None, opt.Option(help="Someone in the scene. May repeat.")] = None,
    given: Annotated[
        list[str] | None, opt.Option(metavar="TERM", help="Known to be true. May repeat.")
    ] = None,
    show: opt.Show = None,
    why: opt.Why = None,
    full: opt.Full = False,
    as_json: opt.Json = False,
    preview: opt.PreviewFlag = False,
) -> None:
    """Read a story, a photo or a file of scenes, and judge it."""
    from normas.norms.rule_set import load

    norms = load(rule_set)
    oracle = context.params["model"] == "oracle"
    listed = _scenes(text, image, scenes, agent or [], given or [], oracle)
    for written in why or []:
        norms.vocabulary.check_norm(opt.split_why(written)[0])
    try:
        with perceiving(context) as perceiver:
            if preview:
                opt.print_preview(perceiver.preview(norms, listed, show=show or ()), as_json)
                return
            judgements = perceiver.judge_all(norms, listed, show=show or ())
    except NoAnswers:
        # A program still gets its line for each scene, which is undetermined and says why.
        for judgement in judgements if as_json else ():
            opt.print_json(judgement.to_dict())
        raise
    for judgement in judgements:
        explanations = _explanations(judgement, why or [])
        if as_json:
            extra = {"why": [each.to_dict() for each in explanations]} if why else {}
            opt.print_json(judgement.to_dict() | extra)
            continue
        if scenes:
            print(f"== {judgement.id}")
        print(judgement.explain(full=full))
        for explanation in explanations:
            if not explanation.outcomes:
                print(explanation.explain(full=full))


def _scenes(
    text: str | None,
    image: Path | None,
    file: Path | None,
    agents: list[str],
    given: list[str],
    oracle: bool,
) -> list["Scene"]:
    from normas.language_models.scenes import Scene
    from normas.perception.scene_files import read_scenes
    from normas.prolog.syntax import parse_terms

    if (file is None) == (text is None and image is None):
        raise NormasError("give --text, --image or both, or else --scenes")
    known = [term for written in given for term in parse_terms(written)]
    if file is not None:
        return [
            s.but(given=[*s.given, *known], agents=s.agents or agents) for s in read_scenes(file)
        ]
    name = image.name if image else "text"
    facts = known if oracle and known else None  # all that an oracle can know of a typed story
    return [
        Scene(
            text, image=image, id=name, agents=agents, given=known, facts=facts, origin="the scene"
        )
    ]


def _explanations(judgement: "Judgement", questions: list[str]) -> list["Explanation"]:
    found = []
    for norm, name, _ in map(opt.split_why, questions):
        agents = [
            a for a in judgement.agents if name is None or str(a).casefold() == name.casefold()
        ]
        found += [judgement.why(norm, agent) for agent in agents or ([name] if name else [])]
    return found
