% Traffic in the junction has priority, as at a roundabout, so the junction itself never blocks.

:- include(no_rules).

norm(give_way, forbidden(go(A)),
     [if(car_ahead_left(A, to_the_right)), text("Give way to a car that crosses from your left.")]).

norm(keep_your_distance, forbidden(go(A)),
     [if((approaching(A), car_ahead(A, the_same_way))),
      text("Before the junction, stay back from the car ahead, which may have to stop.")]).

example("a car from the left", [go(ann), car_ahead_left(ann, to_the_right)], [violated(give_way, ann)]).
example("a queue", [go(ann), approaching(ann), car_ahead(ann, the_same_way)],
        [violated(keep_your_distance, ann)]).
example("nobody stops in the junction or after it", [go(ann), car_ahead(ann, the_same_way)], []).
