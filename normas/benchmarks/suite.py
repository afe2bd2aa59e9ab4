"""What a suite is made of: items with known answers, and methods that attempt them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel

from normas.experiments.statistics import Rate
from normas.language_models.scenes import Scene
from normas.norms.rule_set import Norms, load
from normas.prolog.loading import LOGIC

YES, NO = "yes", "no"


class Option(NamedTuple):
    """An answer, the claim that says it outright, and the norm's text if the claim needs it.

    If `by_denial` is set, it is the model's no to the claim that gives the answer.
    """

    answer: str
    claim: str
    rule: str = ""
    by_denial: bool = False


@dataclass(frozen=True)
class Query:
    """One question about an item.

    Attributes:
        truth: The right answer.
        options: The answers, for a method that asks outright.
        default: The answer if no option is so. Without one, the likeliest option is taken.
        kind: The class that balanced accuracy counts the item in. By default, the truth.
        scored: Whether it counts in the suite's figures. If not, it is only reported.
    """

    name: str
    truth: str
    options: Sequence[Option] = ()
    default: str | None = None
    kind: str | None = None
    scored: bool = True

    @classmethod
    def whether(
        cls, name: str, truth: bool, claim: str = "", rule: str = "", *, scored: bool = True
    ) -> "Query":
        """A question whose answer is yes if the claim is so. Its options may be added later."""
        options = [Option(YES, claim, rule)] if claim else []
        return cls(name, YES if truth else NO, options, NO, scored=scored)


@dataclass(frozen=True)
class Item:
    """A scene and its questions. False alarms are counted on the first of them.

    Attributes:
        groups: What results are broken down by.
        cluster: Items that share one are sampled, and resampled, together.
        apart: The item is reported in its groups, but is left out of the suite's figures.
    """

    scene: Scene
    queries: Sequence[Query]
    norms: Norms | None = None
    groups: Mapping[str, str] = field(default_factory=dict)
    cluster: str | None = None
    apart: bool = False

    @property
    def id(self) -> str:
        """The scene's id."""
        return str(self.scene.id)

    @property
    def unit(self) -> str:
        """The cluster, of which the item may be the only member."""
        return self.cluster or self.id


class Attempt(BaseModel):
    """What one method made of one item. An answer of None is undetermined.

    Attributes:
        leanings: For each question, the likeliest option and its probability.
        trail: Labelled steps from the scene to the answers, for people to read.
        boxes: Where each person is in a picture. `accused` are those found to violate a norm.
    """

    answers: dict[str, str | None]
    leanings: dict[str, tuple[str, float]] = {}
    questions: int = 0
    failures: list[str] = []
    trail: list[tuple[str, str]] = []
    boxes: dict[str, tuple[float, ...]] = {}
    accused: list[str] = []


class Record(Attempt):
    """An attempt as it is stored. Time, calls and tokens are its share of its batch's."""

    item: str
    method: str
    truths: dict[str, str]
    seconds: float = 0.0
    calls: float = 0.0
    tokens: float = 0.0
    models: list[str] = []


Method = Callable[[Sequence[Item]], Sequence[Attempt]]


@dataclass(frozen=True)
class Suite:
    """Items and methods.

    Attributes:
        notes: What a reader of the figures should know, with the credit for the data.
        compared: The method under test, and the one that it is held against.
        settings: Whatever else the methods' answers depend on.
        measures: Further figures, from one method's records.
    """

    items: Sequence[Item]
    methods: Mapping[str, Method]
    notes: Sequence[str]
    compared: tuple[str, str] = ("hybrid", "direct")
    settings: Mapping[str, Any] = field(default_factory=dict)
    measures: Callable[[Sequence[Record]], Mapping[str, Rate]] | None = None


def suite_rules(name: str) -> Norms:
    """The rule file of one of the suites that come with normas."""
    return load(LOGIC / "benchmarks" / f"{name}.pl")
