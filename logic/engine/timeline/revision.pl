:- module(normas_revision, [ revised_items/4, not_in_force_next/2, with_open_duties/2 ]).

/** <module> Carry a timeline's state over to rules that have been changed

A change is one of:

  - superseded(Id, Version): Id's open duties go on under Version
  - switched(Id): Id is in force or not as the new rules have it, whatever events made of it
  - ended(Id): Id is repealed, so what held under it begins anew if it is enacted again
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/rule_set').
:- use_module('../compile/compiler').
:- use_module('../load/norm_body').
:- use_module(monitor).
:- use_module(timeline).

%!  revised_items(+RuleSet, +Changes, +Before, -Items) is det.
%   Items are the items of a snapshot, Before, as they go on under the new RuleSet.
revised_items(RuleSet, Changes, Before, Items) :-
    compile_rule_set(RuleSet),
    findall(Item,
            ( member(Old, Before), revised(Old, RuleSet, Changes, Item), fits(Item, RuleSet) ),
            Items).

revised(Item, _, Changes, _) :-
    (   switch(Item, Norm), Change = switched(Norm)
    ;   ( Item = counted(Norm, _) ; Item = breach(Norm, _, _) ; on_record(Item, Norm) ),
        Change = ended(Norm)
    ),
    memberchk(Change, Changes),
    !,
    fail.
revised(duty(Norm, Identity, Opened, Deadline), _, Changes, Item) :-
    memberchk(superseded(Norm, Version), Changes),
    !,
    Item = duty(Version, Identity, Opened, Deadline).
revised(Item, _, _, Item).

switch(in_force(Norm), Norm).
switch(not_in_force(Norm), Norm).
switch(effect(enact(Norm)), Norm).
switch(effect(repeal(Norm)), Norm).

on_record(holds('on record'(_, Norm, _), _), Norm).
on_record(effect(start('on record'(_, Norm, _), _)), Norm).

% What an amended norm no longer speaks of is let go.
fits(Item, RuleSet) :-
    (   Item = in_force(Norm)
    ->  RuleSet:dormant(Norm)
    ;   Item = not_in_force(Norm)
    ->  RuleSet:norm_place(Norm, _),
        \+ RuleSet:dormant(Norm)
    ;   switch(Item, Norm)
    ->  RuleSet:norm_place(Norm, _)
    ;   on_record(Item, Norm)
    ->  once(( RuleSet:norm(Version, _, _, _, Body),
               current_id(RuleSet, Version, Norm),
               body_ladder(Body, _)
             ))
    ;   ( Item = holds(Term, _) ; Item = echo(Term) )
    ->  event_kind(RuleSet, Term, _)
    ;   Item = duty(Norm, _, _, _)
    ->  RuleSet:norm(Norm, _, duty, _, _)
    ;   Item = overdue(Norm, Identity, _, _)
    ->  \+ \+ RuleSet:overdue(_, Norm, Identity, _, _)
    ;   Item = counted(Owner, Values), atom(Owner)
    ->  RuleSet:norm(Owner, _, duty, _, _),
        \+ \+ RuleSet:view(Owner, _, Values, _)
    ;   Item = breach(Norm, Content, _)
    ->  \+ RuleSet:norm(Norm, _, duty, _, _),
        \+ \+ RuleSet:view(Norm, _, _, Content)
    ;   true
    ).

%!  not_in_force_next(+Monitor, -Norms) is det.
%   Norms will not be in force in Monitor's next step.
not_in_force_next(Monitor, Norms) :-
    carry(Monitor, Carry),
    carry_effects(Carry, Effects),
    findall(Norm,
            (   ( Monitor:off(Norm) ; member(repeal(Norm), Effects) ),
                \+ memberchk(enact(Norm), Effects)
            ),
            Found),
    sort(Found, Norms).

%!  with_open_duties(+Monitor, -Norms) is det.
%   Norms, and earlier versions of norms, have a duty open.
with_open_duties(Monitor, Norms) :-
    findall(Norm, ( Monitor:duty(Duty, Norm, _, _, _, _), \+ \+ Monitor:Duty ), Norms).
