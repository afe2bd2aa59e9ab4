% Roles. Include this file, and say which roles there are with any of these:
%
%   inherits(Role, Parent).     Whoever holds Role plays Parent too, with its powers and its norms.
%   open_to_all(Role).          Anyone can take it up.
%   appoints(Role, Other).      Whoever plays Role can grant Other, and revoke it.
%   at_most(Role, Number).      No more agents than that can play it.
%   excludes(Role, Other).      Nobody can play both.
%
% A norm binds a role by if(plays(Who, Role)). An act that lacks the power, or would pass a limit,
% has no effect. Rules of your own appoint and dismiss by counts_as, with the two internal actions.

action(take_up(Who, Role),       "{Who} took up the role of {Role}.", [Role: text]).
action(give_up(Who, Role),       "{Who} gave up the role of {Role}.", [Role: text]).
action(grant(Who, Whom, Role),   "{Who} gave {Whom} the role of {Role}.", [Role: text]).
action(revoke(Who, Whom, Role),  "{Who} took the role of {Role} from {Whom}.", [Role: text]).
action(appointed(Who, Role),     "{Who} was named for the role of {Role}.", [Role: text, internal]).
action(dismissed(Who, Role),     "{Who} lost the role of {Role}.", [Role: text, internal]).
fact(holds_role(Who, Role),      "{Who} holds the role of {Role}.", [Role: text]).

% So that a file need not use all five.
inherits(_, _) :- fail.
open_to_all(_) :- fail.
appoints(_, _) :- fail.
at_most(_, _) :- fail.
excludes(_, _) :- fail.

plays(Who, Role) :- holds_role(Who, Held), kind_of(Held, Role, [Held]).

kind_of(Role, Role, _).
kind_of(Role, Ancestor, Seen) :-
    inherits(Role, Parent),
    \+ memberchk(Parent, Seen),
    kind_of(Parent, Ancestor, [Parent|Seen]).

can_appoint(Who, Role) :- appoints(Own, Role), plays(Who, Own).

counts_as(take_up(Who, Role),      appointed(Who, Role),  [if(open_to_all(Role))]).
counts_as(grant(Who, Whom, Role),  appointed(Whom, Role), [if(can_appoint(Who, Role))]).
counts_as(give_up(Who, Role),      dismissed(Who, Role)).
counts_as(revoke(Who, Whom, Role), dismissed(Whom, Role), [if(can_appoint(Who, Role))]).

starts(appointed(Who, Role), holds_role(Who, Role), [if(admitted(Who, Role))]).
stops(dismissed(Who, Role), holds_role(Who, Role)).

% Of appointments that are made at once and cannot all stand, the first by name do.
admitted(Who, Role) :-
    eligible(Who, Role),
    \+ ( appointed(Who, Other), Other @< Role, eligible(Who, Other), at_odds(Role, Other) ),
    \+ ( kind_of(Role, Limited, [Role]), at_most(Limited, Most),
         aggregate_all(set(Other), ahead_of(Who, Limited, Other), Others),
         length(Others, Taken),
         Taken >= Most
       ).

eligible(Who, Role) :-
    \+ dismissed(Who, Role),
    \+ ( keeps(Who, Held), at_odds(Role, Held) ).

keeps(Who, Role) :- holds_role(Who, Role), \+ dismissed(Who, Role).

at_odds(One, Other) :-
    kind_of(One, First, [One]),
    kind_of(Other, Second, [Other]),
    ( excludes(First, Second) ; excludes(Second, First) ).

ahead_of(Who, Limited, Other) :-
    ( keeps(Other, Role), Other \== Who ; appointed(Other, Role), Other @< Who, eligible(Other, Role) ),
    kind_of(Role, Limited, [Role]).

example("a role that is not open cannot be taken up",
        [1: take_up(ann, chair), 2: tick], [holds(\+ plays(ann, _))]).
example("a role can be given up",
        [1: start(holds_role(ann, chair)), 2: give_up(ann, chair), 3: tick],
        [2: holds(plays(ann, chair)), 3: holds(\+ plays(ann, _))]).
