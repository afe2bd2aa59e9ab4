"""The result of judging one situation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from normas.norms.outcome import Batch, Explanation, Outcome
from normas.norms.reasons import Narrator, opening, with_quote
from normas.norms.situation import Situation
from normas.norms.vocabulary import checked_argument
from normas.prolog.terms import Term, on_one_line, term_text

_TRUTH = {"yes": True, "no": False, "unknown": None}
_NOBODY = "Nobody is in the scene, so no norm applies."
_WORDS = {True: "yes", False: "no", None: "unknown"}


@dataclass(frozen=True)
class Fact:
    """An action or a fact of a situation.

    Attributes:
        term: Such as `litter(ann)`.
        holds: Whether it is so, or None if that is unknown.
        probability: That it is so, or None if nobody gave one.
        sentence: The term in the rule file's words.
        stated: The probability is only a model's plain yes or no.
        quote: The words of the story that show it, if a model gave them.
    """

    term: Term
    holds: bool | None
    probability: float | None
    sentence: str
    stated: bool = False
    quote: str = ""

    def to_dict(self) -> dict[str, Any]:
        """The fact as the command line writes it in JSON."""
        fields = {**vars(self), "term": term_text(self.term)}
        if not self.quote:
            del fields["quote"]
        return fields

    def line(self) -> str:
        """Its probability, or `said` if it has none but a model's word, and then its words."""
        chance = "" if self.probability is None else f"{self.probability:.2f}"
        words = with_quote(self.sentence, self.quote)
        return f"{'said' if self.stated else chance:<4}  {on_one_line(words)}"


@dataclass(frozen=True)
class Shown:
    """A solution of a goal that you asked to be shown.

    Attributes:
        goal: The goal, with its variables filled in.
        holds: Whether it is so, or None if that is unknown.
        step: The step in which that changed, or None in a situation.
        probability: That it is so, if that is known.
    """

    goal: str
    holds: bool | None
    step: int | None = None
    probability: float | None = None

    @classmethod
    def from_engine(
        cls, goal: Any, holds: str, probability: Any = None, step: int | None = None
    ) -> "Shown":
        """Build one from the arguments of the engine's `shown` term."""
        return cls(term_text(goal), _TRUTH[holds], step, as_probability(probability))

    def to_dict(self) -> dict[str, Any]:
        """The solution as the command line writes it in JSON."""
        if self.step is not None:
            chance = {"probability": self.probability} if self.holds is None else {}
            return {"t": self.step, "shown": self.goal, "holds": self.holds, **chance}
        return {"shown": self.goal, "holds": self.holds, "probability": self.probability}


@dataclass(frozen=True)
class Judgement:
    """Verdicts on one situation, with the facts that they were drawn from.

    Attributes:
        verdicts: An outcome for each norm and agent that has one. Violations come first.
        facts: What was given or read, each with whether it holds.
        shown: The solutions of the goals that you asked to be shown.
        agents: Everyone in the situation.
        id: The scene's, if it has one.
        questions: How many questions the model needed, cached or not.
        failures: The cause of each answer that failed.
        boxes: For a picture: each agent's left, top, right and bottom, as fractions of it.
        too_small: How many people in the picture were too small to judge.

    Examples:
        >>> import normas
        >>> judgement = normas.load("everyday").judge(["arrive_late(Ann)"])
        >>> judgement.violations
        (<violated be_on_time arrive_late('Ann')>,)
        >>> judgement.explain().splitlines()[:2]
        ['Facts:', '  yes     1.00  Ann arrived late.']
        >>> judgement.why("no_littering", "Ann").outcomes
        ()
        >>> judgement.to_dict()["verdicts"][0]["outcome"]
        'violated'
    """

    verdicts: tuple[Outcome, ...]
    facts: tuple[Fact, ...]
    shown: tuple[Shown, ...]
    agents: tuple[Any, ...]
    _narrator: Narrator = field(repr=False, compare=False)
    _situation: Situation = field(repr=False, compare=False)
    id: str | None = None
    questions: int = 0
    failures: tuple[str, ...] = ()
    boxes: Mapping[Any, tuple[float, ...]] = field(default_factory=dict, hash=False)
    too_small: int = 0
    _picture: Path | None = field(default=None, repr=False, compare=False)

    @property
    def violations(self) -> tuple[Outcome, ...]:
        """The verdicts whose kind is `violated`."""
        return tuple(verdict for verdict in self.verdicts if verdict.kind == "violated")

    def why(self, norm: str, agent: Any) -> Explanation:
        """Explain why an agent did, or did not, violate a norm.

        Args:
            norm: The norm's id.
            agent: The agent's name.

        Returns:
            An explanation, which prints as plain sentences.

        Raises:
            NormasError: The rule set has no such norm.
        """
        compiled = self._narrator.compiled
        norm, agent = compiled.vocabulary.check_norm(norm), checked_argument(agent)

        def why_not() -> Any:
            return compiled.why_not(self._situation, norm, agent)

        return Explanation.of(self._narrator, norm, agent, self.verdicts, why_not)

    def explain(self, *, full: bool = False) -> str:
        """Put the facts, verdicts and reasons into plain sentences.

        Args:
            full: Also list the facts and exceptions that did not hold, and cut no list short.

        Returns:
            The lines, as one text.
        """
        lines = ["Facts:"]
        for fact in self.facts:
            if full or fact.holds is not False:
                lines.append(f"  {_WORDS[fact.holds]:<7} {fact.line()}")
        if len(lines) == 1:
            lines = ["Facts: none that the rules speak of."]
        lines += [f"Shown: {each.goal}: {_WORDS[each.holds]}" for each in self.shown]
        lines += [verdict.explain(full=full) for verdict in self.verdicts]
        return "\n".join([*self._warnings(), *lines, *self._remarks()])

    def _warnings(self) -> list[str]:
        if not self.failures:
            return []
        return [f"{len(self.failures)} answer(s) failed, such as: {self.failures[0]}"]

    def _remarks(self) -> list[str]:
        lines = [too_small_notice(self.too_small)] if self.too_small else []
        if not any(verdict.kind in ("violated", "undetermined") for verdict in self.verdicts):
            lines.append("No norm was violated." if self.agents or self.facts else _NOBODY)
        return lines

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        numbers = {agent: number for number, agent in enumerate(self.boxes, 1)}
        picture = self._drawn(numbers)
        headings = {a: f"{n}. {opening(self._narrator.name(a))}" for a, n in numbers.items()}
        cards: dict[str, list[tuple[str | None, str]]] = {each: [] for each in headings.values()}
        for verdict in self.verdicts:
            heading = headings.get(verdict.agent, "Others" if headings else "")
            cards.setdefault(heading, []).append((verdict.kind, verdict.explain()))
        cards = {heading: own or [(None, "No violation.")] for heading, own in cards.items()}
        return html("judgement", self, self._warnings(), cards, self._remarks(), picture)

    def _drawn(self, numbers: Mapping[Any, int]) -> str | None:
        if not (self._picture and self.boxes):
            return None
        from normas.views.pages import LARGE, thumbnail

        boxes = {numbers[agent]: box for agent, box in self.boxes.items()}
        accused = [numbers.get(each.agent) for each in self.violations]
        return thumbnail(self._picture, boxes, accused, LARGE)

    def to_dict(self) -> dict[str, Any]:
        """Turn the judgement into plain data.

        Returns:
            What `normas judge --json` writes.
        """
        boxes = [{"agent": agent, "box": list(box)} for agent, box in self.boxes.items()]
        return {
            "id": self.id,
            "agents": list(self.agents),
            **({"boxes": boxes, "too_small": self.too_small} if self._picture else {}),
            "questions": self.questions,
            "failures": list(self.failures),
            "facts": [fact.to_dict() for fact in self.facts if fact.holds is not False],
            "denied": [fact.to_dict() for fact in self.facts if fact.holds is False],
            "shown": [each.to_dict() for each in self.shown],
            "verdicts": [verdict.to_dict() for verdict in self.verdicts],
        }


def too_small_notice(count: int) -> str:
    """What to say of the people in a picture who were left out."""
    who = "1 person is" if count == 1 else f"{count} people are"
    return f"{who} too small in the picture to judge, and left out."


def as_probability(value: Any) -> float | None:
    """The engine's probability, which is `none` where an unknown has none."""
    return value if isinstance(value, float) else None


def judge_situation(
    narrator: Narrator, situation: Situation, show: Sequence[str], weighed: Situation | None = None
) -> Judgement:
    """Judge `situation`. Probabilities come from `weighed`, if it is given."""
    compiled = narrator.compiled
    found, chances, shown = compiled.judged(situation, show)
    if weighed is not None:
        chances, soft = compiled.chances(weighed, show)
        likely = {term_text(goal): chance for _, goal, _, chance in soft}
        shown = [(*each[:3], likely.get(term_text(each[1]), each[3])) for each in shown]
    violation = {(norm, repr(agent)): as_probability(p) for _, norm, agent, p in chances}
    verdicts = []
    for _, kind, norm, content, terms, unknowns, reasons in found:
        columns = [[argument] for argument in content.args]
        batch = Batch(narrator, None, kind, norm, content.name, columns, tuple(terms), [reasons])
        batch.probability = violation.get((norm, repr(content[1])), 0.0)
        batch.unknowns = tuple(Term.of(t) if isinstance(t, str) else t for t in unknowns)
        verdicts.append(Outcome(batch, 0))
    facts = [Fact(term, True, 1.0, narrator.sentence(term)) for term in situation.known]
    facts += [
        Fact(term, None, chance, narrator.sentence(term))
        for doubt in situation.doubts
        for term, chance in zip(doubt.terms, doubt.chances, strict=True)
    ]
    return Judgement(
        tuple(sorted(verdicts, key=lambda verdict: verdict.kind != "violated")),
        tuple(facts),
        tuple(Shown.from_engine(*each[1:]) for each in shown),
        tuple(situation.agents),
        narrator,
        situation,
    )
