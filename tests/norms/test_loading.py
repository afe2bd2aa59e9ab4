import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import normas
from normas import NormasError, Norms, RuleFileError
from tests.helpers import FIRST_LINE, SHOP, WORDS, brief, rules


def condition(goal):
    return f"norm(n, forbidden(litter(A)), [if(({goal}))])."


REFUSED = [
    ("norm(n, forbidden(litter(A)).", "syntax error"),
    ("action(go(W), \u201cgo\u201d x).", "curly quotation"),
    ("norm(a, forbidden(litter(_))).norm(b, forbidden(hurt(_))).", "full stop needs a space"),
    (":- dynamic(foo/1).", "directive"),
    (":- initialization(halt).", "directive"),
    (":- include(evryday).", "did you mean everyday"),
    ("hurt(ann).", "declared fact"),
    ("litter(A) :- hurt(A).", "declared action"),
    ("user:foo(1).", "module-qualified"),
    ("now(3).", "belongs to the language"),
    ("norm(n, forbidden(liter(A))).", "did you mean litter"),
    ("norm(n, forbidden(litter(A, B))).", "takes 1 argument"),
    ("norm(n, forbiden(litter(A))).", "did you mean forbidden"),
    ("norm(n).", "norm(Id, Deontic)"),
    ("norm(N, forbidden(litter(_))).", "plain name"),
    ("norm(n, forbidden(violated(n, _))).", "declared action or fact"),
    ('norm(n, forbidden(litter("ann"))).', "neither an atom nor a number"),
    (condition("outsde(A)"), "did you mean outside"),
    (condition("violated(m, A)"), "unknown norm id m"),
    ("norm(tidy, forbidden(litter(_))). overrides(tidy, tiddy).", "did you mean tidy"),
    ("norm(n, forbidden(litter(A)), [unles(hurt(A))]).", "did you mean unless"),
    ("norm(n, forbidden(litter(A)), [if(hurt(A), outside(A))]).", "add brackets"),
    ("norm(n, forbidden(litter(A)), [within(2)]).", "only with obliged"),
    ("norm(n, permitted(litter(A)), [sanction(x)]).", "does not go with permitted"),
    ("norm(n, forbidden(litter(A)), [if(hurt(A)), if(hurt(A))]).", "repeated"),
    ("norm(n, forbidden(litter(A)), if(hurt(A))).", "list"),
    ("norm(n, forbidden(litter(A)), [rank(high)]).", "rank takes a number"),
    ("norm(n, forbidden(litter(_))). norm(n, permitted(litter(_))).", "repeated"),
    ('fact(rain, "Rain."). norm(n, forbidden(rain)).', "no agent"),
    ("norm(n, obliged(litter(A)), [on(hurt(A))]).", "is a fact"),
    ("norm(n, obliged(litter(A)), [on(order(A, _)), within(-1)]).", "within takes"),
    ("norm(n, obliged(litter(A)), [on(order(A, _)), within(Days)]).", "Days"),
    ("norm(n, obliged(litter(Who)), [on(order(_, _))]).", "Who"),
    ("norm(n, obliged(litter(A)), [if(\\+ hurt(A))]).", "not bound"),
    ("norm(n, obliged(litter(A)), [if((hurt(A) ; hurt(_)))]).", "not bound"),
    ("norm(n, obliged(saw(A, Other)), [if(hurt(A))]).", "Other"),
    ("starts(litter(A), saw(A, B)).", "not bound"),
    ("starts(litter(A), hurt(A), [for(0)]).", "at least 1"),
    ("stops(litter(A), hurt(A), [for(2)]).", "does not go with stops"),
    ("counts_as(litter(A), scold(A, B)).", "not bound"),
    ("counts_as(litter(A), hurt(A)).", "is a fact"),
    ("h(A) :- g(A). g(A) :- order(A, _). counts_as(litter(A), drive(A, 1), [if(h(A))]).", "events"),
    ("norm(a, forbidden(litter(_))). overrides(a, a).", "cycle"),
    (
        "norm(a, forbidden(litter(_))). norm(b, permitted(litter(_))). norm(c, exempt(litter(_)))."
        " overrides(a, b). overrides(b, c). overrides(c, a).",
        "c overrides a overrides b overrides c",
    ),
    (
        "norm(a, forbidden(litter(_))). norm(b, permitted(litter(_)), [rank(1)]). overrides(a, b).",
        "rank",
    ),
    *(
        (condition(goal), "allow-list")
        for goal in (
            "shell('touch ran')",
            "open(ran, write, _)",
            "assertz(hurt(A))",
            "halt",
            "catch(true, _, true)",
            "findall(X, halt(X), _)",
            "maplist(shell, ['touch ran'])",
            "\\+ once(sleep(9))",
        )
    ),
    (condition("X is random_float, X > 0"), "arithmetic function"),
    (condition("aggregate_all(sum(cputime), true, _)"), "arithmetic function"),
    (condition("G = halt, G"), "variable G"),
    (condition("G = halt, call(G)"), "variable G"),
    (condition("lists:member(A, [])"), "module-qualified"),
    ("unused :- shell(ls).", "allow-list"),
    ('action(violated(W), "x").', "own names"),
    ('fact(now, "x").', "own names"),
    ('action(go(ann), "x").', "different variable"),
    ('action(go(Who), "{Woh} went.").', "did you mean Who"),
    ('action(go(Who), "x", [opn]).', "did you mean open"),
    ('action(go(Who, N), "x", [N: numbr]).', "did you mean number"),
    ('fact(litter(Who), "x").', "already declared"),
    ('example("e", [liter(ann)], []).', "did you mean litter"),
    ('example("e", [litter(Ann)], []).', "variable"),
    ('example("e", [1: litter(ann), hurt(ann)], []).', "needs its step"),
    ('example("e", [1: hurt(ann)], []).', "is a fact"),
    ('example("e", [], [holds(shell(ls))]).', "allow-list"),
    ("deep(" + "f(" * 300 + "x" + ")" * 301 + ".", "nested"),
    ("deep(" + "[" * 100_000, "nested"),
    ("q({|string||text|}).", "quasi"),
    ("name('a\\x1F\\b').", "control character"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=lambda text: text[:50])
def test_refusals_name_the_file_the_line_and_the_cause(text, cause, tmp_path):
    with pytest.raises(RuleFileError) as refused:
        rules(text)
    problem = refused.value.problems[0]
    assert (problem.file, problem.line) == ("rules.pl", FIRST_LINE)
    assert cause in problem.message
    assert list(tmp_path.iterdir()) == []


def test_all_problems_of_a_kind_are_reported_at_once():
    with pytest.raises(RuleFileError) as refused:
        rules("norm(a, forbidden(x(_))).\n\nnorm(b, forbidden(y(_))).")
    assert [problem.line for problem in refused.value.problems] == [FIRST_LINE, FIRST_LINE + 2]


@pytest.mark.parametrize(
    "goal",
    [
        "member(X, [1, 2]), X > 1, length([X], 1)",
        "forall(saw(A, B), B \\== A)",
        "findall(B, saw(A, B), [bob, cy])",
        "aggregate_all(max(N * 2, B), (saw(A, B), atom_length(B, N)), max(6, bob))",
        "aggregate_all(set(A), saw(A, _), [_]), sum_list([1, 2], 3)",
        "maplist(saw(A), [bob, cy]), include(<(1), [1, 2], [2]), foldl(plus, [1, 2], 0, 3)",
        "exclude(saw(A), [bob, di], [di])",
        "(saw(A, B) *-> B == cy ; fail)",
        "saw(A, B), !, B == bob",
        "between(1, inf, N), N > 3, !",
        "now(0), agent(A)",
    ],
)
def test_allowed_goals_hold_in_situations_and_timelines(goal):
    norms = rules(condition(goal))
    facts = [("saw", "ann", "bob"), ("saw", "ann", "cy")]
    expected = [("violated", "n", "ann")]
    assert brief(norms.judge([*facts, "litter(ann)"]).verdicts) == expected
    assert brief(norms.monitor().step([*(("start", f) for f in facts), "litter(ann)"])) == expected


def test_declared_names_and_helpers_may_shadow_built_ins():
    norms = Norms.from_text("""
        action(halt(Who), "{Who} halted."). fact(member(Who, Club), "{Who} is in {Club}.").
        length(short).
        norm(n, forbidden(halt(A)), [if((member(A, _), length(short)))]).
    """)
    assert brief(norms.judge(["halt(ann)", "member(ann, club)"]).verdicts) == [
        ("violated", "n", "ann")
    ]


def test_includes_are_relative_read_once_and_keep_their_own_examples(write):
    write("parts/words.pl", WORDS + ":- include('../main').\n")
    write("parts/base.pl", ':- include(words).\nexample("nothing is banned", [litter(ann)], []).')
    write("main.pl", ":- include(parts/words).\n:- include('parts/base.pl').\n" + SHOP)
    assert normas.load("main").ids == ("tidy", "pay_up", "slow")

    write("parts/words.pl", WORDS)
    write("main.pl", ":- include(parts/base).\nnorm(ban, forbidden(litter(_))).")
    assert [result.passed for result in normas.load("main.pl").run_examples()] == [True]


def test_an_error_in_an_included_file_names_that_file(write):
    write("part.pl", "\n\nbroken(.")
    with pytest.raises(RuleFileError, match=r"part\.pl:3: syntax"):
        normas.load(write("main.pl", ":- include(part)."))


def test_a_file_may_extend_the_library_set_of_its_own_name(write):
    assert "speak_up" in normas.load(write("mine/everyday.pl", ":- include(everyday).")).ids


def test_files_as_editors_save_them(write):
    text = WORDS + "norm(n, forbidden(litter('Zoë')))."
    saved = write("a.pl", ("\ufeff" + text.replace("\n", "\r\n")).encode())
    assert normas.load(saved) == Norms.from_text(text)
    with pytest.raises(NormasError, match=rf"b\.pl:{FIRST_LINE}: the file is not UTF-8"):
        normas.load(write("b.pl", text.encode("latin-1")))
    with pytest.raises(NormasError, match="limit of 8 MB"):
        normas.load(write("c.pl", b"%" * (9 << 20)))


def test_norms_are_known_by_their_text_and_travel_to_workers():
    norms = rules()
    assert norms.hash != rules(SHOP + " ").hash
    copy = pickle.loads(pickle.dumps(norms))
    assert copy == norms
    assert copy.judge(["drive(ann, 60)"]).violations


_PIECES = [
    *"()[],.:;!_'\"",
    " ",
    "\\+",
    ":-",
    "->",
    "A",
    "1",
    "0'",
    "if",
    "on",
    "norm",
    "hurt",
    "inf",
]


@given(
    st.integers(0, len(SHOP)), st.integers(0, 12), st.lists(st.sampled_from(_PIECES), max_size=4)
)
def test_a_damaged_file_loads_or_is_refused(position, removed, inserted):
    try:
        norms = rules(SHOP[:position] + "".join(inserted) + SHOP[position + removed :])
    except RuleFileError as refused:
        lines = [problem.line for problem in refused.problems]
    else:
        lines = [problem.line for problem in norms.warnings()]
    assert all(FIRST_LINE <= line <= FIRST_LINE + 3 for line in lines)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (":- about(3).", "about must be text"),
        ('action(a(W), "{W}.", [means(1)]).', "means must be text"),
        ('action(a(W), "{W}.", [simply("{Who} did.")]).', "{Who}, which is not an argument"),
        ('action(a(W), "{W}.", [means("x"), means("y")]).', "means is given more than once"),
        ('action(a(W), "{W}.", [simple("x")]).', "did you mean simply"),
        ('action(a(W), "{W} x.", [means("x")]). action(a(W), "{W} y.").', "in another way"),
    ],
)
def test_wordings_are_checked(text, cause):
    with pytest.raises(RuleFileError, match=re.escape(cause)):
        Norms.from_text(text)


def test_a_file_may_still_repeat_a_library_sentence_as_it_was_or_join_two_countries():
    old = 'action(borrow(Who), "{Who} borrowed the item."). :- include(loans).'
    declared = Norms.from_text(old).vocabulary.declarations["borrow", 1]
    assert declared.template == "{Who} took something out on loan."
    both = Norms.from_text(":- include('customs/morocco'). :- include('customs/brazil').")
    revealing = both.vocabulary.declarations["wear_revealing_clothes", 1]
    assert ("in company" in revealing.template, "see-through" in revealing.means) == (True, True)
