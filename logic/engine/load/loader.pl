:- module(normas_loader, [ includes/2, load_book/2, text_goal/4 ]).

/** <module> Rule files to a book, or to the list of what is wrong with them */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../compile/analysis').
:- use_module('../compile/book').
:- use_module(declarations).
:- use_module(example_forms).
:- use_module(goals).
:- use_module(language).
:- use_module('../compile/native').
:- use_module(reader).
:- use_module(refusal).
:- use_module(rules).

max_problems(20).

%!  includes(+Text, -Includes) is det.
%   Includes are the Line-Name pairs of the include directives in Text.
includes(Text, Includes) :-
    read_clauses(Text, Items),
    findall(Line-Name,
            ( member(clause(Line, Term, _), Items), include_directive(Term, Name) ),
            Includes).

include_directive(Term, Name) :-
    subsumes_term((:- include(_)), Term),
    Term = (:- include(Written)),
    path_name(Written, Name).

path_name(Written, Name) :-
    (   ( atom(Written) ; string(Written) )
    ->  atom_string(Name, Written)
    ;   nonvar(Written), Written = Folder/File,
        maplist(path_name, [Folder, File], Parts),
        atomic_list_concat(Parts, /, Name)
    ).

%!  load_book(+Texts, -Book) is det.
%   Book holds the rules in Texts.
%   @throws problems(List), each problem(Place, Message, Name, Candidates).
load_book(Texts, Book) :-
    findall(File-Item,
            ( nth0(File, Texts, Text), read_clauses(Text, Items), member(Item, Items) ),
            Statements),
    new_book(Book),
    catch(fill(Book, Statements), Error, ( discard_book(Book), throw(Error) )).

%!  text_goal(+Book, +Text, -Goal, -VariableNames) is det.
%   Goal is the condition in Text, checked as a rule file's would be.
text_goal(Book, Text, Goal, Names) :-
    Book:goal_text(Text, Goal, Names),
    !.
text_goal(Book, Text, Goal, Names) :-
    read_goal(Text, Source, Names),
    name_variables(Names),
    checked_goal(Book, Source, Checked),
    (   has_cut(Checked) -> Goal = scope(Checked) ; Goal = Checked ),
    (   leaf(Goal, helper(Head)), \+ Book:defined(Head, _)
    ->  % maplist and its kin have added helpers, which the same text must reuse.
        summarise_helpers(Book),
        compile_helpers(Book),
        assertz(Book:goal_text(Text, Goal, Names))
    ;   true
    ).

% Each pass needs the last one whole, and would only echo its faults.
fill(Book, Statements) :-
    maplist(pass(Book, Statements), [form, names, helper_names, rules]),
    summarise_helpers(Book),
    pass(Book, Statements, relations),
    compile_helpers(Book),
    index(Book).

pass(Book, Statements, Pass) :-
    max_problems(Most),
    once(findnsols(Most, Problem,
                   ( member(File-Item, Statements), problem(Pass, Book, File, Item, Problem) ),
                   Problems)),
    (   Problems == [] -> true ; throw(problems(Problems)) ).

problem(_, _, File, unreadable(Line, Message), problem(File:Line, Message, '', [])).
problem(Pass, Book, File, clause(Line, Term, Names), problem(File:Line, Message, Name, Near)) :-
    name_variables(Names),
    catch(( statement(Term, Statement), ignore(take(Pass, Statement, Book, File:Line, Names)) ),
          refused(Message, Name, Near), true),
    nonvar(Message).

statement(Term, Statement) :-
    (   \+ callable(Term)
    ->  refuse('~w is not a clause', [t(Term)])
    ;   include_directive(Term, _)
    ->  Statement = include
    ;   ( Term = (:- Directive) ; Term = (?- Directive) )
    ->  refuse('the directive ~w is not allowed; the only one is :- include(Name)', [t(Directive)])
    ;   full_form(Term, Full)
    ->  Statement = Full
    ;   Term = (Head :- Body)
    ->  check_helper_head(Head),
        Statement = helper(Head, Body)
    ;   check_helper_head(Term),
        Statement = helper(Term, true)
    ).

full_form(action(Head, Sentence), declare(action, Head, Sentence, [])).
full_form(action(Head, Sentence, Traits), declare(action, Head, Sentence, Traits)).
full_form(fact(Head, Sentence), declare(fact, Head, Sentence, [])).
full_form(fact(Head, Sentence, Traits), declare(fact, Head, Sentence, Traits)).
full_form(norm(Id, Deontic), norm(Id, Deontic, [])).
full_form(norm(Id, Deontic, Options), norm(Id, Deontic, Options)).
full_form(overrides(Winner, Loser), overrides(Winner, Loser)).
full_form(counts_as(Event, Event2), counts_as(Event, Event2, [])).
full_form(counts_as(Event, Event2, Options), counts_as(Event, Event2, Options)).
full_form(starts(Event, Fact), effect(starts, Event, Fact, [])).
full_form(starts(Event, Fact, Options), effect(starts, Event, Fact, Options)).
full_form(stops(Event, Fact), effect(stops, Event, Fact, [])).
full_form(stops(Event, Fact, Options), effect(stops, Event, Fact, Options)).
full_form(example(Name, Given, Expected), example(Name, Given, Expected)).

check_helper_head(Head) :-
    (   callable(Head)
    ->  functor(Head, Name, Arity)
    ;   refuse('~w cannot be the head of a clause', [t(Head)])
    ),
    (   statement_form(Name, Usage)
    ->  refuse('~w is written ~w, with no :- body', [Name, Usage])
    ;   Head = include(_)
    ->  refuse('include is a directive: write :- ~w', [t(Head)])
    ;   Head = _:_
    ->  refuse('the module-qualified clause ~w is not allowed', [t(Head)])
    ;   Head = (_, _)
    ->  refuse('a comma joins two clauses here; end each with a full stop', [])
    ;   reserved(Name, Arity)
    ->  refuse('~w/~d belongs to the language, and cannot be defined', [t(Name), Arity])
    ;   true
    ).

take(names, declare(Kind, Head, Sentence, Traits), Book, _, Names) :-
    declare(Book, Kind, Head, Sentence, Traits, Names).
take(names, norm(Id, _, _), Book, Place, _) :-
    (   \+ atom(Id)
    ->  refuse('a norm\'s id is a plain name such as no_littering, not ~w', [t(Id)])
    ;   Book:about(Id, File:Line, _, _, _, _)
    ->  (   Place = File:_ -> Where = '' ; Where = ' of another file' ),
        refuse('the norm id ~w is repeated: it is already used on line ~d~w', [t(Id), Line, Where])
    ;   assertz(Book:about(Id, Place, 0, false, '', ''))
    ).
take(helper_names, helper(Head, _), Book, Place, _) :-
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    (   Book:declared(Any, Kind, _, _, _, _)
    ->  refuse('~w/~d is a declared ~w, so it can have no clauses; it comes from the input, \c
                or from counts_as or starts', [t(Name), Arity, Kind])
    ;   \+ Book:reaches(Any, _),
        assertz(Book:reaches(Any, [])),
        assertz(Book:defined(Any, Place))
    ).
take(rules, Statement, Book, Place, Names) :-
    add_rule(Statement, Book, Place, Flow),
    (   ground(Statement) -> true ; assertz(Book:written(Place, Statement, Flow, Names)) ).
take(rules, overrides(Winner, Loser), Book, _, _) :-
    add_priority(Book, Winner, Loser).
take(rules, example(Name, Given, Expected), Book, Place, _) :-
    add_example(Book, Place, Name, Given, Expected).
take(relations, overrides(Winner, Loser), Book, _, _) :-
    check_priority(Book, Winner, Loser).
take(relations, counts_as(_, _, _), Book, Place, _) :-
    Book:derives(_, _, If, Place),
    reads(Book, If, lit(event, Event)),
    functor(Event, Name, Arity),
    refuse('a counts_as condition may not depend on events, and this one reads ~w/~d',
           [t(Name), Arity]).

add_rule(helper(Head, Source), Book, _, and(lit(head, Head), Goal)) :-
    checked_goal(Book, Source, Goal),
    assertz(Book:helper(Head, Goal)).
add_rule(norm(Id, Deontic, Options), Book, _, Flow) :-
    add_norm(Book, Id, Deontic, Options, Flow).
add_rule(counts_as(Event, Event2, Options), Book, Place, Flow) :-
    add_counts_as(Book, Place, Event, Event2, Options, Flow).
add_rule(effect(Statement, Event, Fact, Options), Book, Place, Flow) :-
    add_effect(Book, Place, Statement, Event, Fact, Options, Flow).

index(Book) :-
    forall(( Book:regulates(Head, Modality, Id), opposed(Book, Head, Modality) ),
           assertz(Book:contested(Id))),
    findall(Owner-Term, mentioned(Book, Owner, Term), Mentions),
    forall(nth1(Order, Mentions, Owner-Term), index_mention(Book, Order, Owner, Term)).

opposed(Book, Head, Modality) :-
    once(( opposes(Modality, Other), Book:regulates(Head, Other, _) )).

mentioned(Book, norm(Id), Term) :-
    Book:norm(Id, _, _, Content, body(On, If, Unless, _, By, _, _)),
    reads(Book, and(On, and(If, and(lit(content, Content), and(Unless, By)))), lit(_, Term)).
mentioned(Book, rule, Term) :-
    ( Book:derives(Event, _, If, _) ; Book:effect(Event, _, If, _) ),
    reads(Book, and(lit(event, Event), If), lit(_, Term)).

index_mention(Book, Order, Owner, Term) :-
    functor(Term, Name, Arity),
    functor(Head, Name, Arity),
    (   Book:mention(Head, _) -> true ; assertz(Book:mention(Head, Order)) ),
    (   memberchk(Name, [violated, fulfilled])
    ->  arg(1, Term, Id),
        arg(1, Head, Id),
        assertz(Book:heard(Head)),
        (   Owner = norm(Listener) -> assertz(Book:echoing(Listener)) ; true )
    ;   true
    ).
