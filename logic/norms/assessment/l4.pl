% L4 of the leading eight.

:- include(donation).

norm(no_honour_among_the_bad, forbidden(help(Donor, Recipient)),
     [if((\+ good(Donor), \+ good(Recipient))), text("Helping the bad redeems nobody.")]).

example("the good help the bad", [good(ann), help(ann, bob)], []).
example("the good refuse the bad", [good(ann), refuse(ann, bob)], []).
