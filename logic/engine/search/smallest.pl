:- module(normas_smallest, [ smallest/3, true_under/2 ]).

/** <module> The fewest variables that must be true for a formula to be

In a plain decision diagram that is its cheapest path. A formula with parts that were too large to
build is searched instead: while it is false, one of the variables that make it so must change.
*/

:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../common/limits').
:- use_module('../situation/formula').

max_inferences(5_000_000).

%!  smallest(+Formula, +Costs, -Result) is det.
%   Result is true_at(Orders), `none` if Formula is never true, or `unsure` if that could not be
%   found out. Costs is an assoc from each variable's order to what making it true costs.
%
%   ```
%   ?- reset_formulas, variable(0, 0, none, F), list_to_assoc([0-1], Costs), smallest(F, Costs, R).
%   R = true_at([0]).
%   ```
smallest(0, _, none) :- !.
smallest(Formula, Costs, Result) :-
    setup_call_cleanup(trie_new(Seen), cheapest(Formula, Costs, Seen, Path), trie_destroy(Seen)),
    Path = _-Orders,
    max_inferences(Most),
    (   catch(within_inferences(Most, confirmed(Formula, Orders, Found), finished), unreadable, fail)
    ->  Result = Found
    ;   Result = unsure
    ).

% An opaque variable is taken to be whatever suits, so no true set is cheaper than this path.
cheapest(0, _, _, inf-[]) :- !.
cheapest(1, _, _, 0-[]) :- !.
cheapest(Formula, _, Seen, Path) :- trie_lookup(Seen, Formula, Path), !.
cheapest(Formula, Costs, Seen, Path) :-
    node(Formula, Order, Low, High),
    cheapest(Low, Costs, Seen, IfNot-Without),
    cheapest(High, Costs, Seen, Below-Others),
    (   Below \== inf, get_assoc(Order, Costs, Cost)
    ->  IfSo is Below + Cost, With = [Order|Others]
    ;   IfSo = Below, With = Others
    ),
    (   IfNot =< IfSo -> Path = IfNot-Without ; Path = IfSo-With ),
    trie_insert(Seen, Formula, Path).

confirmed(Formula, Orders, Result) :-
    (   true_under(Orders, Formula)
    ->  Result = true_at(Orders)
    ;   deepened(Formula, 0, Result)
    ).

deepened(Formula, Size, Result) :-
    Search = search(complete),
    (   extended(Formula, [], [], Size, Search, Orders)
    ->  Result = true_at(Orders)
    ;   Search = search(complete)
    ->  Result = none
    ;   Larger is Size + 1,
        deepened(Formula, Larger, Result)
    ).

% Orders adds at most Room variables to True, and none of those in Barred.
extended(Formula, True, Barred, Room, Search, Orders) :-
    evaluated(Formula, True, Barred, Value, Flips),
    (   Value == 1
    ->  Orders = True
    ;   Room =:= 0
    ->  Flips \== [],
        nb_setarg(1, Search, cut),
        fail
    ;   append(Tried, [Order|_], Flips),
        ord_add_element(True, Order, More),
        ord_union(Barred, Tried, StillBarred),
        Less is Room - 1,
        extended(Formula, More, StillBarred, Less, Search, Orders)
    ).

%!  true_under(+Orders, +Formula) is semidet.
%   Formula holds if the variables at the sorted Orders are true, and all others false.
%   @throws unreadable if it rests on a value that is not known.
true_under(Orders, Formula) :-
    evaluated(Formula, Orders, [], 1, _).

% Formula keeps its Value until one of Flips is made true.
evaluated(Formula, True, Barred, Value, Flips) :-
    setup_call_cleanup(trie_new(Seen),
                       value(Formula, known(True, Barred, Seen), Found, Flips),
                       trie_destroy(Seen)),
    Value = Found.

value(Formula, _, Formula, []) :- Formula < 2, !.
value(Formula, Known, Value, Flips) :-
    node(Formula, Order, Low, High),
    variable_value(Order, Known, Own, OwnFlips),
    (   Own == 1 -> Next = High ; Next = Low ),
    value(Next, Known, Value, Later),
    ord_union(OwnFlips, Later, Flips).

variable_value(Order, Known, Value, Flips) :-
    Known = known(True, Barred, Seen),
    (   trie_lookup(Seen, Order, Value-Flips)
    ->  true
    ;   opaque_variable(Order, Tag)
    ->  (   Tag = large(Operation, A, B) -> true ; throw(unreadable) ),
        value(A, Known, ValueA, FlipsA),
        value(B, Known, ValueB, FlipsB),
        joined(Operation, ValueA-FlipsA, ValueB-FlipsB, Value-Flips),
        trie_insert(Seen, Order, Value-Flips)
    ;   ord_memberchk(Order, True)
    ->  Value = 1, Flips = []
    ;   Value = 0,
        (   ord_memberchk(Order, Barred) -> Flips = [] ; Flips = [Order] )
    ).

% One false part keeps a conjunction false, and one true part a disjunction true.
joined(Operation, ValueA-FlipsA, ValueB-FlipsB, Result) :-
    (   Operation == and -> Decisive = 0 ; Decisive = 1 ),
    length(FlipsA, CountA),
    length(FlipsB, CountB),
    (   ValueA == Decisive, ( ValueB \== Decisive ; CountA =< CountB )
    ->  Result = ValueA-FlipsA
    ;   ValueB == Decisive
    ->  Result = ValueB-FlipsB
    ;   ord_union(FlipsA, FlipsB, Flips),
        Result = ValueA-Flips
    ).
