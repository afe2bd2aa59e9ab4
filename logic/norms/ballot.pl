% A club's ballot: institutional power, counts-as, and a change of norms.
%
% Anyone can raise a hand or bang a gavel. Only a member's hand is a vote, and only the
% chair's gavel closes the ballot. A motion is the id of a dormant norm.

action(announce(Who, Motion),   "{Who} announced a ballot on {Motion}.", [Motion: one_of([no_smoking])]).
action(raise_hand(Who, Motion), "{Who} raised a hand for {Motion}.", [Motion: one_of([no_smoking])]).
action(bang_gavel(Who),         "{Who} banged the gavel.").
action(smoke(Who),              "{Who} smoked.").
action(open_ballot(Who, Motion),  "{Who} opened the ballot on {Motion}.", [Motion: text, internal]).
action(vote(Who, Motion),         "{Who} voted for {Motion}.", [Motion: text, internal]).
action(close_ballot(Who, Motion), "{Who} closed the ballot on {Motion}.", [Motion: text, internal]).
fact(in_club(Who),        "{Who} is a member of the club.").
fact(chair(Who),          "{Who} is the chair.").
fact(ballot_open(Motion), "The ballot on {Motion} is open.", [Motion: text, internal]).
fact(voted(Who, Motion),  "{Who} has voted for {Motion}.", [Motion: text, internal]).

counts_as(announce(A, M),   open_ballot(A, M),  [if(chair(A))]).
counts_as(raise_hand(A, M), vote(A, M),         [if((in_club(A), ballot_open(M)))]).
counts_as(bang_gavel(A),    close_ballot(A, M), [if((chair(A), ballot_open(M)))]).
counts_as(close_ballot(_, M), enact(M),  [if(carried(M))]).
counts_as(close_ballot(_, M), repeal(M), [if(\+ carried(M))]).

starts(open_ballot(_, M), ballot_open(M)).
starts(vote(A, M), voted(A, M)).
stops(open_ballot(_, M), voted(_, M)).
stops(close_ballot(_, M), ballot_open(M)).

carried(M) :-
    aggregate_all(count, voted(_, M), Votes),
    aggregate_all(count, in_club(_), Members),
    2 * Votes > Members.

norm(one_vote_each, forbidden(vote(A, M)), [if(voted(A, M)), text("Vote only once.")]).
norm(close_in_time, obliged(close_ballot(A, M)),
     [on(open_ballot(A, M)), within(5), text("The chair closes a ballot within five steps.")]).
norm(no_smoking, forbidden(smoke(_)), [dormant, sanction(fine(10)), text("Do not smoke in the club.")]).

example("a majority enacts the ban, from the next step",
        [0: start(chair(max)), 0: start(in_club(ann)), 0: start(in_club(bob)), 0: start(in_club(cy)),
         1: announce(max, no_smoking), 2: raise_hand(ann, no_smoking), 2: raise_hand(bob, no_smoking),
         3: bang_gavel(max), 3: smoke(cy), 4: smoke(cy)],
        [3: fulfilled(close_in_time, max), 4: violated(no_smoking, cy)]).
example("a guest's hand is no vote",
        [0: start(chair(max)), 0: start(in_club(ann)), 0: start(in_club(cy)),
         1: announce(max, no_smoking), 2: raise_hand(ann, no_smoking), 2: raise_hand(guest, no_smoking),
         3: bang_gavel(max), 4: smoke(cy)],
        [3: fulfilled(close_in_time, max), 3: holds(\+ voted(guest, _))]).
example("a lost ballot repeals the ban",
        [0: enact(no_smoking), 0: start(chair(max)), 0: start(in_club(cy)),
         1: announce(max, no_smoking), 1: smoke(cy), 2: bang_gavel(max), 3: smoke(cy)],
        [1: violated(no_smoking, cy), 2: fulfilled(close_in_time, max)]).
example("only the chair has the power",
        [0: start(chair(max)), 1: announce(max, no_smoking), 2: bang_gavel(ann), 9: tick],
        [6: violated(close_in_time, max), 9: holds(ballot_open(no_smoking))]).
example("a second vote is a violation, and is not counted",
        [0: start(chair(max)), 0: start(in_club(ann)), 0: start(in_club(cy)), 1: announce(max, no_smoking),
         2: raise_hand(ann, no_smoking), 3: raise_hand(ann, no_smoking), 4: tick],
        [3: violated(one_vote_each, ann), 4: holds(\+ carried(no_smoking))]).
