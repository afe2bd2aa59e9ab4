"""Agents change an institution's norms by proposing and voting, under a constitution."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from normas.drafting.draft import Draft
from normas.errors import NormasError, check_flags
from normas.norms.clauses import clauses_of
from normas.norms.norm import Norm
from normas.norms.rule_set import Norms
from normas.norms.writing import norms_in
from normas.society.agents import Agent
from normas.society.institution import Institution
from normas.society.motions import merged, motion_facts

_WORDS = [("propose", 2), ("vote_for", 2), ("vote_against", 2), ("member", 1), ("motion", 3)]
_COLUMNS = ["number", "step", "by", "change", "norm", "text", "ayes", "noes", "result", "reason"]


@dataclass(eq=False)
class Motion:
    """A proposal to change the norms.

    Attributes:
        step: The institution's step in which it was proposed.
        by: Who proposed it.
        change: `enact`, `amend` or `repeal`.
        norm: The id of the norm, or the name of the helper.
        proposal: The norm as it would be. A repeal and a change of a helper have None.
        text: The rules that were proposed.
        result: `open`, `carried`, `lost`, `out of order` if the constitution forbids it, or
            `overtaken` if it won the vote and an earlier change has decided the same thing.
        reason: Why it is out of order or overtaken.
        number: Its place among the assembly's motions.
        ayes: The votes for it that counted.
        noes: Those against it.
    """

    number: int
    step: int
    by: Agent
    change: str
    norm: str
    proposal: Norm | None
    result: str = "open"
    reason: str = ""
    ayes: int = 0
    noes: int = 0
    text: str = ""


@dataclass
class _Tabled:
    """An open motion's rules as they were given, what they would replace, and the votes so far."""

    rules: Norm | str | None
    replaces: dict[str, str]
    base: Norm | None
    votes: dict[Any, bool] = field(default_factory=dict)


class Assembly:
    """Takes motions and votes, and at the close of a sitting makes the changes that are carried.

    The constitution is a rule file that includes `constitutions/assembly`. A proposal or a vote
    that violates it is void, and its helper `carried(Motion)` says what wins.

    Args:
        law: The institution whose norms it governs.
        constitution: A rule set, a library name or a path.
        members: Who belongs to it. An AgentSet is followed as it changes. By default, everyone.

    Attributes:
        constitution: An `Institution` whose steps are the sittings. Use its `start` or `bind` for
            facts such as who is in the chair, and its `amend` or another assembly to change it.
        motions: Every motion so far.

    Raises:
        NormasError: The constitution is refused, or lacks the assembly's words or `carried`.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob, cy = mesa.Agent.create_agents(model, 3)
        >>> law = normas.Institution(model, "loans")
        >>> assembly = normas.Assembly(law)
        >>> shorter = law.in_force["return_in_time"].with_numbers({"within": 7})
        >>> motion = assembly.propose(ann, "amend", shorter)
        >>> _ = assembly.close(lambda agent, motion: agent is not cy)
        >>> motion.result, law.in_force["return_in_time"].option("within")
        ('carried', 7)
    """

    def __init__(
        self,
        law: Institution,
        constitution: Norms | str | os.PathLike[str] = "constitutions/majority",
        *,
        members: Collection[Agent] | None = None,
    ) -> None:
        self.law, self.members = law, law.model.agents if members is None else members
        self.constitution = Institution(
            law.model,
            constitution,
            witnesses=_nobody,
            name=law.name_of,
            order="simultaneous",
            keep_incidents=False,
        )
        norms = self.constitution.norms
        if any(word not in norms.vocabulary.declarations for word in _WORDS):
            raise NormasError(
                f"{norms.name}: a constitution starts with :- include(constitutions/assembly)."
            )
        try:
            self.constitution.monitor.query(("carried", 0))
        except NormasError as cause:
            raise NormasError(f"{norms.name}: it must define carried(Motion): {cause}") from None
        self.constitution.bind("member", self._is_member)
        self.motions: list[Motion] = []
        self._open: dict[Motion, _Tabled] = {}
        self._stated: list[tuple[Any, ...]] = []

    def _is_member(self, agent: Agent) -> bool:
        return agent in self.members or self.law.name_of(agent) in self.members

    def propose(self, agent: Agent, change: str, norm: Norm | str | Draft) -> Motion:
        """Put a motion to this sitting.

        Args:
            agent: Who proposes it.
            change: `enact`, `amend` or `repeal`.
            norm: Whatever the institution's method of that name takes: a `Norm`, text as in a rule
                file, an id or a `Draft`. A draft that restates a norm is an amendment of it.

        Returns:
            The motion, which is `open` or `out of order`.

        Raises:
            NormasError: The institution would refuse the change. No motion is noted then.
        """
        if change not in ("enact", "amend", "repeal"):
            raise NormasError(f"a motion is to enact, amend or repeal, not {change!r:.40}")
        legislature = self.law.legislature
        before, (change, norm) = legislature.latest, legislature.as_change(change, norm)
        rules = None if change == "repeal" else norm
        name = norm.id if isinstance(norm, Norm) else norm
        if change == "amend" and not isinstance(norm, Norm):
            name = legislature.amended_by(norm)
        revision = legislature.draft(change, name, rules)
        name = revision.made[0].norm if revision.made else ""
        proposal = rules and norms_in(revision.norms.compiled.sources).get(name)
        motion = Motion(len(self.motions) + 1, self.law.past.now.step, agent, change, name, None)
        if rules:
            motion.proposal, motion.text = proposal or None, revision.request[-1]
        self._state(motion_facts(motion.number, before, revision))
        act = ("propose", self.law.name_of(agent), motion.number)
        if faults := [each for each in self.constitution.what_if(act) if each.content == act]:
            motion.result = "out of order"
            motion.reason = " ".join(each.reasons[0].sentence for each in faults)
        else:
            self.constitution.act(act)
            base = norms_in(before.compiled.sources).get(name)
            self._open[motion] = _Tabled(rules, self._replaced_by(change, rules), base)
        self.motions.append(motion)
        return motion

    def _replaced_by(self, change: str, rules: Norm | str | None) -> dict[str, str]:
        """The present text of each helper, and each further norm, that an amendment replaces."""
        if change != "amend" or not isinstance(rules, str):
            return {}
        legislature = self.law.legislature
        clauses = legislature.clauses(rules, "<the motion>")
        helpers = {each.helper for each in clauses}
        further = {each.norm for each in clauses} - {None, legislature.amended_by(rules)}
        found: dict[str, str] = {}
        for clause in clauses_of(legislature.latest.compiled.sources):
            if clause.helper and clause.helper in helpers:
                found[clause.helper[0]] = found.get(clause.helper[0], "") + clause.text
            elif clause.norm and clause.norm in further:
                found[clause.norm] = clause.text
        return found

    def _state(self, facts: list[tuple[Any, ...]]) -> None:
        """Tell the constitution what a motion is about."""
        known = list(filter(self.constitution.norms.vocabulary.find, facts))
        self.constitution.start(*known)
        self._stated += known

    def vote(self, agent: Agent, motion: Motion, in_favour: bool) -> None:
        """Cast a vote. An agent's last vote on a motion is the one that counts.

        Args:
            agent: Who votes.
            motion: What `propose` returned.
            in_favour: True for aye, and False for no.

        Raises:
            NormasError: The motion is not open, or the vote is neither True nor False.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob, cy = mesa.Agent.create_agents(model, 3)
            >>> assembly = normas.Assembly(normas.Institution(model, "loans"))
            >>> assembly.vote(ann, assembly.propose(ann, "repeal", "return_in_time"), True)
            >>> _ = assembly.close()
            >>> assembly.minutes().result.tolist()
            ['lost']
        """
        if motion not in self._open:
            raise NormasError(f"motion {motion.number} is {motion.result}, and not open to a vote")
        check_flags(in_favour=in_favour)
        self._open[motion].votes[self.law.name_of(agent)] = bool(in_favour)

    def close(self, opinion: Callable[[Any, Motion], bool | None] | None = None) -> list[Motion]:
        """End the sitting, and make the changes that are carried, in the order of their motions.

        Args:
            opinion: Gives the vote of each member who has cast none: True, False, or None to
                abstain.

        Returns:
            The motions that were open.
        """
        for motion, tabled in self._open.items() if opinion else ():
            for member in [m for m in self.members if self.law.name_of(m) not in tabled.votes]:
                if opinion and (in_favour := opinion(member, motion)) is not None:
                    self.vote(member, motion, in_favour)
        self._count_votes()
        self.constitution.step()
        decided, self._open = self._open, {}
        carried = [m for m in decided if self.constitution.monitor.query(("carried", m.number))]
        self.constitution.stop(*self._stated)
        self._stated = []
        for motion, tabled in decided.items():
            motion.result = self._carry_out(motion, tabled) if motion in carried else "lost"
        return list(decided)

    def _count_votes(self) -> None:
        votes = {
            ("vote_for" if aye else "vote_against", name, motion.number): motion
            for motion, tabled in self._open.items()
            for name, aye in tabled.votes.items()
        }
        void = {each.content for each in self.constitution.what_if(*votes)} if votes else set()
        for vote, motion in votes.items():
            if vote not in void:
                self.constitution.act(vote)
                motion.ayes += vote[0] == "vote_for"
                motion.noes += vote[0] == "vote_against"

    def _carry_out(self, motion: Motion, tabled: _Tabled) -> str:
        legislature = self.law.legislature
        try:
            rules = self._with_earlier_changes(motion, tabled)
            legislature.commit(legislature.draft(motion.change, motion.norm, rules), motion.by)
        except NormasError as cause:
            motion.reason = str(cause)
            return "overtaken"
        return "carried"

    def _with_earlier_changes(self, motion: Motion, tabled: _Tabled) -> Norm | str | None:
        """An amendment was written against the old norm, and must not undo a change of it."""
        legislature = self.law.legislature
        for name, text in self._replaced_by(motion.change, tabled.rules).items():
            if text != tabled.replaces.get(name):
                raise NormasError(f"{name} has been changed since this motion was put")
        current = norms_in(legislature.latest.compiled.sources).get(motion.norm)
        if motion.change != "amend" or not (tabled.base and motion.proposal and current):
            return tabled.rules
        if current == tabled.base or current.option("dormant"):
            return tabled.rules
        both = merged(tabled.base, current, motion.proposal)
        if both is None:
            raise NormasError(f"the same part of {motion.norm} has been changed since it was put")
        clauses = legislature.clauses(tabled.rules, "<the motion>")
        return "\n".join(both.text if each.norm == both.id else each.text for each in clauses)

    def minutes(self) -> pd.DataFrame:
        """Tabulate the sittings so far.

        Returns:
            A row for each motion, with its votes and its result.
        """
        rows = [{**vars(motion), "by": self.law.name_of(motion.by)} for motion in self.motions]
        return pd.DataFrame(rows, columns=_COLUMNS)


def _nobody(_actor: Agent) -> list[Agent]:
    return []
