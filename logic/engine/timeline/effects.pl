:- module(normas_effects,
          [ effects/4, norm_change/1, change_norms/3, effect_item/2, item_effect/2 ]).

/** <module> What a turn's events do to later turns

An effect is enact(Id), repeal(Id), or a batch of changes to facts of one shape:

  - start(Key, Facts)
  - start_for(Key, Pairs), each Fact-Steps
  - stop(Fact, Row, Rows): what matches Fact stops, with Row as each of Rows
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/calendar').
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../compile/emitter').
:- use_module(events).
:- use_module(facts).

%!  effects(+RuleSet, +Groups, +Pending, -Effects) is det.
%   Effects are those of the events in Groups, and the changes of norms that are still Pending.
effects(RuleSet, Groups, Pending, Effects) :-
    react(RuleSet, effect, Groups, all, Results),
    foldl(batch(RuleSet), Results, Effects, NormChanges),
    foldl(norm_changes(RuleSet), Groups, Found, []),
    (   Found == []
    ->  NormChanges = Pending
    ;   exclude(countermanded(Found), Pending, Standing),
        append(Standing, Found, All),
        sort(All, NormChanges)
    ).

batch(_, _-[]) --> !.
batch(RuleSet, Rule-Found) -->
    { arg(1, Rule, Index),
      once(RuleSet:batch(Index, Items, Effect)),
      (   Effect = start_for(_, _)
      ->  maplist(lasting(RuleSet, Rule), Found, Items)
      ;   Effect = stop(Fact, Row, _), Fact \== Row
      ->  sort(Found, Items)  % one pattern can match a crowd, so it must not be tried twice
      ;   Items = Found
      )
    },
    [Effect].

lasting(RuleSet, Rule, Fact-Duration, Fact-Steps) :-
    (   ( Duration == inf ; integer(Duration), Duration >= 1 )
    ->  Steps = Duration
    ;   Fact = 'on record'(_, _, _)
    ->  Duration = on_record(Span),
        guarded(Rule, 0, steps_on_record(RuleSet, Fact, Span, Steps))
    ;   guarded(Rule, 0, span_steps(Duration, Steps))
    ).

% The conviction came in the last step. With 0 Steps it counts only in this step's later turns.
steps_on_record(RuleSet, 'on record'(Agent, Norm, Number), Span, Steps) :-
    nb_getval(normas_now, Now),
    (   Number > 1
    ->  Earlier is Number - 1,
        fact_end(RuleSet, 'on record'(Agent, Norm, Earlier), End),
        (   End == inf -> Steps = inf ; Steps is End - Now - 1 )
    ;   Span == inf
    ->  Steps = inf
    ;   Convicted is Now - 1,
        (   integer(Span) -> Last is Convicted + Span ; span_end(Span, Convicted, Last) ),
        Steps is max(0, Last - Now)
    ).

span_steps(Duration, Steps) :-
    nb_getval(normas_now, Now),
    (   Duration = span(_, Count, _) -> true ; Count = Duration ),
    (   span_end(Duration, Now, End), End > Now
    ->  Steps is End - Now
    ;   throw(error(bad_duration(Count), _))
    ).

norm_changes(RuleSet, Key-Events, Changes, Rest) :-
    (   norm_change(Key)
    ->  include(names_norm(RuleSet), Events, Some),
        append(Some, Rest, Changes)
    ;   Changes = Rest
    ).

names_norm(RuleSet, Change) :-
    arg(1, Change, Id),
    RuleSet:norm_place(Id, _).

% Enactments take hold after repeals, so one that a later turn repeals must go.
countermanded(Later, enact(Id)) :-
    memberchk(repeal(Id), Later).

%!  norm_change(+Effect) is semidet.
%   Effect is an enactment or a repeal.
norm_change(enact(_)).
norm_change(repeal(_)).

%!  change_norms(+RuleSet, +Effects, -Toggled) is det.
%   Let the repeals and then the enactments take hold. Toggled are the norms that they moved.
change_norms(RuleSet, Effects, Toggled) :-
    (   member(Effect, Effects), norm_change(Effect)
    ->  findall(Id, toggled(RuleSet, Effects, Id), Toggled)
    ;   Toggled = []
    ).

toggled(RuleSet, Effects, Version) :-
    member(repeal(Id), Effects),
    version(RuleSet, Id, Version),
    \+ RuleSet:off(Version),
    assertz(RuleSet:off(Version)).
toggled(RuleSet, Effects, Version) :-
    member(enact(Id), Effects),
    version(RuleSet, Id, Version),
    retract(RuleSet:off(Version)).

version(_, Id, Id).
version(RuleSet, Id, Version) :- RuleSet:superseded(Version, Id).

%!  effect_item(+Effect, -Item) is nondet.
%   Item is one change in Effect, frozen, as a snapshot has it.
effect_item(enact(Id), enact(Id)).
effect_item(repeal(Id), repeal(Id)).
effect_item(start(_, Facts), start(Fact, inf)) :- member(Fact, Facts).
effect_item(start_for(_, Pairs), start(Fact, Steps)) :- member(Fact-Steps, Pairs).
effect_item(stop(Fact, Row, Rows), Item) :- member(Row, Rows), frozen_copy(stop(Fact), Item).

%!  item_effect(+Item, -Effect) is det.
%   Undo effect_item/2.
item_effect(enact(Id), enact(Id)).
item_effect(repeal(Id), repeal(Id)).
item_effect(start(Fact, Steps), start_for(Key, [Fact-Steps])) :- event_key(Fact, Key).
item_effect(stop(Frozen), stop(Fact, Fact, [Fact])) :- thawed(Frozen, Fact).
