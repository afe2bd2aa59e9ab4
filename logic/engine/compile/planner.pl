:- module(normas_planner, [ planned/5 ]).

/** <module> Rewrite a condition so that it does not scan a crowd

The result has the same solutions, perhaps in another order. A join starts from an agent who
is known, and a count or sum of one fact becomes a tally. Helpers are unfolded on the way.

A context is context(RuleSet, Order, Depth). Order is `free`, or `kept` where the first
solution or the order of all can matter. What is known of the variables so far is
known(Ground, Seen): those in Ground surely have a value, and those not in Seen surely have none.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/language').
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module(tallies).

unfolding(depth(3), clauses(3)).

%!  planned(+RuleSet, +Ground, +Seen, +Goal, -Plan) is det.
%   Plan runs Goal when the variables in Ground have values, and those in Seen may have.
%
%   With A ground, `guard(W), saw(W, A)` becomes `saw(W, A), guard(W)`.
planned(RuleSet, Ground, Seen, Goal, Plan) :-
    unfolding(depth(Depth), _),
    plan(Goal, context(RuleSet, free, Depth), known(Ground, Ground-Seen), Plan).

plan(Goal, Context0, Known, Plan) :-
    (   has_cut(Goal) -> in_order(kept, Context0, Context) ; Context = Context0 ),
    phrase(unfolded(Goal, Context), Parts),
    plan_parts(Parts, Context, Known, Plans),
    conjunction(Plans, Plan).

in_order(Order, context(RuleSet, _, Depth), context(RuleSet, Order, Depth)).

% The conjuncts of Goal, each as Depth-Conjunct with the depth left for helpers within it.
unfolded(Goal, Context) -->
    { conjuncts(Goal, Goals) },
    foldl(unfolded_part(Context), Goals).

unfolded_part(context(RuleSet, Order, Depth), Goal) -->
    (   { Depth > 0, Goal = helper(Call), definition(RuleSet, Call, Body) }
    ->  { Deeper is Depth - 1 },
        unfolded(Body, context(RuleSet, Order, Deeper))
    ;   [Depth-Goal]
    ).

definition(RuleSet, Call, Goal) :-
    \+ RuleSet:timeless(Call),
    functor(Call, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Body, RuleSet:helper(Head, Body), Clauses),
    unfolding(_, clauses(Most)),
    length(Clauses, Count),
    Count =< Most,
    \+ ( member(_-Body, Clauses), has_cut(Body) ),
    maplist(entered(Call), Clauses, Bodies),
    disjunction(Bodies, Goal).

entered(Call, Head-Body, Goal) :-
    Head =.. [_|Parameters],
    (   term_variables(Parameters, Variables), Variables == Parameters
    ->  Head = Call,
        Goal = Body
    ;   Goal = and(builtin(Call = Head), Body)
    ).

plan_parts([], _, _, []).
plan_parts([First|Others], context(RuleSet, Order, _), Known, [Plan|Plans]) :-
    (   Order == free,
        First = _-Leading,
        scans(RuleSet, Known, Leading),
        lookup(RuleSet, Known, Known, [], [First|Others], Next, Rest)
    ->  true
    ;   Next = First, Rest = Others
    ),
    Next = Depth-Goal,
    Context = context(RuleSet, Order, Depth),
    plan_part(Goal, Context, Known, Plan),
    after(Goal, Known, Later),
    plan_parts(Rest, Context, Later, Plans).

after(Goal, known(Ground, Seen), known(More, Seen-Bound)) :-
    maybe_bound(Goal, Bound),
    (   literal(Goal) -> More = Ground-Bound ; More = Ground ).

literal(lit(_, _)).
literal(agent(_)).

% Goal is a literal that has something to find, and no known agent to find it by.
scans(RuleSet, known(Ground, _), Goal) :-
    literal(Goal),
    term_variables(Goal, Variables),
    \+ maplist(holds_variable(Ground), Variables),
    \+ names_agent(RuleSet, Ground, Goal).

names_agent(_, Ground, agent(Agent)) :-
    var(Agent),
    holds_variable(Ground, Agent).
names_agent(RuleSet, Ground, lit(_, Term)) :-
    (   RuleSet:argument_types(Term, Types) -> nth1(Position, Types, agent) ; Position = 2 ),
    arg(Position, Term, Agent),
    var(Agent),
    holds_variable(Ground, Agent).

% Found is the first literal that names an agent known at the Start, if it can run before the
% parts in front of it. It can pass a test if it binds nothing that the test could see.
lookup(RuleSet, Start, Known, Tests, [Part|Parts], Found, Rest) :-
    Part = _-Goal,
    Start = known(Ground, _),
    (   names_agent(RuleSet, Ground, Goal), maplist(passes(Start, Goal), Tests)
    ->  Found = Part,
        Rest = Parts
    ;   (   literal(Goal) -> Passed = Tests ; test(Goal), Passed = [Known-Goal|Tests] ),
        after(Goal, Known, Later),
        Rest = [Part|More],
        lookup(RuleSet, Start, Later, Passed, Parts, Found, More)
    ).

passes(known(_, Seen), Literal, known(Ground, _)-Test) :-
    term_variables(Literal, Variables),
    forall(member(Variable, Variables),
           ( holds_variable(Ground, Variable) ; \+ holds_variable(Seen-Test, Variable) )).

test(not(_)).
test(arith(Operator, _, _)) :- Operator \== (is).
test(builtin(Goal)) :- functor(Goal, Name, Arity), allowed_builtin(Name/Arity, test).

plan_part(or(A, B), Context, Known, or(X, Y)) :-
    !,
    plan(A, Context, Known, X),
    plan(B, Context, Known, Y).
plan_part(scope(A), Context, Known, scope(X)) :-
    !,
    plan(A, Context, Known, X).
plan_part(ite(If, Then, Else), Context, Known, ite(X, Y, Z)) :-
    !,
    in_order(kept, Context, Kept),
    plan(If, Kept, Known, X),
    after(scope(If), Known, Later),
    plan(Then, Context, Later, Y),
    plan(Else, Context, Known, Z).
plan_part(not(A), Context, Known, Plan) :-
    !,
    in_order(free, Context, Free),
    plan(A, Free, Known, X),
    arg(1, Context, RuleSet),
    (   X = and(First, and(_, _)), scans(RuleSet, Known, First)
    ->  Plan = remembered(not(X))
    ;   Plan = not(X)
    ).
plan_part(collect(Operation, Template, A, Result), Context, Known, Plan) :-
    !,
    (   ( Operation == set ; Operation == sum, Template == 1 ) -> Order = free ; Order = kept ),
    in_order(Order, Context, Inner),
    plan(A, Inner, Known, X),
    Collect = collect(Operation, Template, X, Result),
    arg(1, Context, RuleSet),
    (   Operation == sum, X = and(Leaf, true), tally_keys(Leaf, Template, Known, Keys)
    ->  new_tally(RuleSet, Leaf, Template, Keys, Sum, Lookup),
        Plan = ite(native(Lookup), builtin(Result = Sum), Collect)
    ;   Plan = Collect
    ).
plan_part(Goal, _, _, Goal).

tally_keys(Leaf, Amount, known(_, Seen), Keys) :-
    ( Leaf = lit(fact, _) ; Leaf = agent(_) ),
    term_variables(Leaf, Variables),
    partition(holds_variable(Seen), Variables, Keys, Free),
    ( integer(Amount) ; var(Amount), holds_variable(Free, Amount) ),
    !.
