:- module(normas_loader, [ includes/2, foreign_clauses/3, load_rule_set/2, text_goal/4 ]).

/** <module> Rule files to a rule set, or to the list of what is wrong with them */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/language').
:- use_module('../common/refusal').
:- use_module('../common/rule_set').
:- use_module(analysis).
:- use_module(convictions).
:- use_module(declarations).
:- use_module(durations).
:- use_module(example_forms).
:- use_module(goals).
:- use_module(native).
:- use_module(norm_body).
:- use_module(principles).
:- use_module(reader).
:- use_module(rules).

max_problems(20).

%!  includes(+Text, -Includes) is det.
%   Includes are the Line-Name pairs of the include directives in Text.
includes(Text, Includes) :-
    read_clauses(Text, Items),
    findall(Line-Name,
            ( member(clause(Line, Term, _), Items), include_directive(Term, Name) ),
            Includes).

%!  foreign_clauses(+Text, -Lines, -Others) is det.
%   Lines are those of the clauses in Text that no rule file would have, such as
%   `password: x`, and Others counts the rest.
foreign_clauses(Text, Lines, Others) :-
    read_clauses(Text, Items),
    exclude(subsumes_term(unreadable(_, _)), Items, Clauses),  % a syntax error quotes nothing
    partition(looks_like_rule, Clauses, Rules, Foreign),
    maplist(arg(1), Foreign, Lines),
    length(Rules, Others).

looks_like_rule(clause(_, Term, _)) :-
    callable(Term),
    functor(Term, Name, _),
    (   Name == (:-) -> true ; sub_atom(Name, 0, 1, _, First), char_type(First, alpha) ).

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

%!  load_rule_set(+Texts, -RuleSet) is det.
%   RuleSet holds the rules in Texts.
%   @throws problems(List), each problem(Place, Message, Name, Candidates).
load_rule_set(Texts, RuleSet) :-
    findall(File-Item,
            ( nth0(File, Texts, Text), read_clauses(Text, Items), member(Item, Items) ),
            Statements),
    new_rule_set(RuleSet),
    catch(fill(RuleSet, Statements), Error, ( discard_rule_set(RuleSet), throw(Error) )).

%!  text_goal(+RuleSet, +Text, -Goal, -VariableNames) is det.
%   Goal is the condition in Text, checked as a rule file's would be.
text_goal(RuleSet, Text, Goal, Names) :-
    RuleSet:goal_text(Text, Goal, Names),
    !.
text_goal(RuleSet, Text, Goal, Names) :-
    read_goal(Text, Source, Names),
    name_variables(Names),
    checked_goal(RuleSet, Source, Checked),
    (   has_cut(Checked) -> Goal = scope(Checked) ; Goal = Checked ),
    (   leaf(Goal, helper(Head)), \+ RuleSet:defined(Head, _)
    ->  % maplist and its kin have added helpers, which the same text must reuse.
        summarise_helpers(RuleSet),
        compile_helpers(RuleSet),
        assertz(RuleSet:goal_text(Text, Goal, Names))
    ;   true
    ).

% Each pass needs the last one whole, and would only echo its faults.
fill(RuleSet, Statements) :-
    maplist(pass(RuleSet, Statements), [form, names, helper_names]),
    settle_step(RuleSet, Statements),
    name_convictions(RuleSet),
    pass(RuleSet, Statements, rules),
    add_conviction_rules(RuleSet),
    summarise_helpers(RuleSet),
    pass(RuleSet, Statements, relations),
    compile_helpers(RuleSet),
    index(RuleSet).

pass(RuleSet, Statements, Pass) :-
    max_problems(Most),
    once(findnsols(Most, Problem,
                   ( member(File-Item, Statements), problem(Pass, RuleSet, File, Item, Problem) ),
                   Problems)),
    (   Problems == [] -> true ; throw(problems(Problems)) ).

problem(_, _, File, unreadable(Line, Message), problem(File:Line, Message, '', [])).
problem(Pass, RuleSet, File, clause(Line, Term, Names), problem(File:Line, Message, Name, Near)) :-
    name_variables(Names),
    catch(( statement(Term, Statement), ignore(take(Pass, Statement, RuleSet, File:Line, Names)) ),
          refused(Message, Name, Near), true),
    nonvar(Message).

statement(Term, Statement) :-
    (   \+ callable(Term)
    ->  refuse('~w is not a clause', [t(Term)])
    ;   include_directive(Term, _)
    ->  Statement = include
    ;   ( member(Form, [about(_), priority(_)]) ; time_directive(Form) ),
        subsumes_term((:- Form), Term)
    ->  Term = (:- Statement)
    ;   ( Term = (:- Directive) ; Term = (?- Directive) )
    ->  refuse('the directive ~w is not allowed; the only ones are about, calendar, holidays, \c
                include, priority and step',
               [t(Directive)])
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

take(names, declare(Kind, Head, Sentence, Traits), RuleSet, _, Names) :-
    declare(RuleSet, Kind, Head, Sentence, Traits, Names).
take(names, norm(Id, _, _), RuleSet, Place, _) :-
    (   \+ atom(Id)
    ->  refuse('a norm\'s id is a plain name such as no_littering, not ~w', [t(Id)])
    ;   RuleSet:norm_place(Id, File:Line)
    ->  (   Place = File:_ -> Where = '' ; Where = ' of another file' ),
        refuse('the norm id ~w is repeated: it is already used on line ~d~w', [t(Id), Line, Where])
    ;   assertz(RuleSet:norm_place(Id, Place))
    ).
take(names, about(Text), RuleSet, _, _) :-
    describe_scenes(RuleSet, Text).
take(names, Directive, RuleSet, _, _) :-
    time_directive(Directive),
    add_time_directive(RuleSet, Directive).
take(helper_names, helper(Head, _), RuleSet, Place, _) :-
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    (   RuleSet:declared(Any, Kind)
    ->  refuse('~w/~d is a declared ~w, so it can have no clauses; it comes from the input, \c
                or from counts_as or starts', [t(Name), Arity, Kind])
    ;   \+ RuleSet:reaches(Any, _),
        assertz(RuleSet:reaches(Any, [])),
        assertz(RuleSet:defined(Any, Place))
    ).
take(rules, Statement, RuleSet, Place, Names) :-
    add_rule(Statement, RuleSet, Place, Flow),
    (   ground(Statement) -> true ; assertz(RuleSet:written(Place, Statement, Flow, Names)) ).
take(rules, overrides(Winner, Loser), RuleSet, _, _) :-
    add_priority(RuleSet, Winner, Loser).
take(rules, priority(Principles), RuleSet, _, _) :-
    add_principles(RuleSet, Principles).
take(rules, example(Name, Given, Expected), RuleSet, Place, _) :-
    add_example(RuleSet, Place, Name, Given, Expected).
take(relations, overrides(Winner, Loser), RuleSet, _, _) :-
    check_priority(RuleSet, Winner, Loser).
take(relations, counts_as(_, _, _), RuleSet, Place, _) :-
    RuleSet:derives(_, _, If, Place),
    reads(RuleSet, If, lit(event, Event)),
    functor(Event, Name, Arity),
    refuse('a counts_as condition may not depend on events, and this one reads ~w/~d',
           [t(Name), Arity]).

add_rule(helper(Head, Source), RuleSet, _, and(lit(head, Head), Goal)) :-
    checked_goal(RuleSet, Source, Goal),
    assertz(RuleSet:helper(Head, Goal)).
add_rule(norm(Id, Deontic, Written), RuleSet, Place, Flow) :-
    timed_options(RuleSet, Place, Written, Options),
    add_norm(RuleSet, Id, Deontic, Options, Flow).
add_rule(counts_as(Event, Event2, Options), RuleSet, Place, Flow) :-
    add_counts_as(RuleSet, Place, Event, Event2, Options, Flow).
add_rule(effect(Statement, Event, Fact, Written), RuleSet, Place, Flow) :-
    timed_options(RuleSet, Place, Written, Options),
    add_effect(RuleSet, Place, Statement, Event, Fact, Options, Flow).

timed_options(RuleSet, Place, Written, Options) :-
    (   counts_steps(Written) -> assertz(RuleSet:counts_steps(Place)) ; true ),
    in_steps(RuleSet, Written, Options).

index(RuleSet) :-
    forall(( RuleSet:regulates(Head, Modality, Id), opposed(RuleSet, Head, Modality) ),
           assertz(RuleSet:contested(Id))),
    break_ties(RuleSet),
    findall(Owner-Term, mentioned(RuleSet, Owner, Term), Mentions),
    forall(nth1(Order, Mentions, Owner-Term), index_mention(RuleSet, Order, Owner, Term)).

opposed(RuleSet, Head, Modality) :-
    once(( opposes(Modality, Other), RuleSet:regulates(Head, Other, _) )).

mentioned(RuleSet, norm(Id), Term) :-
    RuleSet:norm(Id, _, _, Content, Body),
    body_trigger(Body, Trigger),
    body_unless(Body, Unless),
    body_by(Body, By),
    body_done(Body, lit(content, Content), Done),
    reads(RuleSet, and(Trigger, and(Done, and(Unless, By))), lit(_, Term)).
mentioned(RuleSet, Owner, Term) :-
    ( RuleSet:derives(Event, _, If, _) ; RuleSet:effect(Event, _, If, _) ),
    (   If == not(lit(fact, 'convictions are given')) -> Owner = conviction ; Owner = rule ),
    reads(RuleSet, and(lit(event, Event), If), lit(_, Term)).

index_mention(RuleSet, Order, Owner, Term) :-
    functor(Term, Name, Arity),
    functor(Head, Name, Arity),
    (   RuleSet:mention(Head, _) -> true ; assertz(RuleSet:mention(Head, Order)) ),
    (   memberchk(Name, [violated, fulfilled])
    ->  arg(1, Term, Id),
        arg(1, Head, Id),
        hear(RuleSet, Owner, Head),
        (   Owner = norm(Listener) -> assertz(RuleSet:echoing(Listener)) ; true )
    ;   true
    ).

% Where convictions are given, no echo need be made for the sake of one.
hear(RuleSet, Owner, Echo) :-
    (   Owner == conviction
    ->  stored_goal(fact, 'convictions are given', Given),
        own(RuleSet, Given/0),
        assertz(RuleSet:(heard(Echo) :- \+ Given))
    ;   assertz(RuleSet:heard(Echo))
    ).
