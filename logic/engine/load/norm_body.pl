:- module(normas_norm_body,
          [ make_body/2, body_on/2, body_if/2, body_unless/2, body_within/2, body_by/2,
            body_such_that/2, body_sanctions/2, body_rewards/2, body_applies/2, body_trigger/2,
            body_done/3, body_convictions/2, body_ladder/2, sanctions_after/3, duty_identity/2 ]).

/** <module> A norm's options, as a record

`on`, `if`, `unless`, `by` and `such_that` are goals of goals.pl. They share their variables
with the norm's content, and with `within`, `penalties` and `rewards`. A penalty is
sanction(Term) or ladder(Rungs), and `convictions` is that of convictions.pl. library(record) defines
make_body/2 and an accessor for each field.

```
?- make_body([if(lit(fact, outside(A))), penalties([sanction(fine(5))])], Body), body_applies(Body, Goal).
Goal = and(lit(fact, outside(A)), not(fail)).
```
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module(analysis).

:- record body(on=true, if=true, unless=fail, within=0, by=fail, such_that=true,
               penalties=[], rewards=[], convictions=convictions(0, 0, true)).

%!  body_sanctions(+Body, -Terms) is det.
%   Terms are all the sanctions that a violation may carry.
body_sanctions(Body, Terms) :-
    body_penalties(Body, Penalties),
    maplist(rungs, Penalties, Lists),
    append(Lists, Terms).

rungs(sanction(Term), [Term]).
rungs(ladder(Terms), Terms).

%!  body_ladder(+Body, -Rungs) is semidet.
%   Rungs are the sanctions of its ladder.
body_ladder(Body, Rungs) :-
    body_penalties(Body, Penalties),
    memberchk(ladder(Rungs), Penalties).

%!  sanctions_after(+Body, +Count, -Terms) is det.
%   Terms are the sanctions for an agent with Count convictions, which is below the ladder's length.
sanctions_after(Body, Count, Terms) :-
    body_penalties(Body, Penalties),
    maplist(rung(Count), Penalties, Terms).

rung(Count, Penalty, Term) :-
    (   Penalty = ladder(Rungs) -> nth0(Count, Rungs, Term) ; Penalty = sanction(Term) ).

%!  body_applies(+Body, -Goal) is det.
%   Goal holds when `if` has a solution for which no `unless` holds.
body_applies(Body, and(If, not(Unless))) :-
    body_if(Body, If),
    body_unless(Body, Unless).

%!  body_trigger(+Body, -Goal) is det.
%   Goal is `on` and then `if`: what opens a duty, exceptions aside.
body_trigger(Body, and(On, If)) :-
    body_on(Body, On),
    body_if(Body, If).

%!  body_done(+Body, +Literal, -Goal) is det.
%   Goal holds when the content, which is Literal, is done or holds in a way that counts.
body_done(Body, Literal, Goal) :-
    body_such_that(Body, SuchThat),
    (   SuchThat == true -> Goal = Literal ; Goal = and(Literal, SuchThat) ).

%!  duty_identity(+Body, ?Identity) is semidet.
%   Identity lists the variables that tell one duty of a norm from another.
duty_identity(Body, Identity) :-
    body_trigger(Body, Trigger),
    maybe_bound(Trigger, Variables),
    Identity = Variables.
