:- module(normas_view_compiler,
          [ compile_view/6, watch_goal/4, lookups/4 ]).

/** <module> Compile conditions that are followed over time */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module(emitter).

%!  compile_view(+RuleSet, +Owner, +Goal, +Check, +Values, +Subject) is det.
%   Follow the Values of Goal's solutions, with a plan for each kind of change.
compile_view(RuleSet, Owner, Goal, Check, Values, Subject) :-
    format(atom(Name), 'view ~q', [Owner]),
    Row =.. [Name|Values],
    own_head(RuleSet, Row),
    assertz(RuleSet:view(Owner, Row, Values, Subject)),
    include(selectable(RuleSet, Goal), Values, Keys),
    watches(RuleSet, Goal, Keys, Watches),
    findall(Plan,
            ( member(Leaf-Selection, Watches),
              watch_plan(Leaf-Selection, Plan),
              Selection = Keys,
              assertz(RuleSet:watch(Leaf, view(Owner, Plan, Row)))
            ),
            Plans),
    sort([[]|Plans], Distinct),
    forall(member(Plan, Distinct),
           ( maplist(key_at(Keys), Plan, Bound),
             joined_from(Bound, Goal, Ordered),
             emit(RuleSet, plan(Owner, Plan, Row), true, Bound, Ordered, Check)
           )).

% Plan lists the positions of the keys that a change in Leaf binds.
watch_plan(Leaf-Selection, Plan) :-
    findall(Index, ( nth1(Index, Selection, Variable), selected(Leaf, Variable) ), Plan).

selected(lit(_, Term), Variable) :- holds_variable(Term, Variable).
selected(agent(Agent), Variable) :- Agent == Variable.

key_at(Keys, Index, Key) :-
    nth1(Index, Keys, Key).

% Leading literals commute, so start from those that share what is already bound.
joined_from(Bound, Goal, Ordered) :-
    conjuncts(Goal, Goals),
    once(( append(Literals, Rest, Goals), Rest \= [lit(_, _)|_], Rest \= [agent(_)|_] )),
    connected_first(Literals, Bound, Sorted),
    append(Sorted, Rest, All),
    conjunction(All, Ordered).

connected_first(Literals, Bound, [Literal|Sorted]) :-
    select(Literal, Literals, Others),
    term_variables(Literal, Variables),
    member(Variable, Variables),
    holds_variable(Bound, Variable),
    !,
    connected_first(Others, Bound-Variables, Sorted).
connected_first(Literals, _, Literals).

%!  watch_goal(+RuleSet, +Goal, +Keys, +Target) is det.
%   A change in what Goal reads affects Target, with those Keys bound that it names.
watch_goal(RuleSet, Goal, Keys, Target) :-
    watches(RuleSet, Goal, Keys, Watches),
    forall(member(Leaf-Keys, Watches), assertz(RuleSet:watch(Leaf, Target))).

%!  lookups(+RuleSet, +Goal, +Keys, -Lookups) is det.
%   For each change in what Goal reads, Lookups has the Keys that it binds.
lookups(RuleSet, Goal, Keys, Lookups) :-
    watches(RuleSet, Goal, Keys, Watches),
    findall(Plan, ( member(Watch, Watches), watch_plan(Watch, Plan) ), Found),
    sort(Found, Plans),
    maplist(maplist(key_at(Keys)), Plans, Lookups).
