:- module(normas_wire, [ decoded/2, encoded/2 ]).

/** <module> Data to and from Python, as JSON

An atom is a string, a list is an array, a variable is null, and a compound
is {"t": [Name, Argument, ...]}. A Prolog string is {"s": Text}.

Escaping text is slow in Prolog, so a reply is written with U+001F in place
of its quotation marks and Python escapes it in one pass. No name may hold
that character.
*/

%!  decoded(+Json, -Term) is det.
%   Json is read as data, and nothing in it is ever called.
decoded(Json, Term) :-
    term_string(Raw, Json, [double_quotes(string), module(system)]),
    cooked(Raw, Term).

cooked(Raw, Term) :-
    (   string(Raw) -> atom_string(Term, Raw)
    ;   Raw == null -> true
    ;   atomic(Raw) -> Term = Raw
    ;   Raw = {_:Parts} -> cooked_list(Parts, Cooked), Term =.. Cooked
    ;   cooked_list(Raw, Term)
    ).

cooked_list([], []).
cooked_list([Raw|Raws], [Term|Terms]) :-
    (   integer(Raw) -> Term = Raw ; cooked(Raw, Term) ),
    cooked_list(Raws, Terms).

%!  encoded(+Term, -Text:string) is det.
%   Text is Term as JSON, but for its quotation marks.
encoded(Term, Text) :-
    json(Term, Tokens, []),
    atomics_to_string(Tokens, Text).

json(Term) -->
    (   { atom(Term) } -> ['\x1F\', Term, '\x1F\']
    ;   { integer(Term) } -> [Term]
    ;   { var(Term) ; Term = '$VAR'(_) ; Term = '$unread'(_, _) } -> [null]
    ;   { Term == [] } -> ['[]']
    ;   { is_list(Term) } -> array(Term)
    ;   { number(Term) } -> { real(Term, Token) }, [Token]
    ;   { string(Term) } -> ['{\x1F\s\x1F\:\x1F\', Term, '\x1F\}']
    ;   { Term =.. Parts }, ['{\x1F\t\x1F\:'], array(Parts), ['}']
    ).

real(Number, Token) :-
    (   \+ float(Number) -> Token is float(Number)
    ;   float_class(Number, nan) -> Token = 'NaN'
    ;   float_class(Number, infinite) -> ( Number > 0 -> Token = 'Infinity' ; Token = '-Infinity' )
    ;   Token = Number
    ).

array([First|Rest]) --> ['['], json(First), elements(Rest).

elements([]) --> [']'].
elements([Term|Terms]) -->
    (   { atom(Term) } -> [',\x1F\', Term, '\x1F\']
    ;   { integer(Term) } -> [',', Term]
    ;   [','], json(Term)
    ),
    elements(Terms).
