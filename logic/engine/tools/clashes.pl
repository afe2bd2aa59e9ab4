:- module(normas_clashes, [ clash/2 ]).

/** <module> Find opposing norms that can both apply while neither outranks the other

Candidate situations are built from the two norms' own conditions, with numbers
drawn from around the constants that they mention. The solver then confirms one.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(solution_sequences)).
:- use_module('../compile/analysis').
:- use_module('../compile/book').
:- use_module('../compile/duty_compiler').
:- use_module('../common/defeat').
:- use_module('../load/goals').
:- use_module('../load/language').
:- use_module('../common/limits').
:- use_module('../compile/native').
:- use_module('../situation/situation').
:- use_module('../situation/solver').
:- use_module('../situation/world').

%!  clash(+Book, -Clash) is nondet.
%   Clash is clash(Norm1, Norm2, Content, Situation, Certainty, Winner). Certainty is
%   `possible` if a count or the clock kept the situation from being confirmed.
%   Winner is the more specific norm, or stays unbound.
clash(Book, clash(First, Second, Content, Situation, Certainty, Winner)) :-
    Book:norm(First, Modality, _, Content, _),
    memberchk(Modality, [forbidden, exempt]),
    opposes(Modality, Opposite),
    Book:regulates(Content, Opposite, Second),
    \+ outranks(Book, First, Second),
    \+ outranks(Book, Second, First),
    (   Book:norm(Second, _, duty, Left, body(On, If, _, _, _, _, _))
    ->  duty_identity(On, If, Identity),
        \+ \+ covers_duty(Book, First, Left, Identity)
    ;   true
    ),
    (   more_specific(Book, First, Second) -> Winner = First
    ;   more_specific(Book, Second, First) -> Winner = Second
    ;   true
    ),
    once(( member(Certainty, [confirmed, possible]),
           witness(Certainty, Book, First, Second, Content, Situation)
         )).

covers_duty(Book, Norm, Content, Identity) :-
    Book:norm(Norm, _, _, Pattern, _),
    term_variables(Content, Variables),
    exclude(holds_variable(Identity), Variables, Left),
    copy_variables(Identity, Content-Left, Pattern-Matched),
    is_set(Matched),
    maplist(var, Matched),
    \+ ( member(Variable, Matched), holds_variable(Identity, Variable) ),
    numbervars(Identity, 0, _),
    covers(Book, Norm, Content).

condition(Book, Norm, Content, and(On, and(If, not(Unless)))) :-
    Book:norm(Norm, _, _, Content, body(On, If, Unless, _, _, _, _)).

witness(Certainty, Book, First, Second, Content, Situation) :-
    condition(Book, First, Content, Goal1),
    condition(Book, Second, Content, Goal2),
    (   example_of(Certainty, Book, Content, and(Goal2, Goal1), Situation)
    ;   % A duty outlives its condition, so the other norm may apply only later.
        Book:norm(Second, _, duty, _, body(_, _, _, Within, By, _, _)),
        ( Within \== 0 ; By \== fail ),
        example_of(Certainty, Book, Content, Goal2, Opening),
        Goal2 = and(_, and(_, StillOpen)),
        example_of(Certainty, Book, Content, and(Goal1, StillOpen), Later),
        append(Opening, [later|Later], Situation)
    ).

example_of(Certainty, Book, Content, Goal, Situation) :-
    (   Certainty == possible
    ->  once(( reads(Book, Goal, Leaf), ( Leaf = now(_) ; Leaf = aggregate ) ))
    ;   true
    ),
    within_inferences(2_000_000, candidate(Certainty, Book, Content, Goal, Situation), finished).

candidate(Certainty, Book, Content, Goal, Situation) :-
    limit(200, assumed(Goal, Book, 4, Assumptions, [])),
    partition(subsumes_term(arith(_, _, _)), Assumptions, Sums, Others),
    findall(Number, ( sub_term(Number, Sums), number(Number) ), Constants),
    convlist(stated, Others, Terms),
    limit(500, give_numbers(Sums, Book, Constants)),
    term_variables(Content-Terms, Unnamed),
    name_agents(Unnamed),
    sort(Terms, Situation),
    findall(Agent, ( member(agent(Agent), Others) ; member(Term, [Content|Terms]), compound(Term),
                     arg(1, Term, Agent) ), Agents),
    enter_situation(Book, given(Situation, [], Agents), Events),
    set_possible(event, Events),
    (   Certainty == confirmed -> Check = Goal ; without_clock_and_counts(Book, Goal, Check) ),
    catch(guarded(query, 0, satisfied(situation(Book), Check, 1)), rule_error(_, _), fail).

stated(lit(_, Term), Term).

% What would have to be so for a goal to hold. What must not be so is left to the check.
assumed(and(A, B), Book, Depth) --> !, assumed(A, Book, Depth), assumed(B, Book, Depth).
assumed(or(A, B), Book, Depth) --> !, ( assumed(A, Book, Depth) ; assumed(B, Book, Depth) ).
assumed(scope(A), Book, Depth) --> !, assumed(A, Book, Depth).
assumed(ite(A, B, C), Book, Depth) --> !, assumed(or(and(A, B), and(not(A), C)), Book, Depth).
assumed(not(A), Book, Depth) --> !, denied(A, Book, Depth).
assumed(helper(Head), Book, Depth) -->
    !,
    (   { Depth > 0 }
    ->  { Deeper is Depth - 1, Book:helper(Head, Body) },
        assumed(Body, Book, Deeper)
    ;   []
    ).
assumed(builtin(A = B), _, _) --> !, { A = B }.
assumed(builtin(Goal), _, _) -->
    { ( Goal = member(Item, List) ; Goal = memberchk(Item, List) ), is_list(List) },
    !,
    { member(Item, List) }.
assumed(builtin(between(Low, High, X)), _, _) --> !, [arith(>=, X, Low), arith(=<, X, High)].
assumed(builtin(A == B), _, _) --> !, { A = B }.
assumed(collect(_, _, Goal, _), Book, Depth) -->
    !,
    ( [] ; { copy_term(Goal, Other) }, assumed(Other, Book, Depth) ).
assumed(fail, _, _) --> !, { fail }.
assumed(Goal, _, _) --> [Goal].

denied(not(A), Book, Depth) --> !, assumed(A, Book, Depth).
denied(or(A, B), Book, Depth) --> !, denied(A, Book, Depth), denied(B, Book, Depth).
denied(and(A, B), Book, Depth) -->
    !,
    ( denied(A, Book, Depth) ; assumed(A, Book, Depth), denied(B, Book, Depth) ).
denied(arith(Operator, A, B), _, _) -->
    { memberchk(Operator-Opposite, [(<)-(>=), (>)-(=<), (=<)-(>), (>=)-(<), (=:=)-(=\=), (=\=)-(=:=)]) },
    !,
    [arith(Opposite, A, B)].
denied(helper(Head), Book, Depth) -->
    { Depth > 0, findall(Head-Body, Book:helper(Head, Body), [Copy-Body]), Copy =@= Head },
    !,
    { Copy = Head, Deeper is Depth - 1 },
    denied(Body, Book, Deeper).
denied(_, _, _) --> [].

give_numbers([], _, _).
give_numbers([arith(Operator, Left, Right)|Sums], Book, Constants) :-
    (   Operator == (is) -> term_variables(Right, Free) ; term_variables(Left-Right, Free) ),
    maplist(near([1|Constants]), Free),
    native_goal(arith(Operator, Left, Right), Test),
    catch(Book:Test, error(_, _), fail),
    give_numbers(Sums, Book, Constants).

near(Constants, Number) :-
    member(Offset, [1, 0, -1, 0.5, 1000]),
    member(Constant, Constants),
    Number is Constant + Offset.

name_agents(Variables) :-
    foldl(name_agent, Variables, 0, _).

name_agent(Name, Index, Next) :-
    Next is Index + 1,
    (   nth0(Index, [ann, bob, cy, di], Name) -> true ; atom_concat(agent, Next, Name) ).

without_clock_and_counts(Book, Goal, Check) :-
    conjuncts(Goal, Goals),
    exclude(hard_to_arrange(Book), Goals, Plain),
    conjunction(Plain, Check).

hard_to_arrange(_, arith(_, _, _)) :- !.
hard_to_arrange(Book, Goal) :-
    reads(Book, Goal, Leaf),
    ( Leaf = now(_) ; Leaf = aggregate ),
    !.

% Whatever meets Narrow's content and conditions meets Wide's, and not the reverse.
more_specific(Book, Narrow, Wide) :-
    implies(Book, Narrow, Wide),
    \+ implies(Book, Wide, Narrow).

implies(Book, Narrow, Wide) :-
    condition(Book, Narrow, Content, Goal1),
    numbervars(Content-Goal1, 0, _),
    conjuncts(Goal1, Given),
    condition(Book, Wide, Content, Goal2),
    conjuncts(Goal2, Needed),
    maplist(follows_from(Given), Needed),
    !.

follows_from(Given, Goal) :-
    member(Goal, Given).
follows_from(Given, arith(Operator, X, Bound)) :-
    number(Bound),
    member(arith(Other, X, Tighter), Given),
    number(Tighter),
    (   subset([Operator, Other], [>, >=])
    ->  Tighter > Bound
    ;   subset([Operator, Other], [<, =<]),
        Tighter < Bound
    ).
