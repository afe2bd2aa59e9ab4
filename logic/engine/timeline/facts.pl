:- module(normas_facts,
          [ expired/3, change_facts/7, restore_fact/3, fact_end/3, give_convictions/2, meet_agents/3 ]).

/** <module> The facts that hold in a timeline, and who has appeared in it

Facts change in batches of one shape. A batch is unified with one template, so that its table
is found once. What changed is told as Leaf-Count pairs: Leaf is from noticed/2, and Count is
negative for facts that went. timed(Key) marks a shape of which some fact has had an end set.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../compile/tallies').
:- use_module(agenda).
:- use_module(groups).

%!  expired(+RuleSet, +Step, -Groups) is det.
%   Groups have the facts that were started for a time that is over as Step begins.
expired(RuleSet, Step, Groups) :-
    (   retract(RuleSet:expires_in(Step))
    ->  findall(Fact, RuleSet:expiry(_, Fact, Step), Facts),
        grouped(Facts, Groups)
    ;   Groups = []
    ).

%!  change_facts(+RuleSet, +Caused, +Expired, +Effects, +Stops, +Starts, -Leaves) is det.
%   End the Expired groups, and apply the Effects of a turn of step Caused and then the
%   caller's groups. Leaves stand for the facts that were added or removed.
change_facts(_, _, [], [], [], [], []) :- !.
change_facts(RuleSet, Caused, Expired, Effects, Stops, Starts, Leaves) :-
    changes(RuleSet, Caused, Expired, Effects, Stops, Starts, Changes, []),
    retally(RuleSet, Changes),
    pairs_keys(Changes, Leaves).

changes(RuleSet, Caused, Expired, Effects, Stops, Starts) -->
    foldl(stop_group(RuleSet), Expired),
    foldl(stop_effect(RuleSet), Effects),
    { convlist(started_shape, Effects, Pairs),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, ByShape)
    },
    foldl(start_effects(RuleSet, Caused), ByShape),
    foldl(stop_group(RuleSet), Stops),
    foldl(start_group(RuleSet), Starts).

stop_group(RuleSet, Key-Facts) --> stop(RuleSet, Key, Key, Facts).

stop_effect(RuleSet, Effect) -->
    (   { Effect = stop(Fact, Row, Rows) } -> stop(RuleSet, Fact, Row, Rows) ; [] ).

stop(RuleSet, Fact, Row, Rows) -->
    { once(RuleSet:stored(Fact, Stored)),
      (   RuleSet:timed(Fact)
      ->  Goal = stopped_early(Row, Rows, RuleSet:Stored, Fact)
      ;   Goal = stopped(Row, Rows, RuleSet:Stored)
      )
    },
    noticed(RuleSet, Fact, -1, Goal).

stopped(Row, Rows, Stored) :-
    member(Row, Rows),
    retract(Stored).

stopped_early(Row, Rows, RuleSet:Stored, Fact) :-
    stopped(Row, Rows, RuleSet:Stored),
    set_end(RuleSet, Fact, inf).

started_shape(Effect, Name/Arity-Effect) :-
    ( Effect = start(Key, _) ; Effect = start_for(Key, _) ),
    !,
    functor(Key, Name, Arity).

start_effects(RuleSet, Caused, Name/Arity-Effects) -->
    { functor(Key, Name, Arity) },
    (   { maplist(lasting_facts, Effects, Lists) }
    ->  { Lists = [Facts] -> true ; append(Lists, Facts) },
        start_group(RuleSet, Key-Facts)
    ;   { nb_getval(normas_now, Now),
          findall(Fact-Steps,
                  ( started_for(Effects, Fact, Steps), ( Steps \== 0 -> true ; Caused =:= Now ) ),
                  Pairs),
          sort(0, @>=, Pairs, LongestFirst),  % inf, an atom, sorts after the numbers
          sort(1, @<, LongestFirst, Longest),
          maplist(set_duration(RuleSet, Caused), Longest),
          pairs_keys(Longest, Facts)
        },
        add(RuleSet, Key, Facts)
    ).

lasting_facts(start(_, Facts), Facts).

started_for(Effects, Fact, Steps) :-
    member(Effect, Effects),
    (   Effect = start(_, Facts), Steps = inf, member(Fact, Facts)
    ;   Effect = start_for(_, Pairs), member(Fact-Steps, Pairs)
    ).

set_duration(RuleSet, Caused, Fact-Steps) :-
    (   Steps == inf -> End = inf ; End is Caused + 1 + Steps ),
    set_end(RuleSet, Fact, End).

start_group(RuleSet, Key-Facts) -->
    { sort(Facts, InOrder),
      (   RuleSet:timed(Key) -> maplist(set_no_end(RuleSet), InOrder) ; true )
    },
    add(RuleSet, Key, InOrder).

add(RuleSet, Key, Facts) -->
    { once(RuleSet:stored(Key, Stored)) },
    noticed(RuleSet, Key, 1, added(Key, Facts, RuleSet:Stored)).

added(Fact, Facts, Stored) :-
    member(Fact, Facts),
    \+ Stored,
    assertz(Stored).

% Each solution of Goal adds or removes Fact.
noticed(RuleSet, Fact, Sign, Goal) -->
    (   { RuleSet:noticed(lit(fact, Fact), lit(fact, Outline)) }
    ->  { findall(Hash-Outline, hashed(Goal, Outline, Hash), Outlines),
          keysort(Outlines, Sorted),
          clumped(Sorted, Counted)
        },
        foldl(signed(Sign), Counted)
    ;   { Goal, fail ; true }
    ).

% Numbers sort several times faster than names. A collision only splits a count in two.
hashed(Goal, Outline, Hash) :-
    call(Goal),
    term_hash(Outline, Hash).

signed(Sign, _-Outline-Count) -->
    { Signed is Sign * Count },
    [lit(fact, Outline)-Signed].

%!  restore_fact(+RuleSet, +Fact, +End) is det.
%   Fact holds until step End begins, or for ever if End is `inf`.
restore_fact(RuleSet, Fact, End) :-
    set_end(RuleSet, Fact, End),
    once(RuleSet:stored(Fact, Stored)),
    (   RuleSet:Stored
    ->  true
    ;   assertz(RuleSet:Stored),
        retally(RuleSet, [lit(fact, Fact)-1])
    ).

%!  fact_end(+RuleSet, +Fact, -End) is det.
%   Fact, which holds, does so until step End begins, or End is `inf`.
fact_end(RuleSet, Fact, End) :-
    term_hash(Fact, Hash),
    (   RuleSet:expiry(Hash, Fact, Found) -> End = Found ; End = inf ).

%!  give_convictions(+RuleSet, +AreGiven) is det.
%   From the next step, convictions come as input if AreGiven is true, and else of each violation.
give_convictions(RuleSet, AreGiven) :-
    once(RuleSet:stored('convictions are given', Stored)),
    retractall(RuleSet:Stored),
    (   AreGiven == true -> assertz(RuleSet:Stored) ; true ).

set_no_end(RuleSet, Fact) :-
    set_end(RuleSet, Fact, inf).

set_end(RuleSet, Fact, End) :-
    term_hash(Fact, Hash),
    (   retract(RuleSet:expiry(Hash, Fact, _)) -> true ; true ),
    (   End == inf
    ->  true
    ;   assertz(RuleSet:expiry(Hash, Fact, End)),
        (   RuleSet:timed(Fact)
        ->  true
        ;   functor(Fact, Name, Arity), functor(Key, Name, Arity), assertz(RuleSet:timed(Key))
        ),
        (   RuleSet:expires_in(End)
        ->  true
        ;   assertz(RuleSet:expires_in(End)), schedule(RuleSet, End)
        )
    ).

%!  meet_agents(+RuleSet, +Names, -New) is det.
%   Add Names to agent/1. New has agent(Name) for each that it lacked.
meet_agents(RuleSet, Names, New) :-
    strangers(Names, RuleSet, Strangers),
    (   Strangers == []
    ->  New = []
    ;   sort(Strangers, New),
        maplist(met(RuleSet), New, Changes),
        retally(RuleSet, Changes)
    ).

strangers([], _, []).
strangers([Name|Names], RuleSet, Strangers) :-
    (   RuleSet:agent(Name) -> Strangers = Rest ; Strangers = [agent(Name)|Rest] ),
    strangers(Names, RuleSet, Rest).

met(RuleSet, Agent, Agent-1) :-
    assertz(RuleSet:Agent).
