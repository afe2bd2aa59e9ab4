:- module(normas_emitter,
          [ event_key/2, emit/5, emit_reaction/8, emit_filter/8, compile_terms/7, own_head/2 ]).

/** <module> Add generated clauses to a book */

:- use_module(library(lists)).
:- use_module(analysis).
:- use_module(book).
:- use_module(native).

%!  event_key(+Event, -Key) is det.
%   Key is the shape of Event. Echoes of different norms differ in shape.
event_key(Event, Key) :-
    functor(Event, Name, Arity),
    functor(Key, Name, Arity),
    (   ( Name == violated ; Name == fulfilled ) -> arg(1, Event, Id), arg(1, Key, Id) ; true ).

%!  emit(+Book, +Head, +Before, +Goal, +After) is det.
%   Add Head :- Before, Goal, After, and have the events that Goal reads stored.
emit(Book, Head, Before, Goal, After) :-
    compiled(Book, Goal, Body),
    assertz(Book:(Head :- Before, Body, After)).

compiled(Book, Goal, Body) :-
    forall(reads(Book, Goal, lit(event, Event)), record_event(Book, Event)),
    native_goal(Goal, Body).

record_event(Book, Event) :-
    event_key(Event, Key),
    (   ground(Key), Book:recorded_event(Key) -> true ; assertz(Book:recorded_event(Key)) ).

%!  emit_reaction(+Book, +Phase, +Rule, +Before, +Event, +Goal, +After, +Result) is det.
%   In Phase, Rule yields Result for each Event and each solution of Goal.
emit_reaction(Book, Phase, Rule, Before, Event, Goal, After, Result) :-
    event_key(Event, Key),
    assertz(Book:reaction(Key, Phase, Rule)),
    compiled(Book, Goal, Body),
    assertz(Book:(scan(Rule, Events, Results) :-
                      Before, findall(Result, ( lists:member(Event, Events), Body, After ), Results))).

%!  emit_filter(+Book, +Phase, +Rule, +Before, +Event, +Goal, +After, +Result) is det.
%   As emit_reaction/8, with only the first solution for each event. That needs no
%   findall/3, which would cost as much as a simple rule does.
emit_filter(Book, Phase, Rule, Before, Event, Goal, After, Result) :-
    event_key(Event, Key),
    assertz(Book:reaction(Key, Phase, Rule)),
    compiled(Book, Goal, Body),
    format(atom(Name), 'filter ~q', [Rule]),
    term_variables(Before, Shared),
    Start =.. [Name, Events, Shared, Results],
    Done =.. [Name, [], _, []],
    Next =.. [Name, [First|Others], Shared, Found],
    Again =.. [Name, Others, Shared, Rest],
    own_head(Book, Done),
    assertz(Book:(scan(Rule, Events, Results) :- Before, Start)),
    assertz(Book:Done),
    assertz(Book:(Next :- ( First = Event, Body, After -> Found = [Result|Rest] ; Found = Rest ), Again)).

%!  compile_terms(+Book, +Id, +Which, +Item, +Before, +Goal, +Terms) is det.
%   Terms are the sanctions or rewards for Item, with their variables bound by Goal.
compile_terms(Book, Id, Which, Item, Before, Goal, Terms) :-
    (   ground(Terms)
    ->  list_to_set(Terms, Distinct),
        assertz(Book:fixed_terms(Id, Which, Distinct))
    ;   emit(Book, terms(Id, Which, Item, Index, Term), Before, Goal, lists:nth1(Index, Terms, Term))
    ).

%!  own_head(+Book, +Head) is det.
%   Give Book the table that Head belongs to.
own_head(Book, Head) :-
    functor(Head, Name, Arity),
    own(Book, Name/Arity).
