:- module(normas_facts, [ expired/3, change_facts/7, start_facts/4, meet_agents/3 ]).

/** <module> The facts that hold in a timeline, and who has appeared in it */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../compile/rule_set').
:- use_module(agenda).
:- use_module(tallies).

%!  expired(+RuleSet, +Step, -Facts) is det.
%   Facts were started for a time that is over as Step begins.
expired(RuleSet, Step, Facts) :-
    findall(Fact, ( retract(RuleSet:expires_in(Step)), RuleSet:expiry(_, Fact, Step) ), Facts).

%!  change_facts(+RuleSet, +Caused, +Expired, +Effects, +Stops, +Starts, -Changed) is det.
%   End the Expired facts, and apply the Effects of a turn of step Caused and then the
%   caller's changes. Changed has lit(fact, Fact) for each that was added or removed.
change_facts(_, _, [], [], [], [], []) :- !.
change_facts(RuleSet, Caused, Expired, Effects, Stops, Starts, Changed) :-
    findall(Fact, ( member(stop(Frozen), Effects), thawed(Frozen, Fact) ), Stopped, Expired),
    findall(Fact-Steps, member(start(Fact, Steps), Effects), Timed),
    keysort(Timed, ByFact),
    group_pairs_by_key(ByFact, Started),
    sort(Starts, InOrder),
    stop_facts(RuleSet, Stopped, Ended),
    findall(lit(fact, Fact),
            ( member(Fact-Durations, Started),
              max_member(Steps, Durations),  % inf, an atom, sorts after the numbers
              (   Steps == inf -> End = inf ; End is Caused + 1 + Steps ),
              start(RuleSet, Fact, End)
            ),
            Begun),
    retally(RuleSet, 1, Begun),
    stop_facts(RuleSet, Stops, Gone),
    start_facts(RuleSet, InOrder, inf, Come),
    append([Ended, Begun, Gone, Come], Changed).

stop_facts(RuleSet, Facts, Gone) :-
    findall(lit(fact, Fact), ( member(Fact, Facts), stop(RuleSet, Fact) ), Gone),
    retally(RuleSet, -1, Gone).

%!  start_facts(+RuleSet, +Facts, +End, -New) is det.
%   Facts hold until step End begins, or for ever if End is `inf`.
start_facts(RuleSet, Facts, End, New) :-
    findall(lit(fact, Fact), ( member(Fact, Facts), start(RuleSet, Fact, End) ), New),
    retally(RuleSet, 1, New).

stop(RuleSet, Fact) :-
    RuleSet:stored(Fact, Stored),
    retract(RuleSet:Stored),
    set_expiry(RuleSet, Fact, inf).

start(RuleSet, Fact, End) :-
    set_expiry(RuleSet, Fact, End),
    RuleSet:stored(Fact, Stored),
    \+ RuleSet:Stored,
    assertz(RuleSet:Stored).

set_expiry(RuleSet, Fact, End) :-
    term_hash(Fact, Hash),
    (   retract(RuleSet:expiry(Hash, Fact, _)) -> true ; true ),
    (   End == inf
    ->  true
    ;   assertz(RuleSet:expiry(Hash, Fact, End)),
        (   RuleSet:expires_in(End)
        ->  true
        ;   assertz(RuleSet:expires_in(End)), schedule(RuleSet, End)
        )
    ).

%!  meet_agents(+RuleSet, +Names, -New) is det.
%   Add Names to agent/1. New has agent(Name) for each that it lacked.
meet_agents(_, [], []) :- !.
meet_agents(RuleSet, Names, New) :-
    findall(agent(Name), ( member(Name, Names), \+ RuleSet:agent(Name) ), Strangers),
    sort(Strangers, New),
    forall(member(Agent, New), assertz(RuleSet:Agent)),
    retally(RuleSet, 1, New).
