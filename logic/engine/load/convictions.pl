:- module(normas_convictions, [ name_convictions/1, checked_ladder/6, add_conviction_rules/1 ]).

/** <module> Convictions and ladders, as ordinary rules over two facts that no file can name

'on record'(Agent, Norm, N) holds while the agent's Nth latest conviction under a ladder counts.
A new conviction moves each earlier one down a place, and the last rung's is the last place kept.

'convictions are given' holds where an institution or a run's trace gives them. Elsewhere, each
violation counts as one.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/refusal').
:- use_module('../common/rule_set').
:- use_module(analysis).
:- use_module(goals).
:- use_module(norm_body).

most_rungs(100).

%!  name_convictions(+RuleSet) is det.
%   Fill conviction/1. A file that has its own convicted/2 keeps it.
name_convictions(RuleSet) :-
    (   ( RuleSet:declared(convicted(_, _), _) ; RuleSet:reaches(convicted(_, _), _) )
    ->  assertz(RuleSet:conviction('convicted under'(_, _)))
    ;   assertz(RuleSet:conviction(convicted(_, _)))
    ).

%!  checked_ladder(+RuleSet, +Norm, +Agent, +Option, -Rungs, -Record) is det.
%   Rungs are those of the ladder/2 Option, or it is refused. Record is convictions(Span, Count, Goal),
%   where Goal gives Count the number of Agent's convictions, up to that of the last rung.
checked_ladder(RuleSet, Norm, Agent, ladder(Written, Span), Rungs, convictions(Span, Count, Goal)) :-
    most_rungs(Most),
    (   is_list(Written), length(Written, Length), between(1, Most, Length)
    ->  maplist(checked_sanction, Written, Rungs)
    ;   refuse('a ladder starts with a list of 1 to ~d sanctions, as in \c
                ladder([warning, fine(5)], 10), not ~w', [Most, t(Written)])
    ),
    (   ground(Span), ( Span == inf ; Span = span(_, _, _) ; integer(Span), Span >= 0 )
    ->  true
    ;   refuse('a ladder ends with a whole number of steps from 0, inf, or a time such as days(90)', [])
    ),
    Top is Length - 1,
    (   ( Top =:= 0 ; Span == 0 )
    ->  Goal = builtin(Count = 0)
    ;   % The latest conviction is an event before it is on record.
        conviction(RuleSet, Norm, Agent, Event),
        Below is Top - 1,
        counting(Below, 1, Norm, Agent, Count, WithEvent),
        counting(Top, 0, Norm, Agent, Count, Without),
        Goal = ite(lit(event, Event), WithEvent, Without)
    ).

counting(0, More, _, _, Count, builtin(Count = More)) :- !.
counting(Place, More, Norm, Agent, Count, ite(OnRecord, builtin(Count = Sum), Fewer)) :-
    OnRecord = lit(fact, 'on record'(Agent, Norm, Place)),
    Sum is Place + More,
    Next is Place - 1,
    counting(Next, More, Norm, Agent, Count, Fewer).

conviction(RuleSet, Norm, Agent, Event) :-
    RuleSet:conviction(Event),
    Event =.. [_, Norm, Agent].

%!  add_conviction_rules(+RuleSet) is det.
%   Add the rules that convict and keep the record or, if nothing needs them, empty conviction/1.
add_conviction_rules(RuleSet) :-
    (   needs_convictions(RuleSet, Place)
    ->  declare_hidden(RuleSet, 'convictions are given', []),
        declare_hidden(RuleSet, 'on record'(_, _, _), [agent, text, number]),
        conviction(RuleSet, Norm, Agent, Event),
        NotGiven = not(lit(fact, 'convictions are given')),
        assertz(RuleSet:derives(violated(Norm, Agent), Event, NotGiven, Place)),
        forall(recording_rule(RuleSet, Rule), assertz(RuleSet:Rule))
    ;   retractall(RuleSet:conviction(_))
    ).

declare_hidden(RuleSet, Fact, Types) :-
    assertz(RuleSet:declared(Fact, fact)),
    assertz(RuleSet:argument_types(Fact, Types)).

needs_convictions(RuleSet, Place) :-
    RuleSet:conviction(Event),
    (   RuleSet:norm(Id, _, _, _, Body),
        RuleSet:norm_place(Id, Place),
        (   body_ladder(Body, _)
        ;   ( body_trigger(Body, Goal) ; body_unless(Body, Goal) ; body_by(Body, Goal)
            ; body_such_that(Body, Goal)
            ),
            leaf(Goal, lit(event, Event))
        )
    ;   (   RuleSet:effect(Cause, _, If, Place), Result = true
        ;   RuleSet:derives(Cause, Derived, If, Place), Result = lit(event, Derived)
        ),
        leaf(and(lit(event, Cause), and(If, Result)), lit(event, Event))
    ;   RuleSet:helper(Head, Goal),
        leaf(Goal, lit(event, Event)),
        RuleSet:defined(Head, Place)
    ),
    !.

recording_rule(RuleSet, effect(Event, start(Fact, on_record(Span)), If, Place)) :-
    RuleSet:norm(Norm, _, _, _, Body),
    \+ RuleSet:superseded(Norm, _),
    body_ladder(Body, Rungs),
    body_convictions(Body, convictions(Span, _, ite(_, _, _))),
    RuleSet:norm_place(Norm, Place),
    conviction(RuleSet, Norm, Agent, Event),
    length(Rungs, Length),
    Top is Length - 1,
    between(1, Top, Number),
    Fact = 'on record'(Agent, Norm, Number),
    Earlier is Number - 1,
    (   Earlier =:= 0 -> If = true ; If = lit(fact, 'on record'(Agent, Norm, Earlier)) ).
