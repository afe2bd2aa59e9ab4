% Traffic: exceptions, and priorities between norms.
%
% `unless` switches one norm off. A permission that outranks a prohibition excuses a
% breach of it, and can be outranked in its turn.

:- about("Each scene is about driving or parking.").

action(drive(Who, Kmh), "{Who} drove at {Kmh} km/h.", [Kmh: number]).
action(cross_line(Who), "{Who} drove over the stop line, into or through the junction.",
       [simply("{Who} drove through the junction.")]).
action(wave_on(Who, Whom), "{Who} waved {Whom} through.").
action(park(Who), "{Who} parked.").
fact(light(Colour), "The traffic light was {Colour}.", [Colour: one_of([red, amber, green])]).
fact(near_school(Who), "{Who} was near a school.").
fact(on_call(Who), "{Who} was driving an emergency vehicle on a call.",
     [simply("{Who} was driving an emergency vehicle.")]).
fact(officer(Who), "{Who} is a police officer.").
fact(no_parking_zone(Who), "{Who} was in a no-parking zone.").
fact(fire_lane(Who), "{Who} was in a fire lane.").
fact(badge(Who), "{Who} has a disabled badge.").
fact(broken_down(Who), "{Who}'s vehicle had broken down.",
     [simply("{Who} had a breakdown.")]).

speed_limit(A, Limit) :- ( near_school(A) -> Limit = 30 ; Limit = 50 ).

norm(no_speeding, forbidden(drive(A, Kmh)),
     [if((speed_limit(A, Limit), Kmh > Limit, Fine is 10 * ceiling(Kmh - Limit))),
      sanction(fine(Fine)), text("Keep to 50 km/h, and to 30 near a school.")]).
norm(emergency_speed, permitted(drive(A, Kmh)),
     [if((on_call(A), Kmh =< 100)), rank(1), text("Emergency vehicles may drive at up to 100 km/h.")]).

norm(stop_at_red, forbidden(cross_line(_)),
     [if(light(red)), sanction(fine(200)), text("Stop at a red light.")]).
norm(obey_officer, obliged(cross_line(A)),
     [on(wave_on(O, A)), if(officer(O)), within(1), rank(1), sanction(fine(50)),
      text("Drive on when an officer waves you through.")]).

norm(no_parking, forbidden(park(A)),
     [if(no_parking_zone(A)), unless(broken_down(A)), sanction(fine(40)),
      text("Do not park in a no-parking zone.")]).
norm(badge_holders, permitted(park(A)), [if(badge(A)), text("Badge holders may park anywhere.")]).
norm(keep_clear, forbidden(park(A)),
     [if(fire_lane(A)), sanction(towed), text("Never park in a fire lane.")]).
overrides(badge_holders, no_parking).
overrides(keep_clear, badge_holders).

example("the limit is lower near a school", [drive(ann, 42), near_school(ann), drive(bob, 42)],
        [violated(no_speeding, ann), sanction(ann, fine(120))]).
example("an ambulance is excused", [drive(ann, 80), on_call(ann)], [excused(no_speeding, ann)]).
example("but not at any speed", [drive(ann, 130), on_call(ann)], [violated(no_speeding, ann)]).
example("running a red light", [light(red), cross_line(ann)], [violated(stop_at_red, ann)]).
example("an officer outranks the light",
        [0: start(light(red)), 0: start(officer(max)), 1: wave_on(max, ann), 2: cross_line(ann)],
        [2: fulfilled(obey_officer, ann), 2: excused(stop_at_red, ann)]).
example("a passer-by does not",
        [0: start(light(red)), 1: wave_on(bob, ann), 2: cross_line(ann)], [2: violated(stop_at_red, ann)]).
example("an exception leaves nothing to excuse", [park(ann), no_parking_zone(ann), broken_down(ann)], []).
example("a permission excuses", [park(ann), no_parking_zone(ann), badge(ann)], [excused(no_parking, ann)]).
example("an exception to the exception restores the ban",
        [park(ann), no_parking_zone(ann), badge(ann), fire_lane(ann)],
        [violated(no_parking, ann), violated(keep_clear, ann), sanction(ann, towed)]).
