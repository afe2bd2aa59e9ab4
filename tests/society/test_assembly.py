"""Proposing and voting under a constitution, and the fishery that governs itself."""

import copy

import mesa
import pytest

import normas
from normas import NormasError, Norms
from tests.helpers import rules

ENTRENCHING = """:- include(constitutions/majority).
norm(entrenched, forbidden(propose(_, M)), [if((motion(M, _, {0}) ; opposes(M, {0})))])."""


def assembly_of(constitution=":- include(constitutions/majority).", size=5):
    model = mesa.Model(rng=1)
    *members, guest = mesa.Agent.create_agents(model, size + 1)
    law = normas.Institution(model, rules())
    return normas.Assembly(law, Norms.from_text(constitution), members=members), members, guest


def decided(assembly, motion, ayes):
    for agent in ayes:
        assembly.vote(agent, motion, True)
    assembly.close(lambda *_: False)
    return motion.result, motion.ayes, motion.noes


def test_a_majority_of_the_members_carries_a_motion():
    assembly, members, guest = assembly_of()
    lost = assembly.propose(members[0], "repeal", "tidy")
    assert decided(assembly, lost, [*members[:2], guest]) == ("lost", 2, 3)
    carried = assembly.propose(members[1], "repeal", "tidy")
    assert decided(assembly, carried, members[:3]) == ("carried", 3, 2)
    assert [(c.kind, c.norm, c.by) for c in assembly.law.history] == [("repeal", "tidy", 2)]
    assert list(assembly.minutes().result) == ["lost", "carried"]
    assert len(copy.deepcopy(assembly).motions) == 2


def test_the_constitution_says_who_may_propose_and_what_is_beyond_reach():
    assembly, (ann, *_), guest = assembly_of(ENTRENCHING.format("tidy"))
    tidy = assembly.law.in_force["tidy"]
    motions = [
        assembly.propose(guest, "repeal", "slow"),
        assembly.propose(ann, "amend", tidy.with_numbers({"sanction": 0})),
        assembly.propose(ann, "enact", "norm(free, permitted(litter(_)), [rank(9)])."),
        assembly.propose(ann, "repeal", "slow"),
    ]
    assert [motion.result for motion in motions] == ["out of order"] * 3 + ["open"]
    assert motions[0].reason == "Only a member may propose a motion."
    with pytest.raises(NormasError, match="motion 2 is out of order"):
        assembly.vote(ann, motions[1], True)
    assert assembly.close(lambda *_: True) == motions[3:]
    assert list(assembly.law.in_force) == ["tidy", "pay_up"]


def test_a_constitution_of_ones_own():
    assembly, members, _ = assembly_of(
        """:- include(constitutions/assembly).
        fact(settled(Norm), "{Norm} is settled.", [Norm: text]).
        carried(M) :- ayes(M, A), noes(M, N), A >= 4 * N, A > 0.
        starts(propose(_, M), settled(N), [if((motion(M, _, N), carried(M))), for(1)]).
        norm(let_it_rest, forbidden(propose(_, M)), [if((motion(M, _, N), settled(N)))]).
        norm(mild, forbidden(propose(_, M)), [if((figure(M, sanction, Fine), Fine > 10))])."""
    )
    tidy = assembly.law.in_force["tidy"]

    def fine(size):
        return assembly.propose(members[0], "amend", tidy.with_numbers({"sanction": size}))

    assert fine(11).result == "out of order"
    assert decided(assembly, fine(8), members[:3])[0] == "lost"
    assert decided(assembly, fine(8), members[:4])[0] == "carried"
    assert fine(9).result == "out of order"
    assembly.close()
    assert fine(9).result == "open"


def test_a_motion_can_be_overtaken():
    assembly, (ann, *_), _ = assembly_of()
    assembly.propose(ann, "repeal", "tidy")
    assembly.propose(ann, "amend", assembly.law.in_force["tidy"])
    first, second = assembly.close(lambda *_: True)
    assert (first.result, second.result) == ("carried", "overtaken")
    assert "not in force" in second.reason


@pytest.mark.parametrize(
    ("change", "norm", "cause"),
    [
        ("abolish", "tidy", "enact, amend or repeal"),
        ("repeal", "tidey", "did you mean tidy"),
        ("enact", "norm(x, forbidden(fly(_))).", "fly/1 is not declared"),
    ],
)
def test_a_bad_motion_is_refused(change, norm, cause):
    assembly, (ann, *_), _ = assembly_of()
    with pytest.raises(NormasError, match=cause):
        assembly.propose(ann, change, norm)
    assert assembly.motions == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [(":- include(loans).", "starts with"), (":- include(constitutions/assembly).", "must define")],
)
def test_a_bad_constitution_is_refused(text, cause):
    with pytest.raises(NormasError, match=cause):
        assembly_of(text)


def test_fishers_save_a_lake_that_is_lost_without_rules():
    chosen, none = (
        normas.SelfGovernment(seed=0, rules=kind, fishers=8, steps=70).run().summary()
        for kind in ("chosen", "none")
    )
    assert (chosen["collapsed"], none["collapsed"]) == (False, True)
    assert chosen["last_quota"] < 7
    assert chosen["last_fine"] > 1


def test_the_constitution_and_the_rule_file_change_what_fishers_do(write):
    frozen = write("frozen.pl", ENTRENCHING.format("catch_limit"))
    model = normas.SelfGovernment(seed=0, constitution=frozen, fishers=8, steps=30).run()
    assert (model.quota, model.fine) == (7, 1)
    assert "out of order" in set(model.tables()["motions"].result)
    lax, strict = (
        normas.SelfGovernment(seed=0, rules="imposed", fishers=8, steps=10, **numbers).run().stock
        for numbers in ({}, {"quota": 4, "fine": 5, "levy": 0.5})
    )
    assert lax < strict - 0.1
