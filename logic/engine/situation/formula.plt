:- use_module(library(plunit)).
:- use_module(formula).

:- begin_tests(formula).

two(A, B) :- reset_formulas, variable(0, a, 0.5, A), variable(1, b, 0.2, B).

test(an_unknown_that_cannot_matter_drops_out, Doubts == [b]) :-
    two(A, B), negation(A, NotA), both(A, B, X), both(NotA, B, Y), either(X, Y, F),
    doubts([F], Doubts).
test(a_shared_variable_is_counted_once, P =:= 0.5) :-
    two(A, B), both(A, B, X), either(X, A, F), probability(F, P).
test(necessary_answers, Answers == [a-yes, b-no]) :-
    two(A, B), negation(B, NotB), both(A, NotB, F), necessary(F, Answers).
test(an_opaque_variable_has_no_probability, P == none) :-
    two(A, _), opaque(tag, [c], O), both(A, O, F), probability(F, P).
test(nothing_is_never, fail) :-
    any_of([], 1).

:- end_tests(formula).
