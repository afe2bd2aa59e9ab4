:- module(normas_lint, [ warnings/2 ]).

/** <module> What loads, but is probably not what the author meant */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../compile/analysis').
:- use_module(clashes).
:- use_module('../compile/compiler').
:- use_module('../load/goals').
:- use_module(variables).

%!  warnings(+Book, -Warnings) is det.
%   A warning is a clash/6 of clashes.pl, one of variables.pl, identity(Norm, What),
%   rescan(Norm), unbound_term(Norm, Term), never_stopped(Place, Fact, Others), for a
%   one_of fact, or unused(Name, Place), for a helper that nothing calls.
warnings(Book, Warnings) :-
    compile_book(Book),
    findall(Warning, warning(Book, Warning), Found),
    list_to_set(Found, Warnings).

warning(Book, Clash) :-
    clash(Book, Clash).
warning(Book, identity(Norm, What)) :-
    Book:norm(Norm, _, duty, _, body(On, If, _, _, _, _, _)),
    maybe_bound(On, Bound),
    unstable(If, Book, Bound, What).
warning(Book, rescan(Norm)) :-
    Book:watch(now(_), Target),
    arg(1, Target, Norm).
warning(Book, unbound_term(Norm, Term)) :-
    Book:norm(Norm, _, _, Content, body(On, If, _, _, _, Sanctions, Rewards)),
    maybe_bound(and(lit(content, Content), and(On, If)), Bound),
    ( member(Term, Sanctions) ; member(Term, Rewards) ),
    term_variables(Term, Variables),
    \+ maplist(holds_variable(Bound), Variables).
warning(Book, Warning) :-
    variable_warning(Book, Warning).
warning(Book, never_stopped(Place, Fact, Lasting)) :-
    Book:effect(_, start(Fact, _), _, Place),
    other_values(Book, Fact, Others),
    exclude(has_effect(Book, stop), Others, Lasting),
    % A value that no rule starts is the caller's to stop, unless the rules stop none at all.
    once(( Lasting == Others ; member(Other, Lasting), has_effect(Book, start, Other) )).
warning(Book, unused(Name, Place)) :-
    findall(Called/Arity, ( call_site(Book, Head), functor(Head, Called, Arity) ), Found),
    sort(Found, Used),
    Book:defined(Head, Place),
    functor(Head, Name, Arity),
    \+ memberchk(Name/Arity, Used).

% Others differ from Fact only in the choice that one of its one_of arguments makes.
other_values(Book, Fact, Others) :-
    Book:declared(Fact, _, _, _, Types, _),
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

has_effect(Book, stop, Fact) :- \+ \+ Book:effect(_, stop(Fact), _, _).
has_effect(Book, start, Fact) :- \+ \+ Book:effect(_, start(Fact, _), _, _).

% Goal gives a variable that is not yet Bound a value from the clock or an aggregate.
unstable(Goal, Book, Bound, What) :-
    (   Goal = and(A, B)
    ->  (   unstable(A, Book, Bound, What)
        ;   maybe_bound(A, More),
            unstable(B, Book, Bound-More, What)
        )
    ;   maybe_bound(Goal, Results),
        \+ maplist(holds_variable(Bound), Results),
        (   Goal \= collect(_, _, _, _), goal_parts(Goal, Parts)
        ->  member(Part, Parts),
            unstable(Part, Book, Bound, What)
        ;   reads(Book, Goal, Leaf),
            ( Leaf = now(_), What = now ; Leaf = aggregate, What = aggregate )
        )
    ).

call_site(Book, Head) :-
    (   Book:helper(_, Goal)
    ;   Book:norm(_, _, _, _, body(_, If, Unless, _, By, _, _)), Goal = and(If, and(Unless, By))
    ;   Book:derives(_, _, Goal, _)
    ;   Book:effect(_, _, Goal, _)
    ),
    leaf(Goal, helper(Head)).
