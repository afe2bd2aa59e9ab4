"""Witnesses who read scenes, remember and gossip, in a user's own model."""

import copy
import pickle

import mesa
import networkx as nx
import pytest

import normas
from normas import Gossip, Institution, NormasError, Scene
from normas.errors import NormasWarning
from tests.helpers import Scripted, rules

LOAN = normas.Norms.from_text("""
    action(borrow(A), "{A} borrowed a book."). action(give_back(A), "{A} returned the book.").
    action(lose(A), "{A} lost the book.").
    norm(back, obliged(give_back(A)),
         [on(borrow(A)), unless(lose(A)), within(3), sanction(fine(5)), reward(praise(1))]).
""")
SILENCE = "saw(Witness, Actor), silent(Witness)"
both_timelines = pytest.mark.parametrize("timelines", ["shared", "separate"])


class Society(mesa.Model):
    """The first agent acts, before whoever is in `watching`."""

    def __init__(self, norms, size=4, links=(), **options):
        super().__init__(rng=1)
        self.actor, *self.others = mesa.Agent.create_agents(self, size)
        self.watching = list(self.others)
        if links:
            graph = nx.Graph([(self.others[a], self.others[b]) for a, b in links])
            options["gossip"] = Gossip(graph, 1, hops=options.pop("hops", 1))
        self.law = Institution(self, norms, witnesses=self.witnesses, **options)
        self.datacollector = mesa.DataCollector(self.law.reporters)

    def witnesses(self, actor):
        return [each for each in self.watching if each is not actor]

    def day(self, act=None, watching=None, **options):
        if watching is not None:
            self.watching = [self.others[place] for place in watching]
        if act or options:
            self.law.act(*([(act, self.actor)] if act else []), **options)
        incidents = self.law.step()
        self.datacollector.collect(self)
        return incidents


def story(text, *facts, agents=("Ann",)):
    return Scene(text, agents=agents, facts=list(facts))


def penalties(society, days):
    return [sum(each.penalty for each in society.day()) for _ in range(days)]


@both_timelines
@pytest.mark.parametrize("record", ["public", "private"])
@pytest.mark.parametrize("ending", [None, "returned", "lost"])
def test_a_model_reads_the_loan_and_its_end_and_waits_for_the_deadline(timelines, record, ending):
    society = Society(LOAN, 2, record=record, timelines=timelines)

    class Literal(Scripted):
        def reply(self, question):
            return normas.Answer(float(question.sentence == question.scene.text))

    society.others[0].perceiver = normas.perceiver(Literal())
    assert society.day("borrow", scene=story("Ann borrowed a book."))[0].result == "kept"
    if ending:
        act = {"returned": "give_back", "lost": "lose"}[ending]
        (incident,) = society.day(act, scene=story(f"Ann {ending} the book."))
        assert incident.reward == (ending == "returned")
    assert penalties(society, 3) == ([0, 0, 0] if ending else [0, 0, 5])


@both_timelines
def test_one_who_saw_the_loan_and_missed_the_return_accuses_an_innocent(timelines):
    society = Society(LOAN, record="private", timelines=timelines)
    society.day("borrow", watching=[0, 1])
    society.day("give_back", watching=[1, 2])
    assert society.day() == []
    (incident,) = society.day()
    assert (incident.result, incident.penalty) == ("wrongful", 5)
    assert [(t.witness, t.error) for t in incident.testimonies] == [
        (society.others[0], "misremembered")
    ]
    assert "The duty opened in step 1, with its deadline in step 4" in incident.explain()


@both_timelines
@pytest.mark.parametrize(
    ("links", "hops", "errors"),
    [
        ([(0, 1)], 1, []),  # each tells the other
        ([(0, 2)], 1, ["hearsay", "misremembered"]),  # a third hears of the loan alone
        ([(0, 2), (2, 1)], 1, ["misremembered"]),
        ([(0, 2), (2, 1)], 2, []),
    ],
)
def test_gossip_can_clear_the_innocent_or_add_accusers(timelines, links, hops, errors):
    society = Society(LOAN, links=links, hops=hops, record="private", timelines=timelines)
    society.day("borrow", watching=[0])
    society.day("give_back", watching=[1])
    incidents = society.day() + society.day()
    assert sorted(t.error for each in incidents for t in each.testimonies) == errors


def test_gossip_spreads_a_misreading_to_records_and_reputations():
    for record, accusers in (("private", 2), ("public", 1)):
        fame = normas.Reputation()
        society = Society(
            rules("norm(n, forbidden(litter(_)))."), links=[(0, 1)], record=record, reputation=fame
        )
        society.others[0].perceiver = normas.perceiver(Scripted({"Ann dropped litter.": 1}))
        society.watching = society.others[:1]
        society.law.act(("drive", society.actor, 5), scene=story("Ann drove off."))
        (incident,) = society.law.step()
        assert [t.error for t in incident.testimonies] == ["misread", "hearsay"][:accusers]
        assert [fame.of(society.actor, by=each) for each in society.others] == [0.25, 0.25, 0.5]


@pytest.mark.parametrize("nodes", [[2, 3, 1, 4], [1, 2, 0, 3]], ids=["names", "places"])
def test_a_gossip_graph_may_have_names_or_places_for_nodes(nodes):
    graph = nx.empty_graph(nodes)
    graph.add_edge(*nodes[:2])
    society = Society("everyday", record="private", gossip=Gossip(graph, 1))
    (incident,) = society.day("litter", watching=[0])
    assert [each.witness for each in incident.testimonies] == society.others[:2]
    with pytest.raises(NormasError, match="nodes are not agents"):
        Society("everyday", gossip=Gossip(nx.path_graph("ab"))).day("litter")


def test_the_ledger_says_why_each_belief_was_wrong_and_marks_the_wrong_norm():
    society = Society("everyday", 5)
    right, blind, rival, absent = society.others
    blind.perceiver = normas.perceiver(Scripted({"Ann arrived late.": 0.9}))
    rival.norms = rules("norm(mine, forbidden(drive(_, _))).")
    scene = story("Ann dropped a can.")
    (incident,) = society.day(
        "litter", scene=scene, tellings=lambda w: None if w is absent else scene
    )
    table = society.law.ledger.witnesses()
    assert list(table.error) == ["", "misread", "other norms", "unseen"]
    assert list(table.believed_events) == ["litter(1)", "arrive_late(1)", "litter(1)", ""]
    assert incident.wrong_norm
    assert society.law.ledger.events().sanctioned_for[0] == "no_littering be_on_time"
    assert incident.testimonies[0].witness is right


@both_timelines
def test_a_second_offence_costs_more_until_praise_clears_the_record(timelines):
    society = Society("everyday", 2, accusation="scold(Witness, Actor)", timelines=timelines)
    paid = [society.day("litter")[0].penalty for _ in range(3)]
    society.day()
    society.law.act(("praise", society.others[0], society.actor))
    if timelines == "separate":  # there an act is on its doer's timeline alone
        society.law.stop(("told_off", society.actor))
    society.day()
    assert [*paid, society.day("litter")[0].penalty] == [2, 2, 4, 2]


@both_timelines
def test_silence_is_judged_by_the_rules_on_what_each_speaker_believes(timelines):
    def rebuked(seen):
        text = normas.load("everyday").compiled.sources[0].text.split("example(")[0]
        norms = normas.Norms.from_text(text.replace("Norm \\== speak_up", "Norm == no_littering"))
        society = Society(norms, 3, silence=SILENCE, timelines=timelines)
        speaker, silent = society.others
        speaker.perceiver, silent.speaks_up = normas.perceiver(Scripted({seen: 1})), lambda _: False
        (incident,) = society.day("litter", scene=story("A story."))
        assert incident.sanctioners == 1
        return [(r.by, r.witness, r.penalty) == (speaker, silent, 1) for r in incident.rebukes]

    assert rebuked("Ann dropped litter.") == [True]
    assert rebuked("Ann arrived late.") == []


@both_timelines
def test_a_scene_gives_the_acts_and_its_circumstances_end_with_it(timelines):
    society = Society("everyday", 2, timelines=timelines)
    hurried = story("Ann was late, for a fire.", "arrive_late('Ann')", "emergency('Ann')")
    late = story(
        "Ann was late, as was Bo.", "arrive_late('Ann')", "arrive_late('Bo')", agents=["Ann", "Bo"]
    )
    results = [society.day(scene=each, actor=society.actor) for each in (hurried, late)]
    assert [[each.result for each in day] for day in results] == [["kept"], ["sanctioned"]]
    assert results[1][0].about[0] == ("arrive_late", 1)
    with pytest.raises(NormasError, match="no agent is called Ann; say who acts"):
        society.law.act(scene=late)
    with pytest.raises(NormasError, match="no true facts to take the acts from"):
        society.law.act(scene="Ann was late.", actor=society.actor)


def test_a_fact_that_held_before_a_scene_still_holds_after_it():
    society = Society(rules(), 2)
    society.law.start(("outside", society.actor))
    society.day()
    society.day("litter", scene=story("x", "litter('Ann')", "outside('Ann')"))
    society.day()
    assert society.day("litter")[0].penalty == 5


def test_a_scene_is_read_with_the_record_in_mind():
    society = Society(rules(), 2)
    society.others[0].perceiver = normas.perceiver(Scripted({"Ann dropped litter.": 1}))
    assert society.day("litter", scene=story("A story."))[0].result == "kept"
    society.law.start(("outside", society.actor))
    assert society.day("litter", scene=story("A story."))[0].penalty == 5


def test_missing_an_idle_act_does_not_erase_what_others_did():
    text = "norm(n, forbidden(litter(A)), [unless(scold(_, A))])."
    society = Society(rules(text), 3)
    society.others[0].perceiver = normas.perceiver("noisy:miss=0.5")
    for _ in range(30):
        society.law.act(("scold", society.others[1], society.actor), ("drive", society.actor, 5))
        assert {each.result for each in society.day("litter", watching=[0])} == {"kept"}


def test_witnesses_may_each_hear_another_telling():
    society = Society("everyday", 41)
    reader = normas.perceiver("oracle")
    for witness in society.others:
        witness.perceiver = reader
    tellings = [story("One.", "litter('Ann')"), story("Two.")]
    (incident,) = society.day("litter", scene=tellings[0], tellings=tellings)
    assert 10 < incident.sanctioners < 30
    assert all(each.accused == (each.scene is tellings[0]) for each in incident.testimonies)


def test_failed_answers_are_told_of_and_convict_nobody():
    society = Society("everyday", 2)
    failing = Scripted({"Ann dropped litter.": normas.Answer(failure="cut off")})
    society.others[0].perceiver = normas.perceiver(failing)
    with pytest.warns(NormasWarning, match="an answer failed.*cut off"):
        assert society.day("litter", scene=story("x"))[0].result == "missed: misread"
    assert society.law.failure_notice().startswith("1 of ")


def test_what_is_no_act_is_refused_and_blocks_nothing():
    society = Society("everyday", 2)
    with pytest.raises(NormasError, match="emergency is a fact"):
        society.law.act(("litter", society.actor), ("emergency", society.actor))
    with pytest.raises(NormasError, match="litter is an event"):
        society.law.start(("litter", society.actor))
    with pytest.raises(NormasError, match="separate"):
        society.law.settle_now(society.actor)
    with pytest.raises(NormasError, match="record must be public or private"):
        Society("everyday", record="secret")
    assert society.day() == []


@both_timelines
@pytest.mark.parametrize("twin", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_goes_on_as_the_original_would_and_apart_from_it(twin, timelines):
    original = Society(LOAN, links=[(0, 1)], record="private", timelines=timelines)
    original.others[0].perceiver = normas.perceiver("noisy:miss=0.3")
    for act in ("borrow", "borrow"):
        original.day(act, watching=[0, 2])
    branch, resumed = twin(original), twin(original)
    branch.day("give_back")
    assert penalties(resumed, 3) == penalties(original, 3) != [0, 0, 0]
    assert branch.datacollector.model_vars["events"] == [1, 2, 3]
    assert resumed.law.ledger[-1].explain() == original.law.ledger[-1].explain()
    assert mesa.Agent(branch).unique_id == 5


def test_agents_may_be_removed_at_any_moment():
    society = Society(LOAN, 5, links=[(0, 1), (0, 2)], record="private")
    first, second, third, judge = society.others
    society.law.sanctioning = normas.Authority(judge)
    second.remove()
    society.day("borrow", watching=[0, 1])
    first.remove()
    society.actor.remove()
    judge.remove()
    (incident,) = society.day() + society.day() + society.day()
    assert (incident.actor, incident.result) == (society.actor, "missed: tolerated")
    assert [each.witness for each in incident.testimonies] == [third]

    near, anyone = normas.ByNetwork(nx.complete_graph([third, first])), normas.ByChance()
    replaced = mesa.Agent(society)
    assert (near(third), anyone(third)) == ([], [replaced])
    replaced.remove()
    newcomer = mesa.Agent(society)
    assert anyone(third) == [newcomer]


def test_an_incident_is_explained_after_its_step():
    society = Society("everyday", 2)
    society.law.start(("told_off", society.actor))
    (incident,) = society.day("litter")
    society.law.stop(("told_off", society.actor))
    penalties(society, 3)
    assert "1 has been told off before" in incident.explain()


def test_the_trace_is_read_by_monitor_and_by_learn(cli):
    society = Society("everyday", 2)
    for day in range(80):
        society.day(("litter", "use_bin", "wait_turn", "enter")[day % 4])
        society.day()
    society.day(scene=story("x", "arrive_late('Ann')", "emergency('Ann')"), actor=society.actor)
    society.day("arrive_late")
    society.law.ledger.trace().to_csv("trace.csv", index=False)
    found = [
        (row["t"], row["norm"]) for row in cli("monitor", "everyday", "trace.csv", "--json").rows
    ]
    assert found == [(i.step, v.norm) for i in society.law.ledger for v in i.violations]
    learned = normas.Norms.from_text(cli("learn", "trace.csv", "--sanction", "sanctioned").out)
    assert learned.judge(["litter(ann)"]).violations


def test_separate_timelines_keep_scenes_apart_and_can_be_looked_at():
    society = Society("neighbourhood", 3, timelines="separate")
    law, (bob, cy) = society.law, society.others
    law.act(scene=story("x", "seat_needed", "keep_seat('Ann')"), actor=bob)
    assert law.settle_now(bob).penalty == 3
    law.act(scene=story("y", "seat_needed", "seats_free", "keep_seat('Ann')"), actor=cy)
    assert [each.result for each in society.day("borrow")] == ["kept", "kept"]
    law.act(scene=story("x", "seat_needed", "keep_seat('Ann')"), actor=bob)
    assert law.step()[0].violations[0].agent == bob.unique_id  # a new scene is a new breach
    (duty,) = law.monitor_of(society.actor).duties()
    assert (duty.agent, duty.opened, duty.deadline) == (1, 1, 15)
    law.replace(society.actor)
    assert not any(penalties(society, 15))
