:- module(normas_goals,
          [ checked_goal/3, checked_literal/4, checked_sanction/2, known_norm/2, refuse_name/3,
            goal_parts/2, goal_source/2, conjuncts/2, conjunction/2, disjunction/2 ]).

/** <module> Conditions, checked once and turned into tagged terms

A goal is one of:

    true  fail  cut  and(A, B)  or(A, B)  not(A)  ite(If, Then, Else)  scope(A)
    lit(fact, Term)  lit(event, Term)  now(T)  agent(A)  helper(Head)
    builtin(Goal)  arith(Operator, Left, Right)  reduce(Operation, List, Result)
    collect(Operation, Template, Goal, Result)

While a file loads, reaches(Head, _) lists the helpers that it defines.
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/arithmetic').
:- use_module('../common/language').
:- use_module('../common/refusal').
:- use_module('../common/rule_set').
:- use_module(durations).

%!  checked_goal(+RuleSet, +Source, -Goal) is det.
%   Goal is the condition Source, or Source is refused.
checked_goal(RuleSet, Source, Goal) :-
    (   var(Source)
    ->  refuse('the variable ~w stands where a goal should be', [t(Source)])
    ;   Source = _:_
    ->  refuse('the module-qualified goal ~w is not allowed', [t(Source)])
    ;   \+ callable(Source)
    ->  refuse('~w is not a goal', [t(Source)])
    ;   Source = [_|_]
    ->  refuse('~w is a list; join conditions with commas in round brackets: (a, b)', [t(Source)])
    ;   event_kind(RuleSet, Source, Kind)
    ->  checked_literal(RuleSet, Kind, Source, _),
        Goal = lit(Kind, Source)
    ;   \+ \+ RuleSet:reaches(Source, _)
    ->  Goal = helper(Source)
    ;   construct(Source, RuleSet, Construct)
    ->  Goal = Construct
    ;   functor(Source, Name, Arity), allowed_builtin(Name/Arity, _)
    ->  Goal = builtin(Source)
    ;   refuse_goal(RuleSet, Source)
    ).

construct(true, _, true).
construct(fail, _, fail).
construct(false, _, fail).
construct(!, _, cut).
construct(now(T), RuleSet, Goal) :- present(RuleSet, T, Goal).
construct(agent(A), _, agent(A)).
construct((A, B), RuleSet, and(X, Y)) :- checked_goals(RuleSet, [A, B], [X, Y]).
construct((A ; B), RuleSet, Goal) :-
    (   nonvar(A), A = (If -> Then)
    ->  checked_goals(RuleSet, [If, Then, B], [X, Y, Z]),
        Goal = ite(X, Y, Z)
    ;   nonvar(A), A = (If *-> Then)
    ->  checked_goals(RuleSet, [If, Then, B], [X, Y, Z]),
        Goal = ite(not(not(X)), and(scope(X), Y), Z)
    ;   checked_goals(RuleSet, [A, B], [X, Y]),
        Goal = or(X, Y)
    ).
construct('|'(A, B), RuleSet, Goal) :- construct((A ; B), RuleSet, Goal).
construct((A -> B), RuleSet, Goal) :- construct((A -> B ; fail), RuleSet, Goal).
construct((A *-> B), RuleSet, Goal) :- construct((A *-> B ; fail), RuleSet, Goal).
construct(\+ A, RuleSet, not(X)) :- checked_goal(RuleSet, A, X).
construct(not(A), RuleSet, not(X)) :- checked_goal(RuleSet, A, X).
construct(call(A), RuleSet, scope(X)) :- checked_goal(RuleSet, A, X).
construct(once(A), RuleSet, ite(X, true, fail)) :- checked_goal(RuleSet, A, X).
construct(ignore(A), RuleSet, ite(X, true, true)) :- checked_goal(RuleSet, A, X).
construct(forall(A, B), RuleSet, not(and(X, not(Y)))) :- checked_goals(RuleSet, [A, B], [X, Y]).
construct(findall(Template, A, List), RuleSet, collect(bag, Template, X, List)) :-
    checked_goal(RuleSet, A, X).
construct(aggregate_all(Spec, A, Result), RuleSet, collect(Operation, Template, X, Result)) :-
    (   nonvar(Spec), aggregate_form(Spec, Operation, Template, Expression)
    ->  check_expression(Expression)
    ;   refuse('aggregate_all takes count, sum(X), max(X), min(X), max(X, Witness), \c
                min(X, Witness), bag(X) or set(X), not ~w', [t(Spec)])
    ),
    checked_goal(RuleSet, A, X).
construct(sum_list(List, Sum), _, reduce(sum, List, Sum)).
construct(sumlist(List, Sum), _, reduce(sum, List, Sum)).
construct(max_list(List, Max), _, reduce(max, List, Max)).
construct(min_list(List, Min), _, reduce(min, List, Min)).
construct(Source, _, arith(Operator, Left, Right)) :-
    Source =.. [Operator, Left, Right],
    memberchk(Operator, [is, <, >, =<, >=, =:=, =\=]),
    (   Operator == is -> true ; check_expression(Left) ),
    check_expression(Right).
construct(Source, RuleSet, helper(Call)) :-
    Source =.. [Name, Closure|Lists],
    \+ \+ list_walk(Name, _, _, Lists, _),
    walking_helper(RuleSet, Name, Closure, Lists, Call).

checked_goals(RuleSet, Sources, Goals) :-
    maplist(checked_goal(RuleSet), Sources, Goals).

aggregate_form(count, sum, 1, 1).
aggregate_form(sum(X), sum, X, X).
aggregate_form(max(X), max, X, X).
aggregate_form(min(X), min, X, X).
aggregate_form(max(X, Witness), max_by, X-Witness, X).
aggregate_form(min(X, Witness), min_by, X-Witness, X).
aggregate_form(bag(X), bag, X, 1).
aggregate_form(set(X), set, X, 1).

check_expression(Expression) :-
    (   ( var(Expression) ; number(Expression) )
    ->  true
    ;   callable(Expression),
        functor(Expression, Name, Arity),
        allowed_function(Name/Arity, _)
    ->  Expression =.. [_|Arguments],
        maplist(check_expression, Arguments)
    ;   refuse('~w is neither a number nor an allowed arithmetic function', [t(Expression)])
    ).

% maplist and its kin become ordinary helpers, so that no closure is ever called.
walking_helper(RuleSet, Name, Closure, Lists, Call) :-
    (   callable(Closure), Closure \= _:_
    ->  Closure =.. Start
    ;   checked_goal(RuleSet, Closure, _)
    ),
    term_variables(Closure, Shared),
    aggregate_all(count, RuleSet:reaches(_, _), Count),
    format(atom(Helper), '~w ~d', [Name, Count]),
    Call =.. [Helper, Shared|Lists],
    functor(Call, Helper, Arity),
    functor(Any, Helper, Arity),
    assertz(RuleSet:reaches(Any, [])),
    same_length(Lists, Arguments),
    forall(list_walk(Name, Item, Extra, Arguments, Step),
           ( Head =.. [Helper, Shared|Arguments],
             walk_body(Step, RuleSet, Start, Extra, Item, [Helper, Shared], Body),
             assertz(RuleSet:helper(Head, Body))
           )).

walk_body(done, _, _, _, _, _, true).
walk_body(step(Goal, Rest), RuleSet, Start, Extra, Item, Prefix, and(Goal, helper(Again))) :-
    append(Start, Extra, Parts),
    Source =.. Parts,
    checked_goal(RuleSet, Source, Item),
    append(Prefix, Rest, Next),
    Again =.. Next.

list_walk(maplist, _, _, [[]], done).
list_walk(maplist, G, [X], [[X|Xs]], step(G, [Xs])).
list_walk(maplist, _, _, [[], []], done).
list_walk(maplist, G, [X, Y], [[X|Xs], [Y|Ys]], step(G, [Xs, Ys])).
list_walk(include, _, _, [[], []], done).
list_walk(include, G, [X], [[X|Xs], Kept],
          step(ite(G, builtin(Kept = [X|Ys]), builtin(Kept = Ys)), [Xs, Ys])).
list_walk(exclude, _, _, [[], []], done).
list_walk(exclude, G, [X], [[X|Xs], Kept],
          step(ite(G, builtin(Kept = Ys), builtin(Kept = [X|Ys])), [Xs, Ys])).
list_walk(foldl, _, _, [[], V, V], done).
list_walk(foldl, G, [X, V0, V1], [[X|Xs], V0, V], step(G, [Xs, V1, V])).

refuse_goal(_, convicted(_, _)) :-
    !,
    refuse('these rules have no ladder and never speak of convicted/2, so they keep no convictions', []).
refuse_goal(RuleSet, Source) :-
    findall(Head, callable_head(RuleSet, Head), Heads),
    functor(Source, Name, Arity),
    (   \+ ( member(Head, Heads), functor(Head, Name, _) ),
        current_predicate(system:Name/Arity)
    ->  refuse('~w/~d is not on the allow-list of goals, and the file does not define it',
               [t(Name), Arity])
    ;   refuse_name('is not declared as an action or fact, not defined, and not on the allow-list',
                    Source, Heads)
    ).

callable_head(RuleSet, Head) :- RuleSet:declared(Head, _).
callable_head(RuleSet, Head) :- RuleSet:reaches(Head, _).
callable_head(RuleSet, Head) :- ( built_in_event(RuleSet, Head) ; member(Head, [now(_), agent(_)]) ).
callable_head(_, Head) :- allowed_builtin(Name/Arity, _), functor(Head, Name, Arity).

%!  refuse_name(+Complaint, +Term, +Heads) is erroneous.
%   Refuse Term for its arity if one of Heads has its name, and else with Complaint.
refuse_name(Complaint, Term, Heads) :-
    functor(Term, Name, Arity),
    (   member(Head, Heads), functor(Head, Name, Expected), Expected \== Arity
    ->  refuse('~w takes ~d argument(s), as ~w/~d, but ~w has ~d',
               [t(Name), Expected, t(Name), Expected, t(Term), Arity])
    ;   findall(Known, ( member(Head, Heads), functor(Head, Known, _) ), Names),
        refuse_near('~w/~d ~w', [t(Name), Arity, Complaint], Name, Names)
    ).

%!  checked_literal(+RuleSet, +Role, +Term, -Kind) is det.
%   Term can stand in Role: `event`, `fact`, `content` (declared) or `any`.
checked_literal(RuleSet, Role, Term, Kind) :-
    role(Role, Wanted),
    (   \+ callable(Term)
    ->  refuse('~w stands where ~w should be', [t(Term), Wanted])
    ;   event_kind(RuleSet, Term, Kind)
    ->  (   fits(Role, RuleSet, Kind, Term)
        ->  check_arguments(RuleSet, Term)
        ;   role(Kind, Found),
            refuse('~w is ~w, but ~w is needed here', [t(Term), Found, Wanted])
        )
    ;   findall(Head, ( RuleSet:declared(Head, _) ; built_in_event(RuleSet, Head) ), Heads),
        refuse_name('is not declared as an action or fact', Term, Heads)
    ).

role(event, 'an event').
role(fact, 'a fact').
role(content, 'a declared action or fact').
role(any, 'an action or fact').

fits(any, _, _, _).
fits(content, RuleSet, _, Term) :- \+ built_in_event(RuleSet, Term).
fits(Kind, _, Kind, _).

check_arguments(RuleSet, Term) :-
    Term =.. [_|Arguments],
    (   built_in_event(RuleSet, Term)
    ->  Arguments = [Id|Rest],
        (   var(Id) -> true ; known_norm(RuleSet, Id) ),
        (   Rest = [Agent|_] -> check_argument(Term, Agent) ; true ),
        (   Rest = [_, Content], nonvar(Content)
        ->  checked_literal(RuleSet, content, Content, _)
        ;   true
        )
    ;   maplist(check_argument(Term), Arguments),
        RuleSet:argument_types(Term, Types),
        maplist(check_choice(Term), Types, Arguments)
    ).

check_choice(Term, Type, Argument) :-
    (   Type = one_of(Choices), nonvar(Argument), \+ memberchk(Argument, Choices)
    ->  (   atom(Argument) -> Name = Argument ; Name = '' ),
        refuse_near('in ~w, ~w is none of ~w', [t(Term), t(Argument), t(Choices)], Name, Choices)
    ;   true
    ).

check_argument(Term, Argument) :-
    (   ( var(Argument) ; atom(Argument) ; number(Argument) )
    ->  true
    ;   refuse('in ~w, ~w is neither an atom nor a number (write a name in single quotes)',
               [t(Term), t(Argument)])
    ).

%!  checked_sanction(+Written, -Term) is det.
%   Term is a sanction or reward with the arithmetic done that needs no variable.
checked_sanction(Written, Term) :-
    catch(computed(Written, Term), error(_, _),
          refuse('the arithmetic in ~w has no result, or one that is too large', [t(Written)])).

%!  known_norm(+RuleSet, +Id) is det.
%   Id names a norm, or is refused.
known_norm(RuleSet, Id) :-
    (   atom(Id), RuleSet:norm_place(Id, _)
    ->  true
    ;   findall(Known, RuleSet:norm_place(Known, _), Ids),
        (   atom(Id) -> Name = Id ; Name = '' ),
        refuse_near('unknown norm id ~w', [t(Id)], Name, Ids)
    ).

%!  goal_parts(+Goal, -Parts) is semidet.
%   Goal is a control construct over the goals in Parts.
goal_parts(and(A, B), [A, B]).
goal_parts(or(A, B), [A, B]).
goal_parts(not(A), [A]).
goal_parts(scope(A), [A]).
goal_parts(ite(A, B, C), [A, B, C]).
goal_parts(collect(_, _, A, _), [A]).

%!  conjuncts(+Goal, -Goals) is det.
%   Goals are the parts of a conjunction, in order.
conjuncts(Goal, Goals) :-
    phrase(conjuncts(Goal), Goals).

conjuncts(and(A, B)) --> !, conjuncts(A), conjuncts(B).
conjuncts(true) --> !.
conjuncts(not(fail)) --> !.
conjuncts(Goal) --> [Goal].

%!  conjunction(+Goals, -Goal) is det.
%   Goal holds when all of Goals do.
conjunction([], true).
conjunction([Goal|Goals], and(Goal, Rest)) :- conjunction(Goals, Rest).

%!  disjunction(+Goals, -Goal) is det.
%   Goal holds when one of Goals does.
disjunction([], fail).
disjunction([Goal], Goal) :- !.
disjunction([Goal|Goals], or(Goal, Rest)) :- disjunction(Goals, Rest).

%!  goal_source(+Goal, -Source) is det.
%   Source is Goal as an author would write it.
goal_source(true, true).
goal_source(fail, fail).
goal_source(cut, !).
goal_source(now(T), now(T)).
goal_source(agent(A), agent(A)).
goal_source(lit(_, Term), Term).
goal_source(helper(Head), Head).
goal_source(builtin(Goal), Goal).
goal_source(scope(A), X) :- goal_source(A, X).
goal_source(not(A), \+ X) :- goal_source(A, X).
goal_source(and(A, B), (X, Y)) :- maplist(goal_source, [A, B], [X, Y]).
goal_source(or(A, B), (X ; Y)) :- maplist(goal_source, [A, B], [X, Y]).
goal_source(ite(A, B, C), (X -> Y ; Z)) :- maplist(goal_source, [A, B, C], [X, Y, Z]).
goal_source(arith(Operator, Left, Right), Source) :- Source =.. [Operator, Left, Right].
goal_source(reduce(Operation, List, Result), Source) :-
    atom_concat(Operation, '_list', Name),
    Source =.. [Name, List, Result].
goal_source(collect(Operation, Template, A, Result), aggregate_all(Spec, X, Result)) :-
    once(( aggregate_form(Spec, Operation, Written, _), subsumes_term(Written, Template) )),
    Written = Template,
    goal_source(A, X).
