"""Enacting, amending and repealing in a running institution."""

import copy
import gc
from pathlib import Path

import mesa
import pytest

import normas
from normas import Monitor, Norm, NormasError, Norms, Variable
from normas.prolog.bridge import call
from tests.helpers import WORDS, brief, rules
from tests.reference.generator import AGENTS, Generator
from tests.society.test_invariant import comparable, give, institution

PAY = "norm(pay_up, obliged(pay(A, I)), [on(order(A, I)), within({}), sanction(fine({}))]). "
SLOW = "norm(slow, forbidden(drive(_, Kmh)), [if(Kmh > {}), sanction(fine({}))]). "
SETTINGS = [
    {},
    {"record": "private"},
    {"timelines": "separate"},
    {"order": "sequential"},
    {"keep_incidents": False},
]


def society(text="", **options):
    model = mesa.Model(rng=1)
    ann, bob = mesa.Agent.create_agents(model, 2)
    return normas.Institution(model, rules(text), **options), ann, bob


def fines(law, *acts):
    for act in acts:
        law.act(act)
    return [(v.norm, v.sanctions[0][1]) for each in law.step() for v in each.sanctioned]


def idle(law, steps):
    return [(law.past.now.step - 1, *fine) for _ in range(steps) for fine in fines(law)]


@pytest.fixture(params=SETTINGS, ids=str)
def options(request):
    return request.param


def test_a_norm_is_enacted_amended_and_repealed(options):
    law, ann, bob = society(**options)
    assert fines(law, ("drive", ann, 60)) == []
    law.enact(SLOW.format(50, 2), by=bob)
    assert fines(law, ("drive", ann, 60)) == [("slow", 2)]
    law.amend("slow", SLOW.format(30, 5))
    assert fines(law, ("drive", ann, 40)) == [("slow", 5)]
    law.repeal("slow", by=ann)
    assert fines(law, ("drive", ann, 90)) == []
    law.enact(PAY.format(1, 1))
    law.enact("slow")
    assert fines(law, ("drive", ann, 40)) == [("slow", 5)]
    assert [(c.step, c.kind, c.norm, c.by) for c in law.history] == [
        (2, "enact", "slow", 2),
        (3, "amend", "slow", None),
        (4, "repeal", "slow", 1),
        (5, "enact", "pay_up", None),
        (5, "enact", "slow", None),
    ]
    assert (law.history[1].before, law.history[1].after) == (
        SLOW.format(50, 2).strip(),
        SLOW.format(30, 5).strip(),
    )


def test_a_change_in_a_step_that_has_begun_waits_for_the_next(options):
    law, ann, bob = society(SLOW.format(50, 2), **options)
    law.act(("drive", ann, 40))
    law.amend("slow", SLOW.format(30, 5))
    law.amend("slow", SLOW.format(30, 7))
    assert law.in_force["slow"].numbers == {"if": 50, "sanction": 2}
    assert fines(law, ("drive", bob, 60)) == [("slow", 2)]
    assert fines(law, ("drive", ann, 40)) == [("slow", 7)]
    assert [change.step for change in law.history] == [2, 2]


@pytest.mark.parametrize("in_the_same_step", [False, True])
def test_an_open_duty_keeps_its_terms(options, in_the_same_step):
    law, ann, bob = society(PAY.format(5, 1), **options)
    law.act(("order", ann, "tea"))
    if not in_the_same_step:
        law.step()
    law.amend("pay_up", PAY.format(2, 9))
    if in_the_same_step:
        law.step()
    assert fines(law, ("order", ann, "tea"), ("order", bob, "tea")) == []
    (duty,) = law.monitor_of(ann).duties(1)
    assert (duty.norm, duty.deadline, duty.sanctions) == ("pay_up", 6, (("fine", 1),))
    law.amend("pay_up", PAY.format(0, 20))
    assert idle(law, 6) == [(4, "pay_up", 9), (6, "pay_up", 1)]
    assert law.norms.ids == tuple(law.in_force) == ("pay_up",)


def test_an_earlier_version_is_fulfilled_echoed_and_excused_under_the_norms_id():
    law, ann, bob = society(
        PAY.format(2, 1)
        + "norm(too_ill, exempt(pay(A, _)), [if(hurt(A))]). overrides(too_ill, pay_up). "
        + "norm(sorry, obliged(scold(A, A)), [on(violated(pay_up, A))])."
    )
    cy = mesa.Agent(law.model)
    law.start(("hurt", cy))
    fines(law, ("order", ann, "tea"), ("order", bob, "tea"), ("order", cy, "tea"))
    law.amend("pay_up", "norm(pay_up, forbidden(litter(_))).")
    law.act(("pay", bob, "tea"))
    seen = []
    for _ in range(3):
        law.step()
        seen += law.outcomes
    assert sorted(brief(seen)) == [
        ("excused", "pay_up", 3),
        ("fulfilled", "pay_up", 2),
        ("violated", "pay_up", 1),
        ("violated", "sorry", 1),
    ]
    missed = next(each for each in seen if brief([each]) == [("violated", "pay_up", 1)])
    assert (
        "Agent 1 violated pay_up (rules.pl:9). The duty is met only if someone" in missed.explain()
    )


@pytest.mark.parametrize("by_event", [False, True])
def test_duties_of_every_version_lapse_on_a_repeal(by_event):
    law, ann, bob = society(PAY.format(9, 1))
    fines(law, ("order", ann, "tea"))
    law.amend("pay_up", PAY.format(8, 2))
    fines(law, ("order", bob, "tea"), *[("repeal", "pay_up")][:by_event])
    if not by_event:
        law.repeal("pay_up")
    assert (law.in_force, law.history[-1].kind, law.history[-1].step) == ({}, "repeal", 3)
    law.enact("pay_up")
    law.step()
    assert sorted(brief(law.outcomes))[-1] == ("lapsed", "pay_up", 2)
    assert (len(law.outcomes), idle(law, 12)) == (2, [])


def test_an_amendment_repeats_no_episode_and_reopens_no_duty():
    stay_in = "norm(stay_in, forbidden(outside(_)), [sanction(fine({}))]). "
    call_out = (
        "norm(call_out, obliged(scold(A, A)), [if(hurt(A)), within(3), sanction(fine({}))]). "
    )
    law, ann, _ = society(stay_in.format(1) + call_out.format(1))
    law.start(("outside", ann), ("hurt", ann))
    assert fines(law) == [("stay_in", 1)]
    law.amend("stay_in", stay_in.format(2))
    law.amend("call_out", call_out.format(2))
    assert idle(law, 8) == [(4, "call_out", 1)]


def test_new_words_and_helpers():
    law, ann, _ = society()
    swim = 'action(swim(Who, Km), "{Who} swam {Km} km.", [Km: number]). far(3). '
    law.enact(swim + "norm(near, forbidden(swim(_, K)), [if((far(F), K > F)), sanction(fine(K))]).")
    law.enact('fact(tired(Who), "{Who} is tired.").')
    law.bind("tired", bool)
    assert fines(law, ("swim", ann, 4)) == [("near", 4)]
    law.amend("far", "far(5).")
    assert fines(law, ("swim", ann, 4)) == []
    assert law.monitor.query("far(F), tired(1)") == [{"F": 5}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("enact", SLOW.format(1, 1)), "slow is in force already"),
        (("enact", "norm(x, forbidden(fly(_)))."), "<enactment for step 2>:1: fly/1 is not"),
        (("enact", "\nnorm(x, forbidden(litter(_))"), "<enactment for step 2>:2: syntax error"),
        (("enact", "norm(x, forbidden(litter(_)), [if(shell(ls))])."), "not on the allow-list"),
        (("enact", ":- halt."), "directive"),
        (("enact", "% nothing"), "nothing to enact"),
        (("enact", "slwo"), "did you mean slow"),
        (("enact", 7), "a Norm or text"),
        (("amend", "slwo", SLOW.format(1, 1)), "did you mean slow"),
        (("amend", "slow", PAY.format(1, 1)), "must have a new slow"),
        (("amend", "slow", SLOW.format(1, 1) * 2), "repeated"),
        (("amend", "slow", "norm(slow, forbiden(litter(_)))."), "did you mean forbidden"),
        (("repeal", "nothing"), "unknown norm id"),
    ],
)
def test_a_refused_change_leaves_everything_as_it_was(change, cause):
    law, ann, _ = society(SLOW.format(50, 2) + PAY.format(3, 1))
    fines(law, ("order", ann, "tea"))
    before = law.monitor.snapshot(), law.in_force, law.norms
    with pytest.raises(NormasError, match=cause):
        getattr(law, change[0])(*change[1:])
    assert (law.monitor.snapshot(), law.in_force, law.norms, law.history) == (*before, [])


@pytest.mark.parametrize("keep_incidents", [True, False])
def test_witnesses_follow_a_change_unless_they_have_norms_of_their_own(keep_incidents):
    law, ann, bob = society(SLOW.format(50, 2), keep_incidents=keep_incidents)
    cy = mesa.Agent(law.model)
    law.witnesses = lambda _: [bob, cy]
    bob.perceiver, cy.norms = normas.perceiver("oracle"), law.norms
    law.step()
    law.amend("slow", SLOW.format(30, 5))
    law.act(("drive", ann, 60), scene=normas.Scene("Fast.", agents=[1], facts=["drive(1, 60)"]))
    (incident,) = law.step()
    assert [t.believed[0].sanctions for t in incident.testimonies] == [
        (("fine", 5),),
        (("fine", 2),),
    ]
    assert [law.weigh(each, [("drive", each, 40)])[0].sanction for each in (bob, cy)] == [5, 0]


def test_weighing_follows_a_change(options):
    law, ann, _ = society(PAY.format(2, 1), **options)
    fines(law, ("order", ann, "tea"))
    moves = [None, ("pay", ann, "tea"), ("order", ann, "jam")]
    assert [each.sanction for each in law.weigh(ann, moves, horizon=4)] == [1, 0, 2]
    law.amend("pay_up", PAY.format(2, 10))
    assert [each.sanction for each in law.weigh(ann, moves, horizon=4)] == [1, 0, 11]


def test_snapshots_copies_and_old_explanations_follow_changes():
    law, ann, _ = society(PAY.format(4, 1) + SLOW.format(50, 2))
    fines(law, ("order", ann, "tea"), ("drive", ann, 60))
    law.amend("pay_up", PAY.format(1, 9))
    law.amend("slow", SLOW.format(30, 5))
    fines(law, ("drive", ann, 40))
    law.repeal("slow")
    (missed,) = Monitor.restore(law.monitor.snapshot()).step(at=9)
    assert (missed.step, missed.norm, missed.sanctions) == (5, "pay_up", (("fine", 1),))
    assert idle(copy.deepcopy(law), 4) == idle(law, 4) == [(5, "pay_up", 1)]
    assert "60 is more than 50" in law.ledger[0].violations[0].explain()
    assert "40 is more than 30" in law.ledger[1].violations[0].explain()


def test_the_norms_in_force_are_saved_as_a_rule_file():
    law = normas.Institution(mesa.Model(rng=1), "contract")
    fines(law, ("order", "ann", "sam", "desk"))
    law.amend("deliver_in_time", law.in_force["deliver_in_time"].with_numbers({"within": 2}))
    law.repeal("disaster")
    law.save_norms("saved.pl")
    saved = normas.load("saved.pl")
    assert (saved.ids, saved.warnings()) == (tuple(law.in_force), [])
    assert saved.monitor().step(["order(ann, sam, desk)"]) == []
    assert normas.Institution(law.model, saved).in_force == law.in_force
    law.repeal("deliver_in_time")  # make_good still names it
    assert "dormant" in law.rule_file()
    assert Norms.from_text(law.rule_file()).judge(["order(ann, sam, desk)"]).violations == ()
    with pytest.raises(NormasError, match="exists already"):
        law.save_norms("saved.pl")


def test_a_ballot_shows_in_the_history():
    law = normas.Institution(mesa.Model(rng=1), "ballot")
    law.start("chair(max)", "in_club(max)")
    for act in ("announce(max, no_smoking)", "raise_hand(max, no_smoking)", "bang_gavel(max)"):
        assert "no_smoking" not in law.in_force
        fines(law, act)
    assert [(c.step, c.kind, c.norm) for c in law.history] == [(4, "enact", "no_smoking")]
    assert law.in_force["no_smoking"].option("dormant") is None
    assert brief(Norms.from_text(law.rule_file()).judge(["smoke(cy)"]).violations)


def test_many_changes_leave_nothing_behind():
    law, ann, _ = society(PAY.format(2, 1), keep_incidents=False)
    sizes = []
    for number in range(60):
        law.amend("pay_up", WORDS + PAY.format(2, number))
        law.enact(Norm(f"n{number}", "forbidden", ("drive", None, number)))
        fines(law, ("order", ann, f"item {number}"))
        law.repeal(f"n{number}")
        law.weigh(ann, [None])
        if number in (19, 59):
            gc.collect()
            sizes.append((len(law.norms.compiled.norms), call("footprint")[1]))
    assert sizes[1] <= sizes[0]
    assert sizes[1][0] <= 5


@pytest.mark.parametrize("record", ["public", "private"])
def test_amending_a_norm_to_itself_changes_nothing_on_random_rule_files(record):
    violations = 0
    for seed in range(30):
        generator = Generator(f"amended {record} {seed}")
        norms = Norms.from_text(text := generator.rules().text())
        law = institution(norms, AGENTS, normas.perceiver("oracle"), record=record)
        monitor = norms.monitor()
        for step in range(1, 12):
            if law.in_force and generator.chance(0.5):
                norm = generator.random.choice(list(law.in_force.values()))
                law.amend(norm.id, norm.with_numbers({}))
            give(law, inputs := generator.step_input(), "with acts")
            sanctioned = [each for incident in law.step() for each in incident.sanctioned]
            expected = [o for o in monitor.step(inputs, at=step) if o.agent in AGENTS]
            assert comparable(sanctioned) == comparable(expected), (step, text)
            violations += len(sanctioned)
    assert violations > 20


def test_a_report_marks_and_lists_the_changes():
    folder = normas.save_run(normas.SelfGovernment(seed=0, steps=24, fishers=6).run(), "run").parent
    assert "catch_limit amended, as proposed by" in (folder / "report.html").read_text()
    assert (folder / "changes.csv").read_text().startswith("step,kind,norm,by,before,after")
    assert set(normas.load(folder / "norms_in_force.pl").ids) == {"catch_limit", "patrol_levy"}
    assert "Tons - 7" in Path(folder, "manifest.json").read_text()


class TestNormsAsData:
    def test_parts(self):
        norm = society(SLOW.format(50, 2))[0].in_force["slow"]
        assert (norm.kind, str(norm.content), norm.text) == (
            "forbidden",
            "drive(_,Kmh)",
            SLOW.format(50, 2).strip(),
        )
        assert norm.options == (("if", (">", Variable("Kmh"), 50)), ("sanction", ("fine", 2)))

    def test_an_exception_can_name_an_anonymous_agent(self):
        law, ann, bob = society(SLOW.format(50, 2))
        slow = law.in_force["slow"]
        law.amend("slow", slow.adding(("unless", ("hurt", slow.agent))))
        law.start(("hurt", ann))
        assert fines(law, ("drive", ann, 60), ("drive", bob, 60)) == [("slow", 2)]
        assert law.norms.warnings() == []

    @pytest.mark.parametrize(
        "words", ['x")]). norm(evil, forbidden(litter(_))). %', "a'b\\\n", "X", "_", "é\t{}", "[]"]
    )
    def test_text_from_agents_stays_text(self, words):
        law, ann, _ = society()
        law.enact(Norm(words, "forbidden", ("order", None, words), [("text", words)]), by=words)
        assert list(law.in_force) == [words]
        assert law.in_force[words].option("text") == words
        assert law.what_if(("order", ann, "tea")) == []
        assert len(law.what_if(("order", ann, words))) == 1

    def test_every_norm_of_the_library_is_written_as_it_was_read(self):
        for name in ("neighbourhood", "traffic", "fishing", "contract", "commons", "ballot"):
            for norm in normas.Institution(mesa.Model(rng=1), name).in_force.values():
                again = Norm.from_text(norm.with_numbers({}).text)
                assert str(again.term) == str(norm.term)

    @pytest.mark.parametrize(
        ("make", "cause"),
        [
            (lambda n: n.with_numbers({"sanctoin": 1}), "did you mean sanction"),
            (lambda n: n.with_numbers({"if": "3"}), "must be a number"),
            (lambda n: n.with_numbers({"if": float("nan")}), "finite"),
            (lambda n: n.adding(("if", ("$variable", "X"))), "not a term"),
            (lambda n: n.adding(3), "not an option"),
            (lambda _: Variable("x), shell(ls"), "capital letter"),
            (lambda _: Norm("n", "banned", ("litter", None)), "not banned"),
            (lambda _: Norm.from_text("a. b."), "one norm is expected"),
            (lambda _: Norm.from_text("norm(a)."), "is written"),
        ],
    )
    def test_bad_parts_are_refused(self, make, cause):
        with pytest.raises(NormasError, match=cause):
            make(Norm.from_text(SLOW.format(50, 2)))


class TestPriority:
    BAN = "norm(ban, forbidden(litter(A)), [if(outside(A)), unless(saw(A, A))]). "
    LEAVE = "norm(leave, permitted(litter(A)), [if((outside(A), hurt(A)))]). "
    FACTS = ("litter(ann)", "outside(ann)", "hurt(ann)")

    @pytest.mark.parametrize(
        ("text", "kind", "words"),
        [
            (BAN + LEAVE, "conflict", "neither outranks"),
            (LEAVE + BAN + ":- priority(specific).", "excused", "because it is more specific"),
            (
                LEAVE + BAN + ":- priority(later).",
                "violated",
                "ban wins over leave because it is l",
            ),
            (LEAVE + BAN + ":- priority([specific, later]).", "excused", "more specific"),
            (BAN + LEAVE + ":- priority(later). overrides(ban, leave).", "violated", "by ban"),
        ],
    )
    def test_a_principle_breaks_a_tie_and_says_so(self, text, kind, words):
        norms = rules(text)
        inputs = ["litter(ann)", "start(outside(ann))", "start(hurt(ann))"]
        for outcomes in (
            norms.judge(self.FACTS).verdicts,
            norms.monitor(explain=True).step(inputs),
        ):
            assert [each.kind for each in outcomes] == [kind]
            assert words in outcomes[0].explain()
        assert bool(norms.warnings()) == (kind == "conflict")

    def test_an_amendment_is_later(self):
        law, ann, _ = society(self.BAN + self.LEAVE + ":- priority(later).")
        law.start(("outside", ann), ("hurt", ann))
        assert law.what_if(("litter", ann)) == []
        law.amend("ban", self.BAN)
        assert len(law.what_if(("litter", ann))) == 1

    def test_norms_that_only_overlap_stay_in_conflict(self):
        other = "norm(leave, permitted(litter(A)), [if(hurt(A))]). :- priority(specific)."
        assert [each.kind for each in rules(self.BAN + other).judge(self.FACTS).verdicts] == [
            "conflict"
        ]

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            (":- priority(latter).", "did you mean later"),
            (":- priority(later). :- priority(specific).", "only one"),
        ],
    )
    def test_refusals(self, text, cause):
        with pytest.raises(NormasError, match=cause):
            rules(text)
