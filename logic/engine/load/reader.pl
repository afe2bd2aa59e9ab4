:- module(normas_reader, [ read_clauses/2, read_spans/2, read_goal/3 ]).

/** <module> Text to terms, without running any of it */

:- use_module(library(apply)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../common/arithmetic').
:- use_module('../common/refusal').

max_depth(200).

%!  read_clauses(+Text, -Items) is det.
%   Items are clause(Line, Term, VariableNames) and, for what cannot be
%   read, unreadable(Line, Message).
read_clauses(Text, Items) :-
    read_spans(Text, Spans),
    pairs_values(Spans, Items).

%!  read_spans(+Text, -Spans) is det.
%   Spans are (Start-End)-Item, with the characters of Text that each clause takes up.
read_spans(Text, Spans) :-
    setup_call_cleanup(open_string(Text, In), spans(In, Spans), close(In)).

spans(In, Spans) :-
    catch(item(In, Start, Item), error(Formal, Context), unreadable(In, Formal, Context, Item)),
    (   Item == end
    ->  Spans = []
    ;   character_count(In, End),
        Spans = [(Start-End)-Item|Rest],
        (   at_end_of_stream(In) -> Rest = [] ; spans(In, Rest) )
    ).

item(In, Start, Item) :-
    read_term(In, Term,
              [ module(system), double_quotes(string), syntax_errors(error),
                term_position(Position), variable_names(Names),
                quasi_quotations(Quotations)  % without this, reading would run their parser
              ]),
    stream_position_data(line_count, Position, Line),
    stream_position_data(char_count, Position, Start),
    (   Term == end_of_file, at_end_of_stream(In)
    ->  Item = end
    ;   Quotations \== []
    ->  Item = unreadable(Line, 'quasi-quotations are not part of the language')
    ;   flaw(Term, 0, Flaw)
    ->  Item = unreadable(Line, Flaw)
    ;   sub_term(Number, Term), has_plainer_form(Number, _)
    ->  mapsubterms(has_plainer_form, Term, Plain),
        Item = clause(Line, Plain, Names)
    ;   Item = clause(Line, Term, Names)
    ).

% 100.00 is 100.
has_plainer_form(Number, Plain) :-
    number(Number),
    plain_number(Number, Plain),
    Plain \== Number.

unreadable(In, Formal, Context, unreadable(Line, Message)) :-
    (   nonvar(Context), Context = stream(_, Line, _, _), Line > 0
    ->  true
    ;   line_count(In, Line)
    ),
    (   Formal = syntax_error(What)
    ->  syntax_cause(What, Cause),
        atom_concat('syntax error: ', Cause, Message)
    ;   too_deep(Message)
    ).

syntax_cause(operator_expected, 'a comma, a bracket or a full stop is missing') :- !.
syntax_cause(end_of_file, 'the text ends inside a clause; is a full stop missing?') :- !.
syntax_cause(cannot_start_term, 'a bracket is unmatched, or a comma has nothing after it') :- !.
syntax_cause(end_of_clause, 'the clause ends too early') :- !.
syntax_cause(end_of_file_in_quoted(_), 'a quotation mark is never closed') :- !.
syntax_cause(What, Cause) :-
    functor(What, Name, _),
    atomic_list_concat(Words, '_', Name),
    atomic_list_concat(Words, ' ', Cause).

too_deep(Message) :-
    max_depth(Limit),
    format(atom(Message), 'a term is nested more than ~d deep', [Limit]).

flaw(Term, _, 'a name holds the control character U+001F or U+0000') :-
    ( atom(Term) ; string(Term) ),
    ( sub_atom(Term, _, _, _, '\x1F\') ; sub_atom(Term, _, _, _, '\x0\') ).
flaw(Term, Depth, Flaw) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    (   max_depth(Limit), Depth > Limit
    ->  too_deep(Flaw)
    ;   is_dict(Term)
    ->  Flaw = 'dicts are not part of the language'
    ;   Name == '.'
    ->  Flaw = 'syntax error: a full stop needs a space or a new line after it'
    ;   Arity == 0
    ->  message('write ~q without the empty brackets', [Name], Flaw)
    ;   sub_atom(Name, 0, _, _, $)
    ->  message('names that start with $, such as ~q, are reserved', [Name], Flaw)
    ;   Term = [Head|Tail]
    ->  ( Deeper is Depth + 1, flaw(Head, Deeper, Flaw) -> true ; flaw(Tail, Depth, Flaw) )
    ;   Deeper is Depth + 1,
        ( Part = Name ; arg(_, Term, Part) ),
        flaw(Part, Deeper, Flaw)
    ).

%!  read_goal(+Text, -Term, -VariableNames) is det.
%   Read one term, with or without a full stop, or refuse it.
read_goal(Text, Term, Names) :-
    split_string(Text, "", ". \t\r\n", [Bare]),
    string_concat(Bare, "\n.", Closed),
    read_clauses(Closed, Items),
    (   Items = [clause(_, Term, Names)]
    ->  true
    ;   memberchk(unreadable(_, Message), Items)
    ->  refuse('~w', [Message])
    ;   refuse('one term is expected', [])
    ).
