:- module(normas_facts, [ expired/3, change_facts/7, meet_agents/3, set_expiry/3 ]).

/** <module> The facts that hold in a timeline, and who has appeared in it */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../compile/rule_set').
:- use_module(agenda).

%!  expired(+RuleSet, +Step, -Facts) is det.
%   Facts were started for a time that is over as Step begins.
expired(RuleSet, Step, Facts) :-
    findall(Fact, ( retract(RuleSet:expires_in(Step)), RuleSet:expiry(_, Fact, Step) ), Facts).

%!  change_facts(+RuleSet, +Caused, +Expired, +Effects, +Stops, +Starts, -Changed) is det.
%   End the Expired facts, and apply the Effects of a turn of step Caused and then the
%   caller's changes. Changed lists the facts that were added or removed.
change_facts(RuleSet, Caused, Expired, Effects, Stops, Starts, Changed) :-
    findall(Fact, ( member(stop(Frozen), Effects), thawed(Frozen, Fact) ), Stopped),
    findall(Fact-Steps, member(start(Fact, Steps), Effects), Timed),
    keysort(Timed, ByFact),
    group_pairs_by_key(ByFact, Started),
    sort(Starts, InOrder),
    findall(Fact,
            (   ( member(Fact, Expired) ; member(Fact, Stopped) ),
                stop(RuleSet, Fact)
            ;   member(Fact-Durations, Started),
                max_member(Steps, Durations),  % inf, an atom, sorts after the numbers
                (   Steps == inf -> End = inf ; End is Caused + 1 + Steps ),
                start(RuleSet, Fact, End)
            ;   member(Fact, Stops),
                stop(RuleSet, Fact)
            ;   member(Fact, InOrder),
                start(RuleSet, Fact, inf)
            ),
            Changed).

stop(RuleSet, Fact) :-
    RuleSet:stored(Fact, Stored),
    retract(RuleSet:Stored),
    set_expiry(RuleSet, Fact, inf).

start(RuleSet, Fact, End) :-
    set_expiry(RuleSet, Fact, End),
    RuleSet:stored(Fact, Stored),
    \+ RuleSet:Stored,
    assertz(RuleSet:Stored).

%!  set_expiry(+RuleSet, +Fact, +End) is det.
%   Fact stops as step End begins, or never if End is `inf`.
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
%   Add to agent/1 those Names that are New to it.
meet_agents(RuleSet, Names, New) :-
    findall(Name, ( member(Name, Names), \+ RuleSet:agent(Name) ), Strangers),
    sort(Strangers, New),
    forall(member(Agent, New), assertz(RuleSet:agent(Agent))).
