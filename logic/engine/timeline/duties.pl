:- module(normas_duties,
          [ open_duties/4, settle_duties//6, close_duties/2, withdraw_duties/2, reopen_duties/2,
            restore_duty/3, open_duty/3 ]).

/** <module> The life of duties in a timeline

A duty whose identity keeps a variable is stored frozen, and loose(Duty, Frozen)
finds it by unification. reached(Hash, Duty) marks one whose deadline came in an early
turn of this step, and falls with the last.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../compile/duty_table').
:- use_module('../load/norm_body').
:- use_module(agenda).
:- use_module(events).
:- use_module(outcomes).

%!  restore_duty(+RuleSet, +Norm, +Duty) is semidet.
%   Store a duty that was opened before. Fails if its deadline is not the norm's.
restore_duty(RuleSet, Norm, Duty) :-
    frozen_copy(Duty, Frozen),
    RuleSet:norm(Norm, _, _, _, Body),
    duty_identity(Body, Identity),
    body_within(Body, Within),
    RuleSet:duty(Frozen, Norm, Identity, _, Opened, Deadline),
    deadline(Within, Opened, Deadline),
    store(RuleSet, Norm-[Frozen], _).

store(RuleSet, Norm-Duties, Norm-Added) :-
    add_duties(RuleSet, Duties, Added, Hashes),
    schedule_deadlines(RuleSet, Norm, Added, Hashes),
    (   RuleSet:irregular(Norm) -> maplist(index_loose(RuleSet), Added) ; true ).

index_loose(RuleSet, Frozen) :-
    thawed(Frozen, Duty),
    (   ground(Duty) -> true ; assertz(RuleSet:loose(Duty, Frozen)) ).

%!  open_duty(+RuleSet, +Pattern, -Duty) is nondet.
%   Duty is open, as stored, and matches Pattern.
open_duty(RuleSet, Pattern, Pattern) :- RuleSet:Pattern.
open_duty(RuleSet, Pattern, Duty) :- RuleSet:loose(Pattern, Duty).

%!  open_duties(+RuleSet, +Groups, +Changes, -Opened) is det.
%   Open duties for this step's events and for conditions that have come to hold.
%   Opened are Norm-Duties pairs.
open_duties(RuleSet, Groups, Changes, Opened) :-
    react(RuleSet, open, Groups, all, Results),
    (   Results == [], Changes == []
    ->  Opened = []
    ;   convlist(triggered, Results, Triggered),
        convlist(open_on_state(RuleSet), Changes, Arisen),
        append(Triggered, Arisen, Candidates),
        maplist(not_yet_owed(RuleSet), Candidates, Fresh),
        maplist(store(RuleSet), Fresh, Opened)
    ).

% A duty that an earlier version of the norm opened is not opened again beside it.
not_yet_owed(RuleSet, Norm-Candidates, Norm-Duties) :-
    (   RuleSet:superseded(_, Norm)
    ->  exclude(owed_already(RuleSet, Norm), Candidates, Duties)
    ;   Duties = Candidates
    ).

owed_already(RuleSet, Norm, Frozen) :-
    thawed(Frozen, Duty),
    RuleSet:duty(Duty, Norm, Identity, Content, _, _),
    RuleSet:norm(Norm, _, _, _, Body),
    RuleSet:superseded(Version, Norm),
    \+ RuleSet:off(Version),
    copy_term(Content, Wanted),
    RuleSet:duty(Pattern, Version, Earlier, Wanted, _, _),
    open_duty(RuleSet, Pattern, _),
    Wanted =@= Content,
    (   body_on(Body, true), \+ same_length(Identity, Earlier)
    ->  true
    ;   same_occasion(Identity, Earlier)
    ).

% An amendment may add values to a duty's identity, or take some away.
same_occasion(Identity, Earlier) :-
    ( prefix(Identity, Earlier) ; prefix(Earlier, Identity) ).

triggered(open(Norm)-Duties, Norm-Duties) :-
    Duties \== [].

open_on_state(RuleSet, change(Norm, Added, _), Norm-Duties) :-
    Added \== [],
    RuleSet:norm(Norm, _, duty, _, _),
    length(Added, Count),
    guarded(norm(Norm), Count,
            findall(Duty,
                    ( member(Frozen, Added),
                      thawed(Frozen, Row),
                      RuleSet:view(Norm, Row, Identity, _),
                      RuleSet:begin(Norm, Identity, Duty)
                    ),
                    Duties)).

% due(Deadline, Norm, Hashes) is not revised when a duty closes early: it just finds nothing.
schedule_deadlines(RuleSet, Norm, Duties, Hashes) :-
    RuleSet:norm(Norm, _, _, _, Body),
    body_within(Body, Within),
    (   ground(Within), Duties = [First|_]
    ->  duty_deadline(RuleSet, First, Deadline),
        Groups = [Deadline-Hashes]
    ;   maplist(duty_deadline(RuleSet), Duties, Deadlines),
        pairs_keys_values(Pairs, Deadlines, Hashes),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups)
    ),
    maplist(schedule_deadline(RuleSet, Norm), Groups).

schedule_deadline(RuleSet, Norm, Due-Hashes) :-
    (   Due == inf -> true ; assertz(RuleSet:due(Due, Norm, Hashes)), schedule(RuleSet, Due) ).

duty_deadline(RuleSet, Duty, Deadline) :-
    RuleSet:duty(Duty, _, _, _, _, Deadline).

%!  settle_duties(+RuleSet, +Step, +Position, +Groups, +Opened, +Targets)// is det.
%   The blocks for the duties that close in this turn of Step. They stay stored until
%   close_duties/2, since a duty applies in its closing turn.
settle_duties(RuleSet, _, _, _, _, _) --> { \+ RuleSet:duty(_, _, _, _, _, _) }, !.
settle_duties(RuleSet, Step, Position, Groups, Opened, Targets) -->
    { react(RuleSet, fulfil, Groups, all, Results),
      maplist(fulfilled, Results, Fulfilled),
      findall(Norm-Duty, at_issue(RuleSet, Step, Position, Opened, Targets, Norm, Duty), Pairs),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, ByNorm)
    },
    foldl(fulfilled_blocks(RuleSet), Fulfilled),
    foldl(settle(RuleSet, Position, Fulfilled), ByNorm).

at_issue(RuleSet, Step, last, _, _, Norm, Duty) :- falling_due(RuleSet, Step, Norm, Duty).
at_issue(RuleSet, _, _, Opened, Targets, Norm, Duty) :- touched(RuleSet, Opened, Targets, Norm, Duty).

fulfilled(fulfil(Norm)-Found, Norm-Duties) :-
    sort(Found, Duties).

fulfilled_blocks(RuleSet, Norm-Duties) --> blocks(RuleSet, Norm, fulfilled, Duties).

falling_due(RuleSet, Step, Norm, Duty) :-
    retract(RuleSet:due(Step, Norm, Hashes)),
    hashed_duty(RuleSet, Norm, Hashes, Duty).
falling_due(RuleSet, _, Norm, Duty) :-
    RuleSet:reached(_, Duty),
    RuleSet:duty(Duty, Norm, _, _, _, _).

touched(RuleSet, Opened, _, Norm, Duty) :-
    member(Norm-Duties, Opened),
    \+ ( RuleSet:norm(Norm, _, _, Content, Body),
         body_by(Body, fail),
         RuleSet:reaction(Content, fulfil, fulfil(Norm))
       ),
    member(Duty, Duties).
touched(RuleSet, _, Targets, Norm, Duty) :-
    member(duty(Norm, Frozen), Targets),
    thawed(Frozen, Pattern),
    open_duty(RuleSet, Pattern, Duty).

settle(RuleSet, Position, Fulfilled, Norm-Found) -->
    { sort(Found, Open),
      (   memberchk(Norm-Done, Fulfilled) -> ord_subtract(Open, Done, Duties) ; Duties = Open ),
      length(Duties, Count),
      (   RuleSet:off(Norm)
      ->  findall(lapsed-Duty, member(Duty, Duties), Pairs)
      ;   guarded(norm(Norm), Count, settled(Duties, RuleSet, Position, Pairs))
      ),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, Closed)
    },
    foldl(kind_blocks(RuleSet, Norm), Closed).

settled([], _, _, []).
settled([Duty|Duties], RuleSet, Position, Pairs) :-
    (   RuleSet:settle(Duty, Kind)
    ->  (   Kind == breached, Position == early
        ->  mark_reached(RuleSet, Duty),
            Pairs = Rest
        ;   Pairs = [Kind-Duty|Rest]
        )
    ;   Position == last, reached(RuleSet, Duty)
    ->  Pairs = [breached-Duty|Rest]
    ;   Pairs = Rest
    ),
    settled(Duties, RuleSet, Position, Rest).

reached(RuleSet, Duty) :-
    term_hash(Duty, Hash),
    RuleSet:reached(Hash, Duty).

mark_reached(RuleSet, Duty) :-
    term_hash(Duty, Hash),
    (   RuleSet:reached(Hash, Duty) -> true ; assertz(RuleSet:reached(Hash, Duty)) ).

%!  close_duties(+RuleSet, +Blocks) is det.
%   Remove the duties that have an outcome in Blocks.
close_duties(RuleSet, Blocks) :-
    maplist(close_block(RuleSet), Blocks).

close_block(RuleSet, block(Norm, _, _, Duties)) :-
    (   RuleSet:duty(_, Norm, _, _, _, _)
    ->  drop_duties(RuleSet, Duties),
        (   RuleSet:irregular(Norm)
        ->  forall(member(Duty, Duties), retractall(RuleSet:loose(_, Duty)))
        ;   true
        ),
        (   RuleSet:reached(_, _) -> maplist(unmark_reached(RuleSet), Duties) ; true )
    ;   true
    ).

unmark_reached(RuleSet, Duty) :-
    term_hash(Duty, Hash),
    retractall(RuleSet:reached(Hash, Duty)).

closed(RuleSet, Blocks, Norm, Duties) :-
    member(block(Norm, _, _, Duties), Blocks),
    once(RuleSet:duty(_, Norm, _, _, _, _)).

%!  reopen_duties(+RuleSet, +Blocks) is det.
%   Undo close_duties/2 in the table, which rolling back a transaction does not.
reopen_duties(RuleSet, Blocks) :-
    forall(closed(RuleSet, Blocks, _, Duties), add_duties(RuleSet, Duties, _, _)).

%!  withdraw_duties(+RuleSet, +Opened) is det.
%   Undo open_duties/4 in the table.
withdraw_duties(RuleSet, Opened) :-
    forall(member(_-Duties, Opened), drop_duties(RuleSet, Duties)).
