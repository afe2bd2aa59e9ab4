:- module(normas_limits, [ watched/1, guarded/3, within_inferences/3 ]).

/** <module> Run a rule so that it ends, and name it when it goes wrong

Inferences are the limit that a runaway rule normally meets, and they are
the same on every machine. Processor time backs them up, because one
inference, such as sorting a long list, can be slow.
*/

:- use_module(library(time)).
:- use_module(refusal).

:- meta_predicate watched(0), guarded(+, +, 0), within_inferences(+, 0, -).

%!  watched(:Goal) is semidet.
%   Run Goal once, enforcing the time limits of guarded/3 within it.
%
%   Setting an inference limit saves the one before it. In SWI-Prolog 10.0, saving "no limit",
%   a very large integer, can raise a false stack overflow. So Goal runs under a limit that is
%   never reached, 2**50, set while the stacks are empty, and every inner limit saves that one.
watched(Goal) :-
    b_setval(normas_limit, none),
    setup_call_cleanup(alarm(1, look_at_clock, Alarm), with_alarm(Alarm, Goal), remove_alarm(Alarm)).

with_alarm(Alarm, Goal) :-
    nb_setval(normas_alarm, Alarm),
    within_inferences(1_125_899_906_842_624, Goal, finished).

look_at_clock :-
    nb_getval(normas_alarm, Alarm),
    uninstall_alarm(Alarm),
    install_alarm(Alarm, 1),
    (   nb_current(normas_limit, Limit), Limit = limit(Seconds, Deadline)
    ->  statistics(cputime, Now),
        (   Deadline == unset
        ->  Later is Now + Seconds,
            nb_setarg(2, Limit, Later)
        ;   Now > Deadline
        ->  throw(error(runaway, _))
        ;   true
        )
    ;   true
    ).

%!  guarded(+Rule, +Items, :Goal) is semidet.
%   Run Goal once for Rule, with an allowance that grows with the number of
%   Items that it works on. Any error becomes rule_error(Rule, Message).
guarded(Rule, Items, Goal) :-
    Inferences is 20_000_000 + 2_000 * Items,
    (   nb_current(normas_limit, limit(_, _))
    ->  catch(within(Inferences, Goal), error(Formal, _), blame(Rule, Formal))
    ;   Seconds is 5 + Items // 5_000,
        catch(timed(Seconds, Inferences, Goal), error(Formal, _), blame(Rule, Formal))
    ).

timed(Seconds, Inferences, Goal) :-
    b_setval(normas_limit, limit(Seconds, unset)),
    within(Inferences, Goal),
    b_setval(normas_limit, none).

within(Inferences, Goal) :-
    within_inferences(Inferences, Goal, Ending),
    (   Ending == finished -> true ; throw(error(runaway, _)) ).

%!  within_inferences(+Limit, :Goal, -Ending) is semidet.
%   Run Goal once. Ending is `finished`, or `exceeded` if it took more than Limit inferences.
%   Every limit is set here, and under watched/1.
within_inferences(Limit, Goal, Ending) :-
    call_with_inference_limit(Goal, Limit, Result),
    !,
    (   Result == inference_limit_exceeded -> Ending = exceeded ; Ending = finished ).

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
cause(no_calendar(Unit), '~w go by dates; give that of step 0, as in :- calendar("2024-01-01").',
      [Unit]).
cause(no_choice(Value, Name, Choices), 'it gives ~w the value ~w, which is none of ~w',
      [t(Name), t(Value), t(Choices)]).
cause(cyclic, 'it builds a term that contains itself', []).
