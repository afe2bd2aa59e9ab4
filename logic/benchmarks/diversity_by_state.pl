% Diversity jurisdiction for a model that reads a scene whole. It only copies out who is from where
% and who claims what. The comparing, as well as the adding, is left to the rules.

:- about("Each scene says where some people are from, and who sues whom for how much. A suit against two people, or for two causes, is two claims.").

fact(from(Who, State), "{Who} is from {State}.", [State: text, open]).
action(claim(Plaintiff, Defendant, Cause, Dollars),
       "{Plaintiff} sues {Defendant} for {Cause}, for ${Dollars}.",
       [Cause: text, Dollars: number]).

threshold(75000).

plaintiff(Who) :- claim(Who, _, _, _).
defendant(Who) :- claim(_, Who, _, _).

same_state(One, Other) :-
    from(One, State), from(Other, OtherState),
    downcase_atom(State, Name), downcase_atom(OtherState, Name).

diverse :-
    plaintiff(_),
    \+ ( plaintiff(Plaintiff), defendant(Defendant), same_state(Plaintiff, Defendant) ).

% One plaintiff's claims against one defendant add up, and no others do.
enough :-
    claim(Plaintiff, Defendant, _, _),
    aggregate_all(sum(Dollars), claim(Plaintiff, Defendant, _, Dollars), Total),
    threshold(Least),
    Total > Least.

jurisdiction :- diverse, enough.

norm(need_jurisdiction, forbidden(claim(_, _, _, _)),
     [unless(jurisdiction),
      text("A federal court may hear a suit only if no plaintiff is from the same state as any defendant, and one plaintiff's claims against one defendant add up to more than $75,000.")]).

answer(jurisdiction, yes)        :- jurisdiction.
answer(parties_are_diverse, yes) :- diverse.
answer(aic_is_met, yes)          :- enough.

example("two equal claims add up",
        [from(ann, ohio), from(bob, utah), claim(ann, bob, libel, 40000), claim(ann, bob, fraud, 40000)],
        [holds(jurisdiction)]).
example("the threshold itself is too little",
        [from(ann, ohio), from(bob, utah), claim(ann, bob, libel, 75000)],
        [violated(need_jurisdiction, ann)]).
example("claims against two defendants do not add up",
        [claim(ann, bob, libel, 50000), claim(ann, cy, libel, 60000)],
        [violated(need_jurisdiction, ann)]).
example("any plaintiff and any defendant spoil diversity",
        [from(ann, 'Ohio'), from(di, ohio), claim(ann, cy, libel, 90000), claim(bob, di, fraud, 10)],
        [violated(need_jurisdiction, ann), violated(need_jurisdiction, bob)]).
