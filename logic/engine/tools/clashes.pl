:- module(normas_clashes, [ clash/2, unordered/3, not_outranking/3 ]).

/** <module> Find opposing norms that can both apply while neither outranks the other

Candidate situations are built from the two norms' own conditions, with numbers
drawn from around the constants that they mention. The solver then confirms one.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(solution_sequences)).
:- use_module('../common/language').
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module('../load/native').
:- use_module('../load/norm_body').
:- use_module('../load/principles').
:- use_module('../situation/defeat').
:- use_module('../situation/situation').
:- use_module('../situation/solver').
:- use_module('../situation/world').

%!  clash(+RuleSet, -Clash) is nondet.
%   Clash is clash(Norm1, Norm2, Content, Situation, Certainty, Winner). Certainty is
%   `possible` if a count or the clock kept the situation from being confirmed.
%   Winner is the more specific norm, or stays unbound.
clash(RuleSet, clash(First, Second, Content, Situation, Certainty, Winner)) :-
    unordered(RuleSet, First, Second),
    RuleSet:norm(First, _, _, Content, _),
    (   RuleSet:norm(Second, _, duty, Left, Body)
    ->  duty_identity(Body, Identity),
        \+ \+ covers_duty(RuleSet, First, Left, Identity)
    ;   true
    ),
    (   more_specific(RuleSet, First, Second) -> Winner = First
    ;   more_specific(RuleSet, Second, First) -> Winner = Second
    ;   true
    ),
    once(( member(Certainty, [confirmed, possible]),
           witness(Certainty, RuleSet, First, Second, Content, Situation)
         )).

%!  unordered(+RuleSet, -First, -Second) is nondet.
%   The two norms oppose each other on some action or fact, and neither outranks the other.
unordered(RuleSet, First, Second) :-
    RuleSet:norm(First, Modality, _, Content, _),
    memberchk(Modality, [forbidden, exempt]),
    opposes(Modality, Opposite),
    RuleSet:regulates(Content, Opposite, Second),
    \+ outranks(RuleSet, First, Second),
    \+ outranks(RuleSet, Second, First).

%!  not_outranking(+RuleSet, +Norm, -Other) is nondet.
%   Other could oppose Norm, and does not outrank it.
not_outranking(RuleSet, Norm, Other) :-
    RuleSet:norm(Norm, Modality, _, Content, _),
    opposes(Modality, Opposite),
    RuleSet:regulates(Content, Opposite, Other),
    \+ outranks(RuleSet, Other, Norm).

covers_duty(RuleSet, Norm, Content, Identity) :-
    RuleSet:norm(Norm, _, _, Pattern, _),
    term_variables(Content, Variables),
    exclude(holds_variable(Identity), Variables, Left),
    copy_variables(Identity, Content-Left, Pattern-Matched),
    is_set(Matched),
    maplist(var, Matched),
    \+ ( member(Variable, Matched), holds_variable(Identity, Variable) ),
    numbervars(Identity, 0, _),
    covers(RuleSet, Norm, Content).

condition(RuleSet, Norm, Content, and(On, Applies)) :-
    RuleSet:norm(Norm, _, _, Content, Body),
    body_on(Body, On),
    body_applies(Body, Applies).

witness(Certainty, RuleSet, First, Second, Content, Situation) :-
    condition(RuleSet, First, Content, Goal1),
    condition(RuleSet, Second, Content, Goal2),
    (   example_of(Certainty, RuleSet, Content, and(Goal2, Goal1), Situation)
    ;   % A duty outlives its condition, so the other norm may apply only later.
        RuleSet:norm(Second, _, duty, _, Body),
        ( body_within(Body, Within), Within \== 0 ; \+ body_by(Body, fail) ),
        example_of(Certainty, RuleSet, Content, Goal2, Opening),
        Goal2 = and(_, and(_, StillOpen)),
        example_of(Certainty, RuleSet, Content, and(Goal1, StillOpen), Later),
        append(Opening, [later|Later], Situation)
    ).

example_of(Certainty, RuleSet, Content, Goal, Situation) :-
    (   Certainty == possible
    ->  once(( reads(RuleSet, Goal, Leaf), ( Leaf = now(_) ; Leaf = aggregate ) ))
    ;   true
    ),
    within_inferences(2_000_000, candidate(Certainty, RuleSet, Content, Goal, Situation), finished).

candidate(Certainty, RuleSet, Content, Goal, Situation) :-
    limit(200, assumed(Goal, RuleSet, 4, Assumptions, [])),
    partition(subsumes_term(arith(_, _, _)), Assumptions, Sums, Others),
    findall(Number, ( sub_term(Number, Sums), number(Number) ), Constants),
    convlist(stated, Others, Terms),
    limit(500, give_numbers(Sums, RuleSet, Constants)),
    term_variables(Content-Terms, Unnamed),
    name_agents(Unnamed),
    sort(Terms, Situation),
    findall(Agent, ( member(agent(Agent), Others) ; member(Term, [Content|Terms]), compound(Term),
                     arg(1, Term, Agent) ), Agents),
    enter_situation(RuleSet, given(Situation, [], Agents), Events),
    set_possible(event, Events),
    (   Certainty == confirmed -> Check = Goal ; without_clock_and_counts(RuleSet, Goal, Check) ),
    catch(guarded(query, 0, satisfied(situation(RuleSet), Check, 1)), rule_error(_, _), fail).

stated(lit(_, Term), Term).

% What would have to be so for a goal to hold. What must not be so is left to the check.
assumed(and(A, B), RuleSet, Depth) --> !, assumed(A, RuleSet, Depth), assumed(B, RuleSet, Depth).
assumed(or(A, B), RuleSet, Depth) -->
    !,
    ( assumed(A, RuleSet, Depth) ; assumed(B, RuleSet, Depth) ).
assumed(scope(A), RuleSet, Depth) --> !, assumed(A, RuleSet, Depth).
assumed(ite(A, B, C), RuleSet, Depth) --> !, assumed(or(and(A, B), and(not(A), C)), RuleSet, Depth).
assumed(not(A), RuleSet, Depth) --> !, denied(A, RuleSet, Depth).
assumed(helper(Head), RuleSet, Depth) -->
    !,
    (   { Depth > 0 }
    ->  { Deeper is Depth - 1, RuleSet:helper(Head, Body) },
        assumed(Body, RuleSet, Deeper)
    ;   []
    ).
assumed(builtin(A = B), _, _) --> !, { A = B }.
assumed(builtin(Goal), _, _) -->
    { ( Goal = member(Item, List) ; Goal = memberchk(Item, List) ), is_list(List) },
    !,
    { member(Item, List) }.
assumed(builtin(between(Low, High, X)), _, _) --> !, [arith(>=, X, Low), arith(=<, X, High)].
assumed(builtin(A == B), _, _) --> !, { A = B }.
assumed(collect(_, _, Goal, _), RuleSet, Depth) -->
    !,
    ( [] ; { copy_term(Goal, Other) }, assumed(Other, RuleSet, Depth) ).
assumed(fail, _, _) --> !, { fail }.
assumed(Goal, _, _) --> [Goal].

denied(not(A), RuleSet, Depth) --> !, assumed(A, RuleSet, Depth).
denied(or(A, B), RuleSet, Depth) --> !, denied(A, RuleSet, Depth), denied(B, RuleSet, Depth).
denied(and(A, B), RuleSet, Depth) -->
    !,
    ( denied(A, RuleSet, Depth) ; assumed(A, RuleSet, Depth), denied(B, RuleSet, Depth) ).
denied(arith(Operator, A, B), _, _) -->
    { memberchk(Operator-Opposite,
                [(<)-(>=), (>)-(=<), (=<)-(>), (>=)-(<), (=:=)-(=\=), (=\=)-(=:=)]) },
    !,
    [arith(Opposite, A, B)].
denied(helper(Head), RuleSet, Depth) -->
    { Depth > 0, findall(Head-Body, RuleSet:helper(Head, Body), [Copy-Body]), Copy =@= Head },
    !,
    { Copy = Head, Deeper is Depth - 1 },
    denied(Body, RuleSet, Deeper).
denied(_, _, _) --> [].

give_numbers([], _, _).
give_numbers([arith(Operator, Left, Right)|Sums], RuleSet, Constants) :-
    (   Operator == (is) -> term_variables(Right, Free) ; term_variables(Left-Right, Free) ),
    maplist(near([1|Constants]), Free),
    native_goal(arith(Operator, Left, Right), Test),
    catch(RuleSet:Test, error(_, _), fail),
    give_numbers(Sums, RuleSet, Constants).

near(Constants, Number) :-
    member(Offset, [1, 0, -1, 0.5, 1000]),
    member(Constant, Constants),
    Number is Constant + Offset.

name_agents(Variables) :-
    foldl(name_agent, Variables, 0, _).

name_agent(Name, Index, Next) :-
    Next is Index + 1,
    (   nth0(Index, [ann, bob, cy, di], Name) -> true ; atom_concat(agent, Next, Name) ).

without_clock_and_counts(RuleSet, Goal, Check) :-
    conjuncts(Goal, Goals),
    exclude(hard_to_arrange(RuleSet), Goals, Plain),
    conjunction(Plain, Check).

hard_to_arrange(_, arith(_, _, _)) :- !.
hard_to_arrange(RuleSet, Goal) :-
    reads(RuleSet, Goal, Leaf),
    ( Leaf = now(_) ; Leaf = aggregate ),
    !.
