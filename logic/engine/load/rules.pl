:- module(normas_rules,
          [ add_norm/5, add_counts_as/6, add_effect/7, add_priority/3, check_priority/3 ]).

/** <module> Check norms, constitutive rules, effects and priorities, and add them to a rule set

A rule's Flow is all its conditions as one goal, in the order in which they bind variables.
The linter reads it.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../common/language').
:- use_module('../common/refusal').
:- use_module('../common/rule_set').
:- use_module(analysis).
:- use_module(convictions).
:- use_module(declarations).
:- use_module(goals).
:- use_module(norm_body).

%!  add_norm(+RuleSet, +Id, +Deontic, +Options, -Flow) is det.
%   Add the norm whose id is already in norm_place/2, or refuse it.
add_norm(RuleSet, Id, Deontic, Options, and(Lead, and(If, and(not(Unless), Closing)))) :-
    deontic(Deontic, Modality, Content),
    checked_literal(RuleSet, content, Content, Kind),
    check_agent(RuleSet, Content),
    check_options(Modality, Options),
    (   memberchk(on(Event), Options)
    ->  checked_literal(RuleSet, event, Event, _),
        On = lit(event, Event)
    ;   On = true
    ),
    condition(RuleSet, if, Options, true, If),
    condition(RuleSet, unless, Options, fail, Unless),
    condition(RuleSet, by, Options, fail, By),
    condition(RuleSet, such_that, Options, true, SuchThat),
    form(Modality, Kind, Options, Form),
    (   Form == kept, SuchThat \== true
    ->  refuse('such_that goes with a duty, and ~w is a fact to maintain: add on, within or by',
               [t(Content)])
    ;   Form == kept, memberchk(superseded_by(_), Options)
    ->  refuse('superseded_by goes with a duty, and ~w is a fact to maintain', [t(Content)])
    ;   Closing = or(By, and(lit(Kind, Content), SuchThat))
    ),
    surely_bound(and(On, If), Bound),
    check_bound(Form, Content, Bound),
    deadline(Options, Bound, Within),
    (   Form == duty -> Lead = On ; Lead = lit(Kind, Content) ),
    describe(RuleSet, Id, Options),
    penalties(RuleSet, Id, Content, Options, Penalties, Record),
    option_values(reward, Options, Promised),
    maplist(checked_sanction, Promised, Rewards),
    make_body([ on(On), if(If), unless(Unless), within(Within), by(By), such_that(SuchThat),
                penalties(Penalties), rewards(Rewards), convictions(Record)
              ], Body),
    assertz(RuleSet:norm(Id, Modality, Form, Content, Body)),
    functor(Content, Name, Arity),
    functor(Head, Name, Arity),
    assertz(RuleSet:regulates(Head, Modality, Id)).

deontic(Deontic, Modality, Content) :-
    Modalities = [forbidden, permitted, obliged, exempt],
    (   compound(Deontic), Deontic =.. [Modality, Content], memberchk(Modality, Modalities)
    ->  true
    ;   (   callable(Deontic) -> functor(Deontic, Name, _) ; Name = '' ),
        refuse_near('~w is not forbidden(C), permitted(C), obliged(C) or exempt(C)',
                    [t(Deontic)], Name, Modalities)
    ).

check_agent(RuleSet, Content) :-
    (   RuleSet:argument_types(Content, [Type|_]), memberchk(Type, [agent, thing, text])
    ->  true
    ;   refuse('~w has no agent: the first argument of a norm\'s content is who it binds',
               [t(Content)])
    ).

form(obliged, fact, Options, kept) :-
    \+ ( member(Option, [on(_), within(_), by(_)]), memberchk(Option, Options) ),
    !.
form(obliged, _, _, duty) :- !.
form(_, event, _, act).
form(_, fact, _, state).

check_bound(duty, Content, Bound) :-
    !,
    arg(1, Content, Agent),
    must_bind('the duty\'s agent, in', Content, Agent, Bound, 'on or if').
check_bound(kept, Content, Bound) :-
    !,
    must_bind('in the maintained fact', Content, Content, Bound, if).
check_bound(_, _, _).

must_bind(Where, Term, Part, Bound, Binder) :-
    term_variables(Part, Variables),
    (   exclude(holds_variable(Bound), Variables, [Free|_])
    ->  refuse('the variable ~w (~w ~w) is not bound: ~w must give it a value',
               [t(Free), Where, t(Term), Binder])
    ;   true
    ).

deadline(Options, Bound, Within) :-
    (   memberchk(within(Within), Options)
    ->  (   ( var(Within) ; Within = span(_, _, _) )
        ->  must_bind(in, within, Within, Bound, 'on or if')
        ;   ( Within == inf ; integer(Within), Within >= 0 )
        ->  true
        ;   refuse('within takes a whole number from 0, inf or a variable, or a time such as days(3), \c
                    not ~w', [t(Within)])
        )
    ;   memberchk(by(_), Options)
    ->  Within = inf
    ;   Within = 0
    ).

penalties(RuleSet, Id, Content, Options, Penalties, Record) :-
    (   memberchk(ladder(Written, Span), Options)
    ->  current_id(RuleSet, Id, Norm),
        arg(1, Content, Agent),
        checked_ladder(RuleSet, Norm, Agent, ladder(Written, Span), Rungs, Record)
    ;   Record = convictions(0, 0, true)
    ),
    convlist(penalty(Rungs), Options, Penalties).

penalty(_, sanction(Written), sanction(Term)) :- checked_sanction(Written, Term).
penalty(Rungs, ladder(_, _), ladder(Rungs)).

describe(RuleSet, Id, Options) :-
    (   memberchk(rank(Rank), Options) -> true ; Rank = 0 ),
    (   number(Rank) -> true ; refuse('rank takes a number, not ~w', [t(Rank)]) ),
    (   memberchk(dormant, Options) -> assertz(RuleSet:dormant(Id)) ; true ),
    (   memberchk(superseded_by(Successor), Options)
    ->  known_norm(RuleSet, Successor),
        assertz(RuleSet:superseded(Id, Successor))
    ;   true
    ),
    maplist(text_option(Options), [text, source], [Text, Source]),
    assertz(RuleSet:rank(Id, Rank)),
    assertz(RuleSet:wording(Id, Text, Source)).

text_option(Options, Name, Text) :-
    (   option_values(Name, Options, [Given]) -> text_atom(Name, Given, Text) ; Text = '' ).

option_values(Name, Options, Values) :-
    convlist(option_value(Name), Options, Values).

option_value(Name, Option, Value) :-
    Option =.. [Name, Value].

condition(RuleSet, Name, Options, Default, Goal) :-
    option_values(Name, Options, Sources),
    maplist(scoped_goal(RuleSet), Sources, Goals),
    (   Goals == [] -> Goal = Default ; disjunction(Goals, Goal) ).

% A written if(true) stays distinct from no if, which `complied` depends on.
scoped_goal(RuleSet, Source, Goal) :-
    checked_goal(RuleSet, Source, Bare),
    (   ( Bare == true ; Bare == fail ; has_cut(Bare) ) -> Goal = scope(Bare) ; Goal = Bare ).

check_options(Owner, Options) :-
    (   is_list(Options)
    ->  maplist(check_option(Owner, Options), Options)
    ;   refuse('options go in a list, such as [if(Cond)]; ~w is not one', [t(Options)])
    ).

check_option(Owner, Options, Option) :-
    (   callable(Option), option_form(Option, Owners, Times)
    ->  functor(Option, Name, Arity),
        functor(Any, Name, Arity),
        (   \+ memberchk(Owner, Owners)
        ->  atomic_list_concat(Owners, ', ', Allowed),
            refuse('the option ~w does not go with ~w, only with ~w', [Name, Owner, Allowed])
        ;   Times == once, include(subsumes_term(Any), Options, [_, _|_])
        ->  refuse('the option ~w is repeated, and may stand only once', [Name])
        ;   true
        )
    ;   compound(Option), Option =.. [Name, A, B|Rest], memberchk(Name, [if, unless, by, such_that])
    ->  comma_list(Joined, [A, B|Rest]),
        refuse('~w takes one condition; add brackets: ~w((~w))', [Name, Name, t(Joined)])
    ;   callable(Option)
    ->  findall(Known, option_form(Known, _, _), Forms),
        refuse_name('is an unknown option', Option, Forms)
    ;   refuse('~w is an unknown option', [t(Option)])
    ).

%!  add_counts_as(+RuleSet, +Place, +Event, +Event2, +Options, -Flow) is det.
%   Add a constitutive rule, or refuse it.
add_counts_as(RuleSet, Place, Event, Event2, Options, and(lit(event, Event), If)) :-
    consequence(RuleSet, counts_as, Event, event, Event2, Options, If),
    assertz(RuleSet:derives(Event, Event2, If, Place)).

%!  add_effect(+RuleSet, +Place, +Statement, +Event, +Fact, +Options, -Flow) is det.
%   Add a `starts` or `stops` rule, or refuse it.
add_effect(RuleSet, Place, Statement, Event, Fact, Options, and(lit(event, Event), If)) :-
    consequence(RuleSet, Statement, Event, fact, Fact, Options, If),
    (   Statement == stops
    ->  Change = stop(Fact)
    ;   memberchk(for(Steps), Options)
    ->  (   ( var(Steps) ; Steps = span(_, _, _) )
        ->  surely_bound(and(lit(event, Event), If), Bound),
            must_bind(in, for, Steps, Bound, 'the event or if')
        ;   integer(Steps), Steps >= 1
        ->  true
        ;   refuse('for takes a whole number of steps, at least 1, not ~w', [t(Steps)])
        ),
        Change = start(Fact, Steps)
    ;   Change = start(Fact, inf)
    ),
    assertz(RuleSet:effect(Event, Change, If, Place)).

consequence(RuleSet, Statement, Event, Role, Result, Options, If) :-
    checked_literal(RuleSet, event, Event, _),
    checked_literal(RuleSet, Role, Result, _),
    check_options(Statement, Options),
    condition(RuleSet, if, Options, true, If),
    (   Statement == stops
    ->  true
    ;   surely_bound(and(lit(event, Event), If), Bound),
        must_bind(in, Result, Result, Bound, 'the event or if')
    ).

%!  add_priority(+RuleSet, +Winner, +Loser) is det.
%   Add overrides(Winner, Loser), unless it closes a cycle.
add_priority(RuleSet, Winner, Loser) :-
    maplist(known_norm(RuleSet), [Winner, Loser]),
    (   setup_call_cleanup(trie_new(Seen), once(chain(RuleSet, Seen, Loser, Winner, Chain)),
                           trie_destroy(Seen))
    ->  atomic_list_concat([Winner|Chain], ' overrides ', Cycle),
        refuse('overrides forms a cycle: ~w', [Cycle])
    ;   assertz(RuleSet:overrides(Winner, Loser))
    ).

chain(_, _, Norm, Norm, [Norm]).
chain(RuleSet, Seen, From, To, [From|Chain]) :-
    trie_insert(Seen, From),
    RuleSet:overrides(From, Next),
    chain(RuleSet, Seen, Next, To, Chain).

%!  check_priority(+RuleSet, +Winner, +Loser) is det.
%   Refuse overrides(Winner, Loser) if it goes against rank.
check_priority(RuleSet, Winner, Loser) :-
    RuleSet:rank(Winner, Low),
    RuleSet:rank(Loser, High),
    (   High > Low
    ->  refuse('~w (rank ~w) cannot override ~w (rank ~w): overrides may not go against rank',
               [t(Winner), Low, t(Loser), High])
    ;   true
    ).
