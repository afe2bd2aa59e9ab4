:- use_module(library(plunit)).
:- use_module('load/loader').
:- use_module('timeline/monitor').
:- use_module('timeline/snapshot').
:- use_module('tools/examples').
:- use_module('tools/lint').
:- use_module(service).

:- begin_tests(service).

rule_set(RuleSet) :-
    load_rule_set(["action(order(W), \"o\"). action(pay(W), \"p\").
                norm(pay_up, obliged(pay(A)), [on(order(A)), within(2)]).
                norm(no_paying, forbidden(pay(_))).
                example(right, [order(ann)], [conflict(pay_up, ann)]).
                example(wrong, [1: pay(ann)], [])."], RuleSet).

test(examples, Faults == [[], [extra(1, violated(no_paying, ann))]]) :-
    rule_set(RuleSet), run_examples(RuleSet, 0, Results), maplist(arg(3), Results, Faults).
test(clash) :-
    rule_set(RuleSet), warnings(RuleSet, [clash(no_paying, pay_up, pay(ann), [order(ann)], confirmed, _)]).
test(imagining_leaves_no_duty, Before-After == []-[agent(ann), duty(pay_up, [ann], 0, 2)]) :-
    rule_set(RuleSet), open_monitor(RuleSet, [], Monitor),
    imagine(Monitor, 0, listed([order(ann)]), _), state_items(Monitor, _, Before),
    advance(Monitor, 0, listed([order(ann)]), false, _), state_items(Monitor, _, After),
    close_monitor(Monitor).
test(a_refusal, throws(problems([problem(0:1, _, _, _)]))) :-
    load_rule_set([":- halt."], _).
test(an_unknown_operation_is_not_called) :-
    serve("[\"halt\", []]", "", Reply), once(sub_string(Reply, _, _, _, operation_failed)).

:- end_tests(service).
