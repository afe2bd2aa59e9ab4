"""For each incident: what happened, what each witness believed, and what was sanctioned."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.norms.vocabulary import RECORDS, SANCTIONED
from normas.perception.witnessing import Account
from normas.society.agents import Agent
from normas.society.incidents import (
    BareTestimonies,
    Belief,
    Incident,
    Rebuke,
    Testimony,
    described,
    is_wrong_norm,
    norm_names,
    true_belief,
)
from normas.society.sanctioning import Violations, by_kind, severity
from normas.timelines.history import History
from normas.timelines.trace import rows_of

RESULTS = (
    "kept",
    "sanctioned",
    "wrongful",
    "missed: unseen",
    "missed: misread",
    "missed: tolerated",
    "undetermined",
)
MEANINGS = {
    "compliance": "the share of incidents with no violation",
    "events": "incidents: one agent's conduct in one step",
    "violations": "incidents in which a norm was truly violated",
    "sanctions": "incidents that were sanctioned, rightly or not",
    "wrongful_sanctions": "sanctions with no true violation",
    "missed_sanctions": "violations that went unsanctioned",
    "undetermined": "incidents of which the reader could not tell",
}
_CODES = {result: code for code, result in enumerate(RESULTS)}
_KEPT = _CODES["kept"]


def column_of(values: Sequence[Any], cell: Callable[[Any], Any]) -> "pd.Series[Any]":
    """A cell for each value, worked out once for each object, since a few recur many times."""
    _, first, which = np.unique(
        np.fromiter(map(id, values), np.int64, len(values)), return_index=True, return_inverse=True
    )
    return pd.Series([cell(values[at]) for at in first]).take(which).reset_index(drop=True)


def _about(kept: Any) -> Any:
    return list(kept.terms) if isinstance(kept, Account) else kept


class Ledger:
    """The incidents of a run, in order. It keeps columns, so that millions fit.

    Attributes:
        penalty: The sum of all penalties.
        penalties: All that was imposed, by kind.
        reward: The sum of all rewards.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, "everyday")
        >>> law.act(("litter", ann), ("use_bin", bob))
        >>> _ = law.step()
        >>> law.ledger.events().result.tolist(), law.ledger.witnesses().accused.tolist()
        (['sanctioned', 'kept'], [True, False])
        >>> law.ledger.totals()["sanctions"], law.ledger.rates()
        (1, (0.5, 0.0, 0.0))
        >>> law.ledger.compliance().to_dict("records")
        [{'step': 1, 'norm': 'no_littering', 'acts': 2, 'kept': 1}]
        >>> law.ledger.trace().event.tolist()
        ['litter(1)', 'use_bin(2)', 'sanctioned(1)']
    """

    def __init__(self, name: Callable[[Any], Any], history: History, has_reader: bool) -> None:
        self._scales: dict[int, float] = {}
        self.has_reader = has_reader
        self._read: dict[int, tuple[Account, ...]] = {}
        self._name = name
        self._history = history
        self._keep = history.is_kept
        self.penalty = self.reward = 0.0
        self.penalties: dict[str, float] = {}
        self.steps, self._sanctioners, self._penalties = array("q"), array("i"), array("d")
        self.abouts: list[Any] = []
        self.violations: list[Violations] = []
        self.rebukes: dict[int, tuple[Rebuke, ...]] = {}
        self._results = bytearray()
        self._actors: list[Agent] = []
        self._scenes: list[Scene | None] = []
        self._sanctioned: list[Violations] = []
        self._rewarded: list[Violations] = []
        self._starts = array("q", [0])
        self._witnesses: list[Agent] = []
        self._beliefs: list[Belief | Account] = []
        self._accused, self._rebuked_by = bytearray(), array("i")
        self._counts = [0] * len(RESULTS)

    def append(self, incident: Incident) -> None:
        """Add an incident."""
        self._counts[code := _CODES[incident.result]] += 1
        self.penalty += incident.penalty
        if incident.sanctioned:
            for kind, size in incident.penalties.items():
                self.penalties[kind] = self.penalties.get(kind, 0) + size
        if incident.rewarded:
            self.reward += incident.reward
        if not self._keep:
            return
        if incident.rebukes:
            self.rebukes[len(self)] = incident.rebukes
        if incident.read:
            self._read[len(self)] = incident.read
        self.steps.append(incident.step)
        self._actors.append(incident.actor)
        self.abouts.append(incident.about)
        self._scenes.append(incident.scene)
        self.violations.append(incident.violations)
        self._sanctioned.append(incident.sanctioned)
        self._rewarded.append(incident.rewarded)
        self._sanctioners.append(incident.sanctioners)
        self._penalties.append(incident.penalty)
        self._results.append(code)
        for witness, _, accused, rebuked_by, belief in incident.testimonies:
            self._witnesses.append(witness)
            self._beliefs.append(belief)
            self._accused.append(accused)
            self._rebuked_by.append(rebuked_by)
        self._starts.append(len(self._witnesses))

    def extend_bare(
        self, step: int, actors: list[Agent], acts: list[Account], witnesses: list[list[Agent]]
    ) -> list[Incident]:
        """Add and return incidents in which all saw acts that had no outcome, as most do.

        Only the account is kept, and it stands for the description and for each belief.
        """
        count, norms, incidents = len(actors), self._history.norms, []
        self._counts[_KEPT] += count
        for actor, account, own in zip(actors, acts, witnesses, strict=True):
            testimonies = BareTestimonies(own, account, norms)
            fields = (
                step,
                actor,
                [*account.terms],
                (),
                testimonies,
                (),
                0,
                0.0,
                (),
                (),
                None,
                (),
                False,
            )
            incidents.append(tuple.__new__(Incident, fields))
        if not self._keep:
            return incidents
        self.steps.extend([step] * count)
        self._actors += actors
        self.abouts += acts
        self._scenes += [None] * count
        for column in (self.violations, self._sanctioned, self._rewarded):
            column += [()] * count
        self._sanctioners.extend([0] * count)
        self._penalties.extend([0.0] * count)
        self._results.extend([_KEPT] * count)
        first = len(self._witnesses)
        for account, own in zip(acts, witnesses, strict=True):
            self._witnesses += own
            self._beliefs += [account] * len(own)
            self._starts.append(len(self._witnesses))
        zeros = [0] * (len(self._witnesses) - first)
        self._accused.extend(zeros)
        self._rebuked_by.extend(zeros)
        return incidents

    def _belief(self, kept: Belief | Account) -> Belief:
        if isinstance(kept, Belief):
            return kept
        return true_belief(kept, self._history.norms)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, event: int) -> Incident:
        event = range(len(self))[event]
        testimonies = []
        for n in range(self._starts[event], self._starts[event + 1]):
            belief, accused = self._belief(self._beliefs[n]), bool(self._accused[n])
            testimonies.append(
                Testimony(
                    self._witnesses[n], belief.violations, accused, self._rebuked_by[n], belief
                )
            )
        return Incident(
            self.steps[event],
            self._actors[event],
            _about(self.abouts[event]),
            self.violations[event],
            testimonies,
            self._sanctioned[event],
            self._sanctioners[event],
            self._penalties[event],
            self._rewarded[event],
            self.rebukes.get(event, ()),
            self._scenes[event],
            self._read.get(event, ()),
            RESULTS[self._results[event]] == "undetermined",
        )

    def __iter__(self) -> Iterator[Incident]:
        return map(self.__getitem__, range(len(self)))

    def totals(self) -> dict[str, int]:
        """Count the incidents so far.

        Returns:
            The counts `events`, `violations`, `sanctions`, `wrongful_sanctions` and
            `missed_sanctions`. With a reader, there is `undetermined` too.
        """
        counts = Counter(dict(zip(RESULTS, self._counts, strict=True)))
        violations = counts.total() - counts["kept"] - counts["wrongful"] - counts["undetermined"]
        return {
            "events": counts.total(),
            "violations": violations,
            "sanctions": counts["sanctioned"] + counts["wrongful"],
            "wrongful_sanctions": counts["wrongful"],
            "missed_sanctions": violations - counts["sanctioned"],
            **({"undetermined": counts["undetermined"]} if self.has_reader else {}),
        }

    def rates(self, first: int = 0) -> tuple[float, float, float]:
        """Work out how well the norms are kept and enforced.

        Args:
            first: The number of the first incident to count.

        Returns:
            Three shares: the incidents with no violation, the innocent who were sanctioned, and the
            violators who were let off. Each is NaN if there are none to count.
        """
        counts = [self._results.count(code, first) for code in range(len(RESULTS))]
        kept, sanctioned, wrongful, *let_off, _ = counts if first else self._counts
        innocent, guilty = kept + wrongful, sanctioned + sum(let_off)
        shares = (innocent, innocent + guilty), (wrongful, innocent), (guilty - sanctioned, guilty)
        compliance, accused, missed = (
            part / all_ if all_ else float("nan") for part, all_ in shares
        )
        return compliance, accused, missed

    def events(self) -> pd.DataFrame:
        """Tabulate the incidents.

        Returns:
            A row for each, with its step, actor, acts, violations and result. What was imposed of
            each kind has a column too, such as `penalty_fine`.
        """
        imposed = column_of(self._sanctioned, by_kind)
        scales = {step: self.scale_at(step) for step in set(self.steps)}
        return pd.DataFrame(
            {
                "event": np.arange(len(self)),
                "step": np.array(self.steps),
                "actor": column_of(self._actors, self._name),
                "acts": column_of(self.abouts, lambda kept: described(_about(kept))),
                "violated": column_of(self.violations, norm_names),
                "witnesses": np.diff(self._starts),
                "sanctioners": np.array(self._sanctioners, int),
                "penalty": np.array(self._penalties) * pd.Series(self.steps, dtype=int).map(scales),
                "result": self.results(),
                "sanctioned_for": column_of(self._sanctioned, norm_names),
                "wrong_norm": list(map(is_wrong_norm, self.violations, self._sanctioned)),
                "reward": column_of(self._rewarded, severity),
                **{
                    f"penalty_{kind}": np.array([each.get(kind, 0) for each in imposed], float)
                    for kind in sorted(self.penalties)
                },
            }
        )

    def witnesses(self) -> pd.DataFrame:
        """Tabulate the testimonies.

        Returns:
            A row for each witness of each incident, with what it believed and whether it accused.
        """
        event = np.repeat(np.arange(len(self)), np.diff(self._starts))
        accused, beliefs = np.array(self._accused, bool), list(map(self._belief, self._beliefs))
        return pd.DataFrame(
            {
                "event": event,
                "witness": column_of(self._witnesses, self._name),
                "believed_violated": column_of(beliefs, lambda b: norm_names(b.violations)),
                "sanctioned": accused & (np.array(self._sanctioners, bool)[event]),
                "rebuked_for_silence": np.array(self._rebuked_by, int),
                "accused": accused,
                "believed_events": column_of(beliefs, lambda b: described([*b.events])),
                "error": column_of(beliefs, attrgetter("error")),
            }
        )

    def words(self) -> pd.DataFrame:
        """Tabulate the scenes that the institution's reader read.

        Returns:
            A row for each act or fact that was `read` from what an actor `said`, with the `quote`
            that shows it and what came of the incident. If nothing was read, there is one row.

        Examples:
            >>> import mesa, normas
            >>> class Hearer:
            ...     def answer(self, questions):
            ...         return [normas.Answer(yes=float("late" in q.sentence)) for q in questions]
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> rules = 'action(late(W), "{W} came late."). norm(on_time, forbidden(late(_))).'
            >>> reader = normas.perceiver(Hearer())
            >>> law = normas.Institution(model, normas.Norms.from_text(rules), reader=reader)
            >>> law.act(scene="I overslept.", actor=ann)
            >>> _ = law.step()
            >>> law.ledger.words()[["said", "read", "result"]].values.tolist()
            [['I overslept.', 'late(1)', 'sanctioned']]
        """
        rows = []
        for event, accounts in self._read.items():
            each = self[event]
            outcome = norm_names(each.violations), each.result, each.penalty
            for account in accounts:
                start = (
                    event,
                    each.step,
                    self._name(each.actor),
                    account.scene and account.scene.text,
                )
                read = [(str(f.term), f.holds is True, f.quote) for f in account.facts]
                rows += [(*start, *part, *outcome) for part in read or [("", True, "")]]
        columns = "event step actor said read certain quote violated result penalty"
        return pd.DataFrame(rows, columns=columns.split())

    def compliance(self) -> pd.DataFrame:
        """Tabulate compliance with each norm that was ever broken.

        Returns:
            A row for each `step` and `norm`, with the number of `acts`, and of those that `kept`
            it.
        """
        return compliance_rows(*self.breaches())

    def breaches(self, first: int = 0) -> tuple[Counter[int], Counter[tuple[int, str]]]:
        """From an incident on: those that were judged in each step, and those that broke a norm."""
        acts, broken = Counter(self.steps[first:]), Counter[tuple[int, str]]()
        for step, violations in zip(self.steps[first:], self.violations[first:], strict=True):
            for norm in {violation.norm for violation in violations}:
                broken[step, norm] += 1
        unread = (at for at in self._read if at >= first and self[at].is_undetermined)
        return acts - Counter(self.steps[at] for at in unread), broken

    def speaking(self, first: int = 0) -> tuple[Counter[int], Counter[int]]:
        """For each step, the witnesses who believed in a violation, and those who said so."""
        believing, speaking = Counter[int](), Counter[int]()
        for event in range(first, len(self)):
            for at in range(self._starts[event], self._starts[event + 1]):
                if isinstance(belief := self._beliefs[at], Belief) and belief.violations:
                    believing[self.steps[event]] += 1
                    speaking[self.steps[event]] += self._accused[at]
        return believing, speaking

    def results(self) -> "pd.Series[str]":
        """Each incident's."""
        return pd.Series(RESULTS).take(np.array(self._results)).reset_index(drop=True)

    def accused_in_vain(self) -> list[int]:
        """The violations that were let off though some witness accused."""
        tolerated = np.flatnonzero(np.array(self._results) == _CODES["missed: tolerated"])
        starts = self._starts
        return [int(at) for at in tolerated if any(self._accused[starts[at] : starts[at + 1]])]

    def scale_at(self, step: int) -> float:
        """What a unit of penalty cost an agent in a step."""
        return next((v for since, v in reversed(self._scales.items()) if since <= step), 1.0)

    def set_scale(self, scale: float) -> None:
        """Say what a unit of penalty costs an agent from now on, for the tables and the cards."""
        self._scales[self._history.now.step] = scale

    def trace(self, agent: Agent = None) -> pd.DataFrame:
        """What truly happened, as a trace for `normas monitor` and `normas learn`.

        Args:
            agent: Take only this agent's conduct, and what witnesses did about it.

        Returns:
            The columns `t` and `event`. Each sanction is a row `sanctioned(Who)`, which a monitor
            passes over. A run with turns, changes of norms, ladders or separate timelines has
            a third column, `run_record`, with which `normas monitor` judges it as the run did.
            Save it with `to_csv(path, index=False)`.

        Raises:
            NormasError: The institution keeps no incidents.
        """
        if not self._keep:
            raise NormasError("there is no trace, since keep_incidents is False")
        name, history = self._name(agent), self._history
        sanctioned: dict[int, list[Any]] = {}
        if not history.norms.vocabulary.find((SANCTIONED, None)):
            for t, actor, count in zip(self.steps, self._actors, self._sanctioners, strict=True):
                if count and name in (None, self._name(actor)):
                    sanctioned.setdefault(t, []).append(self._name(actor))
        rows = rows_of(history, sanctioned, name)
        table = pd.DataFrame([(t, str(event)) for t, event, _ in rows], columns=["t", "event"])
        if any(row.record for row in rows):
            table[RECORDS] = [str(row.record or "") for row in rows]
        return table


def compliance_rows(
    acts: Counter[int], broken: Counter[tuple[int, str]], others: Iterable[str] = ()
) -> pd.DataFrame:
    """The table of `Ledger.compliance`, from the incidents by step and those that broke a norm."""
    norms = sorted({*others, *(norm for _, norm in broken)})
    rows = [(t, norm, n, n - broken[t, norm]) for t, n in acts.items() for norm in norms]
    return pd.DataFrame(rows, columns=["step", "norm", "acts", "kept"])
