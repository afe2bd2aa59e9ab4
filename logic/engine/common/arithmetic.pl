:- module(normas_arithmetic, [ value/2, calculate/3, computed/2, reduce/3 ]).

/** <module> Arithmetic that stays on the allow-list at run time

is/2 would evaluate whatever a variable holds, such as an agent named
`cputime`, and one huge power cannot be interrupted.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../load/language').

max_bits(4096).

%!  value(+Expression, -Number) is det.
%   Evaluate Expression with allowed functions only.
value(Number, Value) :-
    number(Number),
    !,
    Value = Number.
value(Expression, Value) :-
    (   var(Expression)
    ->  throw(error(instantiation_error, _))
    ;   callable(Expression),
        functor(Expression, Name, Arity),
        allowed_function(Name/Arity, _)
    ->  Expression =.. [Name|Arguments],
        maplist(value, Arguments, Values),
        Flat =.. [Name|Values],
        (   explosive(Flat) -> throw(error(number_too_large, _)) ; Value is Flat )
    ;   numeral_value(Expression, Number)
    ->  Value = Number
    ;   throw(error(type_error(number, Expression), _))
    ).

% A trace's 12.10 is a name unless its argument is declared a number. It still counts as 12.1.
numeral_value(Name, Number) :-
    atom(Name),
    split_string(Name, "", "0123456789+-.eE", [""]),
    atom_number(Name, Number).

explosive(Flat) :-
    max_bits(Limit),
    result_bits(Flat, Bits),
    Bits > Limit.

result_bits(X * Y, Bits) :- bits(X, BitsX), bits(Y, BitsY), Bits is BitsX + BitsY.
result_bits(X ** Y, Bits) :- bits(X, BitsX), rational(Y), Bits is BitsX * abs(Y).
result_bits(X ^ Y, Bits) :- result_bits(X ** Y, Bits).
result_bits(X << Y, Bits) :- bits(X, BitsX), Bits is BitsX + Y.
result_bits(X >> Y, Bits) :- bits(X, BitsX), Bits is BitsX - Y.

bits(Number, Bits) :-
    rational(Number, Numerator, Denominator),
    Bits is msb(max(abs(Numerator), Denominator)).

%!  calculate(+Operator, ?Left, +Right) is semidet.
%   Run is/2 or an arithmetic comparison through value/2.
calculate(is, Left, Right) :-
    !,
    value(Right, Value),
    Left = Value.
calculate(Operator, Left, Right) :-
    value(Left, X),
    value(Right, Y),
    call(Operator, X, Y).

%!  computed(+Term, -Computed) is det.
%   Computed is a sanction or reward with its arithmetic on numbers done, and the rest
%   as it was. In log(7) or sign(7), the function's name is taken for the sanction's own.
%
%   ```
%   ?- computed(fine(ann, 2 * 80, days(3 + N)), Computed).
%   Computed = fine(ann, 160, days(3+N)).
%   ```
computed(Term, Computed) :-
    (   compound(Term), Term =.. [Name, Argument], atomic(Argument), Name \== (-), Name \== (+)
    ->  Computed = Term
    ;   computed_part(Term, Computed)
    ).

computed_part(Term, Computed) :-
    (   compound(Term), \+ unread(Term)
    ->  Term =.. [Name|Arguments],
        maplist(computed_part, Arguments, Parts),
        Flat =.. [Name|Parts],
        (   maplist(quantity, Parts), length(Parts, Arity), allowed_function(Name/Arity, _)
        ->  (   member(Part, Parts), unread(Part) -> Computed = Part ; value(Flat, Computed) )
        ;   Computed = Flat
        )
    ;   Computed = Term
    ).

quantity(Term) :-
    once(( number(Term)
         ; unread(Term)
         ; atom(Term), ( allowed_function(Term/0, _) ; numeral_value(Term, _) )
         )).

% A value that could not be read from a scene. What is computed from it is not known either.
unread(Term) :-
    subsumes_term('$unread'(_, _), Term).

%!  reduce(+Operation, +Items, ?Result) is semidet.
%   Aggregate a list. An empty one has no maximum or minimum.
reduce(bag, Items, Items).
reduce(set, Items, Set) :- sort(Items, Set).
reduce(sum, Items, Sum) :- maplist(value, Items, Values), sum_list(Values, Sum).
reduce(max, [Item|Items], Max) :- maplist(value, [Item|Items], Values), max_list(Values, Max).
reduce(min, [Item|Items], Min) :- maplist(value, [Item|Items], Values), min_list(Values, Min).
reduce(max_by, Pairs, max(Value, Witness)) :- best(@>=, Pairs, Value-Witness).
reduce(min_by, Pairs, min(Value, Witness)) :- best(@=<, Pairs, Value-Witness).

best(Order, Pairs, Best) :-
    maplist(valued, Pairs, Valued),
    sort(1, Order, Valued, [First|_]),
    Best = First.

valued(Expression-Witness, Value-Witness) :-
    value(Expression, Value).
