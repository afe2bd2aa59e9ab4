:- module(normas_book,
          [ new_book/1, discard_book/1, copy_book/2, own/2, book_table_size/1, copy_variables/3,
            frozen_copy/2, thawed/2, stored_goal/3, event_kind/3 ]).

/** <module> Books: one private module for each rule set and each monitor

A book holds a checked rule set in these tables:

  - declared(Head, Kind, Sentence, Names, Types, Flags)
  - helper(Head, Goal), defined(Head, Place), and timeless(Head) if it reads nothing that changes
  - norm(Id, Modality, Form, Content, Body), where Form is `act` or `state`
    (standing, on an action or a fact), `kept` (maintenance) or `duty`, and Body is
    body(On, If, Unless, Within, By, Sanctions, Rewards)
  - about(Id, Place, Rank, Dormant, Text, Source)
  - regulates(Head, Modality, Id), contested(Id), overrides(Id1, Id2)
  - derives(Event, Event2, Goal, Place), effect(Event, Change, Goal, Place)
  - example(Place, Name, Given, Expected)
  - written(Place, Statement, Flow, VariableNames): a rule with variables, for the linter
  - reaches(Head, Leaves): what a helper reads, through other helpers too
  - mention(Head, Order), heard(Echo), echoing(Id): what the rules read

Goals are the tagged terms of goals.pl. A Place is File:Line, File being an index.
*/

:- use_module(library(lists)).
:- use_module(library(varnumbers)).
:- use_module('../load/language').

:- dynamic spare/1.

table_in_book(Table) :-
    member(Table,
           [ declared/6, helper/2, timeless/1, norm/5, about/6, regulates/3, contested/1,
             overrides/2, derives/4, effect/4, example/4, written/4, reaches/2, mention/2, heard/1,
             echoing/1, defined/2, goal_text/3, compiled/0
           ]).

%!  new_book(-Book) is det.
%   Book is an empty book. Prolog never frees a module, so names are reused.
new_book(Book) :-
    (   retract(spare(Book))
    ->  true
    ;   flag(normas_books, N, N + 1),
        atom_concat(normas_book_, N, Book),
        set_module(Book:base(system)),
        dynamic(Book:'owned table'/2)
    ),
    forall(table_in_book(Table), own(Book, Table)).

%!  own(+Book, +Indicator) is det.
%   Give Book a table, which is copied and wiped with it.
own(Book, Name/Arity) :-
    (   Book:'owned table'(Name, Arity)
    ->  true
    ;   dynamic(Book:Name/Arity),
        assertz(Book:'owned table'(Name, Arity))
    ).

%!  book_table_size(-Count) is nondet.
%   Count is the number of clauses in a table of some book, spare books included.
book_table_size(Count) :-
    current_module(Book),
    sub_atom(Book, 0, _, _, normas_book_),
    current_predicate(_, Book:Head),
    \+ predicate_property(Book:Head, imported_from(_)),
    predicate_property(Book:Head, number_of_clauses(Count)).

%!  discard_book(+Book) is det.
%   Wipe Book and free its name.
discard_book(Book) :-
    forall(retract(Book:'owned table'(Name, Arity)),
           ( functor(Head, Name, Arity), retractall(Book:Head) )),
    assertz(spare(Book)).

%!  copy_book(+Book, -Copy) is det.
%   Copy is a new book with the same clauses, but for those that only `normas check` needs.
copy_book(Book, Copy) :-
    new_book(Copy),
    forall(( Book:'owned table'(Name, Arity), Name \== example, Name \== written ),
           ( own(Copy, Name/Arity),
             functor(Head, Name, Arity),
             forall(clause(Book:Head, Body), assertz(Copy:(Head :- Body)))
           )).

%!  event_kind(+Book, +Term, -Kind) is semidet.
%   Term is an `event` or a `fact` of Book.
event_kind(Book, Term, Kind) :-
    (   Book:declared(Term, Declared, _, _, _, _)
    ->  ( Declared == fact -> Kind = fact ; Kind = event )
    ;   \+ \+ built_in_event(Term)
    ->  Kind = event
    ).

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
