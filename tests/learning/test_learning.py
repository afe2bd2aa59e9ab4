"""Learners, the newcomer, and towns whose residents hold different norms."""

import random
from datetime import date, timedelta
from pathlib import Path

import pytest

import normas
from normas import AssociationLearner, BayesianLearner, Newcomer, NormasError
from normas.norms.sources import library_names
from normas.norms.writing import declarations_file
from tests.helpers import ROOT, Scripted, brief, rules

PARK, SUPPER = (ROOT / "benchmarks" / "learning" / f"{name}.pl" for name in ("park", "supper"))
both = pytest.mark.parametrize("kind", [BayesianLearner, AssociationLearner])


def newcomer(norms=PARK, **options):
    return Newcomer(norms=norms, **{"steps": 1, "tests": 200, "seed": 0, **options}).run()


def taught(kind, offence, count=1200, learner=None, seed=0):
    """A learner that saw random conduct, of which 70% of `offence` was sanctioned."""
    rng, learner = random.Random(seed), kind(rules()) if learner is None else learner
    for _ in range(count):
        drawn = [
            ("litter", "x"),
            ("outside", "x"),
            ("hurt", "x"),
            ("scold", "x", "y"),
            ("saw", "x", "y"),
            ("hurt", "y"),
            ("drive", "x", rng.randrange(10, 100, 10)),
            ("order", "x", rng.choice(["tea", "O'Brien's ale"])),
            ("pay", "x", rng.choice(["tea", "O'Brien's ale"])),
        ]
        facts = [fact for fact in drawn if rng.random() < 0.5]
        learner.observe("x", facts, "fine(3)" if offence(facts) and rng.random() < 0.7 else None)
    return learner


def littering(facts):
    return {("litter", "x"), ("outside", "x")} <= set(facts) and ("hurt", "x") not in facts


def violates(norms, *facts):
    return any(v.agent == "ann" for v in norms.judge(facts, agents=["ann", "bob"]).violations)


@both
@pytest.mark.parametrize(
    ("offence", "clause", "guilty", "innocent"),
    [
        (
            littering,
            "[if(outside(A)), unless(hurt(A)), sanction(fine(3)),",
            "litter(ann) outside(ann)",
            "litter(ann)",
        ),
        (
            lambda facts: any(f[0] == "drive" and f[2] > 50 for f in facts),
            "[if(V1>50),",
            "drive(ann,51)",
            "drive(ann,50)",
        ),
        (
            lambda facts: any(f[0] == "order" and ("pay", *f[1:]) not in facts for f in facts),
            "obliged(pay(A, V1)), [on(order(A, V1)),",
            "order(ann,gin) pay(ann,tea)",
            "order(ann,gin) pay(ann,gin)",
        ),
        (
            lambda facts: ("order", "x", "O'Brien's ale") in facts,
            r"forbidden(order(_, 'O\'Brien\'s ale'))",
            None,
            "order(ann,tea)",
        ),
        (
            lambda facts: {("scold", "x", "y"), ("hurt", "y")} <= set(facts),
            "forbidden(scold(A, B))",
            "scold(ann,bob) hurt(bob)",
            "scold(ann,bob) hurt(ann)",
        ),
        (
            lambda facts: ("hurt", "x") in facts and ("outside", "x") not in facts,
            "obliged(outside(A))",
            "hurt(ann)",
            "hurt(ann) outside(ann)",
        ),
    ],
    ids=["exception", "threshold", "shared value", "name", "other agent", "maintained fact"],
)
def test_what_is_learned_is_an_ordinary_rule_file(kind, offence, clause, guilty, innocent):
    text = taught(kind, offence).rule_file()
    norms = normas.Norms.from_text(text)
    assert (len(norms.ids), clause in text, norms.warnings()) == (1, True, []), text
    assert guilty is None or violates(norms, *guilty.split())
    assert not violates(norms, *innocent.split())


@both
def test_a_repealed_norm_is_let_go_and_a_new_one_taken_up(kind):
    learner = taught(kind, littering)
    assert learner.norms().ids == ("no_litter",)
    taught(kind, lambda facts: ("scold", "x", "y") in facts, 300, learner, seed=1)
    assert learner.norms().ids == ("no_scold",)
    assert "% Let go: no_litter" in learner.rule_file()


@both
def test_sanctions_at_random_teach_nothing(kind):
    rng = random.Random(5)
    assert taught(kind, lambda _: rng.random() < 0.3).norms().ids == ()
    assert kind(rules()).norms().ids == ()


def test_only_the_bayesian_learner_learns_from_compliance_alone():
    unsanctioned = {"sanction_rate": 0, "conformity": 0.95}
    assert newcomer(**unsanctioned).agreement == 1
    assert newcomer(learner="mining", **unsanctioned).learned == 0
    assert newcomer(sanction_rate=0, conformity=0).learned == 0


def test_the_newcomer_writes_a_rule_file_that_can_be_checked_and_enforced(cli):
    ran = cli("run", "newcomer", "--norms", SUPPER, "--set", "tests=300", "--json", "--out", "out")
    assert ran.rows[0]["agreement"] >= 0.95
    assert 2000 <= ran.rows[0]["observed"] < 2004
    assert cli("check", "out/learned.pl").status == 0
    assert "sing_for_supper" not in Path("out/learned.pl").read_text()
    with normas.load("out/learned.pl").monitor() as monitor:
        assert brief(monitor.step(["start(indoors(al))", "eat(al)"])) == [
            ("violated", "must_sing", "al")
        ]


def test_the_newcomer_knows_only_what_its_perceiver_tells_it():
    assert newcomer(perceiver="noisy:miss=0.5,false_alarm=0.5").agreement == 0.5

    class Reader(Scripted):
        def reply(self, question):
            assert question.scene.facts is None
            return normas.Answer(float(question.sentence in question.scene.text))

    assert newcomer(perceiver=normas.perceiver(Reader())).agreement == 1


@pytest.mark.filterwarnings("ignore:.*newcomer ignores")
@pytest.mark.parametrize("name", [name for name in library_names() if "/" not in name])
def test_any_rule_files_words_make_a_society(name):
    vocabulary = normas.load(name).vocabulary
    again = normas.Norms.from_text(declarations_file(vocabulary)).vocabulary
    assert again.declarations == vocabulary.declarations
    assert newcomer(name, acts=60, tests=20).observed >= 60


@pytest.mark.parametrize("learner", ["bayes", "mining"])
def test_an_event_log_of_ones_own(cli, write, learner):
    rng, rows = random.Random(0), ["t,event"]
    for step in range(0, 3000, 6):
        who, member, pays = f"p{rng.randrange(9)}", rng.random() < 0.5, rng.random() < 0.6
        rows += [f"{step},{'start' if member else 'stop'}(member({who}))"]
        if rng.random() < 0.7:
            rows += [f"{step},order({who})", *[f"{step + rng.randrange(3)},pay({who})"] * pays]
            rows += [f'{step + 3},"fine(clerk, {who}, 20)"'] * (not pays and not member)
    log = write("log.csv", "\n".join(rows))
    ran = cli(
        "learn", log, "--sanction", "fine", "--within", 2, "--learner", learner, "--out", "l.pl"
    )
    assert ran.status == 0, ran.err
    assert (
        "obliged(pay(A)), [on(order(A)), unless(member(A)), within(2), sanction(fine(20)),"
        in Path("l.pl").read_text()
    )
    outcomes = cli("monitor", "l.pl", log, "--json").rows
    assert sum(row["outcome"] == "violated" for row in outcomes) == sum(
        "fine" in row for row in rows
    )
    assert "did you mean fine?" in cli("learn", log, "--sanction", "fnie").err
    assert (
        "bad.csv:3: "
        in cli("learn", write("bad.csv", "t,event\n1,a(x)\n2,b(("), "--sanction", "a").err
    )


@pytest.fixture(scope="module")
def town():
    def run(**settings):
        given = {"perceiver": "oracle", "residents": 24, "steps": 120, **settings}
        return normas.Town(**({"seed": 0} | normas.Town.prepare(given, read))).run()

    read = {}
    return run


def test_a_convention_is_kept_without_being_believed_in(town):
    summary = town(knowing=0, conformity=2, temptation=0, steps=300, rewiring=1).summary()
    assert (summary["belief"], summary["sanctions"]) == (0, 0)
    assert sum(abs(share - 0.5) > 0.3 for share in summary["restraint_by_occasion"].values()) >= 3
    assert town().summary()["belief"] == 1


def test_residents_learn_norms_from_one_another(town):
    assert town(knowing=0.75).belief == 0.75
    learned = town(knowing=0.75, learner="bayes", reflection=60)
    assert learned.belief > 0.85
    assert any(r.learner and r.norms.ids for r in learned.residents)


def test_newcomers_who_do_not_learn_end_the_norms(town):
    run = town(turnover=0.05)
    assert (run.belief < 0.1, run.summary()["compliance"] < 0.4) == (True, True)
    assert run.tables()["residents"].arrived.min() > 0


def test_rivals_sanction_by_their_own_norms(town, write):
    rival = write(
        "rival.pl", 'action(use_bin(W), "{W} binned."). norm(no_bins, forbidden(use_bin(_))).'
    )
    run = town(knowing=0.5, rivals=0.5, rival_norms=str(rival), steps=20)
    assert "no_bins" in set(run.tables()["witnesses"].believed_violated)
    assert run.summary()["wrongful_sanctions"] > 0
    with pytest.raises(NormasError, match="leaves no room"):
        town(rivals=0.5, rival_norms=str(rival))


def test_a_quorum_protects_the_innocent_only_from_independent_errors(town):
    def wrongful(errors):
        summary = town(errors=errors, false_alarm=0.1, quorum=3, sanction_scale=3).summary()
        return summary["wrongful_sanctions"] / (summary["events"] - summary["violations"])

    assert wrongful("independent") < 0.01 < 0.05 < wrongful("shared")


def test_independent_errors_keep_the_perceivers_own_rate(town):
    class Wary(Scripted):
        def reply(self, question):
            return normas.Answer(
                float(question.term[0] == "arrive_late" and len(question.scene.text) % 3 == 0)
            )

    def believed(errors):
        run = town(perceiver=eye, errors=errors, enforcement=False, temptation=0)
        accusing = run.tables()["witnesses"].assign(says=lambda t: t.believed_violated != "")
        return accusing.says.mean(), (accusing.groupby("event").says.nunique() > 1).mean()

    eye = normas.perceiver(Wary())
    shared, independent = believed("shared"), believed("independent")
    assert independent[0] == pytest.approx(shared[0], abs=0.03)
    assert shared[1] == 0 < independent[1]


ACTS = "".join(f'action({act}(W), "{{W}}: {act}.").\n' for act in ("litter", "walk", "sit"))


@pytest.mark.parametrize("acts", [["litter", "walk", "sit"], ["sit", "litter"]])
def test_the_one_act_that_is_fined_is_forbidden_and_doing_nothing_is_not(acts):
    learner = BayesianLearner(normas.Norms.from_text(ACTS))
    for act in random.Random(0).choices(acts, k=1000):
        learner.observe("ann", [(act, "ann")], "fine" if act == "litter" else None)
    assert not violates(learner.norms())
    assert violates(learner.norms(), "litter(ann)", "sit(ann)")
    if len(acts) == 2:
        assert "posterior probability 0.8" in learner.rule_file()
        assert "also fits (probability 0.18" in learner.rule_file()
        assert "The duty is met only if someone: sit" in learner.rule_file()


def bills(write, dated):
    """Sixty cases under "pay within 60 days of the notice", and how many were surcharged."""
    rng, rows = random.Random(1), []
    for case in range(60):
        issued = rng.randrange(1000)
        notified, luck = issued + rng.randrange(5, 80), rng.random()
        steps = [(issued, "issue"), (notified, "notify")]
        steps += [
            (notified + rng.randrange(1, 60), "pay") if luck < 0.5 else (notified + 60, "surcharge")
        ]
        steps += [(notified + rng.randrange(62, 200), "pay")] * (0.5 <= luck < 0.7)
        rows += [
            (date(2020, 1, 1) + timedelta(t) if dated else t, act, f"k{case}") for t, act in steps
        ]
    header = "Timestamp,Activity,Case ID" if dated else "t,event,agent"
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
    return write("log.csv", text), text.count("surcharge")


@pytest.mark.parametrize("options", [[], ["--within", 60]], ids=str)
@pytest.mark.parametrize("dated", [False, True])
def test_a_duty_is_learned_with_its_trigger_and_its_deadline(cli, write, options, dated):
    log, surcharged = bills(write, dated)
    assert cli("learn", log, "--sanction", "surcharge", "--out", "l.pl", *options).status == 0
    within = "days(60)" if dated else "60"
    assert f"obliged(pay(A)), [on(notify(A)), within({within})," in Path("l.pl").read_text()
    outcomes = cli("monitor", "l.pl", log, "--json").rows
    assert sum(row["outcome"] == "violated" for row in outcomes) == surcharged


def test_with_too_little_evidence_nothing_is_learned_and_it_says_why(cli, write):
    few = write("few.csv", "t,event\n1,a(x)\n2,b(y)\n3,a(z)\n3,fine(z)\n4,a(y)\n9,b(x)")
    assert (
        "since none accounts for the 1 sanction(s)" in cli("learn", few, "--sanction", "fine").err
    )
    untied = cli(
        "learn", bills(write, False)[0], "--sanction", "surcharge", "--within", 0, "--delay", 1
    )
    assert ("norm(" in untied.out, "No norm was learned" in untied.out) == (False, True)


def test_residents_learn_the_meta_norm(town):
    run = town(knowing=0.75, learner="bayes", reflection=60, steps=180)
    held = [r.norms for r in run.residents if r.learner and "meta_no_silent" in r.norms.ids]
    assert held
    silence = ["saw(bob, ann)", "silent(bob)"]
    assert not held[0].judge(silence).violations
    told = (
        held[0].monitor().step([*(f"start({f})" for f in silence), "violated(meta_no_silent, ann)"])
    )
    assert brief(told) == [("violated", "meta_no_silent", "bob")]
