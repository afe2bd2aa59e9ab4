"""Agents change an institution's norms by proposing and voting, under a constitution."""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from normas.errors import NormasError, check_flags
from normas.norms.norm import Norm
from normas.norms.outline import signature
from normas.norms.rule_set import Norms
from normas.society.institution import Institution
from normas.society.witnesses import Agent

_WORDS = [("propose", 2), ("vote_for", 2), ("vote_against", 2), ("member", 1), ("motion", 3)]
_COLUMNS = ["number", "step", "by", "change", "norm", "text", "ayes", "noes", "result", "reason"]


@dataclass(eq=False)
class Motion:
    """A proposal to change one norm.

    Attributes:
        step: The institution's step in which it was proposed.
        by: Who proposed it.
        change: `enact`, `amend` or `repeal`.
        norm: The id of the norm.
        proposal: The norm as it would be, or None for a repeal.
        result: `open`, `carried`, `lost`, `out of order` if the constitution forbids it, or
            `overtaken` if it won the vote and an earlier change has made it impossible.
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
    _votes: dict[Agent, bool] = field(default_factory=dict, repr=False)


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
            law.model, constitution, witnesses=_nobody, name=law.name_of, keep_incidents=False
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
        self._open: list[Motion] = []
        self._stated: list[tuple[Any, ...]] = []

    def _is_member(self, agent: Agent) -> bool:
        return agent in self.members

    def propose(self, agent: Agent, change: str, norm: Norm | str) -> Motion:
        """Put a motion to this sitting.

        Args:
            agent: Who proposes it.
            change: `enact`, `amend` or `repeal`.
            norm: A `Norm`, or the text of one `norm(...)` clause. For a repeal, an id will do.

        Returns:
            The motion, which is `open` or `out of order`.

        Raises:
            NormasError: The institution would refuse the change. No motion is noted then.
        """
        if change not in ("enact", "amend", "repeal"):
            raise NormasError(f"a motion is to enact, amend or repeal, not {change!r:.40}")
        proposal, name = None, norm.id if isinstance(norm, Norm) else norm
        if change != "repeal":
            proposal = norm if isinstance(norm, Norm) else Norm.from_text(norm)
            name = proposal.id
        self.law._drafted(change, name, proposal).revision()
        motion = Motion(len(self.motions) + 1, self.law._now.step, agent, change, name, proposal)
        self._state(motion)
        act = ("propose", self.law.name_of(agent), motion.number)
        (prospect,) = self.constitution.weigh(agent, [act], horizon=0)
        if faults := [each for each in prospect.violations if each.content == act]:
            motion.result = "out of order"
            motion.reason = " ".join(each.reasons[0].sentence for each in faults)
        else:
            self.constitution.act(act)
            self._open.append(motion)
        self.motions.append(motion)
        return motion

    def _state(self, motion: Motion) -> None:
        """Tell the constitution what a motion is about."""
        declared = self.constitution.norms.vocabulary
        facts = list(filter(declared.find, self._facts(motion)))
        self.constitution.start(*facts)
        self._stated += facts

    def _facts(self, motion: Motion) -> Iterator[tuple[Any, ...]]:
        yield "motion", motion.number, motion.change, motion.norm
        if (proposal := motion.proposal) is None:
            return
        for name, value in proposal.numbers.items():
            yield "figure", motion.number, name, value
        compiled, content = self.law.norms.compiled, signature(proposal.content)
        for other in compiled.call("opposing", compiled.handle, proposal.kind, *content):
            yield "opposes", motion.number, other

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
        motion._votes[agent] = bool(in_favour)

    def close(self, opinion: Callable[[Agent, Motion], bool | None] | None = None) -> list[Motion]:
        """End the sitting, and make the changes that are carried, in the order of their motions.

        Args:
            opinion: Gives the vote of each member who has cast none: True, False, or None to
                abstain.

        Returns:
            The motions that were open.
        """
        for motion in self._open if opinion else ():
            for member in [each for each in self.members if each not in motion._votes]:
                if opinion and (in_favour := opinion(member, motion)) is not None:
                    self.vote(member, motion, in_favour)
        self._count_votes()
        self.constitution.step()
        decided, self._open = self._open, []
        carried = [m for m in decided if self.constitution.monitor.query(("carried", m.number))]
        self.constitution.stop(*self._stated)
        self._stated = []
        for motion in decided:
            motion.result = self._carry_out(motion) if motion in carried else "lost"
        return decided

    def _count_votes(self) -> None:
        votes = {
            ("vote_for" if aye else "vote_against", self.law.name_of(agent), motion.number): motion
            for motion in self._open
            for agent, aye in motion._votes.items()
        }
        void = {each.content for each in self.constitution.what_if(*votes)} if votes else set()
        for vote, motion in votes.items():
            motion._votes.clear()
            if vote not in void:
                self.constitution.act(vote)
                motion.ayes += vote[0] == "vote_for"
                motion.noes += vote[0] == "vote_against"

    def _carry_out(self, motion: Motion) -> str:
        try:
            draft = self.law._drafted(motion.change, motion.norm, motion.proposal)
            self.law._commit(draft, motion.by)
        except NormasError as cause:
            motion.reason = str(cause)
            return "overtaken"
        return "carried"

    def minutes(self) -> pd.DataFrame:
        """Tabulate the sittings so far.

        Returns:
            A row for each motion, with its votes and its result.
        """
        rows = [
            {**vars(motion), "by": self.law.name_of(motion.by), "text": str(motion.proposal or "")}
            for motion in self.motions
        ]
        return pd.DataFrame(rows, columns=_COLUMNS)


def _nobody(_actor: Agent) -> list[Agent]:
    return []
