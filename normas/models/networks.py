"""The networks that a model can be asked for by name, or read from a file."""

from math import isqrt
from pathlib import Path
from random import Random
from typing import Any

import networkx as nx

from normas.errors import NormasError, suggestion
from normas.prolog.syntax import composed, parse_cell, parse_value
from normas.storage.records import read_records

NETWORKS = ("complete", "ring", "lattice", "small_world", "scale_free", "random")
_REWIRING = 0.1


def named_network(name: str, size: int, degree: int, random: Random) -> "nx.Graph[Any]":
    """A network whose nodes have `degree` neighbours on average, or 4 in a lattice."""
    if name == "lattice":
        if isqrt(size) ** 2 != size:
            raise NormasError(f"a lattice needs a square number of agents, not {size}")
        return nx.grid_2d_graph(isqrt(size), isqrt(size), periodic=True)
    if degree % 2 or degree >= size:
        raise NormasError(f"the degree must be even and less than {size}, not {degree}")
    if name == "scale_free":
        return nx.Graph(nx.barabasi_albert_graph(size, degree // 2, random))
    if name == "random":
        return nx.Graph(nx.random_regular_graph(degree, size, random))
    rewiring = _REWIRING if name == "small_world" else 0
    return nx.Graph(nx.watts_strogatz_graph(size, degree, rewiring, random))


def read_network(written: str) -> "nx.Graph[Any]":
    """A table of edges, with the columns source and target."""
    path = Path(written)
    if not path.is_file():
        raise NormasError(
            f"{written}: no such network ({', '.join(NETWORKS)}), and no such file"
            + suggestion(written, NETWORKS)
        )
    graph: nx.Graph[Any] = nx.Graph()
    for line, row in read_records(path, [["source"], ["target"]], parse_float=parse_value):
        ends = [
            "" if row.get(end) is None else str(row[end]).strip() for end in ("source", "target")
        ]
        if not all(ends):
            raise NormasError(f"{path}:{line}: an edge needs both a source and a target")
        source, target = (str(parse_cell(composed(end))) for end in ends)
        if source != target:  # nobody talks to itself
            graph.add_edge(source, target)
    return graph
