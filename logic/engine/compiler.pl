:- module(normas_compiler, [ compile_book/1, compile_shown/3, event_key/2, duty_identity/3 ]).

/** <module> Compile a book's rules to indexed clauses for timelines

The generated tables:

  - reaction(Event, Phase, Rule): Rule looks at events of this shape in Phase
  - scan(Rule, Events, Result): what Rule makes of a batch of them
  - applies(Id, Content): a standing norm's conditions hold
  - watch(Leaf, Target): a change in Leaf can affect only Target, a partly bound
    view(Owner, Plan, Row), duty(Id, Duty) or content(Id, Content)
  - view(Owner, Row, Values, Subject) and plan(Owner, Plan, Row): the stored
    solutions of a condition that is followed over time, and how to compute them
  - duty(Duty, Id, Identity, Content, Opened, Deadline): the table of a norm's duties
  - begin(Id, Identity, Duty), settle(Duty, Kind), suspended(Duty): their life
  - fixed_terms(Id, Which, Terms) or terms(Id, Which, Item, Index, Term): sanctions and rewards
  - recorded_event(Event): a condition reads it, so it is stored during its step
  - stored(Term, Goal): where a fact or an event is stored

A monitor's state is its facts, duties and view rows, with agent/1, off/1 (norms
not in force), breach/4, expiry/3, expires_in/1, due/3, wake/2 and stale/0
(recompute every view).
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(analysis).
:- use_module(book).
:- use_module(duty_table).
:- use_module(goals).
:- use_module(language).
:- use_module(native).

generated(Table) :-
    member(Table,
           [ reaction/3, scan/3, applies/2, watch/2, view/4, plan/3, duty/6, begin/3, settle/2,
             suspended/1, fixed_terms/3, terms/5, recorded_event/1, stored/2, irregular/1,
             agent/1, off/1, loose/2, breach/4, expiry/3, expires_in/1, due/3, wake/2,
             stale/0, duty_trie/1, add_duty/3, drop_duty/2, hashed_duty/4, added/4, dropped/2
           ]).

%!  compile_book(+Book) is det.
%   Add the generated tables to Book, unless it has them.
compile_book(Book) :-
    Book:compiled,
    !.
compile_book(Book) :-
    forall(generated(Table), own(Book, Table)),
    forall(Book:declared(Head, _, _, _, _, _), compile_store(Book, Head)),
    forall(built_in_event(Head), compile_store(Book, Head)),
    forall(Book:norm(Id, _, Form, Content, Body), compile_norm(Form, Book, Id, Content, Body)),
    findall(rule(derive, Event, Event2, If, Place), Book:derives(Event, Event2, If, Place), Derivers),
    findall(rule(effect, Event, Change, If, Place), Book:effect(Event, Change, If, Place), Effects),
    append(Derivers, Effects, Rules),
    forall(nth1(Index, Rules, Rule), compile_rule(Book, Index, Rule)),
    forall(Book:about(Id, _, _, true, _, _), assertz(Book:off(Id))),
    forall(batch_clause(Clause), assertz(Book:Clause)),
    assertz(Book:stale),
    assertz(Book:compiled).

% These loops live in the book, which saves resolving its module for each duty.
batch_clause(added([], _, [], [])).
batch_clause(( added([Duty|Duties], Trie, New, Hashes) :-
                   (   add_duty(Duty, Trie, Hash)
                   ->  New = [Duty|Rest], Hashes = [Hash|More]
                   ;   New = Rest, Hashes = More
                   ),
                   added(Duties, Trie, Rest, More) )).
batch_clause(dropped([], _)).
batch_clause(( dropped([Duty|Duties], Trie) :- ( drop_duty(Duty, Trie) -> dropped(Duties, Trie) ) )).

compile_store(Book, Head) :-
    event_kind(Book, Head, Kind),
    stored_goal(Kind, Head, Stored),
    own_head(Book, Stored),
    assertz(Book:stored(Head, Stored)).

own_head(Book, Head) :-
    functor(Head, Name, Arity),
    own(Book, Name/Arity).

%!  event_key(+Event, -Key) is det.
%   Key is the shape of Event. Echoes of different norms differ in shape.
event_key(Event, Key) :-
    functor(Event, Name, Arity),
    functor(Key, Name, Arity),
    (   ( Name == violated ; Name == fulfilled ) -> arg(1, Event, Id), arg(1, Key, Id) ; true ).

% Adds Head :- Before, Goal, After, and has the events that Goal reads stored.
emit(Book, Head, Before, Goal, After) :-
    forall(reads(Book, Goal, lit(event, Event)), record_event(Book, Event)),
    native_goal(Goal, Body),
    assertz(Book:(Head :- Before, Body, After)).

record_event(Book, Event) :-
    event_key(Event, Key),
    (   ground(Key), Book:recorded_event(Key) -> true ; assertz(Book:recorded_event(Key)) ).

react(Book, Phase, Rule, Event, Goal, After, Result) :-
    react(Book, Phase, Rule, true, Event, Goal, After, Result).

react(Book, Phase, Rule, Before, Event, Goal, After, Result) :-
    event_key(Event, Key),
    assertz(Book:reaction(Key, Phase, Rule)),
    emit(Book, scan(Rule, Events, Result), (Before, lists:member(Event, Events)), Goal, After).

compile_rule(Book, Index, rule(Phase, Event, Result, If, Place)) :-
    (   Result = stop(_), Phase == effect
    ->  Check = true
    ;   Check = normas_native:ground_or_error(Result)
    ),
    react(Book, Phase, rule(Index, Place), Event, If, Check, Result).

compile_norm(duty, Book, Id, Content, Body) :-
    !,
    compile_duty(Book, Id, Content, Body).
compile_norm(Form, Book, Id, Content, body(_, If, Unless, _, _, Sanctions, _)) :-
    Applies = and(If, not(Unless)),
    emit(Book, applies(Id, Content), true, Applies, true),
    compile_terms(Book, Id, sanction, Content, true, Applies, Sanctions),
    (   Book:norm(Id, Modality, _, _, _), memberchk(Modality, [permitted, exempt])
    ->  true
    ;   compile_standing(Form, Book, Id, Content, If, Unless)
    ),
    (   Form \== act, Book:contested(Id)
    ->  term_variables(Content, Keys),
        watch_goal(Book, Applies, Keys, content(Id, Content))
    ;   true
    ).

compile_standing(act, Book, Id, Content, If, Unless) :-
    react(Book, judge, breach(Id), Content, ite(and(If, not(Unless)), true, fail), true, Content).
compile_standing(state, Book, Id, Content, If, Unless) :-
    standing_view(Book, Id, Content, and(lit(fact, Content), and(If, not(Unless))), true).
compile_standing(kept, Book, Id, Content, If, Unless) :-
    bearers(Book, Content, If, Unless, Applies),
    standing_view(Book, Id, Content, and(Applies, not(lit(fact, Content))),
                  normas_native:ground_or_error(Content)).

standing_view(Book, Id, Content, Goal, Check) :-
    term_variables(Goal, Variables),
    include(selectable(Book, Goal), Variables, Keys),
    term_variables(Content-Keys, Values),
    compile_view(Book, Id, Goal, Check, Values, Content).

%!  compile_shown(+Book, +Index, +Goal) is det.
%   Follow the solutions of Goal in the view shown(Index).
compile_shown(Book, Index, Goal) :-
    maybe_bound(Goal, Values),
    goal_source(Goal, Source),
    compile_view(Book, shown(Index), Goal, true, Values, Source).

compile_view(Book, Owner, Goal, Check, Values, Subject) :-
    format(atom(Name), 'view ~q', [Owner]),
    Row =.. [Name|Values],
    own_head(Book, Row),
    assertz(Book:view(Owner, Row, Values, Subject)),
    include(selectable(Book, Goal), Values, Keys),
    watches(Book, Goal, Keys, Watches),
    findall(Plan,
            ( member(Leaf-Selection, Watches),
              watch_plan(Leaf-Selection, Plan),
              Selection = Keys,
              assertz(Book:watch(Leaf, view(Owner, Plan, Row)))
            ),
            Plans),
    sort([[]|Plans], Distinct),
    forall(member(Plan, Distinct),
           ( maplist(key_at(Keys), Plan, Bound),
             joined_from(Bound, Goal, Ordered),
             emit(Book, plan(Owner, Plan, Row), true, Ordered, Check)
           )).

% Plan lists the positions of the keys that a change in Leaf binds.
watch_plan(Leaf-Selection, Plan) :-
    findall(Index, ( nth1(Index, Selection, Variable), selected(Leaf, Variable) ), Plan).

selected(lit(_, Term), Variable) :- holds_variable(Term, Variable).
selected(agent(Agent), Variable) :- Agent == Variable.

key_at(Keys, Index, Key) :-
    nth1(Index, Keys, Key).

% Leading literals commute, so start from those that share what is already bound.
joined_from(Bound, Goal, Ordered) :-
    conjuncts(Goal, Goals),
    once(( append(Literals, Rest, Goals), Rest \= [lit(_, _)|_], Rest \= [agent(_)|_] )),
    connected_first(Literals, Bound, Sorted),
    append(Sorted, Rest, All),
    conjunction(All, Ordered).

connected_first(Literals, Bound, [Literal|Sorted]) :-
    select(Literal, Literals, Others),
    term_variables(Literal, Variables),
    member(Variable, Variables),
    holds_variable(Bound, Variable),
    !,
    connected_first(Others, Bound-Variables, Sorted).
connected_first(Literals, _, Literals).

watch_goal(Book, Goal, Keys, Target) :-
    watches(Book, Goal, Keys, Watches),
    forall(member(Leaf-Keys, Watches), assertz(Book:watch(Leaf, Target))).

%!  duty_identity(+On, +If, -Identity) is det.
%   Identity lists the variables that tell one duty of a norm from another.
duty_identity(On, If, Identity) :-
    maybe_bound(and(On, If), Variables),
    Identity = Variables.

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
    ;   react(Book, fulfil, fulfil(Id), duty_trie(Trie), Content, true, Find, Duty)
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

% For each change that can settle duties, the variables by which it finds them.
lookups(Book, Goal, Identity, Lookups) :-
    watches(Book, Goal, Identity, Watches),
    findall(Plan, ( member(Watch, Watches), watch_plan(Watch, Plan) ), Found),
    sort(Found, Plans),
    maplist(maplist(key_at(Identity)), Plans, Lookups).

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
    (   On = lit(event, Event)
    ->  react(Book, open, open(Id), Before, Event, Counts, After, Stored)
    ;   compile_view(Book, Id, Counts, true, Identity, Content),
        emit(Book, begin(Id, Identity, Stored), Before, true, After)
    ).

compile_terms(Book, Id, Which, Item, Before, Goal, Terms) :-
    (   ground(Terms)
    ->  list_to_set(Terms, Distinct),
        assertz(Book:fixed_terms(Id, Which, Distinct))
    ;   emit(Book, terms(Id, Which, Item, Index, Term), Before, Goal, lists:nth1(Index, Terms, Term))
    ).
