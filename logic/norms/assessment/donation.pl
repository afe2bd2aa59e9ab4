% The words of the donation game, and the one norm that all of its assessment rules share.
% Whoever violates a norm is thought bad from then on, and whoever does not is thought good.

action(help(Who, Whom),   "{Who} helped {Whom}.").
action(refuse(Who, Whom), "{Who} refused to help {Whom}.").
fact(good(Who),           "{Who} is well thought of.").

norm(help_the_good, forbidden(refuse(_, Recipient)),
     [if(good(Recipient)), text("Help whoever is well thought of.")]).

example("refusing the good", [good(bob), refuse(ann, bob)], [violated(help_the_good, ann)]).
example("helping the good", [good(bob), help(ann, bob)], []).
