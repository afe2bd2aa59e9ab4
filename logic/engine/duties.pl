:- module(normas_duties,
          [ open_duties/5, settle_duties//5, restore_duty/2, open_duty/3, deadline/3,
            store_irregular/3 ]).

/** <module> The life of duties in a timeline

A duty whose identity keeps a variable is stored frozen, and loose(Duty, Frozen)
finds it by unification.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(agenda).
:- use_module(book).
:- use_module(events).
:- use_module(limits).
:- use_module(outcomes).

%!  deadline(+Within, +Opened, -Deadline) is det.
%   Deadline is a step, or `inf`.
deadline(Within, Opened, Deadline) :-
    (   Within == inf
    ->  Deadline = inf
    ;   integer(Within), Within >= 0
    ->  Deadline is Opened + Within
    ;   throw(error(bad_deadline(Within), _))
    ).

%!  store_irregular(+Duty, -Frozen, +Book) is semidet.
%   Store Duty, which may hold variables, unless it is open already.
store_irregular(Duty, Frozen, Book) :-
    frozen_copy(Duty, Frozen),
    Book:duty(Frozen, Norm, Identity, _, _, _),
    Book:duty(Earlier, Norm, Identity, _, _, _),
    \+ Book:Earlier,
    assertz(Book:Frozen),
    (   ground(Duty) -> true ; assertz(Book:loose(Duty, Frozen)) ).

%!  restore_duty(+Book, +Duty) is det.
%   Store a duty that was opened before.
restore_duty(Book, Duty) :-
    (   store_irregular(Duty, Frozen, Book)
    ->  Book:duty(Frozen, Norm, _, _, _, Deadline),
        mark_due(Book, Norm, Deadline)
    ;   true
    ).

%!  open_duty(+Book, +Pattern, -Duty) is nondet.
%   Duty is open, as stored, and matches Pattern.
open_duty(Book, Pattern, Pattern) :- Book:Pattern.
open_duty(Book, Pattern, Duty) :- Book:loose(Pattern, Duty).

%!  open_duties(+Book, +Step, +Groups, +Changes, -Opened) is det.
%   Open duties for this step's events and for conditions that have come to hold.
%   Opened are Norm-Duties pairs.
open_duties(Book, Step, Groups, Changes, Opened) :-
    react(Book, open, Groups, all, Results),
    maplist(triggered, Results, Triggered),
    convlist(open_on_state(Book), Changes, Arisen),
    append(Triggered, Arisen, Opened),
    maplist(schedule_deadlines(Book, Step), Opened).

triggered(open(Norm)-Duties, Norm-Duties).

open_on_state(Book, change(Norm, Added, _), Norm-Duties) :-
    Book:norm(Norm, _, duty, _, _),
    length(Added, Count),
    guarded(norm(Norm), Count,
            findall(Duty,
                    ( member(Frozen, Added),
                      thawed(Frozen, Row),
                      Book:view(Norm, Row, Identity, _),
                      Book:begin(Norm, Identity, Duty)
                    ),
                    Duties)).

schedule_deadlines(Book, Step, Norm-Duties) :-
    Book:norm(Norm, _, _, _, body(_, _, _, Within, _, _, _)),
    (   Duties == []
    ->  true
    ;   nonvar(Within)
    ->  deadline(Within, Step, Deadline),
        mark_due(Book, Norm, Deadline)
    ;   forall(( member(Duty, Duties), Book:duty(Duty, _, _, _, _, Deadline) ),
               mark_due(Book, Norm, Deadline))
    ).

mark_due(Book, Norm, Deadline) :-
    (   ( Deadline == inf ; Book:due(Deadline, Norm) )
    ->  true
    ;   assertz(Book:due(Deadline, Norm)),
        schedule(Book, Deadline)
    ).

%!  settle_duties(+Book, +Step, +Groups, +Opened, +Targets)// is det.
%   The blocks for the duties that close in Step. Those that take part in
%   defeat stay stored until all are judged: a duty applies in its closing step.
settle_duties(Book, Step, Groups, Opened, Targets) -->
    { react(Book, fulfil, Groups, all, Results) },
    foldl(fulfilled(Book), Results),
    { findall(Norm-Pattern, unsettled(Book, Step, Opened, Targets, Norm, Pattern), Pairs),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, ByNorm)
    },
    foldl(settle(Book), ByNorm, Closed),
    { maplist(close_duties(Book), ByNorm, Closed) }.

fulfilled(Book, fulfil(Norm)-Duties) -->
    { msort(Duties, Sorted) },
    blocks(Book, Norm, fulfilled, Sorted).

unsettled(Book, Step, _, _, Norm, Pattern) :-
    retract(Book:due(Step, Norm)),
    Book:duty(Pattern, Norm, _, _, _, Step).
unsettled(Book, _, Opened, _, Norm, Duty) :-
    member(Norm-Duties, Opened),
    \+ ( Book:norm(Norm, _, _, Content, body(_, _, _, _, fail, _, _)),
         Book:reaction(Content, fulfil, fulfil(Norm))
       ),
    member(Duty, Duties).
unsettled(_, _, _, Targets, Norm, Pattern) :-
    member(duty(Norm, Frozen), Targets),
    thawed(Frozen, Pattern).

settle(Book, Norm-Patterns, Closed) -->
    { findall(Duty, ( member(Pattern, Patterns), open_duty(Book, Pattern, Duty) ), Found),
      sort(Found, Duties),
      length(Duties, Count),
      (   Book:off(Norm)
      ->  findall(lapsed-Duty, member(Duty, Duties), Pairs)
      ;   guarded(norm(Norm), Count, settled(Duties, Book, Pairs))
      ),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, Closed)
    },
    foldl(kind_blocks(Book, Norm), Closed).

settled([], _, []).
settled([Duty|Duties], Book, Pairs) :-
    (   Book:settle(Duty, Kind) -> Pairs = [Kind-Duty|Rest] ; Pairs = Rest ),
    settled(Duties, Book, Rest).

kind_blocks(Book, Norm, Kind-Duties) --> blocks(Book, Norm, Kind, Duties).

close_duties(Book, Norm-_, Closed) :-
    forall(( member(_-Duties, Closed), member(Duty, Duties) ), retract(Book:Duty)),
    forall(( Book:irregular(Norm), member(_-Duties, Closed), member(Duty, Duties) ),
           retractall(Book:loose(_, Duty))).
