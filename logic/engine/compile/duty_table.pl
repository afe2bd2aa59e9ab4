:- module(normas_duty_table,
          [ compile_table/5, exact_lookup/5, open_table/1, copy_table/2, close_table/1,
            add_duties/4, drop_duties/2, hashed_duty/4, deadline/3 ]).

/** <module> Where a monitor keeps its open duties

Duties come and go by the thousand, and a trie does that faster than assert and
retract, provided that it branches only once. So the main key starts with the hash
of the duty's identity. Further keys serve lookups by part of the identity.
The value is the step that opened the duty.

A trie takes no part in transactions: whoever changes it must undo that after an error.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/calendar').
:- use_module('../load/analysis').

%!  deadline(+Within, +Opened, -Deadline) is det.
%   Deadline is a step, or `inf`.
deadline(Within, Opened, Deadline) :-
    (   Within == inf
    ->  Deadline = inf
    ;   integer(Within), Within >= 0
    ->  Deadline is Opened + Within
    ;   nonvar(Within), Within = span(_, Count, _)
    ->  (   span_end(Within, Opened, End) -> Deadline = End ; throw(error(bad_deadline(Count), _)) )
    ;   throw(error(bad_deadline(Within), _))
    ).

%!  open_table(+Monitor) is det.
%   Give Monitor an empty table. SWI-Prolog 9 crashes on searching a trie that
%   has been emptied, so one key always stays.
open_table(Monitor) :-
    trie_new(Trie),
    trie_insert(Trie, keep, 0),
    assertz(Monitor:duty_trie(Trie)).

%!  copy_table(+Monitor, +Copy) is det.
%   Give Copy, which has Monitor's clauses, a table of its own with the same duties.
copy_table(Monitor, Copy) :-
    retract(Copy:duty_trie(_)),
    Monitor:duty_trie(Trie),
    trie_new(Own),
    forall(trie_gen(Trie, Key, Opened), trie_insert(Own, Key, Opened)),
    assertz(Copy:duty_trie(Own)).

%!  close_table(+Monitor) is det.
%   Free Monitor's table.
close_table(Monitor) :-
    forall(Monitor:duty_trie(Trie), trie_destroy(Trie)).

%!  compile_table(+RuleSet, +Duty, +Within, +Lookups, -Dated) is det.
%   Define Duty, so that calling it finds open duties, and its rows in add_duty/3,
%   drop_duty/2 and hashed_duty/4. Lookups list the variables that each kind of
%   lookup binds. Dated computes Duty's deadline.
compile_table(RuleSet, Duty, Within, Lookups, Dated) :-
    RuleSet:duty(Duty, Norm, Identity, _, Opened, Deadline),
    (   integer(Within)
    ->  Dated = (Deadline is Opened + Within)
    ;   Dated = normas_duty_table:deadline(Within, Opened, Deadline)
    ),
    main_key(Duty, Identity, Hash, Main, Hashing),
    convlist(lead(Identity), Lookups, Found),
    term_variables(Found, Leads),
    foldl(index_key(Duty, Identity), Leads, Keys, 1, _),
    foldl(insertion(Trie, Opened), [Main|Keys], true, Insert),
    foldl(deletion(Trie), [Main|Keys], true, Delete),
    foldl(search(Trie, Opened), Keys, trie_gen(Trie, Main, Opened), Search),
    assertz(RuleSet:(add_duty(Duty, Trie, Hash) :- Hashing, \+ trie_lookup(Trie, Main, _), Insert)),
    assertz(RuleSet:(drop_duty(Duty, Trie) :- Hashing, Delete)),
    assertz(RuleSet:(hashed_duty(Norm, Hashes, Trie, Duty) :-
                      lists:member(Hash, Hashes), trie_gen(Trie, Main, Opened), Dated)),
    assertz(RuleSet:(Duty :- duty_trie(Trie),
                          ( ground(Identity) -> Hashing, trie_lookup(Trie, Main, Opened) ; Search ),
                          Dated)).

main_key(Duty, Identity, Hash, Key, term_hash(Hashed, Hash)) :-
    functor(Duty, Name, _),
    Key =.. [Name, Hash|Identity],
    (   Identity = [Only] -> Hashed = Only ; Hashed =.. [id|Identity] ).

lead(Identity, Bound, Lead) :-
    \+ maplist(holds_variable(Bound), Identity),
    Bound = [Lead|_].

index_key(Duty, Identity, Lead, Key, Index, Next) :-
    functor(Duty, Name, _),
    exclude(==(Lead), Identity, Rest),
    atomic_list_concat([Index, Name], ' ', Indexed),
    Key =.. [Indexed, Lead|Rest],
    Next is Index + 1.

insertion(Trie, Opened, Key, Before, (Before, trie_insert(Trie, Key, Opened))).

deletion(Trie, Key, Before, (Before, trie_delete(Trie, Key, _))).

search(Trie, Opened, Key, Otherwise, ( nonvar(Lead) -> trie_gen(Trie, Key, Opened) ; Otherwise )) :-
    arg(1, Key, Lead).

%!  exact_lookup(+RuleSet, +Duty, +Content, ?Trie, -Goal) is semidet.
%   Once Content is bound it names one Duty, whose opening step Goal finds in Trie.
exact_lookup(RuleSet, Duty, Content, Trie, ( Hashing, trie_lookup(Trie, Main, Opened) )) :-
    RuleSet:duty(Duty, _, Identity, Content, Opened, _),
    maplist(holds_variable(Content), Identity),
    main_key(Duty, Identity, _, Main, Hashing).

%!  add_duties(+RuleSet, +Duties, -Added, -Hashes) is det.
%   Store those of the frozen Duties that are not open already.
add_duties(RuleSet, Duties, Added, Hashes) :-
    RuleSet:duty_trie(Trie),
    RuleSet:added(Duties, Trie, Added, Hashes).

%!  drop_duties(+RuleSet, +Duties) is det.
%   Remove Duties, which are open.
drop_duties(RuleSet, Duties) :-
    RuleSet:duty_trie(Trie),
    RuleSet:dropped(Duties, Trie).

%!  hashed_duty(+RuleSet, +Norm, +Hashes, -Duty) is nondet.
%   Duty is open, and has one of the Hashes that add_duties/4 gave.
hashed_duty(RuleSet, Norm, Hashes, Duty) :-
    RuleSet:duty_trie(Trie),
    RuleSet:hashed_duty(Norm, Hashes, Trie, Duty).
