:- module(normas_influence, [ influences/6, item_meaning/3, shown_now/2 ]).

/** <module> Which parts of a timeline can bear on which

A timeline with unknowns is run once for each way in which they can turn out. Unknowns that
cannot meet need not be combined, and this module says which can. It may name too many
influences, and never too few.

A subject is lit(fact, Fact), lit(event, Event), agent(Name), force(Norm), norm(Norm, Content)
or shown(Goal). A variable in it stands for every value. An item is one of snapshot.pl, or
outcome(Norm, Content) or shown(Goal).
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(terms)).
:- use_module('../common/language').
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module('../load/norm_body').
:- use_module(outcomes).

%!  influences(+Monitor, +Goals, +Span, +Sources, +Targets, -Groups) is det.
%   Groups has, for each item in Targets, the indexes of the items in Sources that can bear on
%   it. If Targets is `any`, it has each group that can bear on anything. Span is `one_step` or
%   `many_steps`, and Goals are the conditions that are shown.
%
%   ```
%   ?- influences(Loans, [], one_step, [echo(renew(ann)), echo(renew(bob))],
%                 [outcome(return_in_time, give_back(bob))], Groups).
%   Groups = [[1]].
%   ```
influences(Monitor, Goals, Span, Sources, Targets, Groups) :-
    findall(Link, link(Monitor, Goals, Link), Links),
    findall(Subject-Index,
            ( nth0(Index, Sources, Source),
              item_subject(Monitor, Source, Start),
              reached([Start], Links, Span, [], Subjects),
              member(Subject, Subjects)
            ),
            Reach),
    setup_call_cleanup(trie_new(Trie),
                       ( forall(member(Pair, Reach), ignore(trie_insert(Trie, Pair))),
                         groups(Targets, Monitor, Reach, Trie, Groups)
                       ),
                       trie_destroy(Trie)).

% An event leaves no trace but through an outcome or an effect, so it needs no group.
groups(any, _, Reach, Trie, Groups) :-
    !,
    findall(Frozen,
            ( member(Subject-_, Reach), \+ subsumes_term(lit(event, _), Subject),
              frozen_copy(Subject, Frozen)
            ),
            Found),
    sort(Found, Distinct),
    maplist(thawed, Distinct, Subjects),
    maplist(group(Trie), Subjects, All),
    sort(All, Groups).
groups(Targets, Monitor, _, Trie, Groups) :-
    maplist(item_subject(Monitor), Targets, Subjects),
    maplist(group(Trie), Subjects, Groups).

group(Trie, Subject, Indexes) :-
    findall(Index, trie_gen(Trie, Subject-Index), Found),
    sort(Found, Indexes).

reached([], _, _, Subjects, Subjects).
reached([Subject|Queue], Links, Span, Seen, Subjects) :-
    (   member(Earlier, Seen), subsumes_term(Earlier, Subject)
    ->  reached(Queue, Links, Span, Seen, Subjects)
    ;   findall(Next, followed(Links, Span, Subject, now, Next), Now),
        findall(Next, followed(Links, Span, Subject, later, Next), Later),
        append(Now, Queue, Rest),
        reached(Rest, Links, Span, [Subject|Seen], Found),
        append(Later, Found, Subjects)
    ).

% Over many steps, what happens a step later is followed like anything else.
followed(Links, Span, Subject, When, Next) :-
    member(link(Subject, Delay, Linked), Links),
    (   Span == many_steps -> When = now ; When = Delay ),
    without_nesting(Linked, Next).

% An echo's content can become an argument, and so grow without end.
without_nesting(Subject, Flat) :-
    (   ( Subject = norm(Id, Term), Flat = norm(Id, Plain)
        ; Subject = lit(Kind, Term), \+ built_in_event(Term), Flat = lit(Kind, Plain)
        ),
        compound(Term)
    ->  mapargs(atomic_or_any, Term, Plain)
    ;   Flat = Subject
    ).

atomic_or_any(Argument, Kept) :-
    (   atomic(Argument) -> Kept = Argument ; true ).

%!  link(+Monitor, +Goals, -Link) is nondet.
%   Link is link(From, Delay, To): From can bear on To, `now` or a step `later`.
link(Monitor, _, link(Leaf, now, Subject)) :-
    Monitor:norm(Id, _, Form, Content, Body),
    event_kind(Monitor, Content, Kind),
    body_trigger(Body, Trigger),
    body_unless(Body, Unless),
    body_by(Body, By),
    (   memberchk(Form, [act, state]) -> Binder = lit(Kind, Content) ; Binder = Trigger ),
    body_done(Body, lit(Kind, Content), Done),
    body_convictions(Body, convictions(_, _, Counting)),
    conjunction([Trigger, Unless, By, Done, Counting], Goal),
    read_by(Monitor, Binder, Goal, norm(Id, Content), Leaf, Subject).
link(Monitor, _, link(norm(Id, Content), now, norm(Other, Content))) :-
    Monitor:contested(Id),
    Monitor:regulates(Content, Modality, Id),
    opposes(Modality, Opposite),
    Monitor:regulates(Content, Opposite, Other).
link(Monitor, _, link(Leaf, Delay, Subject)) :-
    (   Monitor:derives(Event, Derived, If, _),
        Delay = now, Result = lit(event, Derived)
    ;   Monitor:effect(Event, Change, If, _),
        arg(1, Change, Fact),
        Delay = later, Result = lit(fact, Fact)
    ),
    Goal = and(lit(event, Event), If),
    read_by(Monitor, Goal, Goal, Result, Leaf, Subject).
link(Monitor, Goals, link(Leaf, now, Subject)) :-
    member(Goal, Goals),
    goal_source(Goal, Source),
    read_by(Monitor, Goal, Goal, shown(Source), Leaf, Subject).
link(Monitor, _, link(norm(Id, Content), later, lit(event, Echo))) :-
    Monitor:norm(Id, _, _, Content, _),
    arg(1, Content, Agent),
    member(Kind, [violated, fulfilled]),
    ( Echo =.. [Kind, Id, Agent] ; Echo =.. [Kind, Id, Agent, Content] ).
link(_, _, link(lit(event, enact(Id)), later, force(Id))).
link(_, _, link(lit(event, repeal(Id)), later, force(Id))).
link(_, _, link(force(Id), now, norm(Id, _))).

% A change in Leaf can change Goal only for Subject, which is Result with the values that Leaf fixes.
read_by(Monitor, Binder, Goal, Result, Leaf, Subject) :-
    term_variables(Result, Variables),
    include(selectable(Monitor, Binder), Variables, Keys),
    watches(Monitor, Goal, Keys, Watches),
    copy_variables(Keys, Result, Subject),
    member(Leaf-Keys, Watches).

% An item of a kind that is not listed here is taken to concern everything.
item_subject(Monitor, Frozen, Subject) :-
    thawed(Frozen, Item),
    (   subject(Item, Monitor, Found) -> Subject = Found ; true ).

subject(holds(Fact, _), _, lit(fact, Fact)).
subject(echo(Event), _, lit(event, Event)).
subject(effect(Change), _, Subject) :-
    arg(1, Change, What),
    (   ( Change = enact(_) ; Change = repeal(_) ) -> Subject = force(What) ; Subject = lit(fact, What) ).
subject(agent(Name), _, agent(Name)).
subject(in_force(Norm), _, force(Norm)).
subject(not_in_force(Norm), _, force(Norm)).
subject(duty(Norm, Identity, _, _), Monitor, norm(Norm, Content)) :-
    Monitor:duty(_, Norm, Identity, Content, _, _).
subject(counted(Owner, Values), Monitor, Subject) :-
    Monitor:view(Owner, _, Values, About),
    (   Owner = shown(_) -> Subject = shown(About) ; Subject = norm(Owner, About) ).
subject(breach(Norm, Content, _), _, norm(Norm, Content)).
subject(overdue(Norm, Identity, _, _), Monitor, norm(Norm, Content)) :-
    Monitor:duty(_, Norm, Identity, Content, _, _).
subject(met_late(Norm, Content, _, _, _), _, norm(Norm, Content)).
subject(follows_lateness, _, nothing).
subject(outcome(Norm, Content), _, norm(Norm, Content)).
subject(shown(Goal), _, shown(Goal)).

%!  item_meaning(+Monitor, +Item, -Meaning) is det.
%   Meaning is fact(Fact) for one that holds or is about to, an item of open_duty_list/2
%   for a duty, agent(Name), or `other`.
item_meaning(Monitor, Frozen, Meaning) :-
    thawed(Frozen, Item),
    (   ( Item = holds(Fact, _) ; Item = effect(start(Fact, _)) )
    ->  Meaning = fact(Fact)
    ;   Item = duty(Norm, Identity, Opened, Deadline),
        Monitor:duty(Duty, Norm, Identity, Content, Opened, Deadline)
    ->  terms_at_stake(Monitor, Norm, sanction, Duty, Sanctions),
        terms_at_stake(Monitor, Norm, reward, Duty, Rewards),
        Meaning = open(Norm, Content, Opened, Deadline, Sanctions, Rewards)
    ;   Item = agent(_)
    ->  Meaning = Item
    ;   Meaning = other
    ).

%!  shown_now(+Monitor, -Solutions) is det.
%   Solutions are those of the goals to show, in Monitor's last step.
shown_now(Monitor, Solutions) :-
    findall(Source, ( Monitor:view(shown(_), Row, _, Source), Monitor:Row ), Solutions).
