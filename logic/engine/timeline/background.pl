:- module(normas_background, [ background/4, holds_now/2 ]).

/** <module> What holds and what is owed, for the reader of a diary's next entry */

:- use_module(library(lists)).
:- use_module(effects).
:- use_module(timeline).

%!  background(+Monitor, +People, +Carry, -Known) is det.
%   Known is known(Agents, Facts, Duties) after Carry. Facts hold or are about to, and each of
%   Duties is open(Norm, Content, Opened). People is `all`, or a list: only what is about them or
%   about nobody is then given, and no Agents.
background(Monitor, People, Carry, known(Agents, Facts, Duties)) :-
    findall(Agent, ( People == all, Monitor:agent(Agent) ), Agents),
    findall(Fact, holding(Monitor, People, Carry, Fact), Found),
    list_to_set(Found, Facts),
    findall(open(Norm, Content, Opened),
            ( Monitor:duty(Duty, Norm, _, Content, Opened, _),
              about(Monitor, People, Content),
              Monitor:Duty,
              numbervars(Content, 0, _)
            ),
            Open),
    sort(Open, Duties).

holding(Monitor, People, _, Fact) :-
    Monitor:declared(Fact, fact),
    about(Monitor, People, Fact),
    holds_now(Monitor, Fact).
holding(Monitor, People, Carry, Fact) :-
    carry_effects(Carry, Effects),
    member(Effect, Effects),
    effect_item(Effect, start(Fact, _)),
    about(Monitor, People, Fact).

about(Monitor, People, Term) :-
    Monitor:argument_types(Term, Types),
    (   ( People == all ; \+ memberchk(agent, Types) )
    ->  true
    ;   nth1(Place, Types, agent),
        arg(Place, Term, Agent),
        member(Agent, People)
    ).

%!  holds_now(+Monitor, ?Fact) is nondet.
%   Fact, whose name is known, held in Monitor's last turn.
holds_now(Monitor, Fact) :-
    once(Monitor:stored(Fact, Stored)),
    Monitor:Stored.
