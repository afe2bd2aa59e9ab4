:- module(normas_refusal,
          [ refuse/2, refuse_near/4, name_variables/1, message/3 ]).

/** <module> Refusals in the author's terms

A refusal is thrown as refused(Message, Name, Candidates). The caller
suggests the candidate nearest to Name.
*/

:- use_module(library(apply)).

%!  name_variables(+Names) is det.
%   Messages use these Name=Var pairs until execution backtracks.
name_variables(Names) :-
    b_setval(normas_variable_names, Names).

%!  refuse(+Format, +Args) is erroneous.
%   Refuse the input. An argument t(Term) is written as the author wrote it.
refuse(Format, Args) :-
    refuse_near(Format, Args, '', []).

%!  refuse_near(+Format, +Args, +Name, +Candidates) is erroneous.
%   As refuse/2, where Name may be a misspelling of one of Candidates.
refuse_near(Format, Args, Name, Candidates) :-
    message(Format, Args, Message),
    throw(refused(Message, Name, Candidates)).

%!  message(+Format, +Args, -Message:atom) is det.
%   Format a message, writing each t(Term) with the author's variable names.
message(Format, Args0, Message) :-
    (   nb_current(normas_variable_names, Names0), is_list(Names0)
    ->  true
    ;   Names0 = []
    ),
    copy_term(Args0-Names0, Args1-Names),
    maplist(bind_name, Names),
    term_variables(Args1, Anonymous),
    maplist(=('$VAR'('_')), Anonymous),
    maplist(written, Args1, Args),
    format(atom(Message), Format, Args).

bind_name(Name=Variable) :-
    ignore(Variable = '$VAR'(Name)).

written(t(Term), Text) :-
    !,
    format(string(Text), "~W",
           [Term, [quoted(true), numbervars(true), spacing(next_argument), max_depth(12)]]).
written(Plain, Plain).
