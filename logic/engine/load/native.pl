:- module(normas_native, [ native_goal/2, compile_helpers/1, ground_or_error/1,
                         choice_checks/3 ]).

/** <module> Tagged goals to plain Prolog over a rule set's tables */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs), []).
:- use_module('../common/answers', []).
:- use_module('../common/arithmetic').
:- use_module('../common/language').
:- use_module('../common/rule_set').

%!  native_goal(+Goal, -Body) is det.
%   Body runs Goal inside a rule set. The compilers add two goals to those of goals.pl:
%   native(Body), and remembered(Test) for a costly goal that binds nothing.
native_goal(true, true).
native_goal(fail, fail).
native_goal(cut, !).
native_goal(native(Body), Body).
native_goal(and(A, B), (X, Y)) :- native_goal(A, X), native_goal(B, Y).
native_goal(or(A, B), (X ; Y)) :- native_goal(A, X), native_goal(B, Y).
native_goal(not(A), \+ X) :- native_goal(A, X).
native_goal(scope(A), (X *-> true ; fail)) :- native_goal(A, X).
native_goal(ite(A, B, C), (X -> Y ; Z)) :- maplist(native_goal, [A, B, C], [X, Y, Z]).
native_goal(lit(Kind, Term), Body) :- stored_goal(Kind, Term, Body).
native_goal(helper(Head), Body) :- stored_goal(helper, Head, Body).
native_goal(now(T), nb_getval(normas_now, T)).
native_goal(agent(A), agent(A)).
native_goal(builtin(Goal), Body) :-
    (   predicate_property(system:Goal, built_in)
    ->  Body = Goal
    ;   functor(Goal, Name, _), sub_atom(Name, 0, _, _, pairs_)
    ->  Body = pairs:Goal
    ;   Body = lists:Goal
    ).
native_goal(reduce(Operation, List, Result), normas_arithmetic:reduce(Operation, List, Result)).
native_goal(collect(Operation, Template, A, Result), Body) :-
    native_goal(A, X),
    Collect = ( findall(Template, X, List), normas_arithmetic:reduce(Operation, List, Value) ),
    remembering(Template-A, Collect, Value, Result, Body).
native_goal(remembered(A), Body) :-
    native_goal(A, X),
    remembering(A, X, true, true, Body).
native_goal(arith(Operator, Left, Right), Body) :-
    Careful = normas_arithmetic:calculate(Operator, Left, Right),
    (   Operator == (is) -> Evaluated = [Right] ; Evaluated = [Left, Right] ),
    term_variables(Evaluated, Variables),
    Direct =.. [Operator, Left, Right],
    (   Operator \== (is), \+ ( member(Side, Evaluated), nonvar(Side), \+ number(Side) )
    ->  foldl(and_test(number), Variables, true, Plain),
        Body = ( Plain -> Direct ; Careful )
    ;   maplist(stays_whole, Evaluated)
    ->  foldl(and_test(integer), Variables, true, Plain),
        Body = ( Plain -> Direct ; Careful )
    ;   Body = Careful
    ).

% Body gives Result the Value that Compute finds, and calls Compute once a turn for each value
% of the variables in Asked. A question that holds a list would cost too much to look up.
remembering(Asked, Compute, Value, Result, Body) :-
    term_variables(Asked, Variables),
    flag(normas_questions, Site, Site + 1),
    Question =.. [question, Site|Variables],
    foldl(and_simple, Variables, true, Simple),
    Body = (   (   Simple, normas_answers:known_answer(Question, Answer)
               ->  true
               ;   ( Compute -> Answer = [Value] ; Answer = [] ),
                   ( Simple -> normas_answers:keep_answer(Question, Answer) ; true )
               ),
               Answer = [Result]
           ).

and_simple(Variable, Tests, (\+ compound(Variable), Tests)).

and_test(Type, Variable, Tests, (Test, Tests)) :-
    Test =.. [Type, Variable].

% With whole numbers, is/2 gives Expression a value that is whole and not much longer.
stays_whole(Expression) :-
    (   ( var(Expression) ; integer(Expression) )
    ->  true
    ;   compound(Expression),
        Expression =.. [Name|Arguments],
        memberchk(Name, [+, -, //, mod, rem, div, min, max, abs, sign]),
        maplist(stays_whole, Arguments)
    ).

%!  compile_helpers(+RuleSet) is det.
%   Give RuleSet the plain clauses of each helper that lacks them.
compile_helpers(RuleSet) :-
    forall(( RuleSet:reaches(Head, _),
             stored_goal(helper, Head, Stored),
             functor(Stored, Name, Arity),
             own(RuleSet, Name/Arity),
             \+ clause(RuleSet:Stored, _),
             RuleSet:helper(Head, Goal)
           ),
           ( native_goal(Goal, Body), assertz(RuleSet:(Stored :- Body)) )).

%!  ground_or_error(+Term) is det.
%   Term, which a rule yields, is ground.
ground_or_error(Term) :-
    (   \+ acyclic_term(Term)
    ->  throw(error(cyclic, _))
    ;   ground(Term)
    ->  true
    ;   throw(error(unbound(Term), _))
    ).

%!  choice_checks(+RuleSet, +Term, -Body) is det.
%   Body raises an error if a variable of Term has come to hold what its one_of does not list.
choice_checks(RuleSet, Term, Body) :-
    (   RuleSet:argument_types(Term, Types)
    ->  Term =.. [Name|Arguments],
        foldl(choice_check(Name), Types, Arguments, true, Body)
    ;   Body = true
    ).

choice_check(Name, Type, Argument, Before, Body) :-
    (   Type = one_of(Choices), var(Argument)
    ->  Body = ( Before,
                 (   ( var(Argument) ; memberchk(Argument, Choices) )
                 ->  true
                 ;   throw(error(no_choice(Argument, Name, Choices), _))
                 )
               )
    ;   Body = Before
    ).
