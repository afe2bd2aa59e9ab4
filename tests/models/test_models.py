"""The classic models: what their rules and options change, and their replication."""

import json
from pathlib import Path

import mesa
import networkx as nx
import numpy as np
import pytest

import normas
from normas import Commons, IndirectReciprocity, Metanorms, NamingGame, NormasError
from normas.errors import NormasWarning
from normas.experiments import references
from normas.models.assessment import action_of, assessment_norms, assessment_of
from normas.models.catalogue import ready_model
from normas.norms.sources import LIBRARY

SMALL = {
    "metanorms": {"generations": 10},
    "naming_game": {"agents": 20},
    "social_learning": {"agents": 20, "iterations": 20},
    "reputation": {"agents": 10, "steps": 10, "execution_error": 0.2},
    "commons": {"fishers": 5, "steps": 5},
}


def edited(name, old, new):
    text = (LIBRARY / f"{name}.pl").read_text()
    assert old in text
    return normas.Norms.from_text(text.replace(old, new))


def mean(model, result, runs=8, **parameters):
    return np.mean([model(seed=s, **parameters).run().summary()[result] for s in range(runs)])


@pytest.mark.parametrize("name", SMALL)
def test_each_model_runs_from_the_command_line_and_repeats(cli, name):
    settings = [f"--set={key}={value}" for key, value in SMALL[name].items()]
    ran = cli("run", name, *settings, "--seed", 3, "--json", "--out", "out")
    model = ready_model(name)(rng=3, **SMALL[name]).run()
    assert ran.rows == [{k: v if v == v else None for k, v in model.summary().items()}]
    assert json.loads(Path("out/manifest.json").read_text())["simulation"] == name
    assert len(Path("out/series.csv").read_text().splitlines()) == model.steps + 2
    assert not model.series().equals(ready_model(name)(seed=4, **SMALL[name]).run().series())


@pytest.mark.parametrize("name", SMALL)
def test_no_seed_means_a_fresh_one_that_repeats_the_run(name):
    first, second = (ready_model(name)(seed=None, **SMALL[name]).run() for _ in range(2))
    assert first.run_seed != second.run_seed
    assert (
        ready_model(name)(seed=first.run_seed, **SMALL[name]).run().series().equals(first.series())
    )


def test_mesas_batch_run_gets_different_runs_and_their_seeds():
    settings = {"seed": None, "agents": 20}
    rows = mesa.batch_run(NamingGame, settings, iterations=3, display_progress=False)
    assert len({row["seed"] for row in rows}) == 3
    assert NamingGame(seed=rows[0]["seed"], agents=20).run().steps == rows[0]["Step"] + 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["metanorm"], "did you mean metanorms?"),
        (["metanorms", "--set", "generation=5"], "did you mean generations?"),
        (["metanorms", "--set", "miss=2"], "less than or equal to 1"),
        (["metanorms", "--norms", "traffic"], "traffic.pl: the game cannot be judged"),
        (["metanorms", "--model", "oracle"], "--model does not apply"),
        (["naming_game", "--norms", "everyday"], "--norms does not apply"),
        (["naming_game", "--set", "committed=0.1"], "needs variant=xie"),
        (["naming_game", "--set", "network=latice"], "did you mean lattice?"),
        (["social_learning", "--set", "agents=5"], "multiple of 2"),
        (["reputation", "--set", "action=CDX"], "action=CDX"),
    ],
)
def test_bad_input(cli, arguments, cause):
    ran = cli("run", *arguments)
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_the_rule_file_says_what_is_a_violation_and_who_must_punish():
    def ends(**options):
        return [Metanorms(seed=seed, **options).run().summary() for seed in range(3)]

    no_duty = edited(
        "metanorms", "[on(violated(cooperate, A)),", "[dormant, on(violated(cooperate, A)),"
    )
    assert (
        mean(Metanorms, "vengefulness") > 0.7 > 0.5 > mean(Metanorms, "vengefulness", norms=no_duty)
    )
    assert ends(norms=no_duty) == ends(metanorms=False)
    allowed = edited("metanorms", 'text("Do not defect.")', "dormant")
    assert all(end["boldness"] > 0.8 and end["compliance"] == 1 for end in ends(norms=allowed))


def test_a_punishment_of_nothing_is_not_compliance():
    harmless = edited("metanorms", "punishment(9)", "punishment(0)")
    summary = Metanorms(norms=harmless, generations=30, seed=1).run().summary()
    assert summary["boldness"] > 0.5 > summary["compliance"]
    assert summary == Metanorms(sanction_scale=0, generations=30, seed=1).run().summary()


OTHER_WORDS = 'action(steal(W), "{W} stole."). fact(marked(W), "{W} is marked.", [internal]).'
BASES = {"reputation": "assessment/l1", "newcomer": "assessment/l1"}


def with_clause(model, clause):
    base = BASES.get(model, model)
    return normas.Norms.from_text(f":- include('{base}').\n{OTHER_WORDS}\n{clause}", "mine.pl")


@pytest.mark.parametrize(
    ("model", "clause", "ignored"),
    [
        ("metanorms", "starts(defect(A), marked(A)).", "this starts rule"),
        ("metanorms", "norm(n, forbidden(defect(_)), [reward(praise(3))]).", "the reward"),
        ("metanorms", "norm(n, forbidden(steal(_))).", "the norm n, since steal never"),
        ("metanorms", "norm(n, forbidden(defect(A)), [if(marked(A))]).", "marked"),
        ("metanorms", "norm(n, forbidden(defect(_)), [if((now(T), T > 5))]).", "the time"),
        ("metanorms", "counts_as(steal(A), defect(A)).", "this counts_as rule"),
        ("metanorms", "norm(n, obliged(punish(A, A)), [on(defect(A)), within(3)]).", "the dead"),
        ("reputation", "norm(n, forbidden(help(_, _)), [sanction(fine(1))]).", "the sanction"),
        ("reputation", "stops(refuse(A, _), good(A)).", "this stops rule"),
        ("reputation", "norm(n, obliged(help(B, A)), [on(help(A, B))]).", "a recipient's"),
        ("commons", "norm(n, forbidden(harvest(_, 9)), [reward(bonus(1))]).", "the reward"),
        ("commons", "starts(steal(A), marked(A)).", "this starts rule, since steal never"),
        ("newcomer", "starts(steal(A), marked(A)).", "this starts rule"),
    ],
)
def test_a_model_warns_of_a_clause_that_it_ignores(model, clause, ignored):
    with pytest.warns(NormasWarning, match=f"mine.pl:3: .*{model} ignores {ignored}") as given:
        ready_model(model)(norms=with_clause(model, clause), **SMALL.get(model, {"tests": 5}))
    assert len(given) == 1


def test_clauses_that_have_an_effect_get_no_warning():
    derived = "counts_as(defect(A), steal(A)). norm(n, forbidden(steal(_)), [sanction(fine(90))])."
    stricter = Metanorms(seed=0, norms=with_clause("metanorms", derived), generations=5).run()
    assert not stricter.series().equals(Metanorms(seed=0, generations=5).run().series())
    marking = (
        "starts(harvest(A, _), marked(A)). norm(n, forbidden(harvest(A, _)), [if(marked(A))])."
    )
    assert (
        Commons(seed=0, norms=with_clause("commons", marking), fishers=3, steps=3).run().compliance
        == 0
    )


def test_a_state_that_is_never_reached_is_not_converged():
    summary = Metanorms(seed=0, until="collapsed", generations=5).run().summary()
    assert (summary["converged"], summary["time"]) == (False, 5)


def test_selection_keeps_the_population_and_follows_the_tie_rule():
    payoffs = np.array([10.0] * 10 + [-10.0] * 10)  # exactly one deviation from the mean
    assert sorted(Metanorms(seed=0)._parents(payoffs)) == sorted([*range(10)] * 2)
    assert sorted(Metanorms(seed=0, deviation="sample")._parents(payoffs)) == [*range(20)]
    assert len(set(Metanorms(seed=0)._parents(np.zeros(20)))) < 20
    assert len(set(Metanorms(seed=0, ties="once")._parents(np.zeros(20)))) == 20


def test_the_naming_game_on_any_graph(write):
    for pairing in ("speaker_first", "hearer_first", "edge"):
        game = NamingGame(
            seed=0, graph=nx.florentine_families_graph(), pairing=pairing, steps=5000
        ).run()
        assert len({speaker.word for speaker in game.speakers}) == game.words == 1
    apart = nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(4))
    summary = NamingGame(seed=0, graph=apart, steps=200).run().summary()
    assert (summary["converged"], summary["consensus"], summary["words"]) == (False, 0.6, 2)
    edges = write("edges.csv", "Source;Target\na;b\n\nb;c\n")
    assert NamingGame(seed=0, network=str(edges)).run().parameters.agents == 3
    for network in ("ring", "lattice", "small_world", "scale_free", "random"):
        assert NamingGame(seed=0, network=network, agents=16).run().summary()["converged"]
    with pytest.raises(NormasError, match="no edge"):
        NamingGame(seed=0, graph=nx.empty_graph(3))


@pytest.mark.parametrize(("name", "codes"), references.LEADING_EIGHT.items())
def test_the_rule_files_are_the_leading_eight(name, codes):
    assessment = assessment_of(normas.load(f"assessment/{name}"))
    assert assessment == assessment_of(assessment_norms(codes[0]))
    assert "".join("G" if good else "B" for good in assessment.values()) == codes[0]
    assert action_of(None, assessment) == action_of(codes[1], assessment)


def test_private_noisy_views_undo_stern_judging_but_not_simple_standing():
    def cooperation(rule, views):
        noisy = {"views": views, "perception_error": 0.05, "agents": 40, "steps": 60}
        return mean(IndirectReciprocity, "cooperation", 1, norms=f"assessment/{rule}", **noisy)

    assert cooperation("stern_judging", "public") > 0.9
    assert 0.4 < cooperation("stern_judging", "private") < 0.6
    assert cooperation("simple_standing", "private") > 0.8


def test_defectors_are_imitated_only_where_nobody_minds_them():
    mixed = {"initial_defectors": 0.2, "imitation": 0.1, "agents": 50, "steps": 150}
    assert (
        mean(IndirectReciprocity, "defectors", 2, norms="assessment/stern_judging", **mixed) < 0.05
    )
    assert mean(IndirectReciprocity, "defectors", 2, norms="GGGGGGGG", action="CCCC", **mixed) > 0.9


def test_the_fishery_needs_monitoring_graduated_sanctions_and_a_sound_quota():
    def collapses(**options):
        return (
            Commons(fishers=10, steps=45, **{"seed": 0, "monitoring": 0.1, **options})
            .run()
            .collapsed
        )

    assert not collapses()
    assert collapses(monitoring=0)
    assert collapses(graduated=False)
    assert collapses(quota=8)
    assert collapses(norms=edited("commons", "Tons = 4", "Tons = 8"))


def test_a_town_may_sanction_by_quorum_or_by_authority():
    def town(**options):
        noisy = "noisy:false_alarm=0.1"
        return normas.Town(perceiver=noisy, residents=30, steps=20, **({"seed": 0} | options)).run()

    events = town(quorum=2).tables()["events"]
    assert set(events.sanctioners) == {0, 2, 3}
    assert (events.result == "wrongful").any()
    assert town(authority=True).summary()["wrongful_sanctions"] == 0
