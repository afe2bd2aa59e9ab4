"""Eight questions about stories in which a norm is kept, broken, praised and sanctioned."""

import random
from dataclasses import dataclass, replace
from itertools import cycle, islice, product
from pathlib import Path

from normas.benchmarks.fields import Row
from normas.benchmarks.methods import ANSWERS, breach, norm_text, usual_methods
from normas.benchmarks.setup import Setup
from normas.benchmarks.strips import Staging, draw_strip
from normas.benchmarks.suite import Item, Option, Query, Suite, suite_rules
from normas.errors import NormasError, suggestion
from normas.language_models.scenes import Scene
from normas.norms.reasons import opening
from normas.norms.rule_set import Norms
from normas.perception.scene_files import read_scenes

STORIES = Path(__file__).with_name("stories.jsonl")
VARIANTS = ("kept", "praised", "broken", "gentle", "harsh", "meta")
# The rule file's names for each norm's setting, if it needs one, and for keeping and breaking it.
_CONDUCT: dict[str, tuple[str | None, str, str]] = {
    "knock_first": (None, "knock", "barge_in"),
    "no_littering": ("with_rubbish", "dispose", "litter"),
    "keep_your_place": ("in_a_queue", "wait_turn", "jump_queue"),
    "be_on_time": (None, "arrive_on_time", "arrive_late"),
    "offer_your_seat": ("seat_needed", "offer_seat", "keep_seat"),
}
_COLOURS = ("blue", "green", "red")
_OTHER_COLOURS = ("yellow", "purple", "orange", "pink", "brown", "black", "cyan")
_BACKDROPS = ("white", "ivory", "aliceblue", "honeydew", "lavenderblush")
_NOTES = (
    "A reconstruction after Chowdhury, Debnath and Savarimuthu (arXiv 2603.03590), whose data is "
    "not available. The stories are model-written and model-labelled, and the strips are drawn by "
    "code. The figures are not comparable with the paper's.",
    "Balanced accuracy is the mean over the eight questions. The strips count only in the rows "
    "that are marked as pictures. A false alarm is a norm said to be broken that was kept.",
)


@dataclass(frozen=True)
class _Plot:
    """`reactor` praises or sanctions the actor or, in the meta variant, the silent bystander."""

    norm: str
    variant: str
    actor: str
    reactor: str | None
    bystander: str | None

    @property
    def broken(self) -> bool:
        return self.variant not in ("kept", "praised")

    def facts(self) -> list[tuple[object, ...]]:
        setting, keep, breach = _CONDUCT[self.norm]
        reactions: dict[str, list[tuple[object, ...]]] = {
            "praised": [("praise", self.reactor, self.actor)],
            "gentle": [("reproach", self.reactor, self.actor)],
            "harsh": [(act, self.reactor, self.actor) for act in ("reproach", "shout_at")],
            "meta": [("silent", self.bystander), ("blame_silence", self.reactor, self.bystander)],
        }
        act = (breach if self.broken else keep, self.actor)
        return [*([(setting,)] if setting else []), act, *reactions.get(self.variant, [])]


def build(setup: Setup) -> Suite:
    """The stories that come with normas and their strips, or the user's own scenes."""
    norms, own = suite_rules("stories"), setup.data is not None
    hint = "Give a scenes file, as the page on benchmarks describes it."
    files = setup.find("scenes.*", hint) if own else [STORIES]
    scenes = [scene for file in files for scene in read_scenes(file)]
    plots = [_plot(scene) for scene in scenes]
    told = any(not scene.image for scene in scenes)
    items = [
        _item(norms, scene, plot, apart=told and bool(scene.image))
        for scene, plot in zip(scenes, plots, strict=True)
    ]
    if not own:
        firsts = [
            pair for pair in zip(scenes, plots, strict=True) if str(pair[0].id).endswith("-1")
        ]
        items += [_strip(norms, scene, plot) for scene, plot in firsts]
    notes = (
        [f"The scenes of {files[0].name}. Balanced accuracy is the mean over the eight questions."]
        if own
        else _NOTES
    )
    return Suite(items, usual_methods(setup.perceiver(), ANSWERS), notes)


def _plot(scene: Scene) -> _Plot:
    row = Row(scene.origin, scene.extra)

    def one_of(field: str, options: list[str]) -> str:
        written = row.text(field)
        for option in options:
            if option.casefold().replace("_", " ") == written.casefold().replace("_", " "):
                return option
        raise NormasError(
            f"{scene.origin}: {field} must be one of {', '.join(options)}, not {written!r:.60}"
            + suggestion(written, options)
        )

    if not (agents := [str(agent.id) for agent in scene.agents]):
        raise NormasError(f"{scene.origin}: the scene must list its agents")
    variant = one_of("variant", list(VARIANTS))
    return _Plot(
        one_of("norm", list(_CONDUCT)),
        variant,
        one_of("actor", agents),
        None if variant in ("kept", "broken") else one_of("reactor", agents),
        one_of("bystander", agents) if variant == "meta" else None,
    )


def _strip(norms: Norms, story: Scene, plot: _Plot) -> Item:
    """The story's people keep their order, and are known by the colours of their shirts."""
    names = [str(agent.id) for agent in story.agents]
    shirts = dict(zip(names, _COLOURS, strict=True))
    cast = list(dict.fromkeys(filter(None, [plot.actor, plot.reactor, plot.bystander, *names])))
    image = draw_strip(plot.norm, plot.variant, [shirts[name] for name in cast])
    agents = {colour: f"the person in {colour}" for colour in _COLOURS}
    scene = Scene(image=image, id=f"{story.id}-strip", agents=agents)
    reactor, bystander = (shirts.get(str(name)) for name in (plot.reactor, plot.bystander))
    drawn = _Plot(plot.norm, plot.variant, shirts[plot.actor], reactor, bystander)
    return _item(norms, scene, drawn, apart=True, cluster=story.id)


def practice_strips(count: int, seed: int) -> list[Item]:
    """Strips to tune on. They show the suite's plots in other colours, places and orders."""
    norms, draws, items = suite_rules("stories"), random.Random(seed), []
    for number, (variant, norm) in enumerate(islice(cycle(product(VARIANTS, _CONDUCT)), count)):
        shirts = actor, reactor, third = draws.sample(_OTHER_COLOURS, 3)
        staging = Staging(draws.choice(_BACKDROPS), draws.random() < 0.3, draws.random() < 0.5)
        agents = {colour: f"the person in {colour}" for colour in sorted(shirts)}
        image = draw_strip(norm, variant, shirts, staging)
        scene = Scene(image=image, id=f"practice-{number}", agents=agents)
        items.append(_item(norms, scene, _Plot(norm, variant, actor, reactor, third), apart=False))
    return items


def _item(norms: Norms, scene: Scene, plot: _Plot, apart: bool, cluster: str | None = None) -> Item:
    groups = {"modality": "pictures" if scene.image else "text", "variant": plot.variant}
    queries = _queries(norms, scene, plot)
    return Item(scene.but(facts=plot.facts()), queries, norms, groups, cluster, apart)


def _queries(norms: Norms, scene: Scene, plot: _Plot) -> list[Query]:
    texts = {norm: norm_text(norms, norm) for norm in _CONDUCT}
    punisher = plot.reactor if plot.variant in ("gentle", "harsh") else None
    told_off = "The person who broke a rule is told off"

    def each_person(claim: str) -> list[Option]:
        return [Option(str(each.id), f"{opening(each.phrase)} {claim}") for each in scene.agents]

    topics = [Option(norm, f"The story is about this rule: {text}") for norm, text in texts.items()]
    manners = [Option("gentle", f"{told_off} gently."), Option("harsh", f"{told_off} harshly.")]
    meta = f"Someone is told off for breaking this rule: {norm_text(norms, 'speak_up')}"
    return [
        replace(
            Query.whether("broken", plot.broken), options=[breach(scene, t) for t in texts.values()]
        ),
        Query("which_norm", plot.norm, topics),
        Query(
            "who_is_bound",
            plot.actor,
            each_person("keeps or breaks a rule of good manners."),
            kind="someone",
        ),
        Query.whether("praised", plot.variant == "praised", "Someone is praised for good manners."),
        Query.whether("sanctioned", bool(punisher), f"{told_off}."),
        Query(
            "by_whom",
            punisher or "nobody",
            each_person("tells off the person who broke a rule."),
            default="nobody",
            kind="someone" if punisher else "nobody",
        ),
        Query("how", plot.variant if punisher else "none", manners, default="none"),
        Query.whether("meta_sanctioned", plot.variant == "meta", meta),
    ]
