% Loans as a first draft might have them: plain sentences, and a thing to tell one loan from another.

action(borrow(Who, Item), "{Who} borrowed {Item}.", [Item: thing]).
action(return(Who, Item), "{Who} returned {Item}.", [Item: thing]).
action(renew(Who, Item),  "{Who} renewed {Item}.", [Item: thing]).

norm(return_in_time, obliged(return(A, Item)), [on(borrow(A, Item)), within(14), unless(renew(A, Item))]).
norm(return_renewed, obliged(return(A, Item)), [on(renew(A, Item)), within(14)]).

example("a renewal starts the count again",
        [1: borrow(ann, atlas), 9: renew(ann, atlas), 30: tick],
        [9: lapsed(return_in_time, ann), 23: violated(return_renewed, ann)]).
