:- module(normas_lateness, [ follow_lateness/4, lateness_item/2, restore_lateness/2, late_duties/2 ]).

/** <module> When a duty that was missed is done after all

A monitor that has follows_lateness/0 keeps each violated duty in the table of its norm that
overdue/5 names, until its content is done in a way that would have fulfilled it. That makes it
met_late(Norm, Content, Sanctions, Missed, Met), with two steps.
*/

:- use_module(library(lists)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').

%!  follow_lateness(+Monitor, +Step, +Happened, +Blocks) is det.
%   Take note of a turn. Happened is Groups-Targets: its events, and what its changes can affect.
follow_lateness(Monitor, Step, Happened, Blocks) :-
    (   Monitor:follows_lateness
    ->  forall(done(Monitor, Happened, Row, Norm, Identity), met(Monitor, Step, Row, Norm, Identity)),
        forall(missed(Monitor, Step, Blocks, Row), assertz(Monitor:Row))
    ;   true
    ).

missed(Monitor, Step, Blocks, Row) :-
    member(block(Norm, violated, Sanctions, Duties), Blocks),
    Monitor:overdue(Row, Norm, Identity, Step, Sanctions),
    Monitor:duty(Duty, Norm, Identity, _, _, _),
    member(Frozen, Duties),
    thawed(Frozen, Duty).

% Row is an overdue duty, bound as far as something in this turn that may meet it binds it.
done(Monitor, Groups-Targets, Row, Norm, Identity-Content) :-
    Monitor:overdue(Row, Norm, Identity, _, _),
    Monitor:duty(Duty, Norm, Identity, Content, _, _),
    (   event_kind(Monitor, Content, event)
    ->  member(Key-Events, Groups),
        \+ Key \= Content,
        member(Content, Events),
        Monitor:Row
    ;   member(duty(Norm, Frozen), Targets),
        thawed(Frozen, Duty),
        Monitor:Row,
        once(Monitor:stored(Content, Stored)),
        Monitor:Stored
    ).

met(Monitor, Step, Row, Norm, Identity-Content) :-
    (   guarded(norm(Norm), 1, Monitor:counts(Norm, Identity, Content)),
        clause(Monitor:Row, true, Clause)
    ->  Monitor:overdue(Kept, Norm, Owed, Missed, Sanctions),
        clause(Monitor:Kept, true, Clause),
        erase(Clause),
        Monitor:duty(_, Norm, Owed, Wanted, _, _),
        current_id(Monitor, Norm, Id),
        assertz(Monitor:met_late(Id, Wanted, Sanctions, Missed, Step))
    ;   true
    ).

%!  late_duties(+Monitor, -Duties) is det.
%   Duties are its met_late/5 rows.
late_duties(Monitor, Duties) :-
    Duty = met_late(_, _, _, _, _),
    findall(Duty, Monitor:Duty, Duties).

%!  lateness_item(+Monitor, -Item) is nondet.
%   Item is part of what Monitor keeps for this, as an item of snapshot.pl.
lateness_item(Monitor, follows_lateness) :-
    Monitor:follows_lateness.
lateness_item(Monitor, Item) :-
    (   Monitor:overdue(Row, Norm, Identity, Missed, Sanctions),
        Monitor:Row,
        Found = overdue(Norm, Identity, Missed, Sanctions)
    ;   Found = met_late(_, _, _, _, _),
        Monitor:Found
    ),
    frozen_copy(Found, Item).

%!  restore_lateness(+Item, +Monitor) is semidet.
%   Undo lateness_item/2.
restore_lateness(follows_lateness, Monitor) :-
    assertz(Monitor:follows_lateness).
restore_lateness(overdue(Norm, Identity, Missed, Sanctions), Monitor) :-
    once(Monitor:overdue(Row, Norm, Identity, Missed, Sanctions)),
    assertz(Monitor:Row).
restore_lateness(met_late(Norm, Content, Sanctions, Missed, Met), Monitor) :-
    assertz(Monitor:met_late(Norm, Content, Sanctions, Missed, Met)).
