"""Any model, as the app steps and draws it. These need no browser."""

import mesa
import networkx as nx
import pytest

from normas.cli.making import default_settings
from normas.experiments.manifest import headline
from normas.models.catalogue import MODELS, ready_model
from normas.views.app.live_model import LiveModel


@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"town", "model_population"}))
def test_each_ready_model_can_be_shown_from_its_first_step(name):
    kind = ready_model(name)
    assert kind.parameter_class.model_fields.keys() == default_settings(kind).keys()
    live = LiveModel(kind(seed=0))
    live.step()
    assert live.error == ""
    assert live.figures()
    assert headline(live.model)


@pytest.mark.parametrize("node", [lambda agent: agent, lambda agent: f"no. {agent.unique_id}"])
def test_a_network_is_drawn_whatever_its_nodes_and_its_attribute_are_called(node):
    model = mesa.Model(rng=1)
    model.friends = nx.path_graph(map(node, mesa.Agent.create_agents(model, 3)))
    live = LiveModel(model)
    for size in (3, 4):
        (drawn,) = live.figures()
        assert len(drawn.axes[0].collections[0].get_offsets()) == size
        model.friends.add_node(node(mesa.Agent(model)))
