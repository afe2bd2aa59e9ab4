:- module(normas_world,
          [ clear_world/0, set_possible/2, set_cast/1, set_duties/1, note_unread/0,
            set_moment/3, possible/3, world_duty/3, earlier_duty/2, in_force/2, world_agent/3,
            world_step/2, literal/5, match/4, once_in_a_round/3, unread_doubts/2 ]).

/** <module> What a goal is solved against

A world is live(RuleSet), a monitor during a step; recalled(RuleSet, Step), a monitor
after one; or situation(RuleSet). The last two keep their events, and their duties
that are in no monitor's tables, here.

A value that is not known is '$unread'(Doubts, Origin).
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(formula).

:- dynamic possible/3, cast/2, world_duty/3, has_unread/0, moment/2, earlier_duty/2, settled/3.
:- meta_predicate once_in_a_round(+, 1, -).

%!  possible(?Term, ?Kind, ?Formula) is nondet.
%   Term, an `event` or a `fact`, is so in the completions of Formula.

%!  world_duty(?Norm, ?Instance, ?Formula) is nondet.
%   Instance is duty(Identity, Content, Opened, Deadline), open where Formula holds.

%!  clear_world is det.
%   Forget the situation or recalled step.
clear_world :-
    retractall(settled(_, _, _)),
    retractall(possible(_, _, _)),
    retractall(cast(_, _)),
    retractall(moment(_, _)),
    retractall(earlier_duty(_, _)),
    retractall(world_duty(_, _, _)),
    retractall(has_unread).

%!  set_possible(+Kind, +Pairs) is det.
%   Replace the terms of Kind by the Term-Formula Pairs.
set_possible(Kind, Pairs) :-
    retractall(settled(_, _, _)),
    retractall(possible(_, Kind, _)),
    forall(member(Term-Formula, Pairs), assertz(possible(Term, Kind, Formula))).

%!  set_cast(+Pairs) is det.
%   Pairs are Agent-Formula: everyone in the situation, and where they are in it.
set_cast(Pairs) :-
    forall(member(Agent-Formula, Pairs), assertz(cast(Agent, Formula))).

%!  set_moment(+Step, +NotInForce, +Duties) is det.
%   Let the situation stand for Step of a timeline, in which the Norm-Instance Duties are open.
set_moment(Step, NotInForce, Duties) :-
    assertz(moment(Step, NotInForce)),
    forall(member(Norm-Instance, Duties), assertz(earlier_duty(Norm, Instance))).

%!  earlier_duty(?Norm, ?Instance) is nondet.
%   Instance was open before the moment that the situation stands for.

%!  set_duties(+Duties) is det.
%   Replace world_duty/3 by the list of Norm-Instance-Formula.
set_duties(Duties) :-
    retractall(settled(_, _, _)),
    retractall(world_duty(_, _, _)),
    forall(member(Norm-Instance-Formula, Duties), assertz(world_duty(Norm, Instance, Formula))).

%!  once_in_a_round(+Question, :Goal, -Formula) is det.
%   Formula is what Goal gives, which is remembered for a ground Question until the world changes.
once_in_a_round(Question, Goal, Formula) :-
    term_hash(Question, Hash),
    (   var(Hash)
    ->  call(Goal, Formula)
    ;   settled(Hash, Question, Known)
    ->  Formula = Known
    ;   call(Goal, Found),
        assertz(settled(Hash, Question, Found)),
        Formula = Found
    ).

%!  note_unread is det.
%   From now on, goals look out for values that are not known.
note_unread :-
    (   has_unread -> true ; assertz(has_unread) ).

%!  in_force(+World, +Norm) is semidet.
%   Norm is in force.
in_force(situation(RuleSet), Norm) :-
    !,
    (   moment(_, NotInForce)
    ->  \+ memberchk(Norm, NotInForce)
    ;   \+ RuleSet:dormant(Norm), \+ RuleSet:superseded(Norm, _)
    ).
in_force(World, Norm) :- arg(1, World, RuleSet), \+ RuleSet:off(Norm).

%!  world_agent(+World, ?Agent, -Formula) is nondet.
%   agent(Agent) holds in World where Formula does.
world_agent(situation(_), Agent, Formula) :- cast(Agent, Formula).
world_agent(recalled(RuleSet, _), Agent, 1) :- RuleSet:agent(Agent).

%!  world_step(+World, ?Step) is semidet.
%   What now/1 means in World.
world_step(situation(_), Step) :- ( moment(Now, _) -> Step = Now ; Step = 0 ).
world_step(recalled(_, Step), Step).

%!  literal(+World, +Kind, ?Term, -Formula, -Found) is nondet.
%   Term is so where Formula holds, because of the stored term Found.
literal(recalled(RuleSet, _), fact, Term, Formula, Found) :-
    !,
    RuleSet:stored(Term, Stored),
    RuleSet:Stored,
    Formula = 1,
    Found = Term.
literal(_, Kind, Term, Formula, Found) :-
    (   has_unread
    ->  functor(Term, Name, Arity),
        functor(Found, Name, Arity),
        possible(Found, Kind, Stated),
        match(Term, Found, Stated, Formula)
    ;   possible(Term, Kind, Formula),
        Found = Term
    ).

%!  match(?A, ?B, +Formula0, -Formula) is semidet.
%   Unify A and B, where a value that is not known may equal any other.
match(A, B, Formula0, Formula) :-
    (   A = B
    ->  Formula = Formula0
    ;   \+ has_unread
    ->  fail
    ;   ( A = '$unread'(_, _) ; B = '$unread'(_, _) )
    ->  unread_doubts(A-B, Doubts),
        msort([A, B], Pair),
        opaque(equal(Pair), Doubts, Equal),
        both(Formula0, Equal, Formula)
    ;   compound(A), compound(B),
        A =.. [Name|As],
        B =.. [Name|Bs],
        foldl(match, As, Bs, Formula0, Formula)
    ).

%!  unread_doubts(+Term, -Doubts) is semidet.
%   Term holds values that are not known, because of Doubts.
unread_doubts(Term, Doubts) :-
    has_unread,
    findall(Doubt,
            ( sub_term(Part, Term),
              nonvar(Part),
              Part = '$unread'(Behind, _),
              member(Doubt, Behind)
            ),
            Found),
    sort(Found, Doubts),
    Doubts \== [].
