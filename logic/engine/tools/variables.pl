:- module(normas_variables, [ variable_warning/2 ]).

/** <module> Variables that cannot mean what their author meant */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../common/language').
:- use_module('../common/refusal').
:- use_module('../load/analysis').
:- use_module('../load/goals').

% Tests in helpers that lie deeper than this are not followed.
helper_depth(3).

%!  variable_warning(+RuleSet, -Warning) is nondet.
%   Warning is singleton(Place, Name, OtherNames), for a named variable that stands once in
%   its rule, or unbound_test(Place, Name, Test), where Test is the goal as text.
variable_warning(RuleSet, singleton(Place, Name, Others)) :-
    RuleSet:written(Place, Statement, _, Names),
    select(Name=Variable, Names, Rest),
    \+ sub_atom(Name, 0, _, _, '_'),
    occurrences_of_var(Variable, Statement, 1),
    findall(Other, member(Other=_, Rest), Others).
variable_warning(RuleSet, unbound_test(Place, Name, Test)) :-
    RuleSet:written(Place, _, Flow, Names),
    helper_depth(Depth),
    unbound_test(Flow, RuleSet, Depth, [], Variable, Goal),
    goal_source(Goal, Source),
    name_variables(Names),
    message('~w', [t(Variable)], Name),
    message('~w', [t(Source)], Test).

% Test, a part of Goal, needs a value for Variable. Neither Bound nor a goal before it gives one.
unbound_test(Goal, RuleSet, Depth, Bound, Variable, Test) :-
    (   Goal = and(First, Second)
    ->  (   unbound_test(First, RuleSet, Depth, Bound, Variable, Test)
        ;   maybe_bound(First, More),
            asked_about(First, Asked),
            unbound_test(Second, RuleSet, Depth, Bound-More-Asked, Variable, Test)
        )
    ;   Goal = ite(If, Then, Else)
    ->  asked_about(If, Asked),
        (   unbound_test(and(If, Then), RuleSet, Depth, Bound, Variable, Test)
        ;   unbound_test(Else, RuleSet, Depth, Bound-Asked, Variable, Test)
        )
    ;   goal_parts(Goal, Parts)
    ->  member(Part, Parts),
        unbound_test(Part, RuleSet, Depth, Bound, Variable, Test)
    ;   Test = Goal,
        term_variables(Goal, Variables),
        member(Variable, Variables),
        \+ holds_variable(Bound, Variable),
        \+ \+ tests(Goal, RuleSet, Depth, Variable)
    ).

tests(arith(Operator, Left, Right), _, _, Variable) :-
    (   Operator == (is)
    ->  holds_variable(Right, Variable)
    ;   holds_variable(Left-Right, Variable)
    ).
tests(builtin(Goal), _, _, Variable) :-
    functor(Goal, Name, 2),
    allowed_builtin(Name/2, test),
    arg(_, Goal, Argument),
    Argument == Variable.
tests(builtin(Goal), _, Depth, Variable) :-
    helper_depth(Depth),  % within a helper, a test of type may only choose among its modes
    type_test(Goal, Argument),
    Goal \= var(_),
    Argument == Variable.
tests(helper(Call), RuleSet, Depth, Variable) :-
    Depth > 0,
    Deeper is Depth - 1,
    functor(Call, Name, Arity),
    functor(Head, Name, Arity),
    compound(Call),
    arg(Position, Call, Argument),
    Argument == Variable,
    % An earlier clause may deal with the unbound case, so every clause must test it.
    forall(RuleSet:helper(Head, Body),
           ( arg(Position, Head, Parameter),
             var(Parameter),
             occurrences_of_var(Parameter, Head, 1),
             term_variables(Head, Parameters),
             exclude(==(Parameter), Parameters, Bound),
             unbound_test(Body, RuleSet, Deeper, Bound, Unbound, _),
             Unbound == Parameter
           )).

type_test(Goal, Argument) :-
    Goal =.. [Name, Argument],
    allowed_builtin(Name/1, test).

% After nonvar(X) or its kin, the author has seen to the case that X has no value.
asked_about(Goal, Asked) :-
    (   Goal = builtin(Test), type_test(Test, Argument)
    ->  Asked = Argument
    ;   goal_parts(Goal, Parts)
    ->  maplist(asked_about, Parts, Asked)
    ;   Asked = []
    ).
