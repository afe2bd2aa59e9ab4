:- module(normas_example_unknowns, [ completion/3, completed_input/3, agreed/2 ]).

/** <module> The unknowns of an example's timeline, tried in every way */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/refusal').
:- use_module('../common/rule_set').
:- use_module('../timeline/input').

most_unknowns(8).

%!  completion(+RuleSet, +Inputs, -Completed) is multi.
%   Completed has Step-Input pairs as Inputs does, with each unknown turned out one way. One that
%   does not happen stays unknown(Input). An unknown fact starts, or else it stops.
completion(RuleSet, Inputs, Completed) :-
    partition(is_unknown, Inputs, Marked, Certain),
    findall(Step-Term, ( member(Step-Unknown, Marked), arg(1, Unknown, Term) ), Found),
    sort(Found, Unknowns),
    length(Unknowns, Count),
    most_unknowns(Most),
    (   Count =< Most -> true ; refuse('the timeline has more than ~d unknowns', [Most]) ),
    maplist(turned_out(RuleSet), Unknowns, Chosen),
    append(Certain, Chosen, Completed).

is_unknown(_-Input) :-
    functor(Input, unknown, _).

turned_out(RuleSet, Step-Term, Step-Input) :-
    (   event_kind(RuleSet, Term, fact)
    ->  member(Input, [start(Term), stop(Term)])
    ;   member(Input, [Term, unknown(Term)])
    ).

%!  completed_input(+Monitor, +Items, -Input) is det.
%   Input is for one step of a completion. Whoever an unknown is about is an agent either way.
completed_input(Monitor, Items, input(Events, Stops, Starts, Names)) :-
    partition(subsumes_term(unknown(_)), Items, Unmet, Met),
    step_input(Monitor, listed(Met), input(Events, Stops, Starts, _)),
    maplist(arg(1), Unmet, Possible),
    append(Met, Possible, All),
    step_input(Monitor, listed(All), input(_, _, _, Names)).

%!  agreed(+Observations, -Seen) is det.
%   Seen has the Step-Item pairs that all completions have, and `undetermined` for the
%   violations that only some have.
agreed([Seen], Seen) :- !.
agreed(Observations, Seen) :-
    append(Observations, Repeated),
    list_to_set(Repeated, All),
    findall(Step-Agreed,
            ( member(Step-Item, All),
              (   forall(member(Some, Observations), ( member(Step-Other, Some), Other =@= Item ))
              ->  Agreed = Item
              ;   Item = outcome(violated(Norm, Agent)),
                  Agreed = outcome(undetermined(Norm, Agent))
              )
            ),
            Seen).
