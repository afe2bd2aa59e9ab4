% Members propose and vote, and a motion needs the votes of more than half of all the members.

:- include(assembly).

carried(Motion) :- ayes(Motion, Ayes), members(Members), 2 * Ayes > Members.

norm(members_propose, forbidden(propose(Who, _)),
     [if(\+ member(Who)), text("Only a member may propose a motion.")]).
norm(members_vote_for, forbidden(vote_for(Who, _)),
     [if(\+ member(Who)), text("Only a member may vote.")]).
norm(members_vote_against, forbidden(vote_against(Who, _)),
     [if(\+ member(Who)), text("Only a member may vote.")]).

example("two of three carry a motion",
        [member(ann), member(bob), member(cy), propose(ann, 1), vote_for(ann, 1), vote_for(bob, 1)],
        [holds(carried(1))]).
example("half is not enough", [member(ann), member(bob), vote_for(ann, 1)], [holds(\+ carried(1))]).
example("a guest has no say", [propose(guest, 1), vote_for(guest, 1)],
        [violated(members_propose, guest), violated(members_vote_for, guest)]).
