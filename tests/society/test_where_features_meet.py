"""Where amendments, bindings, assemblies, traces, clocks and searches meet."""

import datetime as dt
import gc
import weakref

import mesa
import networkx
import pytest
from mesa.discrete_space import CellAgent, Network

import normas
from normas import NormasError
from tests.small import DUTY, WORDS, rules, run, saved, society


def test_an_amendment_with_a_unit_keeps_the_institutions_step():
    law, ann, *_ = society(normas.load("loans").with_step("day"))
    text = "norm(return_in_time, obliged(give_back(A)), [on(borrow(A)), within(weeks(2))])."
    law.amend("return_in_time", text)
    law.act(("borrow", ann))
    law.step()
    assert law.monitor.duties()[0].deadline == 1 + 14


def test_a_bound_fact_holds_of_a_newcomer():
    text = "starts(go(A), home(A)). norm(f, forbidden(hop(A)), [if(rich(A))])."
    law, ann, *_ = society(rules(text), timelines="separate")
    law.bind("rich", lambda agent: True)
    law.step()
    law.replace(ann)
    law.step()
    law.act(("hop", ann))
    assert run(law) == [("violated", 1)]


def test_an_open_duty_keeps_an_exception_that_is_a_helper():
    duty = "norm(d, obliged(hop(A)), [on(go(A)), unless(let_off(A)), within(3)])."
    law, ann, *_ = society(rules("let_off(A) :- home(A). " + duty))
    law.act(("go", ann))
    law.step()
    law.amend("d", "let_off(A) :- rich(A). " + duty)
    law.start(("home", ann))
    assert run(law, 4) == [("lapsed", 1)]


def test_a_norm_that_is_brought_back_keeps_its_overrides():
    law, ann, *_ = society(rules("norm(f, forbidden(go(_)))."))
    law.enact("norm(p, permitted(go(_))). overrides(p, f).")
    law.repeal("p")
    law.enact("norm(unrelated, forbidden(hop(_))).")
    law.enact("p")
    law.act(("go", ann))
    assert run(law) == [("excused", 1)]


def test_diff_tells_two_days_from_two_hours():
    with pytest.raises(NormasError, match=r"hours\(1\) in one rule set and days\(1\)"):
        normas.diff(rules(":- step(day). " + DUTY % 2), rules(":- step(hour). " + DUTY % 2))


def test_verify_tries_an_agent_whom_the_rules_name_by_its_mesa_id():
    text = "norm(f, forbidden(go(7))). norm(p, permitted(go(_)), [if(rain)])."
    assert rules(text).monitor().step([("go", 7), "start(rain)"])[0].kind == "conflict"
    assert [each.kind for each in normas.verify(rules(text)).faults] == ["conflict"]


def test_diff_sees_a_new_cap_on_the_manuals_speeding_fine():
    text = "norm(f, forbidden(pay(_, K)), [if(K > 50), sanction(fine(min(%d, 2 * (K - 50))))])."
    result = normas.diff(rules(text % 100), rules(text % 500))
    assert result.findings


def test_only_members_vote_whichever_way_their_accents_are_spelled():
    law, zoe, *guests = society("loans", name=lambda agent: f"Zoe\u0308 {agent.unique_id}")
    assembly = normas.Assembly(law, members=[zoe])
    motion = assembly.propose(zoe, "repeal", "return_in_time")
    for guest in guests:
        assembly.vote(guest, motion, True)
    assembly.close()
    assert (motion.result, motion.ayes) == ("lost", 0)


def test_what_if_does_not_start_the_clock():
    monitor = normas.load("loans").monitor(step="day")
    monitor.what_if(["borrow(a)"], at=dt.date(2024, 5, 1))
    assert monitor.step(["borrow(a)"], at=dt.date(2024, 3, 1)) == []


def test_a_repeal_by_a_rule_survives_an_amendment_in_the_same_step():
    law, ann, *_ = society(rules("counts_as(hop(_), repeal(f)). norm(f, forbidden(go(_)))."))
    law.act(("hop", ann))
    law.amend("f", "norm(f, forbidden(go(_)), [sanction(fine(9))]).")
    law.step()
    assert "repeal" in [change.kind for change in law.history]
    assert not law.in_force


def test_without_incidents_those_who_have_left_are_let_go():
    law, *_ = society("everyday", keep_incidents=False, reputation=normas.Reputation())
    gone = []
    for _ in range(200):
        visitor = mesa.Agent(law.model)
        law.act(("litter", visitor))
        law.step()
        visitor.remove()
        gone.append(weakref.ref(visitor))
    gc.collect()
    assert sum(each() is not None for each in gone) < 50


def test_a_plan_past_the_limit_is_refused_at_once():
    """At least 20,002 moves must be tried, which is known before any is."""
    law, ann, *_ = society(rules("norm(f, forbidden(go(_)))."))
    with pytest.raises(normas.NormasError):
        law.plan(ann, [None, ("go", ann)], horizon=10_000)


def test_on_separate_timelines_a_prospect_is_what_then_happens():
    text = """norm(f, forbidden(go(_)), [sanction(fine(1))]).
              norm(g, forbidden(hop(A)), [if(violated(f, A)), sanction(fine(10))])."""
    law, ann, *_ = society(rules(text), timelines="separate")
    law.act(("go", ann))
    (prospect,) = law.weigh(ann, [("hop", ann)])
    law.act(("hop", ann))
    assert prospect.sanction == law.step()[0].penalty


def test_a_member_with_norms_of_its_own_is_bound_by_the_constitution(tmp_path):
    charter = saved(
        tmp_path,
        "charter.pl",
        """:- include(constitutions/majority).
        norm(mild, forbidden(propose(_, M)), [if((figure(M, sanction, Fine), Fine > 10))]).""",
    )
    law, ann, *_ = society("loans")
    ann.norms, assembly = normas.load("loans"), normas.Assembly(law, charter)
    motion = assembly.propose(
        ann, "amend", law.in_force["return_in_time"].with_numbers({"sanction": 99})
    )
    assembly.close(lambda *_: True)
    assert motion.result == "out of order"


def test_an_assembly_can_amend_what_the_institution_can():
    law, ann, *_ = society(rules("most(4). norm(f, forbidden(pay(_, N)), [if((most(M), N > M))])."))
    assembly = normas.Assembly(law)
    assembly.propose(ann, "amend", "most(3).")
    assembly.close(lambda *_: True)
    law.act(("pay", ann, 4))
    assert run(law) == [("violated", 1)]


def test_a_runs_trace_judged_again_has_its_amendments(tmp_path, cli):
    path = saved(
        tmp_path, "r.pl", WORDS + "most(4). norm(f, forbidden(pay(_, N)), [if((most(M), N > M))])."
    )
    law, ann, *_ = society(path)
    law.act(("pay", ann, 5)), law.step()
    law.amend("most", "most(6).")
    law.act(("pay", ann, 6)), law.step()
    law.ledger.trace().to_csv(tmp_path / "trace.csv", index=False)
    assert cli("monitor", path, tmp_path / "trace.csv", "--json").out.count('"violated"') == 1


def test_an_agent_is_accepted_wherever_its_name_is():
    law, ann, *_ = society("loans")
    law.act(("borrow", ann)), law.step()
    assert len(law.monitor.duties(ann)) == 1


def test_a_newcomer_in_a_networks_list_of_agents_witnesses():
    model = mesa.Model(rng=1)
    agents = list(mesa.Agent.create_agents(model, 2))
    law = normas.Institution(
        model, "everyday", witnesses=normas.ByNetwork(networkx.path_graph(2), agents)
    )
    agents[1].remove()
    agents[1] = mesa.Agent(model)
    law.act(("litter", agents[0]))
    assert law.step()[0].result == "sanctioned"


@pytest.mark.parametrize("comment", ["", "% Sections " + ", ".join(map(str, range(1, 25))) + ".\n"])
def test_a_comment_changes_no_verdict(comment):
    class CannotReadNumbers:
        def answer(self, questions):
            return [
                normas.Answer(values=[]) if q.kind == "values" else normas.Answer(yes=1.0)
                for q in questions
            ]

    norms = normas.Norms.from_text(
        comment
        + """action(drive(Who, Kmh), "{Who} drove at {Kmh}.", [Kmh: number]).
        norm(band, forbidden(drive(_, K)), [if((K > 50, K < 54))])."""
    )
    outcomes = norms.monitor().read(
        normas.Scene("Ann drove.", agents=["Ann"]), normas.perceiver(CannotReadNumbers())
    )
    assert [each.kind for each in outcomes] == ["undetermined"]


def test_verify_tries_an_internal_fact_that_no_rule_starts():
    """Only the user's model can make it true, and it will."""
    norms = rules("""fact(drought, "There is a drought.", [internal]).
        norm(cap, forbidden(pay(_, N)), [if((drought, N > 3))]).
        norm(d, obliged(pay(A, N)), [on(go(A)), such_that(N >= 4)]).""")
    assert normas.verify(norms, agents=1, depth=2).faults


def test_a_tenth_more_than_100_is_110():
    norms = rules("norm(n, obliged(pay(A, P)), [on(go(A)), such_that(P >= 100 * 1.1)]).")
    assert norms.judge(["go(ann)", "pay(ann, 110)"]).violations == ()


def test_100_point_0_pays_a_bill_of_100():
    assert (
        rules("norm(n, obliged(pay(A, 100)), [on(go(A))]).")
        .judge(["go(ann)", ("pay", "ann", 100.0)])
        .violations
        == ()
    )


def test_diff_sees_a_threshold_that_is_computed():
    old, new = (
        rules(f"quota(50). norm(q, forbidden(pay(_, T)), [if((quota(Q), T > Q + {slack}))]).")
        for slack in (10, 20)
    )
    assert normas.diff(old, new).findings


def test_robbing_someone_into_poverty_is_not_robbing_the_poor():
    law, ann, bob = society(rules("norm(f, forbidden(give(_, B)), [unless(rich(B))])."), 2)
    ann.wealth = bob.wealth = 2
    law.bind("rich", lambda agent: agent.wealth > 1)
    law.act(("give", ann, bob))
    bob.wealth -= 1
    assert run(law) == []


def test_the_manuals_charter_keeps_a_fine_mild_that_stands_beside_a_ban():
    law, ann, *_ = society("loans")
    charter = normas.Norms.from_text(""":- include(constitutions/majority).
    norm(fines_stay_mild, forbidden(propose(_, M)), [if((figure(M, sanction, F), F > 10))]).""")
    harsh = "norm(n, forbidden(borrow(_)), [sanction(fine(500)), sanction(ban(3))])."
    assert normas.Assembly(law, charter).propose(ann, "enact", harsh).result == "out of order"


def test_an_amendment_that_is_carried_is_not_undone_by_one_about_another_number():
    law, ann, bob, _ = society("loans")
    assembly, norm = normas.Assembly(law), law.in_force["return_in_time"]
    first = assembly.propose(ann, "amend", norm.with_numbers({"within": 7}))
    second = assembly.propose(bob, "amend", norm.with_numbers({"sanction": 9}))
    assembly.close(lambda member, motion: True)
    law.step()
    numbers = law.in_force["return_in_time"].numbers
    assert (first.result == "carried", second.result == "carried") == (
        numbers["within"] == 7,
        numbers["sanction"] == 9,
    )


def test_two_amendments_of_different_numbers_are_both_made_and_of_one_only_the_first():
    law, ann, *_ = society("loans")
    assembly, norm = normas.Assembly(law), law.in_force["return_in_time"]
    changes = [{"within": 7}, {"sanction": 9}, {"within": 3}]
    motions = [assembly.propose(ann, "amend", norm.with_numbers(each)) for each in changes]
    assembly.close(lambda member, motion: True)
    assert [each.result for each in motions] == ["carried", "carried", "overtaken"]
    assert law.in_force["return_in_time"].numbers == {"within": 7, "sanction": 9, "reward": 1}


def test_a_norm_brings_its_declarations_and_helpers_to_another_institution():
    first, *_ = society(rules("most(4). norm(f, forbidden(pay(_, N)), [if((most(M), N > M))])."))
    law, ann, *_ = society("loans")
    law.enact(first.in_force["f"])
    law.act(("pay", ann, 5))
    assert run(law) == [("violated", 1)]


def test_witnesses_follow_new_links_in_a_network_and_between_cells():
    model = mesa.Model(rng=1)
    graph = networkx.empty_graph(2)
    space = Network(graph.copy(), random=model.random)
    ann, bob = CellAgent.create_agents(model, 2)
    ann.cell, bob.cell = space[0], space[1]
    ways = normas.ByNetwork(graph, [ann, bob]), normas.ByGrid(1)
    assert [each(ann) for each in ways] == [[], []]
    graph.add_edge(0, 1)
    space.add_connection(ann.cell, bob.cell)
    assert [each(ann) for each in ways] == [[bob], [bob]]
