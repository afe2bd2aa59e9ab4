:- module(normas_timeline,
          [ turn/8, undo_turn/3, next_busy_step/3, reads_clock/1, carried_echo/3, heard_echoes/3,
            default_carry/1, make_carry/2, carry_step/2, carry_blocks/2, carry_effects/2 ]).

/** <module> One turn of a timeline

A step is one or more turns. A carry is the record that a turn hands to the next: its step, the
blocks of its outcomes, those of the step's earlier turns, echoes restored from a snapshot, its
effects, and the events that it stored. The default one stands before step 0.

```
?- default_carry(Carry), carry_step(Carry, Step).
Step = -1.
```
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module('../common/answers').
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module(agenda).
:- use_module(duties).
:- use_module(effects).
:- use_module(events).
:- use_module(facts).
:- use_module(groups).
:- use_module(lateness).
:- use_module(outcomes).
:- use_module(views).

:- record carry(step= -1, blocks=[], earlier=[], echoes=[], effects=[], stored=[]).

%!  next_busy_step(+RuleSet, +Carry, -Step) is semidet.
%   Step is the next one in which anything can happen without input.
next_busy_step(RuleSet, Carry, Step) :-
    (   ( leaves_work(Carry) ; RuleSet:stale ; reads_clock(RuleSet) )
    ->  carry_step(Carry, Last),
        Step is Last + 1
    ;   next_wake(RuleSet, Step)
    ).

leaves_work(Carry) :-
    Carry \= carry(_, [], [], [], [], []).

%!  reads_clock(+RuleSet) is nondet.
%   A condition that is being followed reads now/1, which makes every step busy.
reads_clock(RuleSet) :-
    RuleSet:watch(now(_), Target),
    (   Target = duty(_, Duty)
    ->  \+ \+ RuleSet:Duty
    ;   arg(1, Target, Owner),
        \+ RuleSet:off(Owner)
    ).

%!  carried_echo(+RuleSet, +Carry, -Echo) is nondet.
%   Echo happens in the step after Carry.
carried_echo(RuleSet, Carry, Echo) :-
    (   carry_echoes(Carry, Echoes),
        member(Echo, Echoes)
    ;   step_block(Carry, Block),
        echoes(RuleSet, Block, _-Echoes),
        member(Echo, Echoes)
    ).

step_block(Carry, Block) :-
    ( carry_earlier(Carry, Blocks) ; carry_blocks(Carry, Blocks) ),
    member(Block, Blocks).

%!  turn(+RuleSet, +Step, +Position, +Input, +Carry0, -Carry, -Opened, -Changes) is det.
%   Run a turn of Step on input(Groups, Stops, Starts, Names), where Names are the first
%   arguments. Position is `last` if deadlines fall with it, and else `early`. Opened are
%   its new duties, and Changes those of its views.
turn(RuleSet, Step, Position, Input, Carry0, Carry, Opened, Changes) :-
    Input = input(Given, Stops, Starts, Names),
    Carry0 = carry(_, OldBlocks, _, _, OldEffects, OldStored),
    begin_turn(RuleSet, Step, Carry0, begun(Clock, Expired, Toggled, Echoes, Earlier, Pending)),
    forget_answers,
    carry_step(Carry0, Caused),
    change_facts(RuleSet, Caused, Expired, OldEffects, Stops, Starts, Facts),
    meet_agents(RuleSet, Names, Agents),
    gather_events(RuleSet, Given, Echoes, Groups),
    store_events(RuleSet, OldStored, Groups, Stored, Events),
    affected(RuleSet, [Clock, Facts, Events, Agents], Toggled, Targets),
    refresh_views(RuleSet, Targets, Changes),
    open_duties(RuleSet, Groups, Changes, Opened),
    Scene = scene(Step, Position, Groups, Targets, Changes, Opened, OldBlocks),
    catch(conclude(RuleSet, Scene, Pending, Unsorted, Effects),
          Error,
          ( withdraw_duties(RuleSet, Opened), throw(Error) )),
    sort(1, @=<, Unsorted, Blocks),
    close_duties(RuleSet, Blocks),
    (   RuleSet:stale -> retractall(RuleSet:stale) ; true ),
    (   Position == last -> woken(RuleSet, Step) ; true ),
    Carry = carry(Step, Blocks, Earlier, [], Effects, Stored).

conclude(RuleSet, Scene, Pending, Blocks, Effects) :-
    Scene = scene(Step, Position, Groups, Targets, Changes, Opened, OldBlocks),
    (   RuleSet:contested(_)
    ->  findall(Content, in_dispute(RuleSet, Targets, Opened, OldBlocks, Content), Contested)
    ;   Contested = []
    ),
    react(RuleSet, judge, Groups, all, Breaches),
    foldl(judge_acts(RuleSet), Breaches, Blocks, States),
    judge_states(RuleSet, Changes, Contested, States, Duties),
    settle_duties(RuleSet, Step, Position, Groups, Opened, Targets, Duties, []),
    follow_lateness(RuleSet, Step, Groups-Targets, Duties),
    effects(RuleSet, Groups, Pending, Effects).

% Only a step's first turn moves the clock, ends facts, changes the norms and hears echoes.
% The others hand on the Earlier blocks, and the changes of norms that are Pending.
begin_turn(RuleSet, Step, Carry, begun(Clock, Expired, Toggled, Echoes, Earlier, Pending)) :-
    Carry = carry(Previous, Blocks, Before, _, Effects, _),
    (   Previous < Step
    ->  nb_setval(normas_now, Step),
        Clock = [now(_)],
        expired(RuleSet, Step, Expired),
        change_norms(RuleSet, Effects, Toggled),
        heard_echoes(RuleSet, Carry, Echoes),
        Earlier = [], Pending = []
    ;   Clock = [], Expired = [], Toggled = [], Echoes = [],
        append(Blocks, Before, Earlier),
        include(norm_change, Effects, Pending)
    ).

%!  undo_turn(+RuleSet, +Carry, +Opened) is det.
%   Undo what a finished turn did outside the transaction.
undo_turn(RuleSet, Carry, Opened) :-
    carry_blocks(Carry, Blocks),
    reopen_duties(RuleSet, Blocks),
    withdraw_duties(RuleSet, Opened).

%!  heard_echoes(+RuleSet, +Carry, -Groups) is det.
%   Groups have those echoes of the step after Carry that can make a difference.
heard_echoes(RuleSet, Carry, Groups) :-
    Carry = carry(_, Blocks, Earlier, Restored, _, _),
    grouped(Restored, Some),
    (   Blocks == [], Earlier == []
    ->  Groups = Some
    ;   findall(Group, heard_group(RuleSet, Carry, Group), Groups, Some)
    ).

heard_group(RuleSet, Carry, Key-Echoes) :-
    step_block(Carry, Block),
    Block = block(Norm, Kind, _, _),
    current_id(RuleSet, Norm, Id),
    echo_key(Id, Kind, Key),
    \+ \+ ( RuleSet:heard(Key) ; RuleSet:recorded_event(Key) ),
    echoes(RuleSet, Block, Key-Echoes).

% Facts on which a norm may have begun or ceased to apply.
in_dispute(RuleSet, Targets, _, _, Content) :-
    member(Frozen, Targets),
    (   Frozen = content(_, _)
    ->  thawed(Frozen, content(_, Content))
    ;   Frozen = duty(Norm, _),
        disputes_facts(RuleSet, Norm),
        thawed(Frozen, duty(_, Pattern)),
        open_duty(RuleSet, Pattern, Duty),
        item_content(RuleSet, Norm, Duty, Content)
    ).
in_dispute(RuleSet, _, Opened, Closed, Content) :-
    ( member(Norm-Duties, Opened) ; member(block(Norm, _, _, Duties), Closed) ),
    disputes_facts(RuleSet, Norm),
    member(Duty, Duties),
    item_content(RuleSet, Norm, Duty, Content).

disputes_facts(RuleSet, Norm) :-
    RuleSet:contested(Norm),
    RuleSet:norm(Norm, _, duty, Content, _),
    event_kind(RuleSet, Content, fact).

judge_acts(RuleSet, breach(Norm)-Acts) -->
    { sort(Acts, Distinct) },
    blocks(RuleSet, Norm, breached, Distinct).
