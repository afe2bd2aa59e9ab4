"""`verify` and `diff` on faults that are put there on purpose."""

import pytest

import normas
from normas import NormasError, Norms
from normas.norms.sources import LIBRARY, library_names
from tests.helpers import WORDS

JUNCTION = """\
action(go(Who), "{Who} went.").
action(wait(Who), "{Who} waited.").
fact(light(Colour), "The light is {Colour}.", [Colour: one_of([red, green])]).
fact(siren_behind(Who), "A siren sounds behind {Who}.").
norm(stop_at_red, forbidden(go(_)), [if(light(red))]).
norm(keep_moving, forbidden(wait(_)), [if(light(green))]).
"""
MAKE_WAY = "norm(make_way, forbidden(wait(A)), [if(siren_behind(A))]).\n"
GO_OR_WAIT = "go(A) ; wait(A)"


def library(name, old="", new=""):
    text = (LIBRARY / f"{name}.pl").read_text(encoding="utf-8")
    assert old in text
    return text.replace(old, new, 1)


def replays(text, example):
    return Norms.from_text(f"{text}\n{example}").run_examples()[-1].passed


def verified(text, **options):
    result = normas.verify(Norms.from_text(text), **options)
    for finding in result.findings:
        assert all(replays(text, example) for example in finding.examples), finding
    return result


def found(result):
    return [(each.kind, *each.norms) for each in result.findings]


def given(finding):
    return finding.example.split("\n")[1].strip(" [],")


def differences(old, new, **options):
    result = normas.diff(Norms.from_text(old), Norms.from_text(new), **options)
    for finding in result.findings:
        own, other = (new, old) if "the new rules" in finding.example else (old, new)
        assert replays(own, finding.example), finding
        assert replays(other, finding.examples[1]), finding
        assert not replays(other, finding.example), finding
    return result


def test_a_driver_who_may_neither_go_nor_wait():
    assert found(verified(JUNCTION, choices=[GO_OR_WAIT])) == []
    result = verified(JUNCTION + MAKE_WAY, choices=[GO_OR_WAIT])
    assert found(result) == [("dilemma", "make_way", "stop_at_red")]
    assert given(result.findings[0]) == "light(red), siren_behind(ann), go(ann)"
    leave = "norm(leave, permitted(go(A)), [if(siren_behind(A)), rank(1)])."
    assert found(verified(JUNCTION + MAKE_WAY + leave, choices=[GO_OR_WAIT])) == []


def test_a_dilemma_that_only_a_timeline_reaches():
    text = JUNCTION + (
        'fact(stalled(Who), "{Who} is holding others up.", [internal]).\n'
        'fact(slow(Who), "{Who} is slow.", [internal]).\n'
        "starts(wait(A), slow(A)). starts(wait(A), stalled(A), [if(slow(A))]).\n"
        "norm(move_on, obliged(go(A)), [on(wait(A)), if(stalled(A)), rank(-1)]).\n"
        "norm(no_stalling, forbidden(wait(A)), [if(stalled(A))])."
    )
    assert found(verified(text, choices=[GO_OR_WAIT], depth=2)) == [
        ("idle", "move_on"),
        ("idle", "no_stalling"),
    ]
    (finding,) = verified(text, choices=[GO_OR_WAIT], depth=3).faults
    assert given(finding) == "0: wait(ann), 1: wait(ann), 2: start(light(red)), 2: go(ann)"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("norm(slow, forbidden(drive(_, K)), [if(K > 50)]).", [("dilemma", "hurry", "slow")]),
        ("norm(slow, forbidden(drive(_, K)), [if(K > 60)]).", []),
        (
            "counts_as(drive(A, _), litter(A)). norm(tidy, forbidden(litter(_))).",
            [("dilemma", "hurry", "tidy")],
        ),
        ("norm(tidy, forbidden(litter(_))).", []),
    ],
)
def test_a_duty_that_cannot_be_met_without_a_violation(rules, expected):
    hurry = "norm(hurry, obliged(drive(A, K)), [if(hurt(A)), such_that(K >= 60)]).\n"
    assert found(verified(WORDS + hurry + rules)) == expected


def test_conflicts_are_found_at_the_numbers_that_the_rules_name():
    ban = "norm(slow, forbidden(drive(_, K)), [if(K >= 50)]).\n"
    leave = "norm(leave, permitted(drive(A, K)), [if((hurt(A), K {} 50))]).\n"
    (finding,) = verified(WORDS + ban + leave.format("=<")).findings
    assert (finding.kind, finding.norms) == ("conflict", ("leave", "slow"))
    assert set(given(finding).split(", ")) == {"drive(ann,50)", "hurt(ann)"}
    assert found(verified(WORDS + ban + leave.format("<"))) == [("idle", "leave")]


def test_a_goal_that_should_never_hold():
    text = library("fishing")
    (finding,) = verified(text, never=["suspended(A)"]).findings
    assert (finding.kind, finding.example.count("land(ann,11)")) == ("never", 3)
    assert verified(text, never=["suspended(A)"], depth=2).findings == ()
    result = verified(text, never=["fined(A), \\+ warned(A)"], agents=1, depth=3)
    assert (result.findings, result.is_complete) == ((), True)


def test_the_clock():
    text = WORDS + "norm(curfew, forbidden(litter(_)), [if((now(T), T > 90))])."
    assert found(verified(text)) == []
    (finding,) = differences(text, text.replace("90", "91")).findings
    assert given(finding) == "91: litter(ann)"


@pytest.mark.parametrize("name", [n for n in library_names() if not n.startswith("customs/")])
def test_the_library_is_sound(name):
    result = normas.verify(name)
    assert (result.findings, result.not_searched) == ((), ())


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (
            "traffic",
            "overrides(badge_holders, no_parking).",
            "",
            "conflict badge_holders no_parking",
        ),
        ("traffic", "within(1), rank(1)", "within(1)", "conflict obey_officer stop_at_red"),
        ("traffic", "Kmh =< 100", "Kmh =< 30", "idle emergency_speed"),
        (
            "contract",
            "overrides(disaster, deliver_in_time).",
            "",
            "conflict deliver_in_time disaster",
        ),
        ("everyday", "unless(pick_up(A))", "unless(litter(A))", "idle no_littering"),
        ("site_safety", "unless(in_cab(A))", "unless(agent(A))", "idle hard_hat"),
        ("ballot", "starts(vote(A, M), voted(A, M)).", "", "idle one_vote_each"),
        (
            "fishing",
            "quota(10).",
            "quota(10). norm(idle_hands, forbidden(give_back(A, _)), [if(suspended(A))]).",
            "conflict idle_hands return_excess",
        ),
        (
            "loans",
            "next_loan_period(A, 1) :-",
            "norm(hold, forbidden(give_back(A)), [if(loan_period(A, 3))]).\n"
            "next_loan_period(A, 1) :-",
            "conflict hold return_in_time",
        ),
    ],
)
def test_faults_planted_in_the_library_are_found(name, old, new, expected):
    text = library(name, old, new).partition("\nexample(")[0]
    assert tuple(expected.split()) in found(verified(text, limit=1500))


@pytest.mark.parametrize(
    ("name", "old", "new", "norm"),
    [
        ("traffic", "Kmh > Limit", "Kmh >= Limit", "no_speeding"),
        ("traffic", "sanction(fine(200))", "sanction(fine(200)), sanction(points)", "stop_at_red"),
        ("traffic", ", sanction(towed)", "", "keep_clear"),
        ("loans", "within(14)", "within(15)", "return_in_time"),
        ("contract", "within(3)", "within(4)", "make_good"),
        ("contract", "by(order(B, S, _)), ", "", "pay_in_time"),
        ("commons", "Rate = 8", "Rate = 9", "keep_to_quota"),
        ("commons", "[for(30)]", "[for(31)]", "keep_to_quota"),
        ("fishing", "suspension(5)", "suspension(6)", "within_quota"),
        ("everyday", "W \\== A, ", "", "speak_up"),
        ("ballot", "2 * Votes > Members", "2 * Votes >= Members", "no_smoking"),
    ],
)
def test_edits_of_the_library_differ(name, old, new, norm):
    before, after = (library(name, *each).partition("\nexample(")[0] for each in ((), (old, new)))
    assert ("differs", norm) in found(differences(before, after, limit=2500))


def test_rules_that_are_only_written_otherwise_do_not_differ():
    old = library("traffic")
    new = old.replace("Kmh > Limit", "Limit < Kmh").replace("Stop at a red light.", "Halt.")
    result = differences(old, new.replace("if(light(red))", "if((light(C), C == red))"), agents=1)
    assert (result.findings, result.is_complete) == ((), True)


def test_a_search_that_is_cut_short_says_so(cli, write):
    old = write("old.pl", library("contract"))
    new = write(
        "new.pl", library("contract", "if(force_majeure(S))", "if(\\+ \\+ force_majeure(S))")
    )
    ran = cli("diff", old, new, "--limit", 300)
    assert (ran.status, "in full:" in ran.out) == (3, False)
    assert "The search was cut short" in ran.out
    assert "differences in deliver_in_time: the limit on steps was reached" in ran.out
    ran = cli("verify", "ballot", "--limit", 5)
    assert ("idle" in ran.out, "ways to break" in ran.out) == (False, True)


def test_a_rule_that_fails_is_a_gap():
    text = WORDS + "norm(n, forbidden(drive(_, K)), [if((10 / K < 0, K > 0))])."
    result = normas.verify(Norms.from_text(text))
    assert result.findings == ()
    assert "divides by zero" in result.not_searched[0]


def test_the_command_line(cli, write):
    sound, faulty = write("sound.pl", JUNCTION), write("faulty.pl", JUNCTION + MAKE_WAY)
    ran = cli("verify", sound, "--choice", GO_OR_WAIT)
    assert (ran.status, "Searched in full: every situation with up to 2" in ran.out) == (0, True)
    ran = cli("verify", faulty, "--choice", GO_OR_WAIT, "--never", "light(red), go(A)", "--json")
    assert (ran.status, [row["finding"] for row in ran.rows]) == (1, ["never", "dilemma"])
    examples = "\n".join(row["example"] for row in ran.rows)
    assert cli("check", write("both.pl", JUNCTION + MAKE_WAY + examples)).status == 0
    assert cli("diff", sound, faulty, "--json").rows[0]["norms"] == ["make_way"]
    assert (cli("diff", sound, faulty).status, cli("diff", sound, sound).status) == (1, 0)
    idle = write(
        "idle.pl", JUNCTION + "norm(n, forbidden(go(_)), [if((light(red), light(green)))])."
    )
    ran = cli("verify", idle)
    assert (ran.status, ran.out[:16]) == (0, "idle (a warning)")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"choices": ["go(A) ; wiat(A)"]}, "did you mean wait"),
        ({"choices": ["go(A) ; wait(B)"]}, "same agent"),
        ({"choices": ["go(A), wait(A)"]}, "semicolons"),
        ({"choices": ["go(A) ;"]}, "syntax error"),
        ({"choices": ["X"]}, "semicolons"),
        ({"never": ["shell(ls)"]}, "allow-list"),
        ({"never": ["true. halt"]}, "one term"),
        ({"agents": 0}, "agents is a whole number from 1"),
        ({"depth": -1}, "depth is a whole number"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(NormasError, match=cause):
        normas.verify(Norms.from_text(JUNCTION), **options)
