:- use_module(library(plunit)).
:- use_module('../common/rule_set').
:- use_module(analysis).
:- use_module(loader).

:- begin_tests(analysis).

goal(Text, RuleSet, Goal, Names) :-
    load_rule_set(["fact(p(A), \"p\"). fact(q(A), \"q\").
                both(X) :- p(X), \\+ q(X).
                first(X) :- p(X), !."], RuleSet),
    text_goal(RuleSet, Text, Goal, Names).

test(selectable, forall(member(Text, ["p(A), \\+ q(A)", "(p(A) ; q(A))", "both(A)"]))) :-
    goal(Text, RuleSet, Goal, ['A'=A]), once(selectable(RuleSet, Goal, A)).
test(not_selectable, [forall(member(Text, ["\\+ q(A), p(A)", "once(p(A))", "first(A)"])), fail]) :-
    goal(Text, RuleSet, Goal, ['A'=A]), selectable(RuleSet, Goal, A).
test(watches_pass_through_helpers, Watches =@= [lit(fact, p(X))-[X], lit(fact, q(Y))-[Y]]) :-
    goal("both(A)", RuleSet, Goal, ['A'=A]), watches(RuleSet, Goal, [A], Watches).
test(a_choice_surely_binds_only_what_both_sides_do, Sure-Maybe == [A]-[A, B]) :-
    goal("(p(A), q(B) ; q(A)), \\+ p(_)", _, Goal, ['A'=A, 'B'=B]),
    surely_bound(Goal, Sure), maybe_bound(Goal, Maybe).

:- end_tests(analysis).
