:- module(normas_groups, [ grouped/2, merged_groups/2 ]).

/** <module> Events or facts in groups of one shape

A group is Key-Terms, where Key is the most general term of that shape. Echoes of different
norms differ in shape.

```
?- grouped([pay(bob), violated(n, ann), pay(ann)], Groups).
Groups = [pay(_)-[pay(bob), pay(ann)], violated(n, _)-[violated(n, ann)]].
```
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../compile/emitter').

%!  grouped(+Terms, -Groups) is det.
%   Groups hold Terms, and are in the standard order of their members.
grouped([], []) :- !.
grouped(Terms, Groups) :-
    map_list_to_pairs(shape, Terms, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByShape),
    maplist(group, ByShape, Groups).

group(_-Terms, Key-Terms) :-
    Terms = [First|_],
    event_key(First, Key).

%!  merged_groups(+Groups, -Merged) is det.
%   Merged has one group for each shape in Groups, in the order of grouped/2.
merged_groups(Groups, Merged) :-
    (   Groups = [_, _|_]
    ->  map_list_to_pairs(group_shape, Groups, Pairs),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, ByShape),
        maplist(joined, ByShape, Merged)
    ;   Merged = Groups
    ).

joined(_-Groups, Key-Terms) :-
    pairs_keys_values(Groups, [Key|_], Lists),
    (   Lists = [Terms] -> true ; append(Lists, Terms) ).

group_shape(Key-_, Shape) :-
    shape(Key, Shape).

shape(Term, shape(Arity, Name, Norm)) :-
    functor(Term, Name, Arity),
    (   Arity > 1, ( Name == violated ; Name == fulfilled ) -> arg(1, Term, Norm) ; Norm = [] ).
