:- use_module(library(plunit)).
:- use_module(limits).

:- begin_tests(limits).

endless :- endless.

% What call_with_inference_limit/3 would save, which SWI-Prolog 10.0 needs to be small.
limit_in_force(Limit) :-
    '$inference_limit'(1_000, Limit),
    ignore('$inference_limit_false'(Limit)).

test(an_inner_limit_saves_a_small_integer, true(Limit < 2**56)) :-
    watched(( guarded(query, 0, true), limit_in_force(Limit) )).
test(and_so_after_a_limit_was_exceeded, true(Limit < 2**56)) :-
    watched(( within_inferences(100, endless, exceeded), limit_in_force(Limit) )).
test(a_runaway_rule_is_named, throws(rule_error(norm(n), _))) :-
    watched(guarded(norm(n), 0, endless)).
test(the_tighter_of_two_limits_counts, Ending == exceeded) :-
    watched(within_inferences(1_000, guarded(query, 0, endless), Ending)).

:- end_tests(limits).
