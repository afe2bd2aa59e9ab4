:- module(normas_duties,
          [ open_duties/4, settle_duties//5, close_duties/2, withdraw_duties/2, reopen_duties/2,
            restore_duty/3, open_duty/3 ]).

/** <module> The life of duties in a timeline

A duty whose identity keeps a variable is stored frozen, and loose(Duty, Frozen)
finds it by unification.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(agenda).
:- use_module('../compile/book').
:- use_module('../compile/duty_compiler').
:- use_module(duty_table).
:- use_module(events).
:- use_module('../common/limits').
:- use_module(outcomes).

%!  restore_duty(+Book, +Norm, +Duty) is semidet.
%   Store a duty that was opened before. Fails if its deadline is not the norm's.
restore_duty(Book, Norm, Duty) :-
    frozen_copy(Duty, Frozen),
    Book:norm(Norm, _, _, _, body(On, If, _, Within, _, _, _)),
    duty_identity(On, If, Identity),
    Book:duty(Frozen, Norm, Identity, _, Opened, Deadline),
    deadline(Within, Opened, Deadline),
    store(Book, Norm-[Frozen], _).

store(Book, Norm-Duties, Norm-Added) :-
    add_duties(Book, Duties, Added, Hashes),
    schedule_deadlines(Book, Norm, Added, Hashes),
    forall(( Book:irregular(Norm), member(Frozen, Added), thawed(Frozen, Duty), \+ ground(Duty) ),
           assertz(Book:loose(Duty, Frozen))).

%!  open_duty(+Book, +Pattern, -Duty) is nondet.
%   Duty is open, as stored, and matches Pattern.
open_duty(Book, Pattern, Pattern) :- Book:Pattern.
open_duty(Book, Pattern, Duty) :- Book:loose(Pattern, Duty).

%!  open_duties(+Book, +Groups, +Changes, -Opened) is det.
%   Open duties for this step's events and for conditions that have come to hold.
%   Opened are Norm-Duties pairs.
open_duties(Book, Groups, Changes, Opened) :-
    react(Book, open, Groups, all, Results),
    maplist(triggered, Results, Triggered),
    convlist(open_on_state(Book), Changes, Arisen),
    append(Triggered, Arisen, Candidates),
    maplist(store(Book), Candidates, Opened).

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

% due(Deadline, Norm, Hashes) is not revised when a duty closes early: it just finds nothing.
schedule_deadlines(Book, Norm, Duties, Hashes) :-
    Book:norm(Norm, _, _, _, body(_, _, _, Within, _, _, _)),
    (   nonvar(Within), Duties = [First|_]
    ->  duty_deadline(Book, First, Deadline),
        Groups = [Deadline-Hashes]
    ;   maplist(duty_deadline(Book), Duties, Deadlines),
        pairs_keys_values(Pairs, Deadlines, Hashes),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups)
    ),
    forall(( member(Due-Some, Groups), Due \== inf ),
           ( assertz(Book:due(Due, Norm, Some)), schedule(Book, Due) )).

duty_deadline(Book, Duty, Deadline) :-
    Book:duty(Duty, _, _, _, _, Deadline).

%!  settle_duties(+Book, +Step, +Groups, +Opened, +Targets)// is det.
%   The blocks for the duties that close in Step. They stay stored until
%   close_duties/2, since a duty applies in its closing step.
settle_duties(Book, Step, Groups, Opened, Targets) -->
    { react(Book, fulfil, Groups, all, Results),
      maplist(fulfilled, Results, Fulfilled),
      findall(Norm-Duty, unsettled(Book, Step, Opened, Targets, Norm, Duty), Pairs),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, ByNorm)
    },
    foldl(fulfilled_blocks(Book), Fulfilled),
    foldl(settle(Book, Fulfilled), ByNorm).

fulfilled(fulfil(Norm)-Found, Norm-Duties) :-
    sort(Found, Duties).

fulfilled_blocks(Book, Norm-Duties) --> blocks(Book, Norm, fulfilled, Duties).

unsettled(Book, Step, _, _, Norm, Duty) :-
    retract(Book:due(Step, Norm, Hashes)),
    hashed_duty(Book, Norm, Hashes, Duty).
unsettled(Book, _, Opened, _, Norm, Duty) :-
    member(Norm-Duties, Opened),
    \+ ( Book:norm(Norm, _, _, Content, body(_, _, _, _, fail, _, _)),
         Book:reaction(Content, fulfil, fulfil(Norm))
       ),
    member(Duty, Duties).
unsettled(Book, _, _, Targets, Norm, Duty) :-
    member(duty(Norm, Frozen), Targets),
    thawed(Frozen, Pattern),
    open_duty(Book, Pattern, Duty).

settle(Book, Fulfilled, Norm-Found) -->
    { sort(Found, Open),
      (   memberchk(Norm-Done, Fulfilled) -> ord_subtract(Open, Done, Duties) ; Duties = Open ),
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

%!  close_duties(+Book, +Blocks) is det.
%   Remove the duties that have an outcome in Blocks.
close_duties(Book, Blocks) :-
    forall(closed(Book, Blocks, Norm, Duties),
           ( drop_duties(Book, Duties),
             forall(( Book:irregular(Norm), member(Duty, Duties) ), retractall(Book:loose(_, Duty)))
           )).

closed(Book, Blocks, Norm, Duties) :-
    member(block(Norm, _, _, Duties), Blocks),
    once(Book:duty(_, Norm, _, _, _, _)).

%!  reopen_duties(+Book, +Blocks) is det.
%   Undo close_duties/2 in the table, which rolling back a transaction does not.
reopen_duties(Book, Blocks) :-
    forall(closed(Book, Blocks, _, Duties), add_duties(Book, Duties, _, _)).

%!  withdraw_duties(+Book, +Opened) is det.
%   Undo open_duties/4 in the table.
withdraw_duties(Book, Opened) :-
    forall(member(_-Duties, Opened), drop_duties(Book, Duties)).
