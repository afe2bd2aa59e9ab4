% Simple standing, L3 of the leading eight.

:- include(donation).

example("the good help the bad", [good(ann), help(ann, bob)], []).
example("the good refuse the bad", [good(ann), refuse(ann, bob)], []).
