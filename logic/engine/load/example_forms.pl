:- module(normas_example_forms, [ add_example/5 ]).

/** <module> Check an example's form and names

Given becomes timeline(Inputs), each Step-Input, or situation(Known, Unknown). An Input that
is a list has a list of inputs for each turn.
Expected becomes Step-Item pairs, where Step is `any` if none is written.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/refusal').
:- use_module(declarations).
:- use_module(goals).

%!  add_example(+RuleSet, +Place, +Name, +Given, +Expected) is det.
%   Add an example, or refuse it.
add_example(RuleSet, Place, Name0, Given0, Expected0) :-
    text_atom('an example\'s name', Name0, Name),
    (   is_list(Given0), is_list(Expected0)
    ->  true
    ;   refuse('an example gives two lists: what happens, and what is expected', [])
    ),
    partition(stepped, Given0, Timed, Untimed),
    (   Timed == []
    ->  partition(subsumes_term(unknown(_)), Untimed, Doubts, Known),
        maplist(check_ground(RuleSet, any), Known),
        maplist(doubt(RuleSet), Doubts, Unknown),
        Given = situation(Known, Unknown)
    ;   Untimed = [Item|_]
    ->  refuse('in a timeline every item needs its step, as in 1: ~w', [t(Item)])
    ;   maplist(input(RuleSet), Timed, Inputs),
        Given = timeline(Inputs)
    ),
    maplist(expectation(RuleSet, Given), Expected0, Expected),
    assertz(RuleSet:example(Place, Name, Given, Expected)).

stepped(Item) :-
    subsumes_term(_:_, Item).

check_step(Step) :-
    (   integer(Step), Step >= 0, Step < 2**63
    ->  true
    ;   refuse('a step is a whole number from 0, not ~w', [t(Step)])
    ).

check_ground(RuleSet, Role, Term) :-
    checked_literal(RuleSet, Role, Term, _),
    (   ground(Term)
    ->  true
    ;   refuse('~w has a variable; write a name in lower case or in single quotes', [t(Term)])
    ).

doubt(RuleSet, unknown(Term), Term) :-
    check_ground(RuleSet, any, Term).

input(RuleSet, Step:Written, Step-Input) :-
    check_step(Step),
    (   is_list(Written)
    ->  maplist(turn(RuleSet), Written, Input)
    ;   check_input(RuleSet, Written),
        Input = Written
    ).

turn(RuleSet, Written, Items) :-
    (   is_list(Written) -> Items = Written ; Items = [Written] ),
    maplist(check_input(RuleSet), Items),
    (   member(Item, Items), functor(Item, unknown, _)
    ->  refuse('~w cannot stand in a list of turns', [t(Item)])
    ;   true
    ).

check_input(RuleSet, Input) :-
    (   Input == tick
    ->  true
    ;   nonvar(Input), ( Input = unknown(Term) ; Input = unknown(Term, _) )
    ->  (   nonvar(Term), ( Term = start(Fact) ; Term = stop(Fact) )
        ->  check_ground(RuleSet, fact, Fact)
        ;   check_ground(RuleSet, any, Term)
        )
    ;   nonvar(Input), ( Input = start(Fact) ; Input = stop(Fact) )
    ->  check_ground(RuleSet, fact, Fact)
    ;   check_ground(RuleSet, event, Input)
    ).

expectation(RuleSet, Given, Written, Step-Item) :-
    (   stepped(Written)
    ->  Written = Step:Source,
        check_step(Step)
    ;   Step = any,
        Source = Written
    ),
    expected_item(RuleSet, Source, Item),
    (   Given = situation(_, _), Step \== any
    ->  refuse('a situation has no steps, so write ~w without one', [t(Source)])
    ;   Given = timeline(_), Step == any, Item = outcome(_)
    ->  refuse('in a timeline every outcome needs its step, as in 1: ~w', [t(Source)])
    ;   true
    ).

expected_item(RuleSet, Source, Item) :-
    Forms = [ violated(_, _), excused(_, _), conflict(_, _), fulfilled(_, _), lapsed(_, _),
              undetermined(_, _), holds(_), sanction(_, _), complied(_, _) ],
    (   \+ callable(Source)
    ->  refuse('~w is neither an outcome nor a check', [t(Source)])
    ;   \+ memberchk(Source, Forms)
    ->  refuse_name('is neither an outcome nor a check', Source, Forms)
    ;   Source = holds(Condition)
    ->  checked_goal(RuleSet, Condition, Goal),
        Item = holds(Goal)
    ;   Source = sanction(Agent, Written)
    ->  checked_sanction(Written, Term),
        Item = check(sanction(Agent, Term))
    ;   arg(1, Source, Norm),
        known_norm(RuleSet, Norm),
        (   Source = complied(_, _) -> Item = check(Source) ; Item = outcome(Source) )
    ).
