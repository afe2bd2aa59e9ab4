:- module(normas_input, [ step_turns/3, step_input/3, learn_names/4, forget_names/1 ]).

/** <module> A step's input, from Python's tables or from an example's list

Looking a name up in Prolog's atom table costs more than judging it. So Python
sends each name once, and from then on one character that stands for it.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/rule_set').

:- dynamic has_loop/2.

% The name at index 1 is U+E000, the first code point after the surrogates.
code_offset(0xDFFF).

%!  learn_names(+Monitor, +First, +Packed, +Numbers) is det.
%   The names in Packed, each after a U+001F, have the indexes from First on. Numbers has
%   [Index, Number] for each of them that stands for a whole number.
learn_names(Monitor, First, Packed, Numbers) :-
    atomic_list_concat([_|Names], '\x1F\', Packed),
    length(Names, Count),
    Needed is First + Count,
    (   nb_current(Monitor, Old) -> true ; Old = names(none) ),
    functor(Old, _, Capacity),
    (   Needed > Capacity
    ->  Old =.. Parts,
        length(Spare, Needed),
        maplist(=(none), Spare),
        append(Parts, Spare, More),
        Larger =.. More,
        nb_setval(Monitor, Larger)
    ;   true
    ),
    (   nb_current(Monitor, Table)
    ->  foldl(learn_name(Table), Names, First, _),
        forall(member([Index, Number], Numbers), nb_setarg(Index, Table, Number))
    ;   true
    ).

learn_name(Table, Name, Index, Next) :-
    nb_setarg(Index, Table, Name),
    Next is Index + 1.

%!  forget_names(+Monitor) is det.
%   Free the names that Monitor has learned.
forget_names(Monitor) :-
    nb_delete(Monitor).

%!  step_turns(+Monitor, +Source, -Sources) is det.
%   Sources, for step_input/3, are the turns of a step. Source is one such turn, or
%
%     - turns(Sources)
%     - turns(Count, Tables, Numbers, Codes, Present): for each table, Numbers lists the turn of
%       each row, counted from 0. The agents in Present are met in the first turn
step_turns(Monitor, Source, Sources) :-
    (   Source = turns(Sources)
    ->  true
    ;   Source = turns(Count, Tables, Numbers, Codes, Present)
    ->  foldl(turn_groups(Monitor, Codes), Tables, Numbers, Pairs, []),
        keysort(Pairs, Sorted),
        turn_inputs(0, Count, Monitor, Sorted, [input(Events, Stops, Starts, Names)|Later]),
        append(Present, Names, Met),
        Sources = [input(Events, Stops, Starts, Met)|Later]
    ;   Sources = [Source]
    ).

turn_groups(Monitor, Codes, Table, Numbers, Pairs, Rest) :-
    table_group(Monitor, Codes, Table, group(Mode, Key, Rows)),
    (   compound(Key) -> Terms = Rows ; findall(Key, member(_, Numbers), Terms) ),
    pairs_keys_values(Numbered, Numbers, Terms),
    keysort(Numbered, Sorted),
    group_pairs_by_key(Sorted, ByTurn),
    foldl(turn_group(Mode, Key), ByTurn, Pairs, Rest).

turn_group(Mode, Key, Turn-Terms, [Turn-group(Mode, Key, Terms)|Rest], Rest).

turn_inputs(Count, Count, _, _, []) :- !.
turn_inputs(Turn, Count, Monitor, Pairs, [Input|Inputs]) :-
    same_turn(Pairs, Turn, Groups, Later),
    groups_input(Monitor, Groups, Input),
    Next is Turn + 1,
    turn_inputs(Next, Count, Monitor, Later, Inputs).

same_turn([Turn-Group|Pairs], Turn, [Group|Groups], Later) :-
    !,
    same_turn(Pairs, Turn, Groups, Later).
same_turn(Later, _, [], Later).

%!  step_input(+Monitor, +Source, -Input) is det.
%   Input is input(Events, Stops, Starts, Names), for turn/8. The first three are lists of the
%   groups of groups.pl. Source is one of
%
%     - tables(Tables, Newcomers, Codes): a table is [Mode, Name, Columns], and a
%       column is a list or coded(Start, Count), which is a stretch of Codes
%     - listed(Items): events, start(Fact), stop(Fact) and tick
%     - an Input already
step_input(Monitor, tables(Tables, Newcomers, Codes), input(Events, Stops, Starts, Names)) :-
    maplist(table_group(Monitor, Codes), Tables, Groups),
    by_mode(Groups, Events, Stops, Starts),
    maplist(column(Monitor, Codes), Newcomers, Lists),
    append(Lists, Names).
step_input(Monitor, listed(Items), Input) :-
    findall(Mode-Name/Arity-Term,
            ( listed_term(Items, Mode, Term), functor(Term, Name, Arity) ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByShape),
    maplist(listed_group, ByShape, Groups),
    groups_input(Monitor, Groups, Input).
step_input(_, input(Events, Stops, Starts, Names), input(Events, Stops, Starts, Names)).

groups_input(Monitor, Groups, input(Events, Stops, Starts, Names)) :-
    by_mode(Groups, Events, Stops, Starts),
    foldl(group_agents(Monitor), Groups, Names, []).

% The first argument of enact, repeal and an echo is a norm, and no agent.
group_agents(Monitor, group(_, Key, Terms), Names, Rest) :-
    (   compound(Key), \+ built_in_event(Monitor, Key)
    ->  foldl(first_argument, Terms, Names, Rest)
    ;   Names = Rest
    ).

first_argument(Term, [Name|Names], Names) :-
    arg(1, Term, Name).

table_group(Monitor, Codes, [Mode, Name, Columns], group(Mode, Key, Terms)) :-
    maplist(column(Monitor, Codes), Columns, Cells),
    length(Columns, Arity),
    functor(Key, Name, Arity),
    (   Cells == [] -> Terms = [Key] ; rows(Cells, Key, Terms) ).

column(Monitor, Codes, Column, Cells) :-
    (   Column = coded(Start, Count)
    ->  sub_string(Codes, Start, Count, _, Stretch),
        string_codes(Stretch, List),
        nb_getval(Monitor, Table),
        code_offset(Offset),
        named(List, Offset, Table, Cells)
    ;   Cells = Column
    ).

named([], _, _, []).
named([Code|Codes], Offset, Table, [Name|Names]) :-
    Index is Code - Offset,
    arg(Index, Table, Found),
    Name = Found,
    named(Codes, Offset, Table, Names).

% A loop written for one shape is four times as fast as one that uses functor/3 and arg/3.
rows(Columns, Key, Terms) :-
    functor(Key, Name, Arity),
    atom_concat('rows of ', Name, Loop),
    Call =.. [Loop|Columns],
    (   has_loop(Name, Arity) -> true ; write_loop(Loop, Name, Arity) ),
    call(Call, Terms).

write_loop(Loop, Name, Arity) :-
    length(Cells, Arity),
    Term =.. [Name|Cells],
    maplist(cell_column, Cells, Rests, Columns, Empties),
    maplist(loop_head(Loop), [Empties, Columns, Rests],
            [[], [Term|Terms], Terms], [Done, Head, Next]),
    assertz(Done),
    assertz(( Head :- Next )),
    assertz(has_loop(Name, Arity)).

cell_column(Cell, Rest, [Cell|Rest], []).

loop_head(Loop, Columns, Terms, Head) :-
    append([Loop|Columns], [Terms], Parts),
    Head =.. Parts.

listed_term(Items, Mode, Term) :-
    member(Item, Items),
    Item \== tick,
    (   Item =.. [Mode, Term], memberchk(Mode, [start, stop]) -> true ; Mode = event, Term = Item ).

listed_group(Mode-Name/Arity-Terms, group(Mode, Key, Terms)) :-
    functor(Key, Name, Arity).

by_mode([], [], [], []).
by_mode([group(Mode, Key, Terms)|Groups], Events, Stops, Starts) :-
    (   Mode == event
    ->  Events = [Key-Terms|More],
        by_mode(Groups, More, Stops, Starts)
    ;   Mode == stop
    ->  Stops = [Key-Terms|More],
        by_mode(Groups, Events, More, Starts)
    ;   Starts = [Key-Terms|More],
        by_mode(Groups, Events, Stops, More)
    ).
