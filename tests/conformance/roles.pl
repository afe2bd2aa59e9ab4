:- include(organisation).

open_to_all(member).
open_to_all(auditor).
open_to_all(treasurer).
inherits(chair, member).
inherits(head_guard, guard).
inherits(guard, member).
inherits(member, member).
appoints(chair, guard).
appoints(chair, head_guard).
appoints(head_guard, guard).
at_most(guard, 2).
excludes(auditor, treasurer).
excludes(chair, guard).

example("roles inherit, through any number of parents",
        [1: start(holds_role(ann, head_guard)), 1: tick],
        [holds((plays(ann, guard), plays(ann, member), \+ plays(ann, chair)))]).
example("only the empowered grant and revoke",
        [1: start(holds_role(ann, chair)), 1: grant(ann, bob, guard), 1: grant(cy, di, guard),
         3: revoke(cy, bob, guard), 5: revoke(ann, bob, guard), 6: tick],
        [4: holds((plays(bob, guard), \+ plays(di, _))), 6: holds(\+ plays(bob, _))]).
example("a limit counts heirs, and holds among grants of one step",
        [1: start(holds_role(ann, chair)), 1: grant(ann, bob, head_guard),
         2: grant(ann, cy, guard), 2: grant(bob, di, guard), 3: grant(ann, ed, guard), 4: tick],
        [holds(aggregate_all(set(Who), plays(Who, guard), [bob, cy]))]).
example("a place that is vacated can be filled in the same step",
        [1: start(holds_role(ann, chair)), 1: grant(ann, bob, guard), 1: grant(ann, cy, guard),
         2: give_up(bob, guard), 2: grant(ann, di, guard), 3: tick],
        [holds(aggregate_all(set(Who), plays(Who, guard), [cy, di]))]).
example("exclusion goes both ways, reaches heirs, and holds within one step",
        [1: start(holds_role(ann, chair)), 1: grant(ann, ann, head_guard), 1: take_up(bob, treasurer),
         2: take_up(bob, auditor), 2: take_up(cy, auditor), 2: take_up(cy, treasurer), 3: tick],
        [holds((\+ plays(ann, guard), \+ plays(bob, auditor), plays(cy, auditor), \+ plays(cy, treasurer)))]).
