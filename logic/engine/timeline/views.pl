:- module(normas_views, [ affected/4, refresh_views/3, judge_states//3 ]).

/** <module> Conditions followed over time, recomputed only where a change can reach */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../situation/defeat').
:- use_module(outcomes).

%!  affected(+RuleSet, +Lists, +Toggled, -Targets) is det.
%   Targets are what the changed leaves in Lists, and the norms Toggled in or out of
%   force, can affect. They are frozen and sorted.
affected(RuleSet, Lists, Toggled, Targets) :-
    (   \+ target(RuleSet, Lists, Toggled, _)
    ->  Targets = []
    ;   findall(Target, target(RuleSet, Lists, Toggled, Target), Found),
        sort(Found, Targets)
    ).

target(RuleSet, Lists, _, Target) :-
    member(Leaves, Lists),
    member(Leaf, Leaves),
    RuleSet:watch(Leaf, Target),
    numbervars(Target, 0, _).
target(RuleSet, _, Toggled, Target) :-
    ( RuleSet:stale -> true ; member(Owner, Toggled) ),
    whole(RuleSet, Owner, Target),
    numbervars(Target, 0, _).

whole(RuleSet, Owner, view(Owner, [], Row)) :- RuleSet:view(Owner, Row, _, _).
whole(RuleSet, Owner, duty(Owner, Duty)) :- RuleSet:duty(Duty, Owner, _, _, _, _).
whole(RuleSet, Owner, content(Owner, Content)) :-
    RuleSet:contested(Owner),
    RuleSet:norm(Owner, _, _, Content, _).

%!  refresh_views(+RuleSet, +Targets, -Changes) is det.
%   Changes are change(Owner, Added, Removed), with frozen rows.
refresh_views(_, [], []) :- !.
refresh_views(RuleSet, Targets, Changes) :-
    findall(Owner-(Plan-Row), member(view(Owner, Plan, Row), Targets), Pairs),
    group_pairs_by_key(Pairs, Groups),
    maplist(refresh_view(RuleSet), Groups, Changes).

refresh_view(RuleSet, Owner-Parts0, change(Owner, Added, Removed)) :-
    (   Parts0 = [[]-Everything|_] -> Parts = [[]-Everything] ; Parts = Parts0 ),
    length(Parts, Count),
    (   atom(Owner) -> Rule = norm(Owner) ; Rule = Owner ),
    guarded(Rule, Count, maplist(refresh_part(RuleSet, Owner), Parts, Adds, Removes)),
    maplist(append, [Adds, Removes], [Added, Removed]).

refresh_part(RuleSet, Owner, Plan-Frozen, Added, Removed) :-
    thawed(Frozen, Row),
    findall(Row, RuleSet:Row, Stored),
    findall(Solution,
            ( \+ RuleSet:off(Owner), RuleSet:plan(Owner, Plan, Row), frozen_copy(Row, Solution) ),
            Solutions),
    sort(Stored, Old),
    sort(Solutions, New),
    ord_subtract(New, Old, Added),
    ord_subtract(Old, New, Removed),
    forall(member(Gone, Removed), retract(RuleSet:Gone)),
    forall(member(Come, Added), assertz(RuleSet:Come)).

%!  judge_states(+RuleSet, +Changes, +Contested)// is det.
%   The blocks for forbidden and maintained facts whose outcome has changed.
%   Contested lists the contents whose opposing norms may have.
judge_states(RuleSet, [], []) --> { \+ RuleSet:stale }, !.
judge_states(RuleSet, Changes, Contested) -->
    { findall(Norm-Content, candidate(RuleSet, Changes, Contested, Norm, Content), Found),
      sort(Found, Pairs),
      group_pairs_by_key(Pairs, Groups)
    },
    foldl(judge_state(RuleSet), Groups).

candidate(RuleSet, Changes, _, Norm, Content) :-
    member(change(Norm, Added, Removed), Changes),
    standing(RuleSet, Norm),
    ( member(Row, Added) ; member(Row, Removed) ),
    RuleSet:view(Norm, Row, _, Content).
candidate(RuleSet, _, Contested, Norm, Content) :-
    member(Content, Contested),
    RuleSet:regulates(Content, _, Norm),
    standing(RuleSet, Norm),
    RuleSet:view(Norm, Row, _, Content),
    RuleSet:Row.
candidate(RuleSet, _, _, Norm, Content) :-
    RuleSet:stale,
    RuleSet:breach(_, Norm, Content, _).

standing(RuleSet, Norm) :-
    RuleSet:norm(Norm, _, Form, _, _),
    Form \== duty.

judge_state(RuleSet, Norm-Contents) -->
    { length(Contents, Count),
      guarded(norm(Norm), Count, convlist(new_outcome(RuleSet, Norm), Contents, Pairs)),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, Groups)
    },
    foldl(kind_blocks(RuleSet, Norm), Groups).

new_outcome(RuleSet, Norm, Content, Kind-Content) :-
    term_hash(Norm-Content, Hash),
    (   \+ \+ ( RuleSet:view(Norm, Row, _, Content), RuleSet:Row )
    ->  once(breach_outcome(live(RuleSet), party(Norm, Content), Kind, 1)),
        \+ RuleSet:breach(Hash, Norm, Content, Kind),
        retractall(RuleSet:breach(Hash, Norm, Content, _)),
        assertz(RuleSet:breach(Hash, Norm, Content, Kind))
    ;   retractall(RuleSet:breach(Hash, Norm, Content, _)),
        fail
    ).
