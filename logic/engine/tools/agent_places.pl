:- module(normas_agent_places, [ agent_places/2 ]).

/** <module> Where a sanction or a reward holds an agent, whose number is no amount */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../common/rule_set').
:- use_module('../load/goals').
:- use_module('../load/norm_body').

helper_depth(5).

%!  agent_places(+RuleSet, -Patterns) is det.
%   Patterns has Norm-Term for each sanction or reward that may hold an agent. In Term, an
%   agent is '$agent', and a variable is any other value.
%
%   ```
%   ?- load_rule_set(["action(rob(A, B), \"{A} robbed {B}.\").
%                      norm(n, forbidden(rob(_, B)), [sanction(repay(B, 30))])."], R),
%      agent_places(R, Patterns).
%   Patterns = [n-repay('$agent', 30)].
%   ```
agent_places(RuleSet, Patterns) :-
    findall(Norm-Term, pattern(RuleSet, Norm, Term), Patterns).

pattern(RuleSet, Norm, Pattern) :-
    RuleSet:norm(Norm, _, _, Content, Body),
    body_sanctions(Body, Sanctions),
    body_rewards(Body, Rewards),
    ( member(Term, Sanctions) ; member(Term, Rewards) ),
    \+ ground(Term),
    body_trigger(Body, Trigger),
    body_done(Body, lit(content, Content), Done),
    helper_depth(Depth),
    marked(RuleSet, Depth, and(Done, Trigger), Term, Pattern),
    once(( sub_term(Part, Pattern), Part == '$agent' )).

% Marked is Term with what Goal may give its variables, as far as that tells of agents.
marked(RuleSet, Depth, Goal, Term, Marked) :-
    (   var(Term)
    ->  findall(Value, source(RuleSet, Depth, Goal, Term, Value), Values),
        (   Values == [] -> true ; sort(Values, Distinct), member(Marked, Distinct) )
    ;   Term =.. [Name|Arguments],
        maplist(marked(RuleSet, Depth, Goal), Arguments, Parts),
        Marked =.. [Name|Parts]
    ).

source(RuleSet, Depth, Goal, Variable, Value) :-
    Depth > 0,
    Deeper is Depth - 1,
    part(Goal, Part),
    (   agent_in(RuleSet, Part, Agent), Agent == Variable
    ->  Value = '$agent'
    ;   alias(Part, Goal, Alias, Other), Alias == Variable
    ->  marked(RuleSet, Deeper, Goal, Other, Value)
    ;   Part = helper(Call),
        compound(Call),
        arg(Place, Call, Argument),
        Argument == Variable,
        functor(Call, Name, Arity),
        functor(Head, Name, Arity),
        RuleSet:helper(Head, Body),
        arg(Place, Head, Parameter),
        ( Body \== true -> true ; \+ ground(Parameter) ),
        findall(Position, given_an_agent(RuleSet, Goal, Call, Position), Positions),
        foldl(as_agent(Head), Positions, Body, Known),
        marked(RuleSet, Deeper, Known, Parameter, Value)
    ),
    nonvar(Value),
    \+ ( atomic(Value), Value \== '$agent' ).

given_an_agent(RuleSet, Goal, Call, Position) :-
    arg(Position, Call, Argument),
    once(( part(Goal, Part), agent_in(RuleSet, Part, Agent), Agent == Argument )).

as_agent(Head, Position, Body, and(agent(Parameter), Body)) :-
    arg(Position, Head, Parameter).

part(Goal, Goal).
part(Goal, Part) :-
    goal_parts(Goal, Parts),
    member(Inner, Parts),
    part(Inner, Part).

agent_in(_, agent(Agent), Agent).
agent_in(RuleSet, lit(_, Term), Agent) :-
    (   RuleSet:argument_types(Term, Types)
    ->  nth1(Place, Types, agent),
        arg(Place, Term, Agent)
    ;   agent_of(RuleSet, Term, Agent)
    ;   arg(3, Term, Content),
        nonvar(Content),
        agent_in(RuleSet, lit(content, Content), Agent)
    ).

alias(builtin(One = Other), _, One, Other).
alias(builtin(Other = One), _, One, Other).
alias(builtin(member(Item, List)), Goal, Item, Template) :-
    part(Goal, collect(_, Template, _, Result)),
    Result == List.
