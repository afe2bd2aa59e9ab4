% What a driver at a junction can do and see. There are no norms: `normas synthesise` adds them.
% A heading is as the driver sees it, so a car that comes from the left heads to_the_right.

action(go(Who),   "{Who} drove on.").
action(wait(Who), "{Who} waited.").
fact(approaching(Who), "{Who} has not yet reached the junction.").
fact(car_ahead(Who, Heading), "The car just ahead of {Who} is heading {Heading}.",
     [Heading: one_of([the_same_way, the_other_way, to_the_left, to_the_right])]).
fact(car_ahead_left(Who, Heading), "The car ahead and to the left of {Who} is heading {Heading}.",
     [Heading: one_of([the_same_way, the_other_way, to_the_left, to_the_right])]).
fact(car_ahead_right(Who, Heading), "The car ahead and to the right of {Who} is heading {Heading}.",
     [Heading: one_of([the_same_way, the_other_way, to_the_left, to_the_right])]).

example("anything goes", [go(ann), car_ahead(ann, the_same_way)], []).
