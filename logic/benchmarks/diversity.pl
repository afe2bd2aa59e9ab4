% Diversity jurisdiction in the federal courts of the United States, as LegalBench simplifies it.

action(sue(Who),     "{Who} sues someone.").
fact(sued(Who),      "{Who} is being sued.").
action(claim(Plaintiff, Defendant, Dollars), "{Plaintiff} sues {Defendant} on a claim for ${Dollars}.",
       [Dollars: number]).
fact(same_state(One, Other), "{One} and {Other} are from the same state.").

% What is agreed needs no proof. These are never perceived.
fact(agreed_diverse, "It is agreed that the parties are diverse.", [internal]).
fact(agreed_amount,  "It is agreed that enough is at stake.", [internal]).

threshold(75000).

opposed(Plaintiff, Defendant) :- sue(Plaintiff), sued(Defendant), Plaintiff \== Defendant.

diverse :- agreed_diverse.
diverse :- opposed(_, _), \+ ( opposed(Plaintiff, Defendant), same_state(Plaintiff, Defendant) ).

% One plaintiff's claims against one defendant add up, and no others do.
at_stake(Plaintiff, Defendant, Total) :-
    opposed(Plaintiff, Defendant),
    aggregate_all(sum(Dollars), claim(Plaintiff, Defendant, Dollars), Total).

enough :- agreed_amount.
enough :- at_stake(_, _, Total), threshold(Least), Total > Least.

jurisdiction :- diverse, enough.

norm(need_jurisdiction, forbidden(sue(_)),
     [unless(jurisdiction),
      text("A federal court may hear a suit only if no plaintiff is from the same state as any defendant, and one plaintiff's claims against one defendant add up to more than $75,000.")]).

answer(jurisdiction, yes)        :- jurisdiction.
answer(parties_are_diverse, yes) :- diverse.
answer(aic_is_met, yes)          :- enough.

example("two claims add up", [sue(ann), sued(bob), claim(ann, bob, 40000), claim(ann, bob, 35001)],
        [holds(jurisdiction)]).
example("the threshold itself is too little", [sue(ann), sued(bob), claim(ann, bob, 75000)],
        [violated(need_jurisdiction, ann)]).
example("claims against two defendants do not add up",
        [sue(ann), sued(bob), sued(cy), claim(ann, bob, 50000), claim(ann, cy, 60000)],
        [violated(need_jurisdiction, ann)]).
example("nor do those of two plaintiffs",
        [sue(ann), sue(bob), sued(cy), claim(ann, cy, 50000), claim(bob, cy, 60000)],
        [violated(need_jurisdiction, ann), violated(need_jurisdiction, bob)]).
example("any plaintiff and any defendant spoil diversity",
        [sue(ann), sue(bob), sued(cy), sued(di), claim(ann, cy, 90000), same_state(ann, di)],
        [violated(need_jurisdiction, ann), violated(need_jurisdiction, bob)]).
example("plaintiffs may share a state",
        [sue(ann), sue(bob), sued(cy), claim(ann, cy, 90000), same_state(ann, bob)],
        [holds(jurisdiction)]).
