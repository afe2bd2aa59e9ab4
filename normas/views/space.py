"""Draw a model's agents in its space or network, coloured so that they can be told apart."""

import sys
from collections import Counter
from collections.abc import Container
from enum import Enum
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any

import networkx as nx
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mesa.discrete_space import DiscreteSpace
from mesa.experimental.continuous_space import ContinuousSpace
from mesa.space import ContinuousSpace as OlderContinuousSpace
from mesa.space import MultiGrid, NetworkGrid, SingleGrid

from normas.experiments.runs.run import Run
from normas.views.figures import new_figure, plain

PORTRAYAL, KIND, SANCTIONED = "the model's portrayal", "kind of agent", "sanctioned in this step"
_SPACES = DiscreteSpace, ContinuousSpace, OlderContinuousSpace, SingleGrid, MultiGrid, NetworkGrid
_DRAWN_NODES, _MOST_KINDS = 400, 10
_NO_VALUE, _TRUTH = "#cccccc", {"False": "#4c78a8", "True": "#d62728"}


def space_of(run: Run) -> Any:
    """The Mesa space, or else the networkx graph, among a model's attributes. Or None."""
    parts = [getattr(run.model, "graph", None), *vars(run.model).values()]
    spaces = [each for each in parts if isinstance(each, _SPACES) and len(run.model.agents)]
    return next(iter([*spaces, *(each for each in parts if isinstance(each, nx.Graph))]), None)


def colourings(run: Run) -> list[str]:
    """What the agents can be coloured by, the likeliest first."""
    examples = {type(agent): agent for agent in getattr(run.model, "agents", ())}
    names = {name for agent in examples.values() for name in _plain_attributes(agent)}
    found = [PORTRAYAL] if _portrayal(run) and not isinstance(space_of(run), nx.Graph) else []
    found += getattr(run.model, "portrayed", ())
    found += [KIND] if len(examples) > 1 else []
    found += [SANCTIONED] if run.institutions else []
    return list(dict.fromkeys([*found, *sorted(names - {"unique_id"}), KIND]))


def _plain_attributes(agent: Any) -> list[str]:
    own = {name: value for name, value in vars(agent).items() if not name.startswith("_")}
    return [name for name, value in own.items() if isinstance(value, Real | str | Enum)]


def _portrayal(run: Run) -> Any:
    """A method `agent_portrayal` of the model, or a function of that name in its module."""
    module = sys.modules.get(type(run.model).__module__)
    return getattr(run.model, "agent_portrayal", None) or getattr(module, "agent_portrayal", None)


def space_figure(run: Run, colouring: str, sanctioned: Container[Any] = ()) -> Figure:
    """The space must be there. `colouring` is one of `colourings`."""
    space, figure = space_of(run), new_figure(4.5, 6)
    axes = figure.add_subplot()
    if colouring == PORTRAYAL:
        _draw_space(space, _portrayal(run), axes)
        return figure
    values = {a: _value(a, colouring, sanctioned) for a in getattr(run.model, "agents", ())}
    colours = _colours(values, figure)
    if isinstance(space, nx.Graph):
        names = {law.name_of(a): a for law in run.institutions.values() for a in values}
        drawn, places = _laid_out(space, tuple(islice(space, _DRAWN_NODES)))
        fills = [colours.get(names.get(node, node), _NO_VALUE) for node in drawn]
        style: dict[str, Any] = {"node_size": 30, "node_color": fills, "edge_color": "#dddddd"}
        nx.draw_networkx(drawn, places, ax=axes, with_labels=False, **style)
        axes.spines[:].set_visible(False)
        if len(drawn) < len(space):
            axes.set_xlabel(f"{len(drawn):,} of {len(space):,} nodes")
    else:
        from mesa.visualization.components import AgentPortrayalStyle

        counts = Counter(colours.values())  # the rarer kinds go on top, as wolves on grass
        layers = {colour: n for n, (colour, _) in enumerate(counts.most_common(_MOST_KINDS), 1)}

        def portray(agent: Any) -> Any:
            colour = colours[agent]
            return AgentPortrayalStyle(color=colour, size=25, zorder=layers.get(colour, 1))

        _draw_space(space, portray, axes)
    axes.set_title(plain(colouring))
    return figure


def _draw_space(space: Any, portrayal: Any, axes: Any) -> None:
    from mesa.visualization.mpl_space_drawing import draw_space  # needs the app's libraries

    draw_space(space, portrayal, ax=axes)


def _value(agent: Any, colouring: str, sanctioned: Container[Any]) -> Any:
    if colouring == KIND:
        return type(agent).__name__
    value = agent in sanctioned if colouring == SANCTIONED else getattr(agent, colouring, None)
    return value.name if isinstance(value, Enum) else value


def _colours(values: dict[Any, Any], figure: Figure) -> dict[Any, str]:
    """Each agent's, with a legend or a colour bar."""
    known = {agent: value for agent, value in values.items() if value is not None}
    labels = sorted(set(map(str, known.values())))
    are_numbers = all(isinstance(v, Real) and not isinstance(v, bool) for v in known.values())
    are_few = len(labels) <= _MOST_KINDS and not any("." in label for label in labels)
    if known and are_numbers and not are_few:
        low, high = min(known.values()), max(known.values())
        scale = ScalarMappable(Normalize(*((0, 1) if 0 <= low <= high <= 1 else (low, high))))
        figure.colorbar(scale, ax=figure.axes[0], shrink=0.7)
        colours = {agent: to_hex(tuple(scale.to_rgba(value))) for agent, value in known.items()}
    else:
        palette = {label: to_hex(colormaps["tab10"](n % 10)) for n, label in enumerate(labels)}
        palette = {label: _TRUTH.get(label, colour) for label, colour in palette.items()}
        shown = list(palette.items())[:_MOST_KINDS]
        dots = [Line2D([], [], marker="o", ls="", color=c, label=plain(name)) for name, c in shown]
        figure.legend(handles=dots, loc="outside lower center", ncols=4, frameon=False)
        colours = {agent: palette[str(value)] for agent, value in known.items()}
    return dict.fromkeys(values, _NO_VALUE) | colours


@lru_cache(maxsize=4)
def _laid_out(graph: "nx.Graph[Any]", nodes: tuple[Any, ...]) -> tuple[Any, dict[Any, Any]]:
    drawn = graph.subgraph(nodes)
    return drawn, nx.spring_layout(drawn, seed=0, iterations=100)
