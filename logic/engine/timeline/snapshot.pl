:- module(normas_snapshot,
          [ state_items/3, items_about/4, remaining_items/2, restore_items/3, item_text/2,
            text_item/2, item_data/2, data_item/2 ]).

/** <module> A monitor's state as plain terms, free of how it was compiled

Version 1 of the snapshot format has these items:

  - holds(Fact, End), where End is the step at which it stops, or `inf`
  - agent(Name), in_force(Norm), not_in_force(Norm)
  - duty(Norm, Identity, Opened, Deadline)
  - counted(Owner, Values): a solution that held in the last step
  - breach(Norm, Content, Kind): an episode that is going on
  - echo(Event), effect(Change): what the last step hands to the next

The monitor of an audit, which is never stored, also has the items of lateness.pl.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(terms), [mapargs/3]).
:- use_module('../common/refusal').
:- use_module('../common/rule_set').
:- use_module('../load/reader').
:- use_module(duties).
:- use_module(effects).
:- use_module(facts).
:- use_module(lateness).
:- use_module(monitor).
:- use_module(timeline).

%!  state_items(+Monitor, -Step, -Items) is det.
%   Items, which are frozen, are Monitor's state after Step.
state_items(Monitor, Step, Items) :-
    carry(Monitor, Carry),
    carry_step(Carry, Step),
    findall(Item, ordered_item(Monitor, Item), Ordered),
    findall(Item, unordered_item(Monitor, Carry, Item), Unordered),
    sort(Unordered, Sorted),
    append(Ordered, Sorted, Items).

%!  items_about(+Monitor, +Agents, +Met, -Items) is det.
%   Items are the facts that name Agents and, if Met is true, the agent/1 of each. They are found
%   by index.
items_about(Monitor, Agents, Met, Items) :-
    findall(Item,
            (   (   Monitor:argument_types(Fact, Types),
                    Monitor:declared(Fact, fact),
                    nth1(Place, Types, agent),
                    arg(Place, Fact, Agent),
                    Item = holds(Fact, _)
                ;   Met == true,
                    Item = agent(Agent)
                ),
                member(Agent, Agents),
                ordered_item(Monitor, Item)
            ),
            Items).

%!  remaining_items(+Monitor, -Items) is det.
%   Items are those that items_about/4 gives for nobody.
remaining_items(Monitor, Items) :-
    carry(Monitor, Carry),
    findall(holds(Fact, End),
            (   Monitor:argument_types(Fact, Types),
                \+ memberchk(agent, Types),
                ordered_item(Monitor, holds(Fact, End))
            ),
            Facts),
    findall(Item, unordered_item(Monitor, Carry, Item), Unordered),
    sort(Unordered, Sorted),
    append(Facts, Sorted, Items).

% Conditions meet facts and agents in this order, so it is part of the state.
ordered_item(Monitor, holds(Fact, End)) :-
    Monitor:declared(Fact, fact),
    Monitor:stored(Fact, Stored),
    Monitor:Stored,
    fact_end(Monitor, Fact, End).
ordered_item(Monitor, agent(Agent)) :-
    Monitor:agent(Agent).

unordered_item(Monitor, _, Item) :-
    (   Monitor:off(Norm), \+ Monitor:dormant(Norm), Item = not_in_force(Norm)
    ;   Monitor:dormant(Norm), \+ Monitor:off(Norm), Item = in_force(Norm)
    ).
unordered_item(Monitor, _, duty(Norm, Identity, Opened, Deadline)) :-
    Monitor:duty(Duty, Norm, Identity, _, Opened, Deadline),
    Monitor:Duty.
unordered_item(Monitor, _, counted(Owner, Values)) :-
    Monitor:view(Owner, Row, Values, _),
    ( Owner = shown(_) ; Monitor:norm(Owner, _, duty, _, _) ),
    Monitor:Row.
unordered_item(Monitor, _, breach(Norm, Content, Kind)) :-
    Monitor:breach(_, Norm, Content, Kind).
unordered_item(Monitor, _, Item) :-
    lateness_item(Monitor, Item).
unordered_item(Monitor, Carry, echo(Echo)) :-
    carried_echo(Monitor, Carry, Echo).
unordered_item(_, Carry, effect(Item)) :-
    carry_effects(Carry, Effects),
    member(Effect, Effects),
    effect_item(Effect, Item).

%!  restore_items(+Monitor, +Step, +Items) is det.
%   Give the new Monitor this state, or refuse an item that does not fit its rules.
restore_items(Monitor, Step, Items) :-
    forall(member(Frozen, Items),
           (   thawed(Frozen, Item),
               catch(restore(Item, Monitor, Step), error(_, _), fail)
           ->  true
           ;   refuse('the state item ~w does not fit the rules', [t(Frozen)])
           )),
    findall(Echo, member(echo(Echo), Items), Echoes),
    findall(Effect, ( member(effect(Item), Items), item_effect(Item, Effect) ), Effects),
    make_carry([step(Step), echoes(Echoes), effects(Effects)], Carry),
    set_carry(Monitor, Carry).

restore(holds(Fact, End), Monitor, Step) :-
    ground_term(Monitor, fact, Fact),
    later(Step, End),
    restore_fact(Monitor, Fact, End).
restore(agent(Agent), Monitor, _) :-
    atomic(Agent),
    meet_agents(Monitor, [Agent], _).
restore(in_force(Norm), Monitor, _) :-
    atom(Norm),
    retract(Monitor:off(Norm)).
restore(not_in_force(Norm), Monitor, _) :-
    atom(Norm),
    Monitor:norm_place(Norm, _),
    \+ Monitor:dormant(Norm),
    assertz(Monitor:off(Norm)).
restore(duty(Norm, Identity, Opened, Deadline), Monitor, Step) :-
    atom(Norm),
    integer(Opened),
    later(Step, Deadline),
    Monitor:duty(Duty, Norm, Identity, _, Opened, Deadline),
    ( ground(Duty) ; Monitor:irregular(Norm) ),
    restore_duty(Monitor, Norm, Duty).
restore(counted(Owner, Values), Monitor, _) :-
    ground(Owner),
    Monitor:view(Owner, Row, Values, _),
    frozen_copy(Row, Frozen),
    assertz(Monitor:Frozen).
restore(breach(Norm, Content, Kind), Monitor, _) :-
    ground(Norm-Content-Kind),
    Monitor:view(Norm, _, _, Content),
    term_hash(Norm-Content, Hash),
    assertz(Monitor:breach(Hash, Norm, Content, Kind)).
restore(Item, Monitor, _) :-
    restore_lateness(Item, Monitor).
restore(echo(Echo), Monitor, _) :-
    ground_term(Monitor, event, Echo).
restore(effect(Effect), Monitor, _) :-
    nonvar(Effect),
    (   Effect = start(Fact, Steps)
    ->  ground_term(Monitor, fact, Fact),
        later(-1, Steps)
    ;   Effect = stop(Fact)
    ->  nonvar(Fact),
        event_kind(Monitor, Fact, fact)
    ;   ( Effect = enact(Norm) ; Effect = repeal(Norm) ),
        atom(Norm),
        Monitor:norm_place(Norm, _)
    ).

ground_term(Monitor, Kind, Term) :-
    ground(Term),
    event_kind(Monitor, Term, Kind).

later(Step, End) :-
    (   End == inf -> true ; integer(End), End > Step ).

%!  item_text(+Item, -Text) is det.
%   Text is Item in Prolog syntax.
item_text(Item, Text) :-
    format(atom(Text), '~W', [Item, [quoted(true), numbervars(true), ignore_ops(true)]]).

%!  text_item(+Text, -Item) is det.
%   Undo item_text/2, or refuse Text.
text_item(Text, Item) :-
    catch(read_goal(Text, Term, _), refused(Cause, _, _),
          refuse('the state item ~q cannot be read: ~w', [Text, Cause])),
    frozen_copy(Term, Item).

%!  item_data(+Item, -Data) is det.
%   Data is Item in atoms, numbers and compounds alone, which Python can hash and send back.
item_data(Item, Data) :-
    (   ( atom(Item) ; integer(Item) )
    ->  Data = Item
    ;   is_list(Item)
    ->  maplist(item_data, Item, Parts),
        Data =.. ['$list', of|Parts]
    ;   Item = '$VAR'(Number)
    ->  Data = '$blank'(Number)
    ;   compound(Item)
    ->  mapargs(item_data, Item, Data)
    ;   float(Item), float_class(Item, Class), Class \== infinite, Class \== nan
    ->  Data = Item
    ;   item_text(Item, Text),
        Data = '$text'(Text)
    ).

%!  data_item(+Data, -Item) is det.
%   Undo item_data/2.
data_item(Data, Item) :-
    (   ( atomic(Data) ; Data = '$VAR'(_) )
    ->  Item = Data
    ;   Data = '$blank'(Number)
    ->  Item = '$VAR'(Number)
    ;   Data = '$text'(Text)
    ->  text_item(Text, Item)
    ;   Data =.. ['$list', _|Parts]
    ->  maplist(data_item, Parts, Item)
    ;   mapargs(data_item, Data, Item)
    ).
