:- module(normas_timeline,
          [ first_carry/1, step/7, undo_step/3, next_busy_step/3, reads_clock/1, carried_echo/3 ]).

/** <module> One step of a timeline

What a step hands to the next is carry(Step, Blocks, Echoes, Effects, Stored):
its outcomes, echoes restored from a snapshot, its effects, and the events that it stored.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(agenda).
:- use_module('../compile/book').
:- use_module(duties).
:- use_module(events).
:- use_module(facts).
:- use_module('../common/limits').
:- use_module(outcomes).
:- use_module(views).

%!  first_carry(-Carry) is det.
%   Carry stands before step 0.
first_carry(carry(-1, [], [], [], [])).

%!  next_busy_step(+Book, +Carry, -Step) is semidet.
%   Step is the next one in which anything can happen without input.
next_busy_step(Book, Carry, Step) :-
    (   ( Carry \= carry(_, [], [], [], []) ; Book:stale ; reads_clock(Book) )
    ->  arg(1, Carry, Last),
        Step is Last + 1
    ;   next_wake(Book, Step)
    ).

%!  reads_clock(+Book) is nondet.
%   A condition that is being followed reads now/1, which makes every step busy.
reads_clock(Book) :-
    Book:watch(now(_), Target),
    (   Target = duty(_, Duty)
    ->  \+ \+ Book:Duty
    ;   arg(1, Target, Owner),
        \+ Book:off(Owner)
    ).

%!  carried_echo(+Book, +Carry, -Echo) is nondet.
%   Echo happens in the step after Carry.
carried_echo(Book, carry(_, Blocks, Echoes, _, _), Echo) :-
    (   member(Echo, Echoes)
    ;   member(Block, Blocks),
        echo(Book, Block, Echo)
    ).

%!  step(+Book, +Step, +Input, +Carry0, -Carry, -Opened, -Changes) is det.
%   Run Step on input(Groups, Stops, Starts, Names), where Names are the first
%   arguments. Opened are its new duties, and Changes those of its views.
step(Book, Step, input(Given, Stops, Starts, Names), Carry0, Carry, Opened, Changes) :-
    Carry0 = carry(_, OldBlocks, OldEchoes, OldEffects, OldStored),
    nb_setval(normas_now, Step),
    change_facts(Book, Step, OldEffects, Stops, Starts, Facts),
    change_norms(Book, OldEffects, Toggled),
    meet_agents(Book, Names, Agents),
    findall(Echo, heard_echo(Book, OldBlocks, OldEchoes, Echo), Echoes),
    gather_events(Book, Given, Echoes, Groups),
    store_events(Book, OldStored, Groups, Stored),
    findall(Leaf, changed(Facts, OldStored, Stored, Agents, Leaf), Leaves),
    affected(Book, Leaves, Toggled, Targets),
    refresh_views(Book, Targets, Changes),
    open_duties(Book, Groups, Changes, Opened),
    catch(( findall(Content, in_dispute(Book, Targets, Opened, OldBlocks, Content), Contested),
            react(Book, judge, Groups, all, Breaches),
            phrase(( foldl(judge_acts(Book), Breaches),
                     judge_states(Book, Changes, Contested),
                     settle_duties(Book, Step, Groups, Opened, Targets)
                   ), Unsorted),
            effects(Book, Groups, Effects)
          ),
          Error,
          ( withdraw_duties(Book, Opened), throw(Error) )),
    sort(1, @=<, Unsorted, Blocks),
    close_duties(Book, Blocks),
    retractall(Book:stale),
    woken(Book, Step),
    Carry = carry(Step, Blocks, [], Effects, Stored).

%!  undo_step(+Book, +Carry, +Opened) is det.
%   Undo what a finished step did outside the transaction.
undo_step(Book, carry(_, Blocks, _, _, _), Opened) :-
    reopen_duties(Book, Blocks),
    withdraw_duties(Book, Opened).

change_norms(Book, Effects, Toggled) :-
    findall(Id,
            (   member(repeal(Id), Effects),
                \+ Book:off(Id),
                assertz(Book:off(Id))
            ;   member(enact(Id), Effects),
                retract(Book:off(Id))
            ),
            Toggled).

heard_echo(_, _, Echoes, Echo) :-
    member(Echo, Echoes).
heard_echo(Book, Blocks, _, Echo) :-
    member(Block, Blocks),
    Block = block(Norm, Kind, _, _),
    ( Echo =.. [Kind, Norm, _] ; Echo =.. [Kind, Norm, _, _] ),
    \+ \+ ( Book:heard(Echo) ; Book:recorded_event(Echo) ),
    echo(Book, Block, Echo).

changed(_, _, _, _, now(_)).
changed(Facts, _, _, _, lit(fact, Fact)) :- member(Fact, Facts).
changed(_, Old, New, _, lit(event, Event)) :- ( member(Event, Old) ; member(Event, New) ).
changed(_, _, _, Agents, agent(Agent)) :- member(Agent, Agents).

% Facts on which a norm may have begun or ceased to apply.
in_dispute(Book, Targets, _, _, Content) :-
    member(Frozen, Targets),
    (   Frozen = content(_, _)
    ->  thawed(Frozen, content(_, Content))
    ;   Frozen = duty(Norm, _),
        disputes_facts(Book, Norm),
        thawed(Frozen, duty(_, Pattern)),
        open_duty(Book, Pattern, Duty),
        item_content(Book, Norm, Duty, Content)
    ).
in_dispute(Book, _, Opened, Closed, Content) :-
    ( member(Norm-Duties, Opened) ; member(block(Norm, _, _, Duties), Closed) ),
    disputes_facts(Book, Norm),
    member(Duty, Duties),
    item_content(Book, Norm, Duty, Content).

disputes_facts(Book, Norm) :-
    Book:contested(Norm),
    Book:norm(Norm, _, duty, Content, _),
    event_kind(Book, Content, fact).

judge_acts(Book, breach(Norm)-Acts) -->
    { sort(Acts, Distinct) },
    blocks(Book, Norm, breached, Distinct).

effects(Book, Groups, Effects) :-
    react(Book, effect, Groups, all, Results),
    findall(Effect,
            (   member(Rule-Changes, Results),
                member(Change, Changes),
                check_duration(Rule, Change),
                frozen_copy(Change, Effect)
            ;   member(Key-Events, Groups),
                ( Key = enact(_) ; Key = repeal(_) ),
                member(Effect, Events),
                arg(1, Effect, Id),
                Book:about(Id, _, _, _, _, _)
            ),
            Found),
    sort(Found, Effects).

check_duration(Rule, Change) :-
    (   Change = start(_, Steps), Steps \== inf, \+ ( integer(Steps), Steps >= 1 )
    ->  guarded(Rule, 0, throw(error(bad_duration(Steps), _)))
    ;   true
    ).
