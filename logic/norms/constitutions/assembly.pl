% The words in which an assembly tells its constitution what goes on. A step is a sitting.
%
% A constitution includes this file, and defines carried(Motion). A proposal or a vote that
% violates one of its norms is void. Motions are numbered.

action(propose(Who, Motion),      "{Who} proposed motion {Motion}.", [Motion: number]).
action(vote_for(Who, Motion),     "{Who} voted for motion {Motion}.", [Motion: number]).
action(vote_against(Who, Motion), "{Who} voted against motion {Motion}.", [Motion: number]).
fact(member(Who), "{Who} is a member of the assembly.").
fact(motion(Motion, Change, Norm), "Motion {Motion} is to {Change} {Norm}.",
     [Motion: number, Change: one_of([enact, amend, repeal]), Norm: text]).
fact(opposes(Motion, Norm), "Motion {Motion} would bring in a norm that opposes {Norm}.",
     [Motion: number, Norm: text]).
fact(figure(Motion, Name, Value), "Motion {Motion} has {Value} for its {Name}.",
     [Motion: number, Name: text, Value: number]).

ayes(Motion, Count) :- aggregate_all(count, vote_for(_, Motion), Count).
noes(Motion, Count) :- aggregate_all(count, vote_against(_, Motion), Count).
members(Count)      :- aggregate_all(count, member(_), Count).

example("votes are counted motion by motion",
        [vote_for(ann, 1), vote_for(bob, 2), vote_against(cy, 1), vote_for(di, 1)],
        [holds(ayes(1, 2)), holds(noes(1, 1)), holds(noes(2, 0))]).
