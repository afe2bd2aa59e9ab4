:- use_module(library(plunit)).
:- use_module('../load/loader').
:- use_module(locality).

:- begin_tests(locality).

reach(Text, Connected-Anonymous) :-
    Words = "action(rob(X, Y), \"{X} {Y}\"). fact(poor(X), \"{X}\"). fact(kin(X, Y), \"{X} {Y}\").\n",
    string_concat(Words, Text, All),
    load_rule_set([All], RuleSet),
    locality(RuleSet, locality(Connected, Anonymous, _)).

test(a_partner_is_linked, true(Reach == true-true)) :-
    reach("norm(n, forbidden(rob(_, B)), [if(poor(B))]).", Reach).

test(and_so_is_its_kin_through_a_helper, true(Reach == true-true)) :-
    reach("h(B) :- kin(B, C), poor(C). norm(n, forbidden(rob(_, B)), [unless(h(B))]).", Reach).

test(a_count_of_everyone_is_not, true(Reach == false-true)) :-
    reach("norm(n, forbidden(rob(_, _)), [if((aggregate_all(count, poor(_), N), N > 2))]).", Reach).

test(nor_is_the_first_of_its_kin, true(Reach == false-true)) :-
    reach("norm(n, forbidden(rob(_, B)), [if((once(kin(B, C)), poor(C)))]).", Reach).

test(a_choice_by_a_bound_agent_is, true(Reach == true-true)) :-
    reach("norm(n, forbidden(rob(A, B)), [if((poor(A) -> poor(B) ; true))]).", Reach).

test(a_name_in_a_test_is_not_anonymous, true(Reach == true-false)) :-
    reach("norm(n, forbidden(rob(A, _)), [unless(A == robin)]).", Reach).

:- end_tests(locality).
