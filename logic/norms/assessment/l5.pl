% L5 of the leading eight.

:- include(donation).

norm(keep_good_company, forbidden(help(Donor, Recipient)),
     [if((good(Donor), \+ good(Recipient))), text("The good do not help the bad.")]).

example("the good help the bad", [good(ann), help(ann, bob)], [violated(keep_good_company, ann)]).
example("the good refuse the bad", [good(ann), refuse(ann, bob)], []).
