:- module(normas_rule_set,
          [ new_rule_set/1, discard_rule_set/1, copy_rule_set/2, own/2, table_size/1,
            copy_variables/3, frozen_copy/2, thawed/2, stored_goal/3, event_kind/3, current_id/3,
            built_in_event/2, agent_of/3 ]).

/** <module> A checked rule set, as tables in a private module

Each loaded rule set has such a module, and each monitor has a copy of one. So wherever a
predicate takes a RuleSet, it takes a Monitor too. The tables are:

  - declared(Head, Kind), argument_types(Head, Types), description(Head, Words, Names, Flags),
    where Words is words(Sentence, Means, Simply, [IfShown, UnlessShown]), and scenes_about(Text)
  - helper(Head, Goal), defined(Head, Place), and timeless(Head) if it reads nothing that changes
  - norm(Id, Modality, Form, Content, Body), where Form is `act` or `state`
    (standing, on an action or a fact), `kept` (maintenance) or `duty`, and Body is
    the record of norm_body.pl
  - norm_place(Id, Place), rank(Id, Rank), dormant(Id), wording(Id, Text, Source)
  - regulates(Head, Modality, Id), contested(Id), overrides(Id1, Id2)
  - priority(Principles), and prevails(Id1, Id2, Principle) for the ties that they break
  - superseded(Version, Id): Version is Id as it was, kept for the duties that it opened
  - those of durations.pl, and counts_steps(Place) for a plain number
  - derives(Event, Event2, Goal, Place), effect(Event, Change, Goal, Place)
  - conviction(Event): the shape of the event of a conviction, if the rules have any use for one
  - example(Place, Name, Given, Expected)
  - written(Place, Statement, Flow, VariableNames): a rule with variables, for the linter
  - reaches(Head, Leaves): what a helper reads, through other helpers too
  - mention(Head, Order), heard(Echo), echoing(Id): what the rules read

Goals are the tagged terms of goals.pl. A Place is File:Line, File being an index.
*/

:- use_module(library(lists)).
:- use_module(library(varnumbers)).
:- use_module(language).

:- dynamic spare/1.

loaded_table(Table) :-
    member(Table,
           [ declared/2, argument_types/2, description/4, helper/2, timeless/1,
             norm/5, norm_place/2, rank/2, dormant/1, wording/3, regulates/3, contested/1,
             overrides/2, derives/4, effect/4, example/4, written/4, reaches/2, mention/2, heard/1,
             echoing/1, defined/2, goal_text/3, compiled/0, priority/1, prevails/3, superseded/2,
             step_length/2, finest_unit/2, counts_steps/1, scenes_about/1, plain_step/2, clock/2,
             calendar_unit/1, origin/1, holiday/1, conviction/1
           ]).

%!  new_rule_set(-RuleSet) is det.
%   RuleSet is an empty rule set. Prolog never frees a module, so names are reused.
new_rule_set(RuleSet) :-
    (   retract(spare(RuleSet))
    ->  true
    ;   flag(normas_rule_sets, N, N + 1),
        atom_concat(normas_rule_set_, N, RuleSet),
        set_module(RuleSet:base(system)),
        dynamic(RuleSet:'owned table'/2)
    ),
    forall(loaded_table(Table), own(RuleSet, Table)).

%!  own(+RuleSet, +Indicator) is det.
%   Give RuleSet a table, which is copied and wiped with it.
own(RuleSet, Name/Arity) :-
    (   RuleSet:'owned table'(Name, Arity)
    ->  true
    ;   dynamic(RuleSet:Name/Arity),
        assertz(RuleSet:'owned table'(Name, Arity))
    ).

%!  table_size(-Count) is nondet.
%   Count is the number of clauses in a table of some rule set, spare rule sets included.
table_size(Count) :-
    current_module(RuleSet),
    sub_atom(RuleSet, 0, _, _, normas_rule_set_),
    current_predicate(_, RuleSet:Head),
    \+ predicate_property(RuleSet:Head, imported_from(_)),
    predicate_property(RuleSet:Head, number_of_clauses(Count)).

%!  discard_rule_set(+RuleSet) is det.
%   Wipe RuleSet and free its name.
discard_rule_set(RuleSet) :-
    forall(retract(RuleSet:'owned table'(Name, Arity)),
           ( functor(Head, Name, Arity), retractall(RuleSet:Head) )),
    assertz(spare(RuleSet)).

%!  copy_rule_set(+RuleSet, -Copy) is det.
%   Copy is a new rule set with the same clauses, but for those that only `normas check` needs.
copy_rule_set(RuleSet, Copy) :-
    new_rule_set(Copy),
    forall(( RuleSet:'owned table'(Name, Arity), Name \== example, Name \== written ),
           ( own(Copy, Name/Arity),
             functor(Head, Name, Arity),
             copy_clauses(RuleSet, Head, Copy)
           )).

% copy_predicate_clauses/2 would be quicker, but SWI-Prolog 9.0 never frees all of what it copies.
copy_clauses(RuleSet, Head, Copy) :-
    (   predicate_property(RuleSet:Head, number_of_rules(0))
    ->  ( RuleSet:Head, assertz(Copy:Head), fail ; true )
    ;   ( clause(RuleSet:Head, Body), assertz(Copy:(Head :- Body)), fail ; true )
    ).

%!  event_kind(+RuleSet, +Term, -Kind) is semidet.
%   Term is an `event` or a `fact` of RuleSet.
event_kind(RuleSet, Term, Kind) :-
    (   RuleSet:declared(Term, Declared)
    ->  ( Declared == fact -> Kind = fact ; Kind = event )
    ;   \+ \+ built_in_event(RuleSet, Term)
    ->  Kind = event
    ).

%!  built_in_event(+RuleSet, ?Event) is nondet.
%   Event needs no declaration in RuleSet. Its first argument is a norm's id.
built_in_event(_, Event) :- built_in_event(Event).
built_in_event(RuleSet, Event) :- RuleSet:conviction(Event).

%!  agent_of(+RuleSet, +Term, -Agent) is semidet.
%   Agent is whom an event or a fact is about, if it is about anyone.
agent_of(RuleSet, Term, Agent) :-
    compound(Term),
    (   \+ \+ built_in_event(RuleSet, Term) -> arg(2, Term, Agent) ; arg(1, Term, Agent) ).

%!  current_id(+RuleSet, +Norm, -Id) is det.
%   Id is what outcomes, echoes and priorities call Norm, which may be an earlier version.
current_id(RuleSet, Norm, Id) :-
    (   RuleSet:superseded(Norm, Successor) -> Id = Successor ; Id = Norm ).

%!  stored_goal(+Space, +Term, -Goal) is det.
%   Goal is Term under a name in Space, so that no author's name meets Prolog's.
stored_goal(Space, Term, Goal) :-
    Term =.. [Name|Arguments],
    atomic_list_concat([Space, ' ', Name], Stored),
    Goal =.. [Stored|Arguments].

%!  copy_variables(+Shared, +Term, -Copy) is det.
%   Copy is Term with fresh variables, except for those in Shared.
copy_variables(Shared, Term, Copy) :-
    copy_term(Shared-Term, Shared-Copy).

%!  frozen_copy(+Term, -Frozen) is det.
%   Frozen is ground, and equal for all variants of Term.
frozen_copy(Term, Frozen) :-
    (   \+ acyclic_term(Term)
    ->  throw(error(cyclic, _))
    ;   ground(Term)
    ->  Frozen = Term
    ;   copy_term(Term, Copy),
        numbervars(Copy, 0, _),
        Frozen = Copy
    ).

%!  thawed(+Frozen, -Term) is det.
%   Undo frozen_copy/2.
thawed(Frozen, Term) :-
    varnumbers(Frozen, Copy),
    Term = Copy.
