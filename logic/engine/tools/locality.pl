:- module(normas_locality, [ locality/2 ]).

/** <module> How far a rule set's verdicts reach, so that a question need read no more than that

Both tests err on the safe side: a rule that they cannot follow fails them.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(ordsets)).
:- use_module('../common/rule_set').
:- use_module('../load/goals').
:- use_module('../load/norm_body').

unfolding_depth(5).

%!  locality(+RuleSet, -Locality) is det.
%   Locality is locality(Connected, Anonymous, Identities).
%   Connected is true if what happens to an agent depends only on agents who are linked to it
%   by a chain of facts and events. Anonymous is true if swapping agents' names swaps their
%   outcomes. Identities has Norm-Places for each duty: where its identity holds agents.
%
%   ```
%   ?- load_rule_set(["action(a(X), \"{X}\"). norm(n, forbidden(a(ann)))."], R), locality(R, L).
%   L = locality(false, false, []).
%   ```
locality(RuleSet, locality(Connected, Anonymous, Identities)) :-
    truth(forall(rule(RuleSet, Rule), ( flat(RuleSet, Rule, Flat), connected(RuleSet, Flat) )),
          Connected),
    truth(forall(rule(RuleSet, Rule), ( flat(RuleSet, Rule, Flat), anonymous(RuleSet, Flat) )),
          Anonymous),
    findall(Id-Places, identity_places(RuleSet, Id, Places), Identities).

truth(Goal, Truth) :-
    (   call(Goal) -> Truth = true ; Truth = false ).

% Start says which of the head's agents a rule is followed from: all of them together, as for
% an act that has been done; the first, as for a duty; or each by itself, as for an effect.
rule(RuleSet, rule(Start, Content, and(Trigger, not(Exceptions)), Values)) :-
    RuleSet:norm(_, _, Form, Content, Body),
    (   memberchk(Form, [act, state]) -> Start = all ; Start = first ),
    body_trigger(Body, Trigger),
    body_unless(Body, Unless),
    body_by(Body, By),
    body_such_that(Body, SuchThat),
    Exceptions = or(Unless, or(By, SuchThat)),
    body_sanctions(Body, Sanctions),
    body_rewards(Body, Rewards),
    body_within(Body, Within),
    Values = [Sanctions, Rewards, Within].
rule(RuleSet, rule(each, Fact, and(lit(event, Event), If), Steps)) :-
    RuleSet:effect(Event, Change, If, _),
    (   Change = start(Fact, Steps) -> true ; Change = stop(Fact), Steps = inf ).
rule(RuleSet, rule(each, Derived, and(lit(event, Event), If), [])) :-
    RuleSet:derives(Event, Derived, If, _).

% Helpers are written out, and variables are numbered so that they can be kept in sets.
flat(RuleSet, rule(Start, Head, Goal, Values), rule(Start, Head, Flat, Values)) :-
    unfolding_depth(Depth),
    unfolded(RuleSet, Depth, Goal, Flat),
    numbervars(Head-Flat-Values, 0, _).

unfolded(RuleSet, Depth, helper(Head), Flat) :-
    !,
    (   RuleSet:timeless(Head)
    ->  Flat = builtin(Head)
    ;   Depth > 0,
        Deeper is Depth - 1,
        functor(Head, Name, Arity),
        functor(Any, Name, Arity),
        findall(Any-Body, RuleSet:helper(Any, Body), Clauses),
        maplist(called(Head), Clauses, Bodies),
        disjunction(Bodies, Either),
        unfolded(RuleSet, Deeper, Either, Flat)
    ).
unfolded(RuleSet, Depth, collect(Operation, Template, Goal, Result), Flat) :-
    !,
    unfolded(RuleSet, Depth, Goal, Inner),
    % A list shows the order of its solutions, as a goal that takes the first of them does.
    (   Operation == bag -> Tried = ite(Inner, true, true) ; Tried = Inner ),
    Flat = and(not(Tried), builtin(collect(Operation, Template, Result))).
unfolded(RuleSet, Depth, Goal, Flat) :-
    (   goal_parts(Goal, Parts)
    ->  maplist(unfolded(RuleSet, Depth), Parts, FlatParts),
        Goal =.. [Name|_],
        Flat =.. [Name|FlatParts]
    ;   Flat = Goal
    ).

% A parameter that is a variable of its own takes the argument, and any other is matched with it.
called(Call, Head-Body, and(Matches, Body)) :-
    Call =.. [_|Arguments],
    Head =.. [_|Parameters],
    maplist(is_own(Head), Parameters, Owns),
    maplist(passed, Owns, Parameters, Arguments, Goals),
    conjunction(Goals, Matches).

is_own(Head, Parameter, Own) :-
    truth(( var(Parameter), occurrences_of_var(Parameter, Head, 1) ), Own).

passed(true, Argument, Argument, true).
passed(false, Parameter, Argument, builtin(Parameter = Argument)).

%   parts(+RuleSet, +Term, -Agents, -Values) splits the arguments of a fact or an event.
parts(RuleSet, Term, Agents, Values) :-
    Term =.. [_|Arguments],
    (   RuleSet:argument_types(Term, Types)
    ->  foldl(sorted_argument, Types, Arguments, Agents-Values, []-[])
    ;   Arguments = [_, Agent, Content]
    ->  (   ( var(Content) ; Content = '$VAR'(_) )
        ->  Agents = [Agent], Values = [Agent]  % the content holds the agent's name
        ;   parts(RuleSet, Content, More, Values), Agents = [Agent|More]
        )
    ;   Arguments = [_|Agents],
        Values = []
    ).

sorted_argument(Type, Argument, Agents0-Values0, Agents-Values) :-
    (   Type == agent
    ->  Agents0 = [Argument|Agents], Values0 = Values
    ;   Agents0 = Agents, Values0 = [Argument|Values]
    ).

agents(RuleSet, Term, Agents) :-
    parts(RuleSet, Term, Listed, _),
    sort(Listed, Agents).

is_variable('$VAR'(_)).

connected(RuleSet, rule(Start, Head, Goal, _)) :-
    parts(RuleSet, Head, [First|Others], _),
    agent_of(RuleSet, Head, First),
    maplist(is_variable, [First|Others]),
    forall(anchors(Start, [First|Others], Anchors), anchored(RuleSet, Anchors, Goal)),
    (   Start == all -> Bound = [First|Others] ; Bound = [] ),
    ignores_order(RuleSet, Bound, Goal).

% Goal never takes the first agent that fits, which would depend on whose facts are older.
ignores_order(RuleSet, Bound, and(A, B)) :-
    !,
    ignores_order(RuleSet, Bound, A),
    findall(Agent, surely_names(RuleSet, A, Agent), Named, Bound),
    ignores_order(RuleSet, Named, B).
ignores_order(RuleSet, Bound, Goal) :-
    forall(( Goal = ite(If, _, _), flat_leaf(If, Leaf), leaf_agent(RuleSet, Leaf, Agent) ),
           memberchk(Agent, Bound)),
    forall(( goal_parts(Goal, Parts), member(Part, Parts) ), ignores_order(RuleSet, Bound, Part)).

anchors(all, Agents, Anchors) :- sort(Agents, Anchors).
anchors(first, [First|_], [First]).
anchors(each, Agents, [Agent]) :- member(Agent, Agents).

% Every fact or event that Goal reads is about nobody, or about someone who is linked to Anchors.
anchored(RuleSet, Anchors0, Goal) :-
    closure(RuleSet, Goal, Anchors0, Anchors),
    (   Goal = lit(_, Term)
    ->  agents(RuleSet, Term, Agents),
        ( Agents == [] -> true ; ord_intersect(Agents, Anchors) )
    ;   Goal = agent(Agent)
    ->  ord_memberchk(Agent, Anchors)
    ;   Goal = and(_, _)
    ->  conjuncts(Goal, Goals),
        in_order(Goals, RuleSet, Anchors0, Anchors)
    ;   Goal = ite(If, Then, Else)
    ->  maplist(anchored(RuleSet, Anchors0), [If, and(If, Then), Else])
    ;   goal_parts(Goal, Parts)
    ->  maplist(anchored(RuleSet, Anchors0), Parts)
    ;   Goal \== cut
    ).

% A later goal links the agents of an earlier fact or event, but not those of an earlier
% negation, which has by then been tried for anyone.
in_order([], _, _, _).
in_order([Goal|Goals], RuleSet, Before, Whole) :-
    (   ( Goal = lit(_, _) ; Goal = agent(_) )
    ->  anchored(RuleSet, Whole, Goal)
    ;   anchored(RuleSet, Before, Goal)
    ),
    findall(Agent, surely_names(RuleSet, Goal, Agent), Found),
    sort(Found, Named),
    ord_intersection(Named, Whole, Linked),
    ord_union(Before, Linked, After),
    in_order(Goals, RuleSet, After, Whole).

surely_names(RuleSet, lit(_, Term), Agent) :- agents(RuleSet, Term, Agents), member(Agent, Agents).
surely_names(RuleSet, and(A, B), Agent) :- member(Goal, [A, B]), surely_names(RuleSet, Goal, Agent).
surely_names(RuleSet, or(A, B), Agent) :-
    surely_names(RuleSet, A, Agent),
    surely_names(RuleSet, B, Agent).

closure(RuleSet, Goal, Anchors0, Anchors) :-
    linked(RuleSet, Goal, Anchors0, Anchors1),
    (   Anchors1 == Anchors0 -> Anchors = Anchors0 ; closure(RuleSet, Goal, Anchors1, Anchors) ).

linked(RuleSet, Goal, Anchors0, Anchors) :-
    (   Goal = lit(_, Term), agents(RuleSet, Term, Agents), ord_intersect(Agents, Anchors0)
    ->  include(is_variable, Agents, Variables),
        ord_union(Anchors0, Variables, Anchors)
    ;   Goal = and(A, B)
    ->  foldl(linked(RuleSet), [A, B], Anchors0, Anchors)
    ;   Goal = or(A, B)
    ->  linked(RuleSet, A, Anchors0, Left),
        linked(RuleSet, B, Anchors0, Right),
        ord_intersection(Left, Right, Anchors)
    ;   Anchors = Anchors0
    ).

anonymous(RuleSet, rule(_, Head, Goal, Values)) :-
    findall(Leaf, flat_leaf(and(lit(head, Head), Goal), Leaf), Leaves),
    findall(Agent, ( member(Leaf, Leaves), leaf_agent(RuleSet, Leaf, Agent) ), Agents),
    maplist(is_variable, Agents),
    \+ ( ( member(Leaf, Leaves), leaf_values(RuleSet, Agents, Leaf, Used) ; Used = Values ),
         member(Agent, Agents),
         contains_term(Agent, Used)
       ).

flat_leaf(Goal, Leaf) :-
    (   goal_parts(Goal, Parts) -> member(Part, Parts), flat_leaf(Part, Leaf) ; Leaf = Goal ).

leaf_agent(RuleSet, lit(_, Term), Agent) :- agents(RuleSet, Term, Agents), member(Agent, Agents).
leaf_agent(_, agent(Agent), Agent).

% What a goal treats as a value. To ask whether two agents are the same is to use neither name.
leaf_values(RuleSet, Agents, Leaf, Values) :-
    (   Leaf = lit(_, Term)
    ->  parts(RuleSet, Term, _, Values)
    ;   Leaf = builtin(Test), Test =.. [Name, A, B], memberchk(Name, [=, \=, ==, \==]),
        subset([A, B], Agents)
    ->  Values = []
    ;   Leaf \= agent(_),
        Values = Leaf
    ).

identity_places(RuleSet, Id, Places) :-
    RuleSet:norm(Id, _, duty, Content, Body),
    duty_identity(Body, Identity),
    body_trigger(Body, Trigger),
    flat(RuleSet, rule(first, Content, Trigger, Identity), rule(_, _, Flat, _)),
    findall(Place,
            ( nth0(Place, Identity, Variable),
              once(( flat_leaf(and(lit(head, Content), Flat), Leaf),
                     leaf_agent(RuleSet, Leaf, Variable)
                   ))
            ),
            Places).
