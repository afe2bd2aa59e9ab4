:- module(normas_analysis,
          [ leaf/2, reads/3, summarise_helpers/1, surely_bound/2, maybe_bound/2,
            selectable/3, watches/4, holds_variable/2, has_cut/1, bearers/4 ]).

/** <module> What a goal reads, and which variables it binds */

:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../common/language').
:- use_module('../common/rule_set').
:- use_module(goals).

% Deeper helpers are not unfolded, which costs speed and never correctness.
unfolding_depth(3).

%!  holds_variable(+Term, +Variable) is semidet.
%   Variable occurs in Term.
holds_variable(Term, Variable) :-
    contains_var(Variable, Term).

%!  leaf(+Goal, -Leaf) is nondet.
%   Leaf is a goal within Goal that is no control construct, or `aggregate`.
leaf(collect(_, _, _, _), aggregate).
leaf(Goal, Leaf) :-
    (   goal_parts(Goal, Parts)
    ->  member(Part, Parts),
        leaf(Part, Leaf)
    ;   Leaf = Goal
    ).

%!  reads(+RuleSet, +Goal, -Leaf) is nondet.
%   Goal or a helper under it has Leaf: a lit/2, now/1, agent/1 or `aggregate`.
reads(RuleSet, Goal, Leaf) :-
    leaf(Goal, Found),
    (   Found = helper(Head)
    ->  RuleSet:reaches(Head, Leaves),
        member(Frozen, Leaves),
        thawed(Frozen, Leaf)
    ;   notable(Found),
        Leaf = Found
    ).

notable(lit(_, _)).
notable(now(_)).
notable(agent(_)).
notable(aggregate).

%!  summarise_helpers(+RuleSet) is det.
%   Fill reaches/2 and timeless/1.
summarise_helpers(RuleSet) :-
    findall(Key-Direct, direct_leaves(RuleSet, Key, Direct), Pairs),
    list_to_assoc(Pairs, Graph),
    retractall(RuleSet:reaches(_, _)),
    retractall(RuleSet:timeless(_)),
    forall(member(Name/Arity-_, Pairs),
           ( empty_assoc(Seen),
             reachable([helper(Name/Arity)], Graph, Seen, Leaves),
             functor(Head, Name, Arity),
             assertz(RuleSet:reaches(Head, Leaves)),
             (   subtract(Leaves, [aggregate], []) -> assertz(RuleSet:timeless(Head)) ; true )
           )).

direct_leaves(RuleSet, Name/Arity, Direct) :-
    RuleSet:reaches(Head, _),
    functor(Head, Name, Arity),
    findall(Item,
            ( RuleSet:helper(Head, Body),
              leaf(Body, Leaf),
              (   Leaf = helper(Called)
              ->  functor(Called, CalledName, CalledArity),
                  Item = helper(CalledName/CalledArity)
              ;   notable(Leaf),
                  frozen_copy(Leaf, Item)
              )
            ),
            Items),
    sort(Items, Direct).

reachable([], _, Seen, Leaves) :-
    assoc_to_keys(Seen, Items),
    exclude(subsumes_term(helper(_)), Items, Leaves).
reachable([Item|Items], Graph, Seen0, Leaves) :-
    (   get_assoc(Item, Seen0, _)
    ->  reachable(Items, Graph, Seen0, Leaves)
    ;   put_assoc(Item, Seen0, seen, Seen),
        (   Item = helper(Key) -> get_assoc(Key, Graph, Next) ; Next = [] ),
        append(Next, Items, Queue),
        reachable(Queue, Graph, Seen, Leaves)
    ).

%!  surely_bound(+Goal, -Variables) is det.
%   Every branch of Goal binds Variables, if its helpers bind their arguments.
surely_bound(Goal, Variables) :-
    bound_after(all, Goal, Variables).

%!  maybe_bound(+Goal, -Variables) is det.
%   Some branch of Goal may bind Variables.
maybe_bound(Goal, Variables) :-
    bound_after(some, Goal, Variables).

bound_after(Branches, Goal, Variables) :-
    bindings(Branches, Goal, Terms),
    term_variables(Terms, Variables).

bindings(Branches, and(A, B), X-Y) :- !, bindings(Branches, A, X), bindings(Branches, B, Y).
bindings(Branches, scope(A), X) :- !, bindings(Branches, A, X).
bindings(Branches, ite(A, B, C), X) :- !, bindings(Branches, or(and(A, B), C), X).
bindings(Branches, or(A, B), Terms) :-
    !,
    bound_after(Branches, A, X),
    bound_after(Branches, B, Y),
    (   ( Branches == some ; B == fail )
    ->  Terms = X-Y
    ;   include(holds_variable(Y), X, Terms)
    ).
bindings(_, not(_), []) :- !.
bindings(_, collect(_, _, _, Result), Result) :- !.
bindings(_, arith(Operator, Left, _), Terms) :-
    !,
    ( Operator == (is) -> Terms = Left ; Terms = [] ).
bindings(_, builtin(Goal), []) :- functor(Goal, Name, Arity), allowed_builtin(Name/Arity, test), !.
bindings(_, Goal, Goal).

%!  has_cut(+Goal) is semidet.
%   Goal holds a cut.
has_cut(Goal) :-
    once(leaf(Goal, cut)).

%!  selectable(+RuleSet, +Goal, +Variable) is semidet.
%   Goal makes Variable ground, and binding it beforehand only selects among
%   Goal's solutions. This lets a change be followed without a rescan.
selectable(RuleSet, Goal, Variable) :-
    unfolding_depth(Depth),
    \+ has_cut(Goal),
    selectable(Goal, RuleSet, Depth, Variable).

selectable(lit(_, Term), _, _, Variable) :- holds_variable(Term, Variable).
selectable(agent(Agent), _, _, Variable) :- Agent == Variable.
selectable(and(A, B), RuleSet, Depth, Variable) :-
    (   holds_variable(A, Variable) -> First = A ; First = B ),
    selectable(First, RuleSet, Depth, Variable).
selectable(or(A, B), RuleSet, Depth, Variable) :-
    selectable(A, RuleSet, Depth, Variable),
    selectable(B, RuleSet, Depth, Variable).
selectable(helper(Call), RuleSet, Depth, Variable) :-
    Depth > 0,
    Deeper is Depth - 1,
    occurrences_of_var(Variable, Call, 1),
    once(( arg(Position, Call, Argument), Argument == Variable )),
    forall(helper_clause(RuleSet, Call, Head, Body),
           ( \+ has_cut(Body),
             arg(Position, Head, Parameter),
             (   ground(Parameter)
             ->  true
             ;   var(Parameter),
                 occurrences_of_var(Parameter, Head, 1),
                 selectable(Body, RuleSet, Deeper, Parameter)
             )
           )).

helper_clause(RuleSet, Call, Head, Body) :-
    functor(Call, Name, Arity),
    functor(Head, Name, Arity),
    RuleSet:helper(Head, Body).

%!  watches(+RuleSet, +Goal, +Keys, -Watches) is det.
%   Watches are Leaf-Selection pairs. When something that matches Leaf changes,
%   Goal can change only for the values of Keys that match Selection. Each key
%   is bound before Goal runs, or is selectable/3.
watches(RuleSet, Goal, Keys, Watches) :-
    unfolding_depth(Depth),
    findall(Frozen,
            ( watched_leaf(RuleSet, Depth, Goal, Keys, Leaf), frozen_copy(Leaf-Keys, Frozen) ),
            Found),
    sort(Found, Distinct),
    maplist(thawed, Distinct, Watches).

watched_leaf(RuleSet, Depth, Goal, Keys, Leaf) :-
    leaf(Goal, Found),
    (   Found = helper(Call), Depth > 0
    ->  \+ RuleSet:timeless(Call),
        Deeper is Depth - 1,
        helper_clause(RuleSet, Call, Head, Body),
        Call =.. [_|Arguments],
        Head =.. [_|Parameters],
        maplist(pass_key(Keys), Arguments, Parameters),
        watched_leaf(RuleSet, Deeper, Body, Keys, Leaf)
    ;   reads(RuleSet, Found, Leaf),
        Leaf \== aggregate
    ).

pass_key(Keys, Argument, Parameter) :-
    (   var(Argument), var(Parameter),
        holds_variable(Keys, Argument),
        \+ holds_variable(Keys, Parameter)
    ->  Parameter = Argument
    ;   true
    ).

%!  bearers(+RuleSet, +Subject, +Applies, -Goal) is det.
%   Goal finds the values of Subject for which a standing norm Applies. The
%   conditions are meant to run with Subject bound first, so where that can
%   matter, Goal finds candidates without the early tests and then checks each.
bearers(RuleSet, Subject, Applies, Goal) :-
    term_variables(Subject, Variables),
    Applies = and(If, _),
    (   maplist(selectable(RuleSet, If), Variables)
    ->  Goal = Applies
    ;   conjuncts(If, Goals),
        without_early_tests(Goals, Variables, Generators),
        conjunction(Generators, Candidates),
        copy_variables(Variables, Applies, Check),
        Goal = and(Candidates, Check)
    ).

without_early_tests([], _, []).
without_early_tests([Goal|Goals], Unbound0, Generators) :-
    maybe_bound(Goal, Bound),
    exclude(holds_variable(Bound), Unbound0, Unbound),
    (   Bound == [], member(Variable, Unbound), holds_variable(Goal, Variable)
    ->  Generators = Rest
    ;   Generators = [Goal|Rest]
    ),
    without_early_tests(Goals, Unbound, Rest).
