:- use_module(library(plunit)).
:- use_module('../load/loader').
:- use_module(outline).

:- begin_tests(outline).

rules(Text, Rules) :-
    string_concat("action(a(X), \"{X}\"). action(b(X), \"{X}\"). fact(f(X), \"{X}\").\n", Text, All),
    load_rule_set([All], RuleSet),
    outline(RuleSet, Rules).

test(a_duty_with_a_deadline_lasts, true(Trigger-Lasts =@= a(_)-true)) :-
    rules("norm(n, obliged(b(A)), [on(a(A)), within(3)]).",
          [rule(obliged, n, 0:2, _, Trigger, Lasts, _, _, _)]).

test(what_a_helper_reads_is_read, true(Reads = [f(_)])) :-
    rules("h(A) :- f(A). starts(a(A), f(A), [if(\\+ h(A))]).",
          [rule(starts, [], _, _, _, true, _, _, reads(Reads, _, _))]).

test(only_what_others_do_is_foreign, true(Foreign = [b(_)])) :-
    rules("norm(n, forbidden(a(A)), [if(f(A)), unless(b(_))]).",
          [rule(forbidden, n, _, _, _, _, _, _, reads(_, Foreign, _))]).

:- end_tests(outline).
