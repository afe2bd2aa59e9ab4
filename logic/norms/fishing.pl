% A fishing commons: sanctions that grow with each offence, and are forgiven in time.
%
% The record is kept in internal facts, which the echo of a violation starts. An echo
% comes one step after its violation, and its effects hold from the step after that.

action(land(Who, Tons),      "{Who} landed {Tons} tons of fish.", [Tons: number]).
action(give_back(Who, Tons), "{Who} gave {Tons} tons to the common store.", [Tons: number]).
fact(closed_season,  "It is the closed season.").
fact(warned(Who),    "{Who} has been warned.", [internal]).
fact(fined(Who),     "{Who} has been fined.", [internal]).
fact(suspended(Who), "{Who} is suspended.", [internal]).

quota(10).

penalty(A, Excess, Penalty) :-
    (   fined(A)  -> Penalty = suspension(5)
    ;   warned(A) -> Fine is 2 * Excess, Penalty = fine(Fine)
    ;   Penalty = warning
    ).

starts(violated(within_quota, A), warned(A),    [for(20)]).
starts(violated(within_quota, A), fined(A),     [if(warned(A)), for(20)]).
starts(violated(within_quota, A), suspended(A), [if(fined(A)), for(5)]).

norm(within_quota, forbidden(land(A, Tons)),
     [if((quota(Quota), Excess is Tons - Quota, Excess > 0, penalty(A, Excess, Penalty))),
      sanction(Penalty), text("Land no more than the quota.")]).

norm(return_excess, obliged(give_back(A, Excess)),
     [on(violated(within_quota, A, land(A, Tons))), if((quota(Quota), Excess is Tons - Quota)),
      within(2), sanction(fine(10)), text("Give what was over the quota to the common store.")]).

norm(stay_ashore, forbidden(land(A, _)),
     [if((closed_season ; suspended(A))), sanction(fine(50)),
      text("Do not fish in the closed season, or while suspended.")]).

example("the quota itself is allowed", [1: land(ann, 10)], []).
example("a warning, a fine, a suspension",
        [1: land(ann, 12), 2: give_back(ann, 2), 4: land(ann, 13), 5: give_back(ann, 3),
         7: land(ann, 11), 8: give_back(ann, 1), 10: land(ann, 5), 14: land(ann, 5)],
        [1: violated(within_quota, ann), 1: sanction(ann, warning), 2: fulfilled(return_excess, ann),
         4: violated(within_quota, ann), 4: sanction(ann, fine(6)), 5: fulfilled(return_excess, ann),
         7: violated(within_quota, ann), 7: sanction(ann, suspension(5)), 8: fulfilled(return_excess, ann),
         10: violated(stay_ashore, ann), 14: holds(\+ suspended(ann))]).
example("an old warning is forgiven",
        [1: land(ann, 12), 2: give_back(ann, 2), 30: land(ann, 12)],
        [1: violated(within_quota, ann), 2: fulfilled(return_excess, ann),
         30: violated(within_quota, ann), 30: sanction(ann, warning)]).
example("the whole excess must go back",
        [1: land(ann, 14), 2: give_back(ann, 1), 6: tick],
        [1: violated(within_quota, ann), 4: violated(return_excess, ann)]).
example("the closed season", [closed_season, land(ann, 1)], [violated(stay_ashore, ann)]).
