:- module(normas_lint, [ warnings/2 ]).

/** <module> What loads, but is probably not what the author meant */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../compile/compiler').
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module('../load/norm_body').
:- use_module(clashes).
:- use_module(variables).

%!  warnings(+RuleSet, -Warnings) is det.
%   A warning is a clash/6 of clashes.pl, one of variables.pl, identity(Norm, What),
%   rescan(Norm), unbound_term(Norm, Term), never_stopped(Place, Fact, Others), for a
%   one_of fact, or unused(Name, Place), for a helper that nothing calls.
warnings(RuleSet, Warnings) :-
    compile_rule_set(RuleSet),
    findall(Warning, warning(RuleSet, Warning), Found),
    list_to_set(Found, Warnings).

warning(RuleSet, Clash) :-
    clash(RuleSet, Clash).
warning(RuleSet, identity(Norm, What)) :-
    RuleSet:norm(Norm, _, duty, _, Body),
    body_on(Body, On),
    body_if(Body, If),
    maybe_bound(On, Bound),
    unstable(If, RuleSet, Bound, What).
warning(RuleSet, rescan(Norm)) :-
    RuleSet:watch(now(_), Target),
    arg(1, Target, Norm).
warning(RuleSet, unbound_term(Norm, Term)) :-
    RuleSet:norm(Norm, _, _, Content, Body),
    body_trigger(Body, Trigger),
    (   body_sanctions(Body, Terms), Done = lit(content, Content)
    ;   body_rewards(Body, Terms), body_done(Body, lit(content, Content), Done)
    ),
    maybe_bound(and(Done, Trigger), Bound),
    member(Term, Terms),
    term_variables(Term, Variables),
    \+ maplist(holds_variable(Bound), Variables).
warning(RuleSet, Warning) :-
    variable_warning(RuleSet, Warning).
warning(RuleSet, never_stopped(Place, Fact, Lasting)) :-
    RuleSet:effect(_, start(Fact, _), _, Place),
    other_values(RuleSet, Fact, Others),
    exclude(has_effect(RuleSet, stop), Others, Lasting),
    % A value that no rule starts is the caller's to stop, unless the rules stop none at all.
    once(( Lasting == Others ; member(Other, Lasting), has_effect(RuleSet, start, Other) )).
warning(RuleSet, unused(Name, Place)) :-
    findall(Called/Arity, ( call_site(RuleSet, Head), functor(Head, Called, Arity) ), Found),
    sort(Found, Used),
    RuleSet:defined(Head, Place),
    functor(Head, Name, Arity),
    \+ memberchk(Name/Arity, Used).

% Others differ from Fact only in the choice that one of its one_of arguments makes.
other_values(RuleSet, Fact, Others) :-
    RuleSet:argument_types(Fact, Types),
    nth1(Position, Types, one_of(Choices)),
    Choices = [_, _|_],
    Fact =.. [Name|Arguments],
    nth1(Position, Arguments, Own, Rest),
    findall(Other,
            ( member(Choice, Choices),
              Choice \== Own,
              nth1(Position, Changed, Choice, Rest),
              Other =.. [Name|Changed]
            ),
            Others).

has_effect(RuleSet, stop, Fact) :- \+ \+ RuleSet:effect(_, stop(Fact), _, _).
has_effect(RuleSet, start, Fact) :- \+ \+ RuleSet:effect(_, start(Fact, _), _, _).

% Goal gives a variable that is not yet Bound a value from the clock or an aggregate.
unstable(Goal, RuleSet, Bound, What) :-
    (   Goal = and(A, B)
    ->  (   unstable(A, RuleSet, Bound, What)
        ;   maybe_bound(A, More),
            unstable(B, RuleSet, Bound-More, What)
        )
    ;   maybe_bound(Goal, Results),
        \+ maplist(holds_variable(Bound), Results),
        (   Goal \= collect(_, _, _, _), goal_parts(Goal, Parts)
        ->  member(Part, Parts),
            unstable(Part, RuleSet, Bound, What)
        ;   reads(RuleSet, Goal, Leaf),
            ( Leaf = now(_), What = now ; Leaf = aggregate, What = aggregate )
        )
    ).

call_site(RuleSet, Head) :-
    (   RuleSet:helper(_, Goal)
    ;   RuleSet:norm(_, _, _, _, Body),
        ( body_applies(Body, Goal) ; body_by(Body, Goal) ; body_such_that(Body, Goal) )
    ;   RuleSet:derives(_, _, Goal, _)
    ;   RuleSet:effect(_, _, Goal, _)
    ),
    leaf(Goal, helper(Head)).
