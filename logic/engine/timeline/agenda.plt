:- use_module(library(plunit)).
:- use_module(agenda).

:- dynamic agenda_test:wake/2.

:- begin_tests(agenda).

drained(Steps) :-
    (   next_wake(agenda_test, Step)
    ->  woken(agenda_test, Step), Steps = [Step|Rest], drained(Rest)
    ;   Steps = []
    ).

test(steps_come_in_order_once, Steps == [0, 63, 64, 4096, 1_000_000_000_000]) :-
    forall(member(S, [4096, 64, 1_000_000_000_000, 0, 63, 64, inf]), schedule(agenda_test, S)),
    drained(Steps).
test(nothing_is_left_behind, Left == []) :-
    schedule(agenda_test, 70), drained(_),
    findall(B-L, agenda_test:wake(B, L), Left).

:- end_tests(agenda).
