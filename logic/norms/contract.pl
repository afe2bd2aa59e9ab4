% A contract of sale: deadlines, and duties that repair a breach. A step is a day.

:- about("Each scene is about an order for goods, their delivery, or the payment for them.").

action(order(Buyer, Seller, Item), "{Buyer} ordered {Item} from {Seller}.", [Item: thing]).
action(deliver(Seller, Buyer, Item), "{Seller} delivered {Item} to {Buyer}.", [Item: thing]).
action(pay(Buyer, Seller, Item), "{Buyer} paid {Seller} for {Item}.", [Item: thing]).
action(cancel(Buyer, Item), "{Buyer} cancelled the order for {Item}.", [Item: thing]).
action(compensate(Who, Whom), "{Who} paid {Whom} compensation.").
fact(force_majeure(Who), "{Who} was held up by something beyond anyone's control.",
     [means("Such as a flood, a fire, a war or a general strike."),
      simply("{Who} was stopped by a disaster.")]).
fact(cancelled(Buyer, Item), "{Buyer}'s order for {Item} is cancelled.", [Item: thing, internal]).

starts(cancel(B, Item), cancelled(B, Item)).
stops(order(B, _, Item), cancelled(B, Item)).

norm(deliver_in_time, obliged(deliver(S, B, Item)),
     [on(order(B, S, Item)), within(5), unless((cancelled(B, Item), \+ order(B, S, Item))),
      text("Deliver within five days, unless the order is cancelled.")]).

norm(disaster, exempt(deliver(S, _, _)),
     [if(force_majeure(S)), text("A seller who is stopped by a disaster is excused.")]).
overrides(disaster, deliver_in_time).

norm(pay_in_time, obliged(pay(B, S, Item)),
     [on(deliver(S, B, Item)), within(10), by(order(B, S, _)), sanction(interest(5)),
      text("Pay within ten days of delivery, and no later than the next order.")]).

% The echo of a violation carries its content, and so names the buyer.
norm(make_good, obliged(compensate(S, B)),
     [on(violated(deliver_in_time, S, deliver(S, B, _))), within(3), sanction(contract_ended),
      text("Compensate the buyer for a late delivery.")]).

example("both sides perform",
        [1: order(ann, sam, desk), 6: deliver(sam, ann, desk), 9: pay(ann, sam, desk)],
        [6: fulfilled(deliver_in_time, sam), 9: fulfilled(pay_in_time, ann)]).
example("a missed delivery is repaired",
        [1: order(ann, sam, desk), 8: compensate(sam, ann), 20: tick],
        [6: violated(deliver_in_time, sam), 8: fulfilled(make_good, sam)]).
example("a missed repair ends the contract",
        [1: order(ann, sam, desk), 20: tick],
        [6: violated(deliver_in_time, sam), 10: violated(make_good, sam), 10: sanction(sam, contract_ended)]).
example("cancelling lets the duty lapse",
        [1: order(ann, sam, desk), 2: cancel(ann, desk), 20: tick], [3: lapsed(deliver_in_time, sam)]).
example("a cancelled order can be placed again",
        [1: cancel(ann, desk), 4: order(ann, sam, desk), 6: deliver(sam, ann, desk)],
        [6: fulfilled(deliver_in_time, sam)]).
example("an excused breach needs no repair",
        [1: order(ann, sam, desk), 4: start(force_majeure(sam)), 20: tick], [6: excused(deliver_in_time, sam)]).
example("the next order brings the deadline forward",
        [1: deliver(sam, ann, desk), 3: order(ann, sam, lamp)], [3: violated(pay_in_time, ann)]).
