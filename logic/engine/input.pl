:- module(normas_input, [ table_input/3, listed_input/2 ]).

/** <module> A step's input, from Python's tables or from an example's list */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(language).

%!  table_input(+Tables, +Packed, -Input) is det.
%   Each table is [Mode, Name, Count, Columns], where Mode is event, start or stop.
%   A column is a list, or `packed`: the next Count of the names in Packed.
table_input(Tables, Packed, Input) :-
    (   Packed == "" -> Names = [] ; atomic_list_concat([_|Names], '\x1F\', Packed) ),
    foldl(table_group, Tables, Groups, Names, _),
    as_input(Groups, Input).

table_group([Mode, Name, Count, Columns], group(Mode, Key, Terms, Firsts), Names0, Names) :-
    foldl(column(Count), Columns, Cells, Names0, Names),
    length(Columns, Arity),
    functor(Key, Name, Arity),
    (   Cells = [Firsts|_] -> rows(Cells, Key, Terms) ; Firsts = [], Terms = [Key] ).

column(Count, Column, Cells, Names0, Names) :-
    (   Column == packed -> take(Count, Names0, Cells, Names) ; Cells = Column, Names = Names0 ).

take(Count, Names0, Cells, Names) :-
    length(Cells, Count),
    append(Cells, Names, Names0).

rows([Firsts|Others], Key, Terms) :-
    functor(Key, Name, Arity),
    skeletons(Firsts, Name, Arity, Terms),
    foldl(fill_column(Terms), Others, 2, _).

skeletons([], _, _, []).
skeletons([First|Firsts], Name, Arity, [Term|Terms]) :-
    functor(Term, Name, Arity),
    arg(1, Term, First),
    skeletons(Firsts, Name, Arity, Terms).

fill_column(Terms, Cells, Position, Next) :-
    fill(Cells, Terms, Position),
    Next is Position + 1.

fill([], [], _).
fill([Cell|Cells], [Term|Terms], Position) :-
    arg(Position, Term, Cell),
    fill(Cells, Terms, Position).

%!  listed_input(+Items, -Input) is det.
%   Items are events, start(Fact), stop(Fact) and tick.
listed_input(Items, Input) :-
    findall(Mode-Name/Arity-Term,
            ( member(Item, Items),
              Item \== tick,
              (   Item =.. [Mode, Term], memberchk(Mode, [start, stop])
              ->  true
              ;   Mode = event, Term = Item
              ),
              functor(Term, Name, Arity)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByShape),
    maplist(listed_group, ByShape, Groups),
    as_input(Groups, Input).

listed_group(Mode-Name/Arity-Terms, group(Mode, Key, Terms, Firsts)) :-
    functor(Key, Name, Arity),
    (   Arity =:= 0 -> Firsts = [] ; maplist(arg(1), Terms, Firsts) ).

as_input(Groups, input(Events, Stops, Starts, Names)) :-
    convlist(event_group, Groups, Events),
    maplist(terms_of(Groups), [stop, start], [Stops, Starts]),
    convlist(first_arguments, Groups, Names).

event_group(group(event, Key, Terms, _), Key-Terms).

terms_of(Groups, Mode, Terms) :-
    convlist(group_terms(Mode), Groups, Lists),
    append(Lists, Terms).

group_terms(Mode, group(Mode, _, Terms, _), Terms).

% The first argument of enact, repeal and an echo is a norm, and no agent.
first_arguments(group(_, Key, _, Firsts), Firsts) :-
    \+ built_in_event(Key).
