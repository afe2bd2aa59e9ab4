% Everyday manners, and loans: a town under these has an occasion that spans days.

:- include(everyday).
:- include(loans).

example("a silent witness of a loan that is kept too long",
        [1: borrow(ann), 15: start(saw(bob, ann)), 15: start(silent(bob)), 20: tick],
        [15: violated(return_in_time, ann), 17: violated(speak_up, bob)]).
