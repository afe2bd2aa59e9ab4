"""Outcomes, and the explanations of what did and did not happen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from normas.norms.reasons import Narrator, Reason, bullets, opening
from normas.norms.sizes import Sizes, sizes_of
from normas.prolog.terms import Term, term_text

_HEADLINES = {
    "violated": "{agent} violated {norm}",
    "excused": "{agent} is excused from {norm}",
    "conflict": "{agent} breached {norm} in a conflict of norms",
    "fulfilled": "{agent} fulfilled {norm}",
    "lapsed": "{agent}'s duty under {norm} lapsed",
    "pending": "{agent}'s duty under {norm} is still open",
    "complied": "{agent} complied with {norm}",
    "undetermined": "It is undetermined whether {agent} violated {norm}",
}


@dataclass
class Batch:
    """What several outcomes share. A step makes thousands, so their contents are columns here."""

    narrator: Narrator
    step: int | None
    kind: str
    norm: str
    name: str
    columns: list[list[Any]]
    terms: tuple[Any, ...]
    found: list[list[Any]] | None = None
    fetch: Callable[[], list[list[Any]] | None] | None = None
    probability: float | None = None
    unknowns: tuple[Term, ...] = ()
    sampled: bool = False
    turn: int = 0
    # Finds an outcome again, with its reasons, once its monitor has gone on to later steps.
    replay: "Callable[[Outcome], Sequence[Outcome]] | None" = None
    # The norm as it was, for a duty that opened before an amendment. Otherwise it is `norm`.
    version: str = ""

    def __post_init__(self) -> None:
        self.version = self.norm
        self.norm = self.narrator.compiled.norms[self.norm].current_id

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "fetch": None}

    @cached_property
    def sizes(self) -> Sizes:
        """The kind and the size of each of the terms."""
        return sizes_of(self.terms, self.narrator.compiled.agent_places.get(self.version, ()))

    def reasons(self, index: int) -> tuple[Reason, ...]:
        """The reasons for one outcome, fetched from its monitor when they are first needed."""
        if self.found is None and self.fetch is not None:
            self.found = self.fetch()
        if self.found is None and self.replay and (again := self.replay(Outcome(self, index))):
            rows = list(zip(*self.columns, strict=True)) if len(again) > 1 else []
            return again[rows[:index].count(rows[index]) if rows else 0].reasons
        found = ["not_kept"] if self.found is None else self.found[index]
        return self.narrator.reasons(self.version, found)


class Outcome:
    """What one norm made of one agent's conduct.

    Examples:
        >>> import normas
        >>> (outcome,) = normas.load("everyday").judge(["litter(Ann)"]).violations
        >>> outcome.kind, outcome.norm, outcome.agent, outcome.sanctions
        ('violated', 'no_littering', 'Ann', (Term(('rebuke', 2)),))
        >>> outcome.explain().splitlines()[-1]
        '  Sanction: rebuke(2)'
        >>> outcome.to_dict(reasons=False)["content"]
        "litter('Ann')"
    """

    __slots__ = ("batch", "index")

    def __init__(self, batch: Batch, index: int) -> None:
        self.batch = batch
        self.index = index

    @property
    def step(self) -> int | None:
        """The step, or None in a situation."""
        return self.batch.step

    @property
    def time(self) -> Any:
        """When its step begins, if the monitor goes by dates or by a simulation's times."""
        clock, step = self.batch.narrator.clock, self.batch.step
        return clock.time_of(step) if clock and step is not None else None

    @property
    def turn(self) -> int:
        """The turn of its step in which it fell, counted from 0. A plain step is one turn."""
        return self.batch.turn

    @property
    def kind(self) -> str:
        """One of violated, excused, conflict, fulfilled, lapsed, complied and undetermined."""
        return self.batch.kind

    @property
    def norm(self) -> str:
        """The norm's id."""
        return self.batch.norm

    @property
    def agent(self) -> Any:
        """Who is bound, spelled as in the input."""
        return self.batch.columns[0][self.index]

    @property
    def content(self) -> Term:
        """What was forbidden or obliged. An argument that is left open is None."""
        return Term((self.batch.name, *[cells[self.index] for cells in self.batch.columns]))

    @property
    def sanctions(self) -> tuple[Any, ...]:
        """The norm's sanction terms, if it was violated."""
        return self.batch.terms if self.batch.kind == "violated" else ()

    @property
    def rewards(self) -> tuple[Any, ...]:
        """The norm's reward terms, if it was fulfilled or complied with."""
        return () if self.batch.kind == "violated" else self.batch.terms

    @property
    def sizes(self) -> Sizes:
        """The kind and the size of each of its sanctions or rewards."""
        return self.batch.sizes

    @property
    def probability(self) -> float | None:
        """The probability that the agent violated the norm, in a situation or if undetermined."""
        return self.batch.probability

    @property
    def unknowns(self) -> tuple[Term, ...]:
        """What an undetermined outcome depends on."""
        return self.batch.unknowns

    @property
    def sampled(self) -> bool:
        """Whether it rests on a sample of the completions, as it does past 8 unknowns."""
        return self.batch.sampled

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """The norm, the facts and events that the outcome rests on, and any opposing norms."""
        return self.batch.reasons(self.index)

    def explain(self, *, full: bool = False) -> str:
        """Put the outcome and its reasons into plain sentences.

        Args:
            full: Also list the exceptions that did not hold, and cut no list short.

        Returns:
            The lines, as one text.
        """
        narrator, reasons = self.batch.narrator, self.reasons
        headline = _HEADLINES[self.kind].format(
            agent=narrator.name(self.agent), norm=narrator.cite(self.batch.version)
        )
        when = "" if self.step is None else f"{self._when('Step')}: "
        lines = bullets(f"{when}{opening(headline)}. {reasons[0].sentence}", reasons, full)
        for label, terms in (("Sanction", self.sanctions), ("Reward", self.rewards)):
            if terms:
                lines.append(f"  {label}: {', '.join(map(term_text, terms))}")
        if self.probability is not None and 0 < round(self.probability, 2) < 1:
            mark = " (sampled)" if self.sampled else ""
            lines.append(f"  Probability of a violation: {self.probability:.2f}{mark}")
        return "\n".join(lines)

    def to_dict(self, *, reasons: bool = True) -> dict[str, Any]:
        """Turn the outcome into plain data.

        Args:
            reasons: Whether to include those.

        Returns:
            What the command line writes with `--json`.
        """
        data: dict[str, Any] = {} if self.step is None else {"t": self.step}
        if (clock := self.batch.narrator.clock) and self.step is not None:
            data = {"t": clock.written(self.step), "step": self.step}
        elif self.turn:
            data["turn"] = self.turn
        data |= {
            "outcome": self.kind,
            "norm": self.norm,
            "agent": self.agent,
            "content": term_text(self.content),
            "sanctions": [term_text(term) for term in self.sanctions],
            "rewards": [term_text(term) for term in self.rewards],
        }
        if self.step is None or self.kind == "undetermined":
            data["probability"] = self.probability
            data["unknowns"] = [term_text(term) for term in self.unknowns]
        if self.sampled or (self.step is not None and self.kind == "undetermined"):
            data["sampled"] = self.sampled
        if reasons:
            data["reasons"] = [reason.to_dict() for reason in self.reasons]
        return data

    def _when(self, word: str) -> str:
        if clock := self.batch.narrator.clock:
            return str(clock.written(self.step or 0))
        return f"{word} {self.step}, turn {self.turn}" if self.turn else f"{word} {self.step}"

    def _key(self) -> tuple[Any, ...]:
        terms = term_text([*self.batch.terms])
        return self.step, self.turn, self.kind, self.norm, str(self.content), terms

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outcome) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        when = "" if self.step is None else f"{self._when('step')}: "
        return f"<{when}{self.kind} {self.norm} {self.content}>"

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        return html("card", self.kind, self.explain())


def batches_of(outcomes: Sequence[Outcome]) -> Iterator[tuple[Outcome, Batch]]:
    """The batches of a step's outcomes, each with its first outcome."""
    position = 0
    while position < len(outcomes):
        first = outcomes[position]
        yield first, first.batch
        position += len(first.batch.columns[0])


@dataclass(frozen=True)
class Explanation:
    """Why an agent did or did not violate a norm. It prints as plain sentences.

    Attributes:
        norm: The norm's id.
        agent: The agent's name.
        outcomes: The agent's outcomes under that norm. There may be none.
        reasons: The grounds of those outcomes, or of there being none.
        step: The step that it is about, or None in a situation.

    Examples:
        >>> import normas
        >>> why = normas.load("loans").judge(["give_back(Ann)"]).why("return_in_time", "Ann")
        >>> why.explain().split(" (")[0], why.to_dict()["outcomes"]
        ('Ann did not violate return_in_time', [])
    """

    norm: str
    agent: Any
    outcomes: tuple[Outcome, ...]
    reasons: tuple[Reason, ...]
    _headline: str = field(default="", repr=False)
    step: int | None = None

    @classmethod
    def of(
        cls,
        narrator: Narrator,
        norm: str,
        agent: Any,
        outcomes: Sequence[Outcome],
        why_not: Callable[[], list[Any]],
        step: int | None = None,
    ) -> "Explanation":
        """Explain by the agent's outcomes under the norm, or else by why there are none."""
        own = tuple(each for each in outcomes if each.norm == norm and each.agent == agent)
        if own:
            reasons = tuple(reason for each in own for reason in each.reasons)
            return cls(norm, agent, own, reasons, step=step)
        reasons = narrator.reasons(norm, why_not())
        anew = " anew" if any(reason.kind == "ongoing" for reason in reasons) else ""
        when = "" if step is None else f" {narrator.during(step)}"
        headline = f"{narrator.name(agent)} did not violate {narrator.cite(norm)}{anew}{when}."
        return cls(norm, agent, (), reasons, f"{opening(headline)} {reasons[0].sentence}", step)

    def explain(self, *, full: bool = False) -> str:
        """Put the explanation into plain sentences.

        Args:
            full: Also list the exceptions that did not hold, and cut no list short.

        Returns:
            The lines, as one text.
        """
        if self.outcomes:
            return "\n".join(outcome.explain(full=full) for outcome in self.outcomes)
        return "\n".join(bullets(self._headline, self.reasons, full))

    def to_dict(self) -> dict[str, Any]:
        """Turn the explanation into plain data.

        Returns:
            What `--why` writes with `--json`.
        """
        return {
            "why": self.norm,
            "agent": self.agent,
            "outcomes": [outcome.kind for outcome in self.outcomes],
            "reasons": [reason.to_dict() for reason in self.reasons],
        }

    def __str__(self) -> str:
        return self.explain()

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        own = "".join(outcome._repr_html_() for outcome in self.outcomes)
        return own or html("card", None, self.explain())
