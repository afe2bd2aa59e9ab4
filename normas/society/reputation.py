"""What is thought of each agent, from what witnesses have believed of it."""

from collections.abc import Sequence

from normas.errors import NormasError
from normas.society.agents import Agent, is_present
from normas.society.incidents import Testimony
from normas.society.names import Names


class Reputation:
    """The share of an agent's witnessed conduct that was thought right, starting from a half.

    Args:
        memory: What is left of the weight of older conduct, each time that new conduct is seen.

    Raises:
        NormasError: The memory is not from 0 to 1.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> reputation = normas.Reputation()
        >>> law = normas.Institution(model, "everyday", reputation=reputation)
        >>> law.act(("litter", ann))
        >>> _ = law.step()
        >>> reputation.of(ann), reputation.of(bob)
        (0.25, 0.5)
    """

    def __init__(self, memory: float = 0.9) -> None:
        if not 0 <= memory <= 1:
            raise NormasError(f"a reputation's memory is from 0 to 1, not {memory}")
        self._memory = memory
        self._seen: dict[tuple[Agent, Agent], tuple[float, float]] = {}
        self._size_when_cleared = 0
        self.names: Names | None = None  # those of the institution that keeps it

    def agent_of(self, value: Agent) -> Agent:
        """An agent, if it is given by its name."""
        if value is None or self.names is None or hasattr(value, "model"):
            return value
        return self.names.agent(self.names.of(value))

    def forget_the_removed(self) -> None:
        """Let go of the views of and by those who have left, whenever the views have doubled."""
        if len(self._seen) > 2 * self._size_when_cleared:
            self._seen = {k: view for k, view in self._seen.items() if all(map(is_present, k))}
            self._size_when_cleared = len(self._seen)

    def of(self, agent: Agent, by: Agent = None) -> float:
        """Look up an agent's reputation.

        Args:
            agent: Whose: an agent, or its name.
            by: The witness whose private view is wanted. By default all testimony is pooled.

        Returns:
            A share from 0 to 1.
        """
        right, seen = self._seen.get((self.agent_of(by), self.agent_of(agent)), (0.0, 0.0))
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
