% The ballot of engine_speed.py. A voter's last vote counts, and the chair must declare the result.

action(propose(Who, Motion), "{Who} proposed {Motion}.", [Motion: text]).
action(second(Who, Motion), "{Who} seconded {Motion}.", [Motion: text]).
action(vote(Who, Motion, Choice), "{Who} voted {Choice} on {Motion}.",
       [Motion: text, Choice: one_of([aye, nay])]).
action(close(Who, Motion), "{Who} closed the ballot on {Motion}.", [Motion: text]).
action(declare(Who, Motion, Result), "{Who} declared {Motion} {Result}.",
       [Motion: text, Result: one_of([carried, lost])]).
fact(voter(Who), "{Who} may vote.").
fact(chair(Who), "{Who} is the chair.").
fact(proposed(Motion), "{Motion} has been proposed.", [Motion: text]).
fact(voting(Motion), "The ballot on {Motion} is open.", [Motion: text]).
fact(closed(Motion), "The ballot on {Motion} is closed.", [Motion: text]).
fact(voted(Who, Motion, Choice), "{Who} stands as {Choice} on {Motion}.",
     [Motion: text, Choice: one_of([aye, nay])]).

starts(propose(A, M), proposed(M), [if((voter(A), \+ voting(M), \+ closed(M)))]).
stops(second(A, M), proposed(M), [if(voter(A))]).
starts(second(A, M), voting(M), [if((voter(A), proposed(M)))]).
stops(vote(A, M, _), voted(A, M, _), [if((voter(A), voting(M)))]).
starts(vote(A, M, Choice), voted(A, M, Choice), [if((voter(A), voting(M)))]).
stops(close(C, M), voting(M), [if(chair(C))]).
starts(close(C, M), closed(M), [if((chair(C), voting(M)))]).
stops(declare(C, M, _), closed(M), [if(chair(C))]).
stops(declare(C, M, _), voted(_, M, _), [if((chair(C), closed(M)))]).

carried(M) :-
    aggregate_all(count, voted(_, M, aye), Ayes),
    aggregate_all(count, voted(_, M, nay), Nays),
    Ayes > Nays.

norm(vote_in_time, forbidden(vote(_, M, _)), [if(\+ voting(M))]).
norm(declare_carried, obliged(declare(C, M, carried)),
     [if((closed(M), chair(C), carried(M))), within(1)]).
norm(declare_lost, obliged(declare(C, M, lost)),
     [if((closed(M), chair(C), \+ carried(M))), within(1)]).
