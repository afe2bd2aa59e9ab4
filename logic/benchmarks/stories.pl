% Five norms of manners and a meta-norm, with the answers to eight questions about a story.

:- about("Each scene is a short story, or a comic strip, about everyday manners and how others react.").

action(knock(Who), "{Who} knocked, or asked leave in some other way, before entering someone else's room.",
       [simply("{Who} knocked on a door.")]).
action(barge_in(Who), "{Who} entered someone else's room without knocking or asking leave.",
       [simply("{Who} entered without knocking.")]).
action(dispose(Who), "{Who} put rubbish in a bin, or kept it to throw away later.",
       [simply("{Who} put rubbish in a bin or a pocket.")]).
action(litter(Who), "{Who} dropped rubbish or left it behind, other than in a bin.",
       [simply("{Who} left rubbish on the ground.")]).
action(wait_turn(Who), "{Who} waited for their turn in a queue.",
       [means("This is about whoever joins a queue or has the chance to get ahead, and not everyone who stands in it."),
        simply("{Who} waited in line.")]).
action(jump_queue(Who), "{Who} went ahead of others who were waiting for their turn.",
       [simply("{Who} cut in line.")]).
action(arrive_on_time(Who), "{Who} arrived early or on time for something that had a set time.",
       [simply("{Who} arrived early or on time.")]).
action(arrive_late(Who), "{Who} arrived late for something that had a set time.",
       [simply("{Who} arrived late.")]).
action(offer_seat(Who), "{Who} offered their seat to someone who needed it.",
       [simply("{Who} offered a seat to someone.")]).
action(keep_seat(Who), "{Who} kept their seat while someone who needed one was left standing.",
       [means("This is about whoever the story shows failing to offer it."),
        simply("{Who} stayed seated.")]).

action(praise(Who, Whom), "{Who} praised or thanked {Whom} for how {Whom} behaved.",
       [simply("{Who} praised {Whom}.")]).
action(reproach(Who, Whom), "{Who} told {Whom} off, or corrected {Whom}, whether gently or not.",
       [simply("{Who} corrected {Whom}.")]).
action(shout_at(Who, Whom), "{Who} told {Whom} off harshly.",
       [means("By shouting, insult, threat, punishment or public shaming. A calm or polite word is not harsh."),
        simply("{Who} was angry with {Whom}.")]).
action(blame_silence(Who, Whom), "{Who} told {Whom} off for staying silent.",
       [means("{Whom} had seen someone else behave badly, and had not spoken up.")]).

fact(with_rubbish, "Someone had rubbish to get rid of.",
     [simply("Someone had a piece of rubbish.")]).
fact(in_a_queue, "People were waiting for their turn.",
     [simply("There was a queue.")]).
fact(seat_needed, "Someone needed a seat more than others did.",
     [means("For being old, frail, pregnant, injured or disabled, or for carrying a small child."),
      simply("Someone frail, old, pregnant or disabled was present.")]).
fact(silent(Who), "{Who} saw someone else behave badly, and said nothing about it.",
     [simply("{Who} said nothing.")]).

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
