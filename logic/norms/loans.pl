% Loans: a duty with a deadline that a renewal puts off. A step is a day.
%
% A deadline is fixed when its duty opens. So the periods of a loan are numbered: a renewal
% opens the duty for the next period, and lets the earlier one lapse.

:- about("Each scene is about people who borrow things and give them back.").

action(borrow(Who), "{Who} took something out on loan.",
       [means("The borrower, and not the lender. A mention of an earlier loan is no new one."),
        simply("{Who} borrowed the item.")]).
action(give_back(Who), "{Who} gave back what they had borrowed.",
       [means("It counts too if someone else hands it in for them."),
        simply("{Who} returned the borrowed item.")]).
action(renew(Who), "{Who} had their loan renewed or extended.",
       [simply("{Who} renewed the borrowed item.")]).
action(begin_loan_period(Who), "{Who} began a loan period.", [internal]).
fact(has_loan(Who), "{Who} has a loan that is not overdue.", [internal]).
fact(loan_period(Who, Number), "{Who} has had {Number} loan period(s).", [Number: number, internal]).

counts_as(borrow(A), begin_loan_period(A), [if(\+ has_loan(A))]).
counts_as(renew(A),  begin_loan_period(A), [if(has_loan(A))]).

starts(begin_loan_period(A), has_loan(A), [if(\+ give_back(A)), for(14)]).
stops(give_back(A), has_loan(A)).
starts(begin_loan_period(A), loan_period(A, N), [if(next_loan_period(A, N)), for(14)]).
stops(begin_loan_period(A), loan_period(A, _)).
stops(give_back(A), loan_period(A, _)).

next_loan_period(A, N) :- loan_period(A, Last), N is Last + 1.
next_loan_period(A, 1) :- \+ loan_period(A, _).

norm(return_in_time, obliged(give_back(A)),
     [on(begin_loan_period(A)), if(next_loan_period(A, N)), within(14),
      unless((renew(A), \+ next_loan_period(A, N))),
      sanction(fine(5)), reward(praise(1)),
      text("Give back what you borrow within 14 days of borrowing or renewing it.")]).

example("returned on the last day", [1: borrow(ann), 15: give_back(ann), 40: tick],
        [15: fulfilled(return_in_time, ann)]).
example("returned a day late", [1: borrow(ann), 16: give_back(ann)],
        [15: violated(return_in_time, ann), 15: sanction(ann, fine(5))]).
example("nothing is owed before the deadline", [1: borrow(ann), 14: tick], []).
example("a renewal gives 14 days more",
        [1: borrow(ann), 15: renew(ann), 29: give_back(ann)],
        [15: lapsed(return_in_time, ann), 29: fulfilled(return_in_time, ann)]).
example("renewed twice, and never returned",
        [1: borrow(ann), 10: renew(ann), 20: renew(ann), 60: tick],
        [10: lapsed(return_in_time, ann), 20: lapsed(return_in_time, ann), 34: violated(return_in_time, ann)]).
example("a renewal comes too late",
        [1: borrow(ann), 17: renew(ann), 20: give_back(ann)], [15: violated(return_in_time, ann)]).
example("there is nothing to renew after a return",
        [1: borrow(ann), 3: give_back(ann), 5: renew(ann), 40: tick], [3: fulfilled(return_in_time, ann)]).
example("a second loan does not put off the first",
        [1: borrow(ann), 10: borrow(ann), 20: give_back(ann)], [15: violated(return_in_time, ann)]).
example("a new loan after a fine has its own deadline",
        [1: borrow(ann), 16: borrow(ann), 17: borrow(ann), 40: tick],
        [15: violated(return_in_time, ann), 30: violated(return_in_time, ann)]).
