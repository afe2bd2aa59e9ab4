:- module(normas_compiler, [ compile_rule_set/1, compile_shown/2 ]).

/** <module> Compile a rule set's rules to indexed clauses for timelines

The generated tables:

  - reaction(Event, Phase, Rule): Rule looks at events of this shape in Phase
  - scan(Rule, Events, Results): what Rule makes of a batch of them
  - applies(Id, Content, If): a standing norm's conditions hold, for this instance of its `if`
  - watch(Leaf, Target): a change in Leaf can affect only Target, a partly bound
    view(Owner, Plan, Row), duty(Id, Duty) or content(Id, Content)
  - view(Owner, Row, Values, Subject) and plan(Owner, Plan, Row): the stored
    solutions of a condition that is followed over time, and how to compute them
  - duty(Duty, Id, Identity, Content, Opened, Deadline): the table of a norm's duties
  - begin(Id, Identity, Duty), settle(Duty, Kind), suspended(Duty): their life
  - counts(Id, Identity, Content): a duty's `such_that` holds of this instance of its content
  - fixed_terms(Id, Which, Terms) or terms(Id, Which, Item, Terms): sanctions and rewards
  - recorded_event(Event): a condition reads it, so it is stored during its step
  - tallied(Leaf, Key, Amount): a count or sum that tallies.pl keeps up
  - noticed(Leaf, Outline): what watches and tallies need to know of a change
  - batch(Rule, Items, Effect): the effect of effects.pl that a rule's results make
  - stored(Term, Goal): where a fact or an event is stored

A monitor's state is its facts, duties and view rows, with agent/1, off/1 (norms
not in force), breach/4, expiry/3, expires_in/1, timed/1, due/3, reached/2, tally/4, wake/2 and
stale/0 (recompute every view).
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/language').
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module('../load/native').
:- use_module('../load/norm_body').
:- use_module(duty_compiler).
:- use_module(emitter).
:- use_module(noticing).
:- use_module(view_compiler).

generated(Table) :-
    member(Table,
           [ reaction/3, scan/3, applies/3, watch/2, view/4, plan/3, duty/6, begin/3, settle/2,
             suspended/1, counts/3, fixed_terms/3, terms/4, recorded_event/1, stored/2, irregular/1,
             agent/1, off/1, loose/2, breach/4, expiry/3, expires_in/1, due/3, reached/2, wake/2,
             stale/0, duty_trie/1, add_duty/3, drop_duty/2, hashed_duty/4, added/4, dropped/2,
             tallied/3, tally/4, noticed/2, batch/3, timed/1, overdue/5, met_late/5,
             follows_lateness/0
           ]).

%!  compile_rule_set(+RuleSet) is det.
%   Add the generated tables to RuleSet, unless it has them.
compile_rule_set(RuleSet) :-
    RuleSet:compiled,
    !.
compile_rule_set(RuleSet) :-
    forall(generated(Table), own(RuleSet, Table)),
    forall(RuleSet:declared(Head, _), compile_store(RuleSet, Head)),
    forall(built_in_event(RuleSet, Head), compile_store(RuleSet, Head)),
    forall(RuleSet:norm(Id, _, Form, Content, Body),
           compile_norm(Form, RuleSet, Id, Content, Body)),
    findall(rule(derive, Event, Event2, If, Place),
            RuleSet:derives(Event, Event2, If, Place),
            Derivers),
    findall(rule(effect, Event, Change, If, Place),
            RuleSet:effect(Event, Change, If, Place),
            Effects),
    append(Derivers, Effects, Rules),
    forall(nth1(Index, Rules, Rule), compile_rule(RuleSet, Index, Rule)),
    forall(RuleSet:dormant(Id), assertz(RuleSet:off(Id))),
    forall(batch_clause(Clause), assertz(RuleSet:Clause)),
    compile_noticing(RuleSet),
    assertz(RuleSet:stale),
    assertz(RuleSet:compiled).

% These loops live in the rule set, which saves resolving its module for each duty.
batch_clause(added([], _, [], [])).
batch_clause(( added([Duty|Duties], Trie, New, Hashes) :-
                   (   add_duty(Duty, Trie, Hash)
                   ->  New = [Duty|Rest], Hashes = [Hash|More]
                   ;   New = Rest, Hashes = More
                   ),
                   added(Duties, Trie, Rest, More) )).
batch_clause(dropped([], _)).
batch_clause(( dropped([Duty|Duties], Trie) :-
                   ( drop_duty(Duty, Trie) -> dropped(Duties, Trie) ) )).

compile_store(RuleSet, Head) :-
    event_kind(RuleSet, Head, Kind),
    stored_goal(Kind, Head, Stored),
    own_head(RuleSet, Stored),
    assertz(RuleSet:stored(Head, Stored)).

compile_rule(RuleSet, Index, rule(Phase, Event, Result, If, Place)) :-
    (   Phase == effect
    ->  batch(Result, Event-If, Item, Items, Effect),
        assertz(RuleSet:batch(Index, Items, Effect))
    ;   Item = Result
    ),
    term_variables(Item, Variables),
    listed_only(RuleSet, Phase, Event, Result, Listed),
    (   maplist(holds_variable(Event), Variables)
    ->  emit_filter(RuleSet, Phase, rule(Index, Place), true, Event, If, Listed, Item)
    ;   (   Result = stop(_), Phase == effect
        ->  Check = normas_rule_set:frozen_copy(Item, _)
        ;   Check = normas_native:ground_or_error(Result)
        ),
        emit_reaction(RuleSet, Phase, rule(Index, Place), true, Event, If, (Check, Listed), Item)
    ).

% A value that comes from the same choices in the event has been checked already.
listed_only(RuleSet, Phase, Event, Result, Check) :-
    (   ( Phase == derive -> Made = Result ; Result = start(Made, _) ),
        RuleSet:argument_types(Made, Types),
        nth1(Place, Types, one_of(Choices)),
        arg(Place, Made, Value),
        \+ ( RuleSet:argument_types(Event, Given),
             nth1(Source, Given, one_of(Choices)),
             arg(Source, Event, Same),
             Same == Value
           )
    ->  choice_checks(RuleSet, Made, Check)
    ;   Check = true
    ).

% A rule yields Item for each change, and the list of those Items makes its Effect.
batch(start(Fact, Steps), _, Item, Items, Effect) :-
    event_key(Fact, Key),
    (   Steps == inf
    ->  Item = Fact, Effect = start(Key, Items)
    ;   Item = Fact-Steps, Effect = start_for(Key, Items)
    ).
batch(stop(Fact), Cause, Row, Rows, stop(Fact, Row, Rows)) :-
    term_variables(Fact, Variables),
    partition(holds_variable(Cause), Variables, Given, Left),
    (   Left == [] -> Row = Fact ; Row =.. [row|Given] ).

compile_norm(duty, RuleSet, Id, Content, Body) :-
    !,
    compile_duty(RuleSet, Id, Content, Body).
compile_norm(Form, RuleSet, Id, Content, Body) :-
    body_applies(Body, Applies),
    body_if(Body, If),
    emit(RuleSet, applies(Id, Content, If), true, Content, Applies, true),
    compile_sanctions(RuleSet, Id, Content, true, Applies, Body),
    (   RuleSet:norm(Id, Modality, _, _, _), memberchk(Modality, [permitted, exempt])
    ->  true
    ;   compile_standing(Form, RuleSet, Id, Content, Applies)
    ),
    (   Form \== act, RuleSet:contested(Id)
    ->  term_variables(Content, Keys),
        watch_goal(RuleSet, Applies, Keys, content(Id, Content))
    ;   true
    ).

compile_standing(act, RuleSet, Id, Content, Applies) :-
    emit_filter(RuleSet, judge, breach(Id), true, Content, Applies, true, Content).
compile_standing(state, RuleSet, Id, Content, Applies) :-
    standing_view(RuleSet, Id, Content, and(lit(fact, Content), Applies), true).
compile_standing(kept, RuleSet, Id, Content, Applies) :-
    bearers(RuleSet, Content, Applies, Bearers),
    standing_view(RuleSet, Id, Content, and(Bearers, not(lit(fact, Content))),
                  normas_native:ground_or_error(Content)).

standing_view(RuleSet, Id, Content, Goal, Check) :-
    term_variables(Goal, Variables),
    include(selectable(RuleSet, Goal), Variables, Keys),
    term_variables(Content-Keys, Values),
    compile_view(RuleSet, Id, Goal, Check, Values, Content).

%!  compile_shown(+RuleSet, +Goals) is det.
%   Follow the solutions of each of Goals in the view shown(Index), counted from 0.
compile_shown(_, []) :- !.
compile_shown(RuleSet, Goals) :-
    forall(nth0(Index, Goals, Goal),
           ( maybe_bound(Goal, Values),
             goal_source(Goal, Source),
             compile_view(RuleSet, shown(Index), Goal, true, Values, Source)
           )),
    compile_noticing(RuleSet).
