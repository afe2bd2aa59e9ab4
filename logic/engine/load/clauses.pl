:- module(normas_clauses, [ text_clauses/2, clause_text/2 ]).

/** <module> A rule file's clauses as data for Python, and back

In that data a variable is '$variable'(Name) and a string is '$string'(Text). The reader refuses
such names in a file, so no author's term is taken for one.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module(reader).

%!  text_clauses(+Text, -Clauses) is det.
%   Clauses are clause(Line, Start, End, Term) or unreadable(Line, Message). An anonymous variable
%   is given a name that starts with two underscores.
%
%   ```
%   ?- text_clauses("p(A, _).", Clauses).
%   Clauses = [clause(1, 0, 8, p('$variable'('A'), '$variable'('__1')))].
%   ```
text_clauses(Text, Clauses) :-
    read_spans(Text, Spans),
    maplist(as_data, Spans, Clauses).

as_data(_-unreadable(Line, Message), unreadable(Line, Message)).
as_data((Start-End)-clause(Line, Term, Names), clause(Line, Start, End, Term)) :-
    maplist(name_variable, Names),
    term_variables(Term, Anonymous),
    foldl(name_anonymous, Anonymous, 1, _).

name_variable(Name='$variable'(Name)).

name_anonymous('$variable'(Name), Number, Next) :-
    atom_concat('__', Number, Name),
    Next is Number + 1.

%!  clause_text(+Data, -Text) is det.
%   Text is the clause that Data stands for, on one line and with its full stop.
clause_text(Data, Text) :-
    findall(Name-_, sub_term('$variable'(Name), Data), Found),
    sort(1, @<, Found, Named),
    mapsubterms(as_term(Named), Data, Term),
    term_singletons(Term, Singletons),
    maplist(spelling(Singletons), Named, Names),
    Options = [ quoted(true), spacing(next_argument), variable_names(Names), fullstop(true),
                module(system)
              ],
    format(atom(Written), '~W', [Term, Options]),
    atom_concat(Text, ' ', Written).

as_term(Named, '$variable'(Name), Variable) :-
    memberchk(Name-Variable, Named).
as_term(_, '$string'(Atom), String) :-
    atom_string(Atom, String).

spelling(Singletons, Name-Variable, Spelling=Variable) :-
    (   member(Singleton, Singletons), Singleton == Variable
    ->  Spelling = '_'
    ;   atom_concat('_', _, Name)
    ->  atom_concat('Any', Name, Spelling)
    ;   Spelling = Name
    ).
