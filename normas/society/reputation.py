"""What is thought of each agent, from what witnesses have believed of it."""

from collections.abc import Sequence

from normas.errors import NormasError
from normas.society.incidents import Testimony
from normas.society.witnesses import Agent


class Reputation:
    """The share of an agent's witnessed conduct that was thought right, starting from a half.

    Args:
        memory: What is left of the weight of older conduct, each time that new conduct is seen.
    """

    def __init__(self, memory: float = 0.9) -> None:
        if not 0 <= memory <= 1:
            raise NormasError(f"a reputation's memory is from 0 to 1, not {memory}")
        self._memory = memory
        self._seen: dict[tuple[Agent, Agent], tuple[float, float]] = {}

    def of(self, agent: Agent, by: Agent = None) -> float:
        """In public, where all testimony is pooled, or in the private view of one witness."""
        right, seen = self._seen.get((by, agent), (0.0, 0.0))
        return (right + 0.5) / (seen + 1)

    def update(self, actor: Agent, testimonies: Sequence[Testimony]) -> None:
        """Take in one incident."""
        opinions = {each.witness: float(not each.believed) for each in testimonies}
        if opinions:
            opinions[None] = sum(opinions.values()) / len(opinions)
        for holder, opinion in opinions.items():
            self.revise(actor, holder, opinion)

    def revise(self, actor: Agent, holder: Agent, opinion: float) -> None:
        """Add to one holder's view: 1 for conduct that it thought right, and 0 for wrong."""
        right, seen = self._seen.get((holder, actor), (0.0, 0.0))
        self._seen[holder, actor] = (self._memory * right + opinion, self._memory * seen + 1)
