"""The best list of moves, by dynamic programming over the states that they can lead to."""

from collections.abc import Sequence
from typing import TypeAlias

from normas.errors import NormasError
from normas.norms.state import State
from normas.prolog.terms import Term
from normas.society.beliefs import violations_in
from normas.society.deciding.prospects import Moves
from normas.society.sanctioning import Costs, severity
from normas.timelines.timeline import Projection

MOST_TRANSITIONS = 20_000

# For each step, each state and each move: the size of its sanctions, and the next state's number.
Graph: TypeAlias = list[list[list[tuple[float, int]]]]


def check_size(transitions: int) -> None:
    """Refuse a plan that would try so many moves."""
    if transitions > MOST_TRANSITIONS:
        raise NormasError(
            f"planning would try more than {MOST_TRANSITIONS:,} moves; "
            "give fewer moves or a shorter horizon"
        )


def explore(start: Projection, first: int, moves: Moves, horizon: int, costs: Costs) -> Graph:
    """Try each move in each state. Lists of moves that lead to one state are followed once."""
    graph: Graph = []
    states, tried = [start], 0
    for step in range(first, first + horizon + 1):
        tried += len(states) * len(moves)
        check_size(tried + (first + horizon - step) * len(moves))
        reached: dict[State, tuple[int, Projection]] = {}
        graph.append([[] for _ in states])
        for state, edges in zip(states, graph[-1], strict=True):
            for move in moves:
                after = state.fork()
                sanction = severity(violations_in(after.take(step, list(map(Term, move)))), costs)
                number, _ = reached.setdefault(after.state(), (len(reached), after))
                edges.append((sanction, number))
        states = [projection for _, projection in reached.values()]
    return graph


def best_path(graph: Graph, values: Sequence[float], risk: float) -> list[int]:
    """The number of each move to make. Of equally good moves, the one that is listed first."""
    after: list[tuple[float, list[int]]] = []
    for states in reversed(graph):
        best = []
        for edges in states:
            ways = []
            for move, (sanction, state) in enumerate(edges):
                later, rest = after[state] if after else (0.0, [])
                ways.append((round(values[move] - risk * sanction + later, 9), [move, *rest]))
            best.append(max(ways, key=lambda way: way[0]))
        after = best
    return after[0][1]
