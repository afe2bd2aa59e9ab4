:- module(normas_limits, [ watched/1, guarded/3 ]).

/** <module> Run a rule so that it ends, and name it when it goes wrong

Inferences are the limit that a runaway rule normally meets, and they are
the same on every machine. Processor time backs them up, because one
inference, such as sorting a long list, can be slow.
*/

:- use_module(library(time)).
:- use_module('../load/refusal').

:- meta_predicate watched(0), guarded(+, +, 0).

%!  watched(:Goal) is semidet.
%   Run Goal once, enforcing the time limits of guarded/3 within it.
watched(Goal) :-
    nb_setval(normas_deadline, none),
    setup_call_cleanup(alarm(1, look_at_clock, Alarm),
                       ( nb_setval(normas_alarm, Alarm), once(Goal) ),
                       remove_alarm(Alarm)).

look_at_clock :-
    nb_getval(normas_alarm, Alarm),
    uninstall_alarm(Alarm),
    install_alarm(Alarm, 1),
    nb_getval(normas_deadline, Limit),
    statistics(cputime, Now),
    (   Limit = allowed(Seconds)
    ->  Deadline is Now + Seconds,
        nb_setval(normas_deadline, Deadline)
    ;   number(Limit), Now > Limit
    ->  throw(error(runaway, _))
    ;   true
    ).

%!  guarded(+Rule, +Items, :Goal) is semidet.
%   Run Goal once for Rule, with an allowance that grows with the number of
%   Items that it works on. Any error becomes rule_error(Rule, Message).
guarded(Rule, Items, Goal) :-
    Inferences is 20_000_000 + 2_000 * Items,
    Seconds is 5 + Items // 5_000,
    (   nb_current(normas_deadline, Outer) -> true ; Outer = none ),
    (   Outer == none -> nb_setval(normas_deadline, allowed(Seconds)) ; true ),
    call_cleanup(catch(within(Inferences, Goal), error(Formal, _), blame(Rule, Formal)),
                 ( Outer == none -> nb_setval(normas_deadline, none) ; true )).

within(Inferences, Goal) :-
    call_with_inference_limit(Goal, Inferences, Result),
    !,
    (   Result == inference_limit_exceeded -> throw(error(runaway, _)) ; true ).

blame(Rule, Formal) :-
    (   cause(Formal, Format, Args) -> true ; Format = 'it raised ~w', Args = [t(Formal)] ),
    message(Format, Args, Message),
    throw(rule_error(Rule, Message)).

cause(runaway, 'it exceeded the inference limit; does a helper loop for ever?', []).
cause(resource_error(_), 'it exceeded the memory limit; does a helper recurse for ever?', []).
cause(instantiation_error, 'it uses a variable before anything has given it a value', []).
cause(number_too_large, 'it computes a number that is too large', []).
cause(evaluation_error(zero_divisor), 'it divides by zero', []).
cause(evaluation_error(What), 'its arithmetic has no result (~w)', [What]).
cause(type_error(Type, Value), 'it needs a value of type ~w, but got ~w', [Type, t(Value)]).
cause(unbound(Term), 'its conditions leave a variable unbound in ~w', [t(Term)]).
cause(bad_deadline(Value), 'within needs a whole number from 0, or inf, but got ~w', [t(Value)]).
cause(bad_duration(Value), 'for needs a whole number from 1, but got ~w', [t(Value)]).
cause(cyclic, 'it builds a term that contains itself', []).
