% Axelrod's games: defecting is a violation, and so is letting a defection go unpunished.

action(defect(Who),       "{Who} defected.").
action(punish(Who, Whom), "{Who} punished {Whom}.").
fact(saw(Who, Whom),      "{Who} saw what {Whom} did.").

norm(cooperate, forbidden(defect(_)), [sanction(punishment(9)), text("Do not defect.")]).

norm(punish_defectors, obliged(punish(W, A)),
     [on(violated(cooperate, A)), if((saw(W, A), W \== A)), sanction(punishment(9)),
      text("Punish a defection that you have seen.")]).

example("a witness who lets it go", [defect(ann), saw(bob, ann)],
        [violated(cooperate, ann), violated(punish_defectors, bob)]).
example("a witness who punishes", [defect(ann), saw(bob, ann), punish(bob, ann)],
        [violated(cooperate, ann), fulfilled(punish_defectors, bob)]).
example("nothing to punish", [saw(bob, ann)], []).
