% L2 of the leading eight, or consistent standing.

:- include(donation).

norm(keep_good_company, forbidden(help(Donor, Recipient)),
     [if((good(Donor), \+ good(Recipient))), text("The good do not help the bad.")]).

norm(earn_your_way_back, forbidden(refuse(Donor, Recipient)),
     [if((\+ good(Donor), \+ good(Recipient))), text("Refusing the bad redeems nobody.")]).

example("the good help the bad", [good(ann), help(ann, bob)], [violated(keep_good_company, ann)]).
example("the good refuse the bad", [good(ann), refuse(ann, bob)], []).
