% Image scoring, under which every refusal is bad.

:- include(donation).

norm(help_even_the_bad, forbidden(refuse(Donor, Recipient)),
     [if((good(Donor), \+ good(Recipient))), text("The good help even the bad.")]).

norm(earn_your_way_back, forbidden(refuse(Donor, Recipient)),
     [if((\+ good(Donor), \+ good(Recipient))), text("Refusing the bad redeems nobody.")]).

example("the good help the bad", [good(ann), help(ann, bob)], []).
example("the good refuse the bad", [good(ann), refuse(ann, bob)], [violated(help_even_the_bad, ann)]).
