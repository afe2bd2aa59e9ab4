:- module(normas_views, [ affected/4, refresh_views/3, judge_states//3 ]).

/** <module> Conditions followed over time, recomputed only where a change can reach */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../compile/book').
:- use_module('../common/defeat').
:- use_module('../common/limits').
:- use_module(outcomes).

%!  affected(+Book, +Leaves, +Toggled, -Targets) is det.
%   Targets are what the changed Leaves, and the norms Toggled in or out of
%   force, can affect. They are frozen and sorted.
affected(Book, Leaves, Toggled, Targets) :-
    findall(Target,
            ( (   member(Leaf, Leaves),
                  Book:watch(Leaf, Target)
              ;   ( Book:stale -> true ; member(Owner, Toggled) ),
                  whole(Book, Owner, Target)
              ),
              numbervars(Target, 0, _)
            ),
            Found),
    sort(Found, Targets).

whole(Book, Owner, view(Owner, [], Row)) :- Book:view(Owner, Row, _, _).
whole(Book, Owner, duty(Owner, Duty)) :- Book:duty(Duty, Owner, _, _, _, _).
whole(Book, Owner, content(Owner, Content)) :-
    Book:contested(Owner),
    Book:norm(Owner, _, _, Content, _).

%!  refresh_views(+Book, +Targets, -Changes) is det.
%   Changes are change(Owner, Added, Removed), with frozen rows.
refresh_views(Book, Targets, Changes) :-
    findall(Owner-(Plan-Row), member(view(Owner, Plan, Row), Targets), Pairs),
    group_pairs_by_key(Pairs, Groups),
    maplist(refresh_view(Book), Groups, Changes).

refresh_view(Book, Owner-Parts0, change(Owner, Added, Removed)) :-
    (   Parts0 = [[]-Everything|_] -> Parts = [[]-Everything] ; Parts = Parts0 ),
    length(Parts, Count),
    (   atom(Owner) -> Rule = norm(Owner) ; Rule = Owner ),
    guarded(Rule, Count, maplist(refresh_part(Book, Owner), Parts, Adds, Removes)),
    maplist(append, [Adds, Removes], [Added, Removed]).

refresh_part(Book, Owner, Plan-Frozen, Added, Removed) :-
    thawed(Frozen, Row),
    findall(Row, Book:Row, Stored),
    findall(Solution,
            ( \+ Book:off(Owner), Book:plan(Owner, Plan, Row), frozen_copy(Row, Solution) ),
            Solutions),
    sort(Stored, Old),
    sort(Solutions, New),
    ord_subtract(New, Old, Added),
    ord_subtract(Old, New, Removed),
    forall(member(Gone, Removed), retract(Book:Gone)),
    forall(member(Come, Added), assertz(Book:Come)).

%!  judge_states(+Book, +Changes, +Contested)// is det.
%   The blocks for forbidden and maintained facts whose outcome has changed.
%   Contested lists the contents whose opposing norms may have.
judge_states(Book, Changes, Contested) -->
    { findall(Norm-Content, candidate(Book, Changes, Contested, Norm, Content), Found),
      sort(Found, Pairs),
      group_pairs_by_key(Pairs, Groups)
    },
    foldl(judge_state(Book), Groups).

candidate(Book, Changes, _, Norm, Content) :-
    member(change(Norm, Added, Removed), Changes),
    standing(Book, Norm),
    ( member(Row, Added) ; member(Row, Removed) ),
    Book:view(Norm, Row, _, Content).
candidate(Book, _, Contested, Norm, Content) :-
    member(Content, Contested),
    Book:regulates(Content, _, Norm),
    standing(Book, Norm),
    Book:view(Norm, Row, _, Content),
    Book:Row.
candidate(Book, _, _, Norm, Content) :-
    Book:stale,
    Book:breach(_, Norm, Content, _).

standing(Book, Norm) :-
    Book:norm(Norm, _, Form, _, _),
    Form \== duty.

judge_state(Book, Norm-Contents) -->
    { length(Contents, Count),
      guarded(norm(Norm), Count, convlist(new_outcome(Book, Norm), Contents, Pairs)),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, Groups)
    },
    foldl(kind_blocks(Book, Norm), Groups).

new_outcome(Book, Norm, Content, Kind-Content) :-
    term_hash(Norm-Content, Hash),
    (   \+ \+ ( Book:view(Norm, Row, _, Content), Book:Row )
    ->  once(breach_outcome(live(Book), party(Norm, Content), Kind, 1)),
        \+ Book:breach(Hash, Norm, Content, Kind),
        retractall(Book:breach(Hash, Norm, Content, _)),
        assertz(Book:breach(Hash, Norm, Content, Kind))
    ;   retractall(Book:breach(Hash, Norm, Content, _)),
        fail
    ).
