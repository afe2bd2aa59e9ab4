% The rule against hearsay, without its exceptions.

action(offer(Who), "{Who} offers the evidence.").
fact(in_words,      "The evidence is someone's words.").
fact(by_gesture,    "Someone made a gesture.").
fact(in_court,      "The statement was made in court.").
fact(for_its_truth, "The statement is about the same thing as the issue.").

statement :- in_words ; by_gesture.

norm(no_hearsay, forbidden(offer(_)),
     [if((statement, for_its_truth)), unless(in_court),
      text("Hearsay is a statement, made out of court, that is offered to prove what it asserts.")]).

example("a remark, offered as true", [offer(ann), in_words, for_its_truth], [violated(no_hearsay, ann)]).
example("a nod is a statement", [offer(ann), by_gesture, for_its_truth], [violated(no_hearsay, ann)]).
example("testimony", [offer(ann), in_words, for_its_truth, in_court], []).
example("a remark, offered to show that it was made", [offer(ann), in_words], []).
example("conduct that asserts nothing", [offer(ann), for_its_truth], []).
