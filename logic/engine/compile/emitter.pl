:- module(normas_emitter,
          [ event_key/2, emit/6, emit_reaction/8, emit_filter/8, compile_terms/7, compile_sanctions/6,
            own_head/2 ]).

/** <module> Add generated clauses to a rule set */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/native').
:- use_module('../load/norm_body').
:- use_module(planner).

%!  event_key(+Event, -Key) is det.
%   Key is the shape of Event. Echoes of different norms differ in shape.
event_key(Event, Key) :-
    functor(Event, Name, Arity),
    functor(Key, Name, Arity),
    (   ( Name == violated ; Name == fulfilled ) -> arg(1, Event, Id), arg(1, Key, Id) ; true ).

%!  emit(+RuleSet, +Head, +Before, +Ground, +Goal, +After) is det.
%   Add Head :- Before, Goal, After, and have the events that Goal reads stored.
%   The variables in Ground have values by the time that Goal runs.
emit(RuleSet, Head, Before, Ground, Goal, After) :-
    compiled(RuleSet, Ground, Head-Before, Goal, Body),
    assertz(RuleSet:(Head :- Before, Body, After)).

compiled(RuleSet, Ground, Seen, Goal, Body) :-
    forall(reads(RuleSet, Goal, lit(event, Event)), record_event(RuleSet, Event)),
    planned(RuleSet, Ground, Seen, Goal, Plan),
    native_goal(Plan, Body).

record_event(RuleSet, Event) :-
    event_key(Event, Key),
    (   ground(Key), RuleSet:recorded_event(Key) -> true ; assertz(RuleSet:recorded_event(Key)) ).

%!  emit_reaction(+RuleSet, +Phase, +Rule, +Before, +Event, +Goal, +After, +Result) is det.
%   In Phase, Rule yields Result for each Event and each solution of Goal.
emit_reaction(RuleSet, Phase, Rule, Before, Event, Goal, After, Result) :-
    event_key(Event, Key),
    assertz(RuleSet:reaction(Key, Phase, Rule)),
    compiled(RuleSet, Event, Before, Goal, Body),
    assertz(RuleSet:(scan(Rule, Events, Results) :-
                         Before,
                         findall(Result, ( lists:member(Event, Events), Body, After ), Results))).

%!  emit_filter(+RuleSet, +Phase, +Rule, +Before, +Event, +Goal, +After, +Result) is det.
%   As emit_reaction/8, with only the first solution for each event. That needs no
%   findall/3, which would cost as much as a simple rule does.
emit_filter(RuleSet, Phase, Rule, Before, Event, Goal, After, Result) :-
    event_key(Event, Key),
    assertz(RuleSet:reaction(Key, Phase, Rule)),
    compiled(RuleSet, Event, Before, Goal, Body),
    format(atom(Name), 'filter ~q', [Rule]),
    term_variables(Before, Shared),
    Start =.. [Name, Events, Shared, Results],
    Done =.. [Name, [], _, []],
    Next =.. [Name, [First|Others], Shared, Found],
    Again =.. [Name, Others, Shared, Rest],
    own_head(RuleSet, Done),
    assertz(RuleSet:(scan(Rule, Events, Results) :- Before, Start)),
    assertz(RuleSet:Done),
    assertz(RuleSet:(Next :-
                         ( First = Event, Body, After -> Found = [Result|Rest] ; Found = Rest ),
                         Again)).

%!  compile_terms(+RuleSet, +Id, +Which, +Item, +Before, +Goal, +Terms) is det.
%   Terms are the sanctions or rewards for Item, with their variables bound by Goal.
compile_terms(RuleSet, Id, Which, Item, Before, Goal, Terms) :-
    (   ground(Terms)
    ->  list_to_set(Terms, Distinct),
        assertz(RuleSet:fixed_terms(Id, Which, Distinct))
    ;   (   Before == true -> Ground = Item ; Ground = [] ),
        emit(RuleSet, terms(Id, Which, Item, Terms), Before, Ground, Goal, true)
    ).

%!  compile_sanctions(+RuleSet, +Id, +Item, +Before, +Goal, +Body) is det.
%   As compile_terms/7, for the sanctions in a norm's Body.
compile_sanctions(RuleSet, Id, Item, Before, Goal, Body) :-
    body_sanctions(Body, Sanctions),
    (   body_ladder(Body, Rungs)
    ->  length(Rungs, Length),
        Top is Length - 1,
        numlist(0, Top, Counts),
        maplist(sanctions_after(Body), Counts, Lists),
        body_convictions(Body, convictions(_, Count, Counting)),
        Choice = and(Counting, builtin(nth0(Count, Lists, Terms))),
        (   ground(Sanctions) -> Chosen = Choice ; Chosen = and(Goal, Choice) ),
        compile_terms(RuleSet, Id, sanction, Item, Before, Chosen, Terms)
    ;   compile_terms(RuleSet, Id, sanction, Item, Before, Goal, Sanctions)
    ).

%!  own_head(+RuleSet, +Head) is det.
%   Give RuleSet the table that Head belongs to.
own_head(RuleSet, Head) :-
    functor(Head, Name, Arity),
    own(RuleSet, Name/Arity).
