:- module(normas_declarations, [ declare/6, describe_scenes/2, text_atom/3 ]).

/** <module> Declarations of actions and facts */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/language').
:- use_module('../common/refusal').

%!  declare(+RuleSet, +Kind, +Head, +Sentence, +Traits, +VariableNames) is det.
%   Add a declaration, or refuse it. One that repeats another is accepted, so that two
%   included files can share a term. A repeat may leave out the traits that hold
%   words, and may then have the simple wording as its sentence. Two that share their simple wording
%   are one term, which covers both sentences.
declare(RuleSet, Kind, Head, Sentence0, Traits, VariableNames) :-
    check_head(Head, Parameters),
    maplist(parameter_name(VariableNames), Parameters, Names),
    text_atom('the sentence', Sentence0, Sentence),
    check_placeholders(Sentence, Head, Names),
    (   is_list(Traits)
    ->  maplist(check_trait(Head), Traits)
    ;   refuse('traits go in a list, such as [open]; ~w is not one', [t(Traits)])
    ),
    maplist(parameter_type(Traits), Parameters, Types),
    include(atom, Traits, Flags),
    maplist(trait_text(Traits), [means, simply], [Means, Simply]),
    check_placeholders(Simply, Head, Names),
    maplist(trait_text(Traits), [if_shown, unless_shown], Checks),
    forall(member(Check, Checks), check_placeholders(Check, Head, Names)),
    Words = words(Sentence, Means, Simply, Checks),
    (   \+ RuleSet:declared(Head, _)
    ->  assertz(RuleSet:declared(Head, Kind)),
        assertz(RuleSet:argument_types(Head, Types)),
        assertz(RuleSet:description(Head, Words, Names, Flags))
    ;   RuleSet:declared(Head, Kind),
        RuleSet:argument_types(Head, Types),
        RuleSet:description(Head, Earlier, Names, Flags),
        fuller(Earlier, Words, Fuller)
    ->  retractall(RuleSet:description(Head, _, _, _)),
        assertz(RuleSet:description(Head, Fuller, Names, Flags))
    ;   refuse('~w is already declared, in another way', [t(Head)])
    ).

fuller(Words, Words, Words).
fuller(Full, Bare, Full) :- repeats(Bare, Full).
fuller(Bare, Full, Full) :- repeats(Bare, Full).
fuller(words(Sentence, Means, Simply, Checks), words(Other, OtherMeans, Simply, OtherChecks),
       words(Sentence, Both, Simply, Shared)) :-
    Simply \== '',
    (   Checks == OtherChecks -> Shared = Checks ; Shared = ['', ''] ),
    atomic_list_concat([Means, 'It also covers this:', Other, OtherMeans], ' ', Both).

repeats(words(Bare, '', '', ['', '']), words(Sentence, _, Simply, _)) :-
    memberchk(Bare, [Sentence, Simply]).

trait_text(Traits, Name, Text) :-
    findall(Written, ( member(Trait, Traits), Trait =.. [Name, Written] ), All),
    (   All == []
    ->  Text = ''
    ;   All = [One]
    ->  text_atom(Name, One, Text)
    ;   refuse('the trait ~w is given more than once', [Name])
    ).

%!  describe_scenes(+RuleSet, +Text) is det.
%   Take the directive about(Text), or refuse it.
describe_scenes(RuleSet, Written) :-
    text_atom(about, Written, Text),
    (   RuleSet:scenes_about(Text) -> true ; assertz(RuleSet:scenes_about(Text)) ).

%!  text_atom(+What, +Text, -Atom) is det.
%   Text is a string or an atom, or is refused as What.
text_atom(What, Text, Atom) :-
    (   ( string(Text) ; atom(Text) )
    ->  atom_string(Atom, Text)
    ;   refuse('~w must be text in double quotes, not ~w', [What, t(Text)])
    ).

check_head(Head, Parameters) :-
    (   callable(Head) -> Head =.. [Name|Parameters] ; refuse('~w cannot be declared', [t(Head)]) ),
    length(Parameters, Arity),
    (   reserved(Name, Arity)
    ->  refuse('~w is one of the language\'s own names, and cannot be declared', [t(Name)])
    ;   term_variables(Parameters, Variables), Variables \== Parameters
    ->  refuse('each argument of ~w must be a different variable, such as Who', [t(Head)])
    ;   true
    ).

parameter_name(VariableNames, Parameter, Name) :-
    (   member(Name=Variable, VariableNames), Variable == Parameter -> true ; Name = '_' ).

check_placeholders(Sentence, Head, Names) :-
    atomic_list_concat([_|Openings], '{', Sentence),
    forall(( member(Opening, Openings), atomic_list_concat([Name, _|_], '}', Opening) ),
           (   memberchk(Name, Names)
           ->  true
           ;   refuse_near('the sentence has {~w}, which is not an argument of ~w',
                           [Name, t(Head)], Name, Names)
           )).

check_trait(Head, Trait) :-
    (   member(Form, [open, internal, means(_), simply(_), if_shown(_), unless_shown(_)]),
        subsumes_term(Form, Trait)
    ->  true
    ;   nonvar(Trait), Trait = Variable:Type
    ->  (   compound(Head), arg(_, Head, Parameter), Parameter == Variable
        ->  check_type(Type)
        ;   refuse('the trait ~w names no argument of ~w', [t(Trait), t(Head)])
        )
    ;   refuse_word('trait', Trait, [open, internal, means, simply, if_shown, unless_shown])
    ).

check_type(Type) :-
    (   atom(Type), memberchk(Type, [number, text, thing])
    ->  true
    ;   nonvar(Type), Type = one_of(Choices)
    ->  (   is_list(Choices), Choices \== [], maplist(atom, Choices), is_set(Choices)
        ->  true
        ;   refuse('one_of needs a list of different atoms, not ~w', [t(Choices)])
        )
    ;   refuse_word('type', Type, [number, text, thing, one_of])
    ).

refuse_word(What, Word, Known) :-
    (   callable(Word) -> functor(Word, Name, _) ; Name = '' ),
    refuse_near('unknown ~w ~w', [What, t(Word)], Name, Known).

parameter_type(Traits, Parameter, Type) :-
    findall(Given, ( member(Variable:Given, Traits), Variable == Parameter ), Types),
    (   Types == []
    ->  Type = agent
    ;   Types = [Type]
    ->  true
    ;   refuse('~w is given more than one type', [t(Parameter)])
    ).
