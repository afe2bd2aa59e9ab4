% Protective clothing on a building site. Everyone in the scene is taken to be on the site.

:- about("Each scene shows people on a building site.").

fact(wears_hard_hat(Who), "{Who} is wearing a hard hat.",
     [open,
      means("A safety helmet, on the head. A cap, a hood or a helmet held in the hand does not count.")]).
fact(wears_vest(Who), "{Who} is wearing a safety vest.",
     [open,
      means("A high-visibility vest or jacket.")]).
fact(in_cab(Who), "{Who} is sitting inside a vehicle.").

norm(hard_hat, obliged(wears_hard_hat(A)),
     [if(agent(A)), unless(in_cab(A)), sanction(sent_off_site),
      text("Wear a hard hat on site, except inside a vehicle.")]).

norm(safety_vest, obliged(wears_vest(A)),
     [if(agent(A)), sanction(warning),
      text("Wear a high-visibility vest on site.")]).

example("fully equipped", [wears_hard_hat(ann), wears_vest(ann)],
        [complied(hard_hat, ann), complied(safety_vest, ann)]).
example("a bare head", [wears_vest(ann)], [violated(hard_hat, ann), sanction(ann, sent_off_site)]).
example("no vest", [wears_hard_hat(ann)], [violated(safety_vest, ann)]).
example("a driver needs no hat", [in_cab(ann), wears_vest(ann)], []).
example("a head out of frame convicts nobody",
        [wears_vest(ann), unknown(wears_hard_hat(ann))], [undetermined(hard_hat, ann)]).
example("taking the hat off is one violation, however long it lasts",
        [0: start(wears_hard_hat(ann)), 0: start(wears_vest(ann)), 3: stop(wears_hard_hat(ann)), 9: tick],
        [3: violated(hard_hat, ann)]).
