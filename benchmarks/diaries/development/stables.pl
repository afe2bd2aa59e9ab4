% A riding school: a fact that lasts from one entry to the next, an effect, and a deadline.

action(ride(Who),      "{Who} rode a horse.").
action(fall(Who),      "{Who} fell off a horse.").
action(report(Who),    "{Who} reported the accident.").
action(warn(Who),      "{Who} was given a warning.").
action(gallop(Who),    "{Who} galloped.").
fact(injured(Who),     "{Who} is injured.").
fact(on_notice(Who),   "{Who} is on notice.", [internal]).

starts(warn(A), on_notice(A), [for(10)]).

norm(rest_first, forbidden(ride(A)), [if(injured(A)), text("Do not ride while injured.")]).
norm(report_falls, obliged(report(A)), [on(fall(A)), within(3), text("Report a fall within three days.")]).
norm(go_gently, forbidden(gallop(A)), [if(on_notice(A)), text("No galloping for ten days after a warning.")]).

example("an injury lasts until it is stopped",
        [1: start(injured(ann)), 4: ride(ann), 6: stop(injured(ann)), 7: ride(ann)], [4: violated(rest_first, ann)]).
