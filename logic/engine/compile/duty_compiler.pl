:- module(normas_duty_compiler,
          [ compile_duty/4, duty_identity/3 ]).

/** <module> Compile obligations that open duties */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(analysis).
:- use_module(book).
:- use_module('../timeline/duty_table').
:- use_module(emitter).
:- use_module('../load/goals').
:- use_module(view_compiler).

%!  duty_identity(+On, +If, -Identity) is det.
%   Identity lists the variables that tell one duty of a norm from another.
duty_identity(On, If, Identity) :-
    maybe_bound(and(On, If), Variables),
    Identity = Variables.

%!  compile_duty(+Book, +Id, +Content, +Body) is det.
%   Generate the clauses that open, find and settle a norm's duties.
compile_duty(Book, Id, Content, body(On, If, Unless, Within, By, Sanctions, Rewards)) :-
    duty_identity(On, If, Identity),
    atom_concat('duty ', Id, Name),
    append(Identity, [Opened, Deadline], Columns),
    Duty =.. [Name|Columns],
    own_head(Book, Duty),
    assertz(Book:duty(Duty, Id, Identity, Content, Opened, Deadline)),
    (   forall(member(Variable, Identity), always_ground(Book, and(On, If), Variable))
    ->  true
    ;   assertz(Book:irregular(Id))
    ),
    event_kind(Book, Content, Kind),
    Done = lit(Kind, Content),
    term_variables(Content, ContentVariables),
    exclude(holds_variable(Identity), ContentVariables, Left),
    (   Kind == event, \+ Book:irregular(Id), \+ Book:contested(Id),
        \+ ( member(Variable, Left), holds_variable(Rewards, Variable) )
    ->  (   exact_lookup(Book, Duty, Content, Trie, Lookup) -> Find = (Lookup, Dated) ; Find = Duty ),
        Fulfilled = fail,
        Rewarded = true
    ;   Fulfilled = Done,
        Rewarded = Done
    ),
    Watched = or(Fulfilled, or(Unless, By)),
    watch_goal(Book, Watched, Identity, duty(Id, Duty)),
    lookups(Book, or(Done, Watched), Identity, Lookups),
    compile_table(Book, Duty, Within, Lookups, Dated),
    (   var(Find)
    ->  true
    ;   Find == Duty
    ->  emit_reaction(Book, fulfil, fulfil(Id), true, Content, true, Find, Duty)
    ;   emit_filter(Book, fulfil, fulfil(Id), duty_trie(Trie), Content, true, Find, Duty)
    ),
    compile_opening(Book, Id, On, and(If, not(Unless)), Dated, Content, Duty),
    thawing(Book, Id, Duty, Stored, Thaw),
    Overdue = or(and(now(Now), arith(=<, Deadline, Now)), By),
    emit(Book, settle(Stored, Result), Thaw,
         ite(Fulfilled, builtin(Result = fulfilled),
             ite(Unless, builtin(Result = lapsed), ite(Overdue, builtin(Result = breached), fail))),
         true),
    emit(Book, suspended(Stored), Thaw, Unless, true),
    compile_terms(Book, Id, sanction, Stored, Thaw, true, Sanctions),
    compile_terms(Book, Id, reward, Stored, Thaw, Rewarded, Rewards).

always_ground(Book, Goal, Variable) :-
    (   selectable(Book, Goal, Variable)
    ->  true
    ;   conjuncts(Goal, Goals),
        member(Conjunct, Goals),
        ( Conjunct = arith(is, Result, _) ; Conjunct = lit(_, Result) ; Conjunct = now(Result) ),
        holds_variable(Result, Variable)
    ->  true
    ).

% A duty whose identity may keep a variable is stored frozen.
thawing(Book, Id, Duty, Stored, Thaw) :-
    (   Book:irregular(Id)
    ->  functor(Duty, Name, Arity),
        functor(Stored, Name, Arity),
        Thaw = normas_book:thawed(Stored, Duty)
    ;   Stored = Duty,
        Thaw = true
    ).

compile_opening(Book, Id, On, Counts, Dated, Content, Duty) :-
    Book:duty(Duty, Id, Identity, _, Opened, _),
    Before = nb_getval(normas_now, Opened),
    (   Book:irregular(Id)
    ->  arg(1, Content, Agent),
        After = ( normas_native:ground_or_error(Agent), Dated, normas_book:frozen_copy(Duty, Stored) )
    ;   After = Dated,
        Stored = Duty
    ),
    (   On = lit(event, Event), Counts = and(true, _)
    ->  emit_filter(Book, open, open(Id), Before, Event, Counts, After, Stored)
    ;   On = lit(event, Event)
    ->  emit_reaction(Book, open, open(Id), Before, Event, Counts, After, Stored)
    ;   compile_view(Book, Id, Counts, true, Identity, Content),
        emit(Book, begin(Id, Identity, Stored), Before, true, After)
    ).
