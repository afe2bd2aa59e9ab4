:- module(normas_arithmetic, [ value/2, plain_number/2, calculate/3, computed/2, reduce/3 ]).

/** <module> Arithmetic that stays on the allow-list at run time

is/2 would evaluate whatever a variable holds, such as an agent named
`cputime`, and one huge power cannot be interrupted.

A number is kept as an integer if it is whole, and else as a float. A float stands for the decimal
that a person would read, so it is computed with as that fraction: 1.1 * 100 is 110.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(language).

max_bits(4096).

%!  value(+Expression, -Number) is det.
%   Evaluate Expression with allowed functions only.
value(Expression, Value) :-
    exact_value(Expression, Exact),
    (   integer(Exact) -> Value = Exact ; plain_number(Exact, Value) ).

%!  plain_number(+Number, -Plain) is det.
%   Plain is Number in the form that is kept. Beyond 2**53 every float is whole, and stays one.
plain_number(Number, Plain) :-
    (   integer(Number)
    ->  Plain = Number
    ;   abs(Number) < 2**53, Number =:= truncate(Number)
    ->  Plain is truncate(Number)
    ;   float(Number)
    ->  Plain = Number
    ;   Plain is float(Number)
    ).

exact_value(Expression, Value) :-
    (   integer(Expression)
    ->  Value = Expression
    ;   number(Expression)
    ->  fraction(Expression, Value)
    ;   var(Expression)
    ->  throw(error(instantiation_error, _))
    ;   callable(Expression),
        functor(Expression, Name, Arity),
        allowed_function(Name/Arity, Growth)
    ->  Expression =.. [Name|Arguments],
        maplist(exact_value, Arguments, Values),
        Flat =.. [Name|Values],
        applied(Growth, Flat, Value)
    ;   numeral_value(Expression, Number)
    ->  exact_value(Number, Value)
    ;   throw(error(type_error(number, Expression), _))
    ).

% A float has 15 sure digits. One that needs more came of a division, such as 1 / 3.
fraction(Number, Fraction) :-
    (   float(Number), abs(Number) < 2**53, abs(Number) > 1.0e-20
    ->  Scale is 10 ** max(0, 14 - floor(log10(abs(Number)))),
        Decimal is round(rational(Number) * Scale) rdiv Scale,
        (   float(Decimal) =:= Number -> Fraction = Decimal ; Fraction is rationalize(Number) )
    ;   Fraction = Number
    ).

applied(slow, Flat, Value) :-
    (   Flat = X / Y, rational(X), rational(Y)
    ->  Value is X rdiv Y
    ;   Result is Flat,
        fraction(Result, Value)
    ).
applied(fast, Flat, Value) :-
    Flat =.. [Name, X, Y],
    (   \+ explosive(Flat), ( Name == (*) ; integer(Y), Y >= 0 )
    ->  Value is Flat
    ;   integer(X), integer(Y), explosive(Flat)
    ->  throw(error(number_too_large, _))
    ;   memberchk(Name, [<<, >>])
    ->  Value is Flat
    ;   Rough =.. [Name, float(X), float(Y)],
        Result is Rough,
        fraction(Result, Value)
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
reduce(sum, Items, Sum) :-
    maplist(exact_value, Items, Values),
    sum_list(Values, Exact),
    plain_number(Exact, Sum).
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
