:- module(normas_facts, [ change_facts/6, meet_agents/3, set_expiry/3 ]).

/** <module> The facts that hold in a timeline, and who has appeared in it */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(agenda).
:- use_module('../compile/book').

%!  change_facts(+Book, +Step, +Effects, +Stops, +Starts, -Changed) is det.
%   Apply expiries, the last step's Effects, and then the caller's changes.
%   Changed lists the facts that were added or removed.
change_facts(Book, Step, Effects, Stops, Starts, Changed) :-
    findall(Fact, ( retract(Book:expires_in(Step)), Book:expiry(_, Fact, Step) ), Expired),
    findall(Fact, ( member(stop(Frozen), Effects), thawed(Frozen, Fact) ), Stopped),
    findall(Fact-Steps, member(start(Fact, Steps), Effects), Timed),
    keysort(Timed, ByFact),
    group_pairs_by_key(ByFact, Started),
    sort(Starts, InOrder),
    findall(Fact,
            (   ( member(Fact, Expired) ; member(Fact, Stopped) ),
                stop(Book, Fact)
            ;   member(Fact-Durations, Started),
                max_member(Steps, Durations),  % inf, an atom, sorts after the numbers
                (   Steps == inf -> End = inf ; End is Step + Steps ),
                start(Book, Fact, End)
            ;   member(Fact, Stops),
                stop(Book, Fact)
            ;   member(Fact, InOrder),
                start(Book, Fact, inf)
            ),
            Changed).

stop(Book, Fact) :-
    Book:stored(Fact, Stored),
    retract(Book:Stored),
    set_expiry(Book, Fact, inf).

start(Book, Fact, End) :-
    set_expiry(Book, Fact, End),
    Book:stored(Fact, Stored),
    \+ Book:Stored,
    assertz(Book:Stored).

%!  set_expiry(+Book, +Fact, +End) is det.
%   Fact stops as step End begins, or never if End is `inf`.
set_expiry(Book, Fact, End) :-
    term_hash(Fact, Hash),
    (   retract(Book:expiry(Hash, Fact, _)) -> true ; true ),
    (   End == inf
    ->  true
    ;   assertz(Book:expiry(Hash, Fact, End)),
        (   Book:expires_in(End) -> true ; assertz(Book:expires_in(End)), schedule(Book, End) )
    ).

%!  meet_agents(+Book, +Names, -New) is det.
%   Add to agent/1 those Names that are New to it.
meet_agents(Book, Names, New) :-
    findall(Name, ( member(Name, Names), \+ Book:agent(Name) ), Strangers),
    sort(Strangers, New),
    forall(member(Agent, New), assertz(Book:agent(Agent))).
