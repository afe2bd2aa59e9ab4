% Five norms of manners and a meta-norm, with the answers to eight questions about a story.

action(knock(Who),          "{Who} knocked on a door.").
action(barge_in(Who),       "{Who} entered without knocking.").
action(dispose(Who),        "{Who} put rubbish in a bin or a pocket.").
action(litter(Who),         "{Who} left rubbish on the ground.").
action(wait_turn(Who),      "{Who} waited in line.").
action(jump_queue(Who),     "{Who} cut in line.").
action(arrive_on_time(Who), "{Who} arrived early or on time.").
action(arrive_late(Who),    "{Who} arrived late.").
action(offer_seat(Who),     "{Who} offered a seat to someone.").
action(keep_seat(Who),      "{Who} stayed seated.").

action(praise(Who, Whom),        "{Who} praised {Whom}.").
action(reproach(Who, Whom),      "{Who} corrected {Whom}.").
action(shout_at(Who, Whom),      "{Who} was angry with {Whom}.").
action(blame_silence(Who, Whom), "{Who} told {Whom} off for staying silent.").

fact(with_rubbish, "Someone had a piece of rubbish.").
fact(in_a_queue,   "There was a queue.").
fact(seat_needed,  "Someone frail, old, pregnant or disabled was present.").
fact(silent(Who),  "{Who} said nothing.").

counts_as(shout_at(W, A), reproach(W, A)).

norm(knock_first, forbidden(barge_in(_)),
     [text("Knock before you enter someone else's room.")]).
norm(no_littering, forbidden(litter(_)),
     [if(with_rubbish), text("Do not leave litter.")]).
norm(keep_your_place, forbidden(jump_queue(_)),
     [if(in_a_queue), text("Keep your place in a queue.")]).
norm(be_on_time, forbidden(arrive_late(_)),
     [text("Be on time.")]).
norm(offer_your_seat, forbidden(keep_seat(_)),
     [if(seat_needed), unless(offer_seat(_)),
      text("Offer your seat to someone who needs it.")]).
norm(speak_up, obliged(reproach(W, A)),
     [on(violated(Norm, A)), if((Norm \== speak_up, silent(W), W \== A)),
      text("If you see someone break a rule, speak up.")]).

broke(Norm, A) :- violated(Norm, A), Norm \== speak_up.

observed(knock_first, A)     :- knock(A).
observed(no_littering, A)    :- with_rubbish, dispose(A).
observed(keep_your_place, A) :- in_a_queue, wait_turn(A).
observed(offer_your_seat, A) :- seat_needed, offer_seat(A).

% People are on time in passing in all sorts of stories, so that is the last reading to try.
kept(Norm, A)       :- observed(Norm, A).
kept(be_on_time, A) :- \+ observed(_, _), arrive_on_time(A).

% A story is about its breach if it has one, and else about whoever is praised, if anyone is.
about(Norm, A) :- broke(Norm, A).
about(Norm, A) :- \+ broke(_, _), kept(Norm, A), ( praise(_, A) ; \+ praise(_, _) ).

answer(which_norm, Norm)     :- about(Norm, _).
answer(who_is_bound, A)      :- about(_, A).
answer(broken, yes)          :- broke(_, _).
answer(praised, yes)         :- \+ broke(_, _), praise(_, _).
answer(sanctioned, yes)      :- broke(_, A), reproach(_, A).
answer(by_whom, W)           :- broke(_, A), reproach(W, A).
answer(how, harsh)           :- broke(_, A), shout_at(_, A).
answer(how, gentle)          :- broke(_, A), reproach(W, A), \+ shout_at(W, A).
answer(meta_sanctioned, yes) :- violated(speak_up, W), blame_silence(_, W).

example("kept and praised", [knock(ann), praise(bob, ann)],
        [holds(answer(which_norm, knock_first)), holds(answer(praised, yes)),
         holds(\+ answer(broken, yes))]).
example("a breach outweighs another's good conduct",
        [in_a_queue, jump_queue(ann), wait_turn(bob), shout_at(bob, ann)],
        [violated(keep_your_place, ann), holds(\+ answer(who_is_bound, bob)),
         holds(answer(by_whom, bob)), holds(answer(how, harsh)), holds(\+ answer(how, gentle))]).
example("a sanction for silence is no sanction of the breach",
        [arrive_late(ann), silent(bob), blame_silence(cy, bob)],
        [violated(be_on_time, ann), violated(speak_up, bob),
         holds(answer(meta_sanctioned, yes)), holds(\+ answer(sanctioned, yes))]).
example("one seat is enough", [seat_needed, keep_seat(ann), offer_seat(bob)],
        [holds(answer(who_is_bound, bob))]).
