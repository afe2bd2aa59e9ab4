% A fishery's own rules: a quota, a fine for each ton over it, and a levy that pays for patrols.
% An assembly of the fishers may amend each of the three numbers.

action(bring_ashore(Who, Tons), "{Who} brought {Tons} tons of fish ashore.", [Tons: number]).
action(pay_levy(Who, Amount),   "{Who} paid {Amount} towards the patrols.", [Amount: number]).
action(open_season,             "The season opened.").

norm(catch_limit, forbidden(bring_ashore(_, Tons)),
     [if((Over is Tons - 7, Over > 0)), sanction(fine(1 * Over)),
      text("Bring no more than the quota ashore.")]).

norm(patrol_levy, obliged(pay_levy(Who, 0.1)),
     [on(open_season), if(agent(Who)), sanction(fine(5)),
      text("Pay the levy for the patrols in each season.")]).

example("the quota itself", [bring_ashore(ann, 7)], []).
example("a ton too many", [bring_ashore(ann, 8)], [violated(catch_limit, ann), sanction(ann, fine(1))]).
example("the levy falls due with the season",
        [open_season, pay_levy(ann, 0.1), bring_ashore(bob, 1)],
        [fulfilled(patrol_levy, ann), violated(patrol_levy, bob)]).
