% The rule against hearsay, without its exceptions.

:- about("Each scene names an issue at a trial, and the evidence that is offered on that issue.").

action(offer(Who), "{Who} offers the evidence.").
fact(in_words, "The evidence is something that a person said or wrote.",
     [means("It asserts something, as a remark, a letter, a post or testimony does."),
      simply("The evidence is someone's words.")]).
fact(by_gesture, "The evidence is conduct that a person meant as an assertion.",
     [means("A nod, a pointing finger, a sign held up, or anything else done in order to tell others something. Conduct that was not meant to tell anyone anything does not count."),
      simply("Someone made a gesture.")]).
fact(in_court, "The statement was made in court, at this trial.",
     [means("A witness who repeats in court what was said elsewhere does not make that an in-court statement."),
      simply("The statement was made in court.")]).
fact(for_its_truth, "The statement is offered to prove that what it asserts is true.",
     [means("It bears on the issue only if it is believed. It is not so offered if its mere making is what matters: to show that someone was told, knew, could speak, was alive or felt something, or that the words were uttered at all."),
      simply("The statement is about the same thing as the issue.")]).

statement :- in_words ; by_gesture.

norm(no_hearsay, forbidden(offer(_)),
     [if((statement, for_its_truth)), unless(in_court),
      text("Hearsay is a statement, made out of court, that is offered to prove what it asserts.")]).

example("a remark, offered as true", [offer(ann), in_words, for_its_truth], [violated(no_hearsay, ann)]).
example("a nod is a statement", [offer(ann), by_gesture, for_its_truth], [violated(no_hearsay, ann)]).
example("testimony", [offer(ann), in_words, for_its_truth, in_court], []).
example("a remark, offered to show that it was made", [offer(ann), in_words], []).
example("conduct that asserts nothing", [offer(ann), for_its_truth], []).
