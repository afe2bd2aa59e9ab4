:- module(normas_search_steps, [ input_classes/6, search_state/4 ]).

/** <module> What a search of timelines needs to know of a monitor

A step has too many possible inputs to try them all. Those on which every condition of the rules
comes out alike must have the same result, so only the smallest of each such class is tried.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/loader').
:- use_module('../load/norm_body').
:- use_module('../situation/findings').
:- use_module('../situation/formula').
:- use_module('../situation/situation').
:- use_module('../situation/solver').
:- use_module('../situation/world').
:- use_module('../timeline/monitor').
:- use_module('../timeline/snapshot').
:- use_module('../timeline/timeline').
:- use_module(inputs).

%!  input_classes(+Monitors, +Groups, +Bounds, +Variants, +Goals, -Result) is det.
%   Result is classes(Classes, Inferences), or `too_large`. Classes has a list of terms for each
%   class of inputs to the next step of all Monitors. Bounds is [Acts, Most]: the most events in a
%   step, or `any`, and the most inferences to spend. Variants are lists of terms that may be added
%   to an input, and Goals are texts of conditions. A class is alike on those too.
input_classes(Monitors, Groups, [Acts, Most], Variants, Goals, Result) :-
    maplist(next_moment, Monitors, Moments),
    statistics(inferences, Before),
    within_inferences(Most, classes(Moments, Monitors, Groups, Acts, Variants, Goals, Classes), Ending),
    statistics(inferences, After),
    Spent is After - Before,
    (   Ending == finished, \+ memberchk(unsure, Classes)
    ->  Result = classes(Classes, Spent)
    ;   Result = too_large
    ).

classes(Moments, Monitors, Groups, Acts, Variants, Goals, Classes) :-
    Monitors = [First|_],
    open_inputs(First, Groups, Inputs),
    Inputs = inputs(Pairs, _),
    findall(Guard,
            ( member(Moment, Moments),
              member(Variant, Variants),
              guard_of(Moment, Pairs, Variant, Goals, Guard),
              Guard > 1
            ),
            Found),
    sort(Found, Guards),
    few_acts(Acts, Monitors, Pairs, Allowed),
    findall(Case, class(Guards, Inputs, Allowed, Case), Classes).

% The monitor itself says what holds in its next step, by taking an empty one.
next_moment(Monitor, moment(Monitor, Step, Known, Agents, NotInForce, Duties)) :-
    carry(Monitor, Carry),
    carry_step(Carry, Last),
    Step is Last + 1,
    setup_call_cleanup(fork_monitor(Monitor, Fork),
                       ( advance(Fork, Step, listed([]), false, _),
                         state_items(Fork, _, Items),
                         findall(Norm, Fork:off(Norm), NotInForce)
                       ),
                       close_monitor(Fork)),
    findall(Term, ( member(holds(Term, _), Items) ; carried_echo(Monitor, Carry, Term) ), Known),
    findall(Agent, member(agent(Agent), Items), Agents),
    findall(Norm-duty(Identity, Content, 0, 0),
            ( Monitor:duty(Pattern, Norm, _, _, _, _),
              Monitor:Pattern,
              thawed(Pattern, Duty),
              Monitor:duty(Duty, Norm, Identity, Content, _, _)
            ),
            Duties).

guard_of(moment(Monitor, Step, Known, Agents, NotInForce, Duties), Pairs, Variant, Goals, Guard) :-
    findall(Term-1, member(Term, Variant), Added, Pairs),
    enter_inputs(Monitor, Added, Known, Agents, Events),
    set_moment(Step, NotInForce, Duties),
    first_findings(Monitor, Events, Findings),
    guarded(query, 65_536, findall(Found, guard(Monitor, Findings, Goals, Found), Guards)),
    member(Guard, Guards).

guard(_, Findings, _, Guard) :-
    member(Finding, Findings),
    \+ finding_kind(Finding, complied),
    (   finding_formula(Finding, Guard)
    ;   finding_terms(Finding, Terms),
        merged(Terms, Merged),
        member(_-Guard, Merged)
    ).
guard(Monitor, _, _, Guard) :-
    (   world_duty(Norm, duty(Identity, Content, _, _), Open)
    ;   earlier_duty(Norm, duty(Identity, Content, _, _)), Open = 1
    ),
    Monitor:norm(Norm, _, _, Pattern, Body),
    duty_identity(Body, Identity),
    Pattern = Content,
    event_kind(Monitor, Content, Kind),
    ( Goal = true ; body_done(Body, lit(Kind, Content), Goal) ; body_by(Body, Goal) ),
    satisfied(situation(Monitor), Goal, Holds),
    both(Open, Holds, Guard).
guard(Monitor, _, _, Guard) :-
    findall(Frozen-Where,
            ( Monitor:effect(Event, Change, If, _),
              solve(situation(Monitor), and(lit(event, Event), If), Where, _),
              frozen_copy(Change, Frozen)
            ),
            Changes),
    merged(Changes, Merged),
    member(_-Guard, Merged).
guard(_, _, _, Guard) :-
    member(Switch, [enact(_), repeal(_)]),
    possible(Switch, event, Guard).
guard(Monitor, _, Goals, Guard) :-
    reads_agents(Monitor, Goals),
    world_agent(situation(Monitor), _, Guard).
guard(Monitor, _, Goals, Guard) :-
    member(Text, Goals),
    text_goal(Monitor, Text, Goal, _),
    satisfied(situation(Monitor), Goal, Guard).

reads_agents(Monitor, Goals) :-
    once(( condition(Monitor, Goals, Goal), reads(Monitor, Goal, agent(_)) )).

condition(Monitor, Goals, Goal) :-
    (   Monitor:norm(_, _, _, _, Body),
        ( body_applies(Body, Goal) ; body_by(Body, Goal) ; body_such_that(Body, Goal) )
    ;   Monitor:derives(_, _, Goal, _)
    ;   Monitor:effect(_, _, Goal, _)
    ;   member(Text, Goals), text_goal(Monitor, Text, Goal, _)
    ).

% Each of Within says where at most so many of the events so far happen, from none up.
few_acts(any, _, _, 1) :- !.
few_acts(Acts, Monitors, Pairs, Allowed) :-
    findall(Formula,
            ( member(Term-Formula, Pairs),
              once(( member(Monitor, Monitors), event_kind(Monitor, Term, event) ))
            ),
            Events),
    reverse(Events, FromTheBottom),
    findall(1, between(0, Acts, _), Always),
    foldl(one_more_act, FromTheBottom, Always, Within),
    last(Within, Allowed).

one_more_act(Happens, Within0, Within) :-
    once(append(Fewer, [_], [0|Within0])),
    negation(Happens, Not),
    maplist(at_most(Not), Fewer, Within0, Within).

at_most(Not, Fewer, AsMany, Formula) :-
    both(Not, AsMany, Without),
    either(Fewer, Without, Formula).

class([], Inputs, Formula, Case) :-
    smallest_input(Inputs, Formula, Case),
    Case \== none.
class([Guard|Guards], Inputs, Formula, Case) :-
    negation(Guard, Not),
    member(Side, [Not, Guard]),
    both(Formula, Side, Part),
    Part \== 0,
    (   is_opaque(Part) -> \+ smallest_input(Inputs, Part, none) ; true ),
    class(Guards, Inputs, Part, Case).

%!  search_state(+Monitor, +Given, +Goals, -State) is det.
%   State is state(Items, Hash, Times, Quiet). Items are Monitor's state as data, without the
%   Given facts and what no rule or goal can read. Hash is the same for states that differ only
%   in when they are. Times are the deadlines and expiries to come, and Quiet is false if an echo
%   or an effect is pending.
search_state(Monitor, Given, Goals, state(Data, Hash, Times, Quiet)) :-
    state_items(Monitor, Step, All),
    (   reads_agents(Monitor, Goals) -> Agents = kept ; Agents = dropped ),
    include(bears_on_later(Monitor, Given, Goals, Agents), All, Items),
    maplist(item_data, Items, Data),
    maplist(timeless(Step), Items, Timeless),
    msort(Timeless, Sorted),
    variant_sha1(Sorted, Hash),
    findall(Time, ( member(Item, Items), end(Item, Time), Time \== inf ), Times),
    (   ( memberchk(echo(_), Items) ; memberchk(effect(_), Items) ) -> Quiet = false ; Quiet = true ).

bears_on_later(_, Given, _, _, holds(Fact, _)) :- !, \+ memberchk(Fact, Given).
bears_on_later(_, _, _, Agents, agent(_)) :- !, Agents == kept.
bears_on_later(Monitor, _, Goals, _, echo(Echo)) :-
    !,
    (   Monitor:heard(Echo)
    ->  true
    ;   member(Text, Goals), text_goal(Monitor, Text, Goal, _), reads(Monitor, Goal, lit(_, Read)),
        functor(Read, Name, _), functor(Echo, Name, _)
    ->  true
    ).
bears_on_later(_, _, _, _, _).

end(holds(_, End), End).
end(duty(_, _, _, End), End).

timeless(Step, Item, Timeless) :-
    (   end(Item, End)
    ->  (   End == inf -> Left = inf ; Left is End - Step ),
        (   Item = duty(Norm, Identity, _, _) -> What = Norm-Identity ; arg(1, Item, What) ),
        Timeless = What-Left
    ;   Timeless = Item
    ).
