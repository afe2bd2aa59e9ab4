% Everyday manners: five norms, and a meta-norm on witnesses who stay silent.

:- about("Each scene is a short story about everyday manners and how others react.").

action(enter(Who), "{Who} entered someone else's room.",
       [means("A room or an office that is someone else's own, with or without knocking.")]).
action(barge_in(Who), "{Who} entered without knocking.",
       [means("They went into someone else's room or office, and did not knock or ask leave first."),
        if_shown("{Who} entered someone else's room.")]).
action(litter(Who), "{Who} dropped litter.",
       [means("They threw or left any rubbish anywhere but in a bin."),
        unless_shown("{Who} put rubbish in a bin.")]).
action(pick_up(Who), "{Who} picked the litter up again.").
action(use_bin(Who), "{Who} put rubbish in a bin.").
action(jump_queue(Who), "{Who} cut in line.",
       [means("They went ahead of others who were waiting for their turn."),
        if_shown("There was a queue.")]).
action(wait_turn(Who), "{Who} waited in line.").
action(arrive_late(Who), "{Who} arrived late.",
       [means("For something that had a set time.")]).
action(arrive_on_time(Who), "{Who} arrived on time.").
action(keep_seat(Who), "{Who} did not give up a seat to someone who needed it.",
       [means("They were there and made no offer, while that person was left standing."),
        if_shown("Someone frail, old, pregnant or disabled was present.")]).
action(offer_seat(Who), "{Who} offered a seat to someone.").
action(praise(Who, Whom), "{Who} praised {Whom}.").
action(scold(Who, Whom), "{Who} told {Whom} off.",
       [means("Any reproach or correction, however gentle.")]).
action(shame(Who, Whom), "{Who} shouted at {Whom}, or shamed {Whom} in public.",
       [simply("{Who} shouted at {Whom}.")]).

fact(emergency(Who), "{Who} was dealing with an emergency.").
fact(invited(Who), "{Who} had been invited to walk straight in.",
     [simply("{Who} had been told to come in.")]).
fact(queue, "There was a queue.",
     [means("People were waiting for their turn, whether or not they stood in line.")]).
fact(waved_ahead(Who), "{Who} was allowed to go ahead by those who were waiting, or by the staff.",
     [simply("Someone told {Who} to go first.")]).
fact(gave_notice(Who), "{Who} warned in advance of being late.").
fact(standing(Who), "{Who} was standing, and had no seat.",
     [simply("{Who} was standing.")]).
fact(seat_needed, "Someone frail, old, pregnant, injured or disabled needed a seat.",
     [simply("Someone frail, old, pregnant or disabled was present.")]).
fact(seats_free, "There were empty seats.").
fact(frail(Who), "{Who} needed a seat too, for age, pregnancy, injury, illness or disability.",
     [simply("{Who} has a physical condition.")]).
fact(saw(Who, Whom), "{Who} saw what {Whom} did.").
fact(silent(Who), "{Who} said nothing about what they saw.",
     [means("The story says or plainly implies that they let it pass. It is not enough that no words of theirs are reported."),
      simply("{Who} said nothing.")]).
fact(told_off(Who), "{Who} has been told off before.", [internal]).

counts_as(shame(W, A), scold(W, A)).
starts(scold(_, A), told_off(A)).
stops(praise(_, A), told_off(A)).

% Gentle at first, and harsh after a warning. The number says how much it hurts.
penalty(A, rebuke(2))  :- \+ told_off(A).
penalty(A, shaming(4)) :- told_off(A).

% A norm is kept, and praise is earned, only by someone who had the occasion to break it.
enters(A)      :- enter(A) ; barge_in(A).
has_rubbish(A) :- litter(A) ; use_bin(A).
in_queue(A)    :- jump_queue(A) ; queue, wait_turn(A).
arrives(A)     :- arrive_late(A) ; arrive_on_time(A).
has_seat(A)    :- keep_seat(A), \+ standing(A) ; seat_needed, offer_seat(A).

norm(knock_first, forbidden(barge_in(A)),
     [if((enters(A), penalty(A, P))), unless(invited(A)), unless(emergency(A)),
      sanction(P), reward(praise(1)),
      text("Knock before you enter someone else's room.")]).

norm(no_littering, forbidden(litter(A)),
     [if((has_rubbish(A), penalty(A, P))), unless(pick_up(A)),
      sanction(P), reward(praise(1)),
      text("Do not leave litter.")]).

norm(keep_your_place, forbidden(jump_queue(A)),
     [if((in_queue(A), penalty(A, P))), unless(waved_ahead(A)), unless(emergency(A)),
      sanction(P), reward(praise(1)),
      text("Keep your place in a queue.")]).

norm(be_on_time, forbidden(arrive_late(A)),
     [if((arrives(A), penalty(A, P))), unless(gave_notice(A)), unless(emergency(A)),
      sanction(P), reward(praise(1)),
      text("Be on time.")]).

norm(offer_your_seat, obliged(offer_seat(A)),
     [if(has_seat(A)), unless(frail(A)), unless(seats_free),
      sanction(shaming(3)), reward(praise(2)),
      text("Offer your seat to someone who needs it.")]).

% A story that does not say how a bystander reacted accuses nobody.
witness(W, A) :- saw(W, A), W \== A, ( silent(W) ; scold(W, A) ).

norm(speak_up, obliged(scold(W, A)),
     [on(violated(Norm, A)), if((Norm \== speak_up, witness(W, A))), within(1),
      sanction(rebuke(1)),
      text("If you see someone break a norm, tell them so.")]).

example("walking in unannounced", [barge_in(ann)],
        [violated(knock_first, ann), sanction(ann, rebuke(2))]).
example("knocking first", [enter(ann)], [complied(knock_first, ann)]).
example("a fire needs no knock", [enter(ann), barge_in(ann), emergency(ann)], []).
example("nor does an invitation", [enter(ann), barge_in(ann), invited(ann)], []).
example("littering", [litter(ann)], [violated(no_littering, ann)]).
example("picking it up again", [litter(ann), pick_up(ann)], []).
example("binning one thing does not excuse dropping another", [litter(ann), use_bin(ann)],
        [violated(no_littering, ann)]).
example("using the bin", [use_bin(ann)], [complied(no_littering, ann)]).
example("pushing in", [queue, jump_queue(ann), wait_turn(bob)],
        [violated(keep_your_place, ann), complied(keep_your_place, bob)]).
example("pushing in shows that there was a queue", [jump_queue(ann)],
        [violated(keep_your_place, ann)]).
example("being waved ahead", [queue, jump_queue(ann), waved_ahead(ann)], []).
example("coming late", [arrive_late(ann)], [violated(be_on_time, ann)]).
example("a late arrival that was announced", [arrive_late(ann), gave_notice(ann)], []).
example("an excuse that is not known convicts nobody",
        [arrive_late(ann), unknown(emergency(ann))], [undetermined(be_on_time, ann)]).
example("one keeps a seat and one gives it up",
        [seat_needed, keep_seat(ann), offer_seat(bob)],
        [violated(offer_your_seat, ann), sanction(ann, shaming(3)), fulfilled(offer_your_seat, bob)]).
example("keeping a seat from someone shows that it was needed", [keep_seat(ann)],
        [violated(offer_your_seat, ann)]).
example("the frail may stay seated", [seat_needed, keep_seat(ann), frail(ann)], []).
example("whoever stands has no seat to give", [seat_needed, keep_seat(ann), standing(ann)], []).
example("a silent witness", [litter(ann), saw(bob, ann), silent(bob)],
        [violated(no_littering, ann), violated(speak_up, bob)]).
example("shouting is speaking up too", [litter(ann), saw(bob, ann), shame(bob, ann)],
        [violated(no_littering, ann), fulfilled(speak_up, bob)]).
example("silence about nothing is no fault", [use_bin(ann), saw(bob, ann), silent(bob)], []).
example("harsher after a warning, and gentle again after praise",
        [1: litter(ann), 2: scold(bob, ann), 4: litter(ann), 5: praise(bob, ann), 7: litter(ann)],
        [1: violated(no_littering, ann), 1: sanction(ann, rebuke(2)),
         4: violated(no_littering, ann), 4: sanction(ann, shaming(4)),
         7: violated(no_littering, ann), 7: sanction(ann, rebuke(2))]).
