:- module(normas_solver, [ solve/4, satisfied/3 ]).

/** <module> Solve a goal in every completion at once, and keep the grounds

Each solution carries the formula of the completions in which Prolog would
find it. A cut removes the remaining solutions only from those completions:
a scope is scope(Choice, Entered, Left), with Left the completions not yet cut.

Grounds are holds(Term), absent(Goal) and test(Goal), for what is certain.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../common/answers').
:- use_module('../common/arithmetic').
:- use_module('../common/rule_set').
:- use_module('../compile/tallies').
:- use_module('../load/goals').
:- use_module('../load/native').
:- use_module(formula).
:- use_module(world).

% From this many solutions on, an aggregate's ground is its result.
crowd(50).

%!  solve(+World, +Goal, -Formula, -Grounds) is nondet.
%   Goal has this solution where Formula holds, which is somewhere.
solve(World, Goal, Formula, Grounds) :-
    scoped([Goal], World, 1, Formula, Grounds, []).

%!  satisfied(+World, +Goal, -Formula) is det.
%   Goal has a solution exactly where Formula holds.
satisfied(World, Goal, Formula) :-
    somewhere(Goal, World, 1, Formula).

somewhere(Goal, World, Within, Formula) :-
    findall(Found, ( scoped([Goal], World, Within, Found, _, []), ( Found == Within -> ! ; true ) ),
            Formulas),
    (   memberchk(Within, Formulas) -> Formula = Within ; any_of(Formulas, Formula) ).

scoped(Goals, World, F0, F) -->
    { prolog_current_choice(Choice) },
    run(Goals, World, scope(Choice, F0, 1), F0, F).

run(Goals, World, Scope, F0, F) -->
    { uncut(Scope, F0, F1) },
    (   { Goals = [Goal|Rest] }
    ->  goal(Goal, Rest, World, Scope, F1, F)
    ;   { F = F1 }
    ).

uncut(scope(_, _, Left), F0, F) :-
    both(F0, Left, F),
    F \== 0.

commit(Scope, Formula) :-
    Scope = scope(Choice, Entered, Left0),
    negation(Formula, Elsewhere),
    both(Left0, Elsewhere, Left),
    nb_setarg(3, Scope, Left),
    (   both(Entered, Left, 0) -> prolog_cut_to(Choice) ; true ).

goal(true, Rest, W, S, F0, F) --> run(Rest, W, S, F0, F).
goal(and(A, B), Rest, W, S, F0, F) --> goal(A, [B|Rest], W, S, F0, F).
goal(or(A, B), Rest, W, S, F0, F) --> ( run([A|Rest], W, S, F0, F) ; run([B|Rest], W, S, F0, F) ).
goal(cut, Rest, W, S, F0, F) --> { commit(S, F0) }, scoped(Rest, W, F0, F).
goal(scope(A), Rest, W, S, F0, F) --> scoped([A], W, F0, F1), run(Rest, W, S, F1, F).
goal(not(A), Rest, W, S, F0, F) -->
    { somewhere(A, W, F0, Found), negation(Found, Elsewhere), both(F0, Elsewhere, F1) },
    (   { Found == 0 } -> absent(A) ; [] ),
    run(Rest, W, S, F1, F).
goal(ite(If, Then, Else), Rest, W, S, F0, F) -->
    { prolog_current_choice(Choice), Test = scope(Choice, F0, 1) },
    (   scoped([If], W, F0, F1),
        { uncut(Test, F1, F2), commit(Test, F2) },
        run([Then|Rest], W, S, F2, F)
    ;   { uncut(Test, F0, F2) },
        (   { F2 == F0 } -> absent(If) ; [] ),
        run([Else|Rest], W, S, F2, F)
    ).
goal(lit(Kind, Term), Rest, W, S, F0, F) -->
    { literal(W, Kind, Term, Where, Found), both(F0, Where, F1) },
    (   { Where == 1 } -> [holds(Found)] ; [] ),
    run(Rest, W, S, F1, F).
goal(now(Step), Rest, W, S, F0, F) --> { world_step(W, Step) }, run(Rest, W, S, F0, F).
goal(agent(Agent), Rest, W, S, F0, F) -->
    { world_agent(W, Agent, Where), both(F0, Where, F1) },
    run(Rest, W, S, F1, F).
goal(helper(Head), Rest, W, S, F0, F) -->
    (   { arg(1, W, RuleSet), RuleSet:timeless(Head) }
    ->  { natively(helper(Head), W, F0, F1) },
        [test(Head)]
    ;   scoped([clauses(Head)], W, F0, F1)
    ),
    run(Rest, W, S, F1, F).
goal(clauses(Call), Rest, W, S, F0, F) -->
    { arg(1, W, RuleSet),
      functor(Call, Name, Arity),
      functor(Head, Name, Arity),
      RuleSet:helper(Head, Body),
      match(Call, Head, F0, F1)
    },
    run([Body|Rest], W, S, F1, F).
goal(builtin(Goal), Rest, W, S, F0, F) -->
    { (   Goal = (A = B) -> match(A, B, F0, F1) ; natively(builtin(Goal), W, F0, F1) ) },
    run(Rest, W, S, F1, F).
goal(arith(Operator, Left, Right), Rest, W, S, F0, F) -->
    { natively(arith(Operator, Left, Right), W, F0, F1), Test =.. [Operator, Left, Right] },
    [test(Test)],
    run(Rest, W, S, F1, F).
goal(reduce(Operation, List, Result), Rest, W, S, F0, F) -->
    { natively(reduce(Operation, List, Result), W, F0, F1) },
    run(Rest, W, S, F1, F).
goal(collect(Operation, Template, Goal, Result), Rest, W, S, F0, F) -->
    { (   listed(W, Template, Goal, F0, Found)
      ->  pairs_keys_values(Found, Items, AllGrounds),
          append(AllGrounds, Counted),
          collected(Operation, Items, F0, Value, F1)
      ;   crowd_value(W, Operation, Template, Goal, Value),
          goal_source(collect(Operation, Template, Goal, Value), Source),
          copy_term(Source, Total),
          Counted = [test(Total)],
          F1 = F0
      ),
      match(Result, Value, F1, F2)
    },
    each(Counted),
    run(Rest, W, S, F2, F).

% Fails for a crowd in a timeline, whose members would swamp the grounds of every outcome.
listed(World, Template, Goal, F0, Found) :-
    Solve = scoped([Goal], World, F0, Where, Grounds, []),
    (   World = recalled(_, _)
    ->  crowd(Size),
        findall((Template-Where)-Grounds, limit(Size, Solve), Found),
        \+ length(Found, Size)
    ;   findall((Template-Where)-Grounds, Solve, Found)
    ).

crowd_value(World, Operation, Template, Goal, Value) :-
    arg(1, World, RuleSet),
    Question = crowd(Operation, Template, Goal),
    (   Operation == sum, tallied_sum(RuleSet, Goal, Template, Sum)
    ->  Value = Sum
    ;   known_answer(Question, Known)
    ->  Value = Known
    ;   findall(Template, solve(World, Goal, _, _), Items),
        reduce(Operation, Items, Value),
        keep_answer(Question, Value)
    ).

each(Items, List, Rest) :-
    append(Items, Rest, List).

absent(fail) --> !.
absent(or(A, B)) --> !, absent(A), absent(B).
absent(builtin(_)) --> !.
absent(Goal) --> { goal_source(Goal, Source), copy_term(Source, Copy) }, [absent(Copy)].

natively(Goal, World, F0, F) :-
    (   unread_doubts(Goal, Doubts)
    ->  frozen_copy(Goal, Tag),
        (   Goal = arith(is, Result, _), var(Result)
        ->  F = F0
        ;   opaque(Tag, Doubts, Succeeds),
            both(F0, Succeeds, F)
        ),
        term_variables(Goal, Results),
        foldl(unread_result(Doubts, Tag), Results, 1, _)
    ;   F = F0,
        arg(1, World, RuleSet),
        native_goal(Goal, Body),
        RuleSet:Body
    ).

unread_result(Doubts, Tag, '$unread'(Doubts, Hash-Index), Index, Next) :-
    variant_sha1(Tag, Hash),
    Next is Index + 1.

% Value is the aggregate of the Items that are there, where F holds.
collected(Operation, Items, F0, Value, F) :-
    pairs_keys_values(Items, Templates, Formulas),
    (   Operation \== bag, Operation \== set, unread_doubts(Templates, Behind)
    ->  doubts(Formulas, Others),
        append(Behind, Others, Doubts),
        unknown_aggregate(Operation, Items, Doubts, Value),
        F = F0
    ;   maplist(==(F0), Formulas)
    ->  F = F0,
        reduce(Operation, Templates, Value)
    ;   selections(Operation, Items, F0, States)
    ->  member(Kept-F, States),
        reduce(Operation, Kept, Value)
    ;   doubts(Formulas, Doubts),
        unknown_aggregate(Operation, Items, Doubts, Value),
        F = F0
    ).

unknown_aggregate(Operation, Items, Doubts, Value) :-
    note_unread,
    unread_result(Doubts, Operation-Items, Value, 0, _).

% Fails if the selections are too many to list.
selections(Operation, Items, F0, States) :-
    pairs_values(Items, Formulas),
    doubts(Formulas, Doubts),
    length(Doubts, Count),
    max_unknowns(Most),
    (   memberchk(Operation, [bag, set])
    ->  Count =< Most,
        reverse(Items, Backwards),
        foldl(branch(list), Backwards, [[]-F0], States)
    ;   (   Count > Most
        ->  length(Items, Length), Room is min(1_000, 12_000 // Length)
        ;   Room = inf
        ),
        % A formula grows cheaply at its top, and the order is nothing to whole numbers.
        (   forall(member(Template-_, Items), integer(Template))
        ->  reverse(Items, Ordered)
        ;   Ordered = Items
        ),
        foldl(merging_branch(Operation, Room), Ordered, [[]-F0], States)
    ).

merging_branch(Operation, Room, Item, States0, States) :-
    branch(Operation, Item, States0, Branched),
    merged(Branched, States),
    length(States, Count),
    Count =< Room.

branch(Operation, Template-Where, States0, States) :-
    negation(Where, Elsewhere),
    foldl(split_state(Operation, Template, Where, Elsewhere), States0, States, []).

split_state(Operation, Template, Where, Elsewhere, Kept-Formula) -->
    { both(Formula, Where, With), both(Formula, Elsewhere, Without) },
    (   { With == 0 } -> [] ; { extended(Operation, Kept, Template, More) }, [More-With] ),
    (   { Without == 0 } -> [] ; [Kept-Without] ).

extended(list, Kept, Template, [Template|Kept]) :- !.
extended(Operation, Kept, Template, [Summary]) :-
    append(Kept, [Template], Items),
    reduce(Operation, Items, Result),
    (   compound(Result)
    ->  Result =.. [_, Value, Witness], Summary = Value-Witness
    ;   Summary = Result
    ).
