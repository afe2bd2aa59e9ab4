% An irrigation canal. Farmers draw water each day, and are summoned now and then to repair it.

action(draw(Who, Units), "{Who} drew {Units} units of water.", [Units: number]).
action(summoned(Who),    "{Who} was summoned to repair the canal.").
action(repair(Who),      "{Who} worked on the canal.").

quota(4).

norm(keep_to_quota, forbidden(draw(_, Units)),
     [if((quota(Most), Units > Most)), ladder([fine(1), fine(4), fine(12)], 20),
      text("Draw no more than the quota.")]).
norm(do_your_day, obliged(repair(Who)),
     [on(summoned(Who)), within(2), sanction(extra_day(6)),
      text("Whoever is summoned works on the canal within two days.")]).

example("fines grow, and are forgiven in time",
        [1: draw(ann, 6), 2: draw(ann, 6), 30: draw(ann, 6)],
        [1: violated(keep_to_quota, ann), 2: violated(keep_to_quota, ann),
         2: sanction(ann, fine(4)), 30: violated(keep_to_quota, ann), 30: sanction(ann, fine(1))]).
