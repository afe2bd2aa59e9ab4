% A prohibition with a condition and an exception, among acts and facts that do not matter.

action(smoke(Who),  "{Who} smoked.").
action(sing(Who),   "{Who} sang.").
action(eat(Who),    "{Who} ate.").
action(run(Who),    "{Who} ran.").
fact(indoors(Who),  "{Who} is indoors.").
fact(permit(Who),   "{Who} has a permit.").
fact(tall(Who),     "{Who} is tall.").
fact(tired(Who),    "{Who} is tired.").
fact(in_a_hat(Who), "{Who} is wearing a hat.").
fact(raining,       "It is raining.").

norm(no_smoking, forbidden(smoke(A)), [if(indoors(A)), unless(permit(A)), sanction(fine(5))]).
