:- module(normas_duty_compiler, [ compile_duty/4 ]).

/** <module> Compile obligations that open duties */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module('../load/native').
:- use_module('../load/norm_body').
:- use_module(duty_table).
:- use_module(emitter).
:- use_module(view_compiler).

%!  compile_duty(+RuleSet, +Id, +Content, +Body) is det.
%   Generate the clauses that open, find and settle a norm's duties.
compile_duty(RuleSet, Id, Content, Body) :-
    duty_identity(Body, Identity),
    body_trigger(Body, Trigger),
    body_unless(Body, Unless),
    body_within(Body, Within),
    body_by(Body, By),
    body_such_that(Body, SuchThat),
    body_rewards(Body, Rewards),
    atom_concat('duty ', Id, Name),
    append(Identity, [Opened, Deadline], Columns),
    Duty =.. [Name|Columns],
    own_head(RuleSet, Duty),
    assertz(RuleSet:duty(Duty, Id, Identity, Content, Opened, Deadline)),
    compile_overdue(RuleSet, Id, Identity),
    (   forall(member(Variable, Identity), always_ground(RuleSet, Trigger, Variable))
    ->  Ground = Identity
    ;   assertz(RuleSet:irregular(Id)),
        Ground = []
    ),
    event_kind(RuleSet, Content, Kind),
    body_done(Body, lit(Kind, Content), Done),
    term_variables(Done, DoneVariables),
    exclude(holds_variable(Identity), DoneVariables, Left),
    (   Kind == event, \+ RuleSet:irregular(Id), \+ RuleSet:contested(Id),
        \+ ( member(Variable, Left), holds_variable(Rewards, Variable) )
    ->  (   exact_lookup(RuleSet, Duty, Content, Trie, Lookup)
        ->  Find = (Lookup, Dated)
        ;   Find = Duty
        ),
        Fulfilled = fail,
        Rewarded = true
    ;   Fulfilled = Done,
        Rewarded = Done
    ),
    Watched = or(Fulfilled, or(Unless, By)),
    watch_goal(RuleSet, Watched, Identity, duty(Id, Duty)),
    lookups(RuleSet, or(lit(Kind, Content), Watched), Identity, Lookups),
    compile_table(RuleSet, Duty, Within, Lookups, Dated),
    Fulfils = and(native(Find), SuchThat),
    (   var(Find)
    ->  true
    ;   Find == Duty
    ->  emit_reaction(RuleSet, fulfil, fulfil(Id), true, Content, Fulfils, true, Duty)
    ;   emit_filter(RuleSet, fulfil, fulfil(Id), duty_trie(Trie), Content, Fulfils, true, Duty)
    ),
    (   RuleSet:superseded(Id, _)
    ->  true
    ;   compile_opening(RuleSet, Id, Body, Dated, Content, Duty)
    ),
    thawing(RuleSet, Id, Duty, Stored, Thaw),
    Overdue = or(and(now(Now), arith(=<, Deadline, Now)), By),
    foldl(first_that_fits(Result), [breached-Overdue, lapsed-Unless, fulfilled-Fulfilled],
          fail, Settles),
    emit(RuleSet, settle(Stored, Result), Thaw, Ground, Settles, true),
    emit(RuleSet, suspended(Stored), Thaw, Ground, Unless, true),
    emit(RuleSet, counts(Id, Identity, Content), true, Ground, SuchThat, true),
    compile_sanctions(RuleSet, Id, Stored, Thaw, true, Body),
    compile_terms(RuleSet, Id, reward, Stored, Thaw, Rewarded, Rewards).

% The table of lateness.pl has a column for each value, so that any of them can be indexed.
compile_overdue(RuleSet, Id, Identity) :-
    atom_concat('overdue ', Id, Name),
    append(Identity, [Missed, Sanctions], Columns),
    Row =.. [Name|Columns],
    own_head(RuleSet, Row),
    assertz(RuleSet:overdue(Row, Id, Identity, Missed, Sanctions)).

% The double negation tells the planner that any solution will do.
first_that_fits(Result, Kind-Test, Else, ite(not(not(Test)), builtin(Result = Kind), Else)).

always_ground(RuleSet, Goal, Variable) :-
    (   selectable(RuleSet, Goal, Variable)
    ->  true
    ;   conjuncts(Goal, Goals),
        member(Conjunct, Goals),
        ( Conjunct = arith(is, Result, _) ; Conjunct = lit(_, Result) ; Conjunct = now(Result) ),
        holds_variable(Result, Variable)
    ->  true
    ).

% A duty whose identity may keep a variable is stored frozen.
thawing(RuleSet, Id, Duty, Stored, Thaw) :-
    (   RuleSet:irregular(Id)
    ->  functor(Duty, Name, Arity),
        functor(Stored, Name, Arity),
        Thaw = normas_rule_set:thawed(Stored, Duty)
    ;   Stored = Duty,
        Thaw = true
    ).

compile_opening(RuleSet, Id, Body, Dated, Content, Duty) :-
    body_on(Body, On),
    body_applies(Body, Counts),
    RuleSet:duty(Duty, Id, Identity, _, Opened, _),
    Before = nb_getval(normas_now, Opened),
    choice_checks(RuleSet, Content, Listed),
    (   RuleSet:irregular(Id)
    ->  arg(1, Content, Agent),
        After = ( normas_native:ground_or_error(Agent),
                  Listed,
                  Dated,
                  normas_rule_set:frozen_copy(Duty, Stored)
                )
    ;   After = (Listed, Dated),
        Stored = Duty
    ),
    (   On = lit(event, Event), Counts = and(true, _)
    ->  emit_filter(RuleSet, open, open(Id), Before, Event, Counts, After, Stored)
    ;   On = lit(event, Event)
    ->  emit_reaction(RuleSet, open, open(Id), Before, Event, Counts, After, Stored)
    ;   compile_view(RuleSet, Id, Counts, true, Identity, Content),
        emit(RuleSet, begin(Id, Identity, Stored), Before, [], true, After)
    ).
