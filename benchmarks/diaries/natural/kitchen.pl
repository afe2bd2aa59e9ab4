% A shared kitchen: two duties, each with its own deadline. A step is a day.

action(cook(Who),         "{Who} cooked.").
action(wash_up(Who),      "{Who} washed the dishes.").
action(break_item(Who),   "{Who} broke something.").
action(replace_item(Who), "{Who} replaced the broken item.").

norm(wash_up_in_time, obliged(wash_up(A)),
     [on(cook(A)), within(2), text("Wash up within two days of cooking.")]).
norm(replace_in_time, obliged(replace_item(A)),
     [on(break_item(A)), within(7), text("Replace what you break within seven days.")]).

example("washed up on the last day, replaced a day late",
        [1: cook(ann), 2: break_item(bob), 3: wash_up(ann), 10: replace_item(bob)],
        [3: fulfilled(wash_up_in_time, ann), 9: violated(replace_in_time, bob)]).
