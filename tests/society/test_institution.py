"""The building blocks, in a small Mesa model of a user's own."""

import mesa
import networkx as nx
import pytest
from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid

import normas
from normas import Authority, ByChance, ByGrid, ByNetwork, Institution, NormasError, Quorum, Scene
from tests.helpers import SHOP, Scripted, brief, rules

BLIND = "noisy:miss=1"


def society(size=4, text=SHOP, **options):
    model = mesa.Model(rng=1)
    agents = list(mesa.Agent.create_agents(model, size))
    institution = Institution(model, rules(text), **{"witnesses": ByChance(), **options})
    institution.start(*(("outside", agent) for agent in agents))
    return institution, *agents


def littering(institution, actor, **options):
    institution.act(("litter", actor), **options)
    (incident,) = institution.step()
    return incident


def believers(incident):
    return {each.witness for each in incident.testimonies if each.believed}


def test_peers_a_quorum_and_an_authority():
    def penalty(sanctioning, blind):
        institution, actor, *others = society(sanctioning=sanctioning)
        for witness in others[:blind]:
            witness.perceiver = normas.perceiver(BLIND)
        incident = littering(institution, actor)
        return incident.penalty, incident.sanctioners, incident.result

    assert penalty(normas.Peers(), 0) == (15, 3, "sanctioned")
    assert penalty(normas.Peers(), 3) == (0, 0, "missed: misread")
    assert penalty(Quorum(2), 1) == (5, 2, "sanctioned")
    assert penalty(Quorum(2), 2) == (0, 0, "missed: tolerated")
    assert penalty(Authority(), 2) == (5, 1, "sanctioned")
    assert penalty(Authority(reports=2), 2)[0] == 0
    assert penalty(Authority(reports=0), 3)[0] == 5


def test_an_authority_throws_out_a_false_accusation_unless_it_errs_too():
    for shares_the_error, result in ((False, "kept"), (True, "wrongful")):
        institution, actor, judge, witness = society(3, "norm(n, forbidden(litter(_))).")
        institution.sanctioning = Authority(judge)
        witness.perceiver = normas.perceiver("noisy:false_alarm=1")
        judge.perceiver = witness.perceiver if shares_the_error else None
        institution.act(("drive", actor, 30))
        (incident,) = institution.step()
        assert (incident.result, witness in believers(incident)) == (result, True)


def test_a_quorum_must_agree_on_the_norm():
    institution, actor, first, second = society(3, sanctioning=Quorum(2))
    first.norms = rules("norm(mine, forbidden(litter(_))).")
    incident = littering(institution, actor)
    assert (believers(incident), incident.penalty) == ({first, second}, 0)


def test_a_witness_may_stay_silent():
    institution, actor, witness = society(2)
    witness.speaks_up = lambda violations: violations[0].norm != "tidy"
    assert littering(institution, actor).result == "missed: tolerated"


def test_errors_are_shared_by_those_who_share_a_perceiver():
    def splits(shared):
        institution, actor, first, second = society(3, "norm(n, forbidden(litter(_))).")
        first.perceiver = normas.perceiver("noisy:miss=0.5")
        second.perceiver = first.perceiver if shared else normas.perceiver("noisy:miss=0.5")
        counts = [len(believers(littering(institution, actor))) for _ in range(200)]
        assert 160 < sum(counts) < 240
        return counts.count(1)

    assert splits(shared=True) == 0
    assert 75 < splits(shared=False) < 125


def test_a_witness_may_misread_an_exception_and_the_truth_is_untouched():
    institution, actor, witness = society(2)
    witness.perceiver = normas.perceiver("noisy:false_alarm=1")  # so the actor seems hurt
    assert littering(institution, actor).result == "missed: misread"
    assert institution.monitor.query("hurt(X)") == []


def test_own_norms_have_deadlines_and_a_past_even_when_they_come_late():
    institution, actor, witness = society(2)
    institution.act(("order", actor, "tea"), ("drive", actor, 10))
    assert [incident.result for incident in institution.step()] == ["kept"]
    witness.norms = normas.Norms.from_text("""
        action(order(W, I), "{W} {I}", [I: thing]). action(pay(W, I), "{W} {I}", [I: thing]).
        norm(at_once, obliged(pay(A, I)), [on(order(A, I)), within(1)]).
    """)
    institution.act(("drive", actor, 10))
    (wrongful,) = institution.step()
    assert (wrongful.result, wrongful.sanctioned[0].norm) == ("wrongful", "at_once")
    assert institution.step() == []
    (omission,) = institution.step()
    assert (omission.actor, omission.result) == (actor, "missed: misread")
    assert brief(omission.violations) == [("violated", "pay_up", actor.unique_id)]


def test_witnesses_read_a_scene_once_and_may_convict_when_unsure():
    said = {"Ann dropped litter.": 1, "Ann is outside.": 1, "Ann is hurt.": 0.5}
    for unsure, penalty in (("acquit", 0), ("convict", 5)):
        institution, actor, witness = society(2, unsure=unsure)
        witness.perceiver = normas.perceiver(model := Scripted(said), yes=0.9, no=0.1)
        for _ in range(2):
            scene = Scene("A story.", agents=["Ann"])
            assert littering(institution, actor, scene=scene).penalty == penalty
        assert model.asked.count("Ann is hurt.") == 1
    with pytest.raises(NormasError, match="each act needs a scene"):
        littering(institution, actor)


def test_agents_weigh_the_sanction_that_they_can_expect():
    institution, actor, other = society(2, witnesses=ByChance(0))
    institution.act(("drive", actor, 90))
    assert brief(institution.what_if(("litter", actor))) == [("violated", "tidy", actor.unique_id)]
    assert institution.expected_sanction(("litter", actor)) == 5
    assert institution.expected_sanction(("drive", other, 40)) == 0
    institution.step()
    for _ in range(20):
        littering(institution, other)
    assert institution.expected_sanction(("litter", actor)) < 0.1
    institution.act(("repeal", "tidy"))
    institution.step()
    assert institution.what_if(("litter", actor)) == []


def test_reputations_are_public_or_private():
    institution, actor, sharp, blind = society(3, reputation=(fame := normas.Reputation()))
    blind.perceiver = normas.perceiver(BLIND)
    for _ in range(10):
        littering(institution, actor)
    assert fame.of(actor, by=sharp) < 0.1 < 0.9 < fame.of(actor, by=blind)
    assert fame.of(actor) == pytest.approx(0.5)
    assert fame.of(sharp) == 0.5


def test_witnesses_by_network_grid_and_chance():
    model = mesa.Model(rng=1)
    grid = OrthogonalVonNeumannGrid((5, 1), random=model.random)
    agents = list(CellAgent.create_agents(model, 5))
    for agent, x in zip(agents, (0, 0, 1, 2, 4), strict=True):
        agent.cell = grid[x, 0]
    assert [set(ByGrid(radius)(agents[0])) for radius in (0, 1, 2)] == [
        set(agents[1:end]) for end in (2, 3, 4)
    ]
    graph = nx.path_graph(5)
    near = ByNetwork(graph, model.agents)
    assert near(agents[1]) == [agents[0], agents[2]]
    graph.remove_edge(0, 1)
    assert near(agents[1]) == [agents[2]]
    assert ByNetwork(nx.star_graph(agents), most=2)(agents[3]) == [agents[0]]
    with pytest.raises(NormasError, match="at no node"):
        ByNetwork(graph)(agents[0])

    anyone = ByChance(0.25)
    drawn = [witness for _ in range(2000) for witness in anyone(agents[0])]
    assert agents[0] not in drawn
    assert all(430 < drawn.count(agent) < 570 for agent in agents[1:])
    police = model.agents.select(lambda agent: agent.unique_id > 3)
    assert set(ByChance(among=police)(agents[0])) == set(agents[3:])


def test_the_ledger_and_a_data_collector():
    institution, actor, _ = society(2, name=lambda agent: f"O'Brien {agent.unique_id}")
    collector = mesa.DataCollector(institution.reporters)
    for act in (("litter", actor), ("drive", actor, 20)):
        institution.act(act)
        institution.step()
        collector.collect(institution.model)
    table = collector.get_model_vars_dataframe()
    assert (list(table.compliance), list(table.sanctions)) == ([0, 1], [1, 1])
    events, witnesses = institution.ledger.events(), institution.ledger.witnesses()
    assert list(events.iloc[0][["step", "actor", "violated", "penalty"]]) == [
        1,
        "O'Brien 1",
        "tidy",
        5,
    ]
    assert list(witnesses.believed_violated) == ["tidy", ""]
    assert institution.ledger[-1].about == [("drive", "O'Brien 1", 20)]


def test_bad_input_is_refused_where_it_is_given():
    institution, actor, witness = society(2)
    with pytest.raises(NormasError, match="did you mean litter"):
        institution.act(("liter", actor))
    witness.norms = "everyday"
    with pytest.raises(NormasError, match="its norms from normas"):
        littering(institution, actor)
    witness.norms = None
    assert institution.step()[0].penalty == 5  # the act was not lost
