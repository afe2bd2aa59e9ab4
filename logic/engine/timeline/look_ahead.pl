:- module(normas_look_ahead, [ start_look_ahead/2, look_further/5 ]).

/** <module> Keep a what-if within its limit, and refuse early one that is heading past it

Running up to the limit would take minutes. So after each stretch of work, the busy steps
still to come are estimated. Work is counted in inferences, which every machine agrees on.
*/

:- use_module(library(record)).
:- use_module('../common/refusal').
:- use_module(timeline).

max_busy_steps(100_000).

% A stretch is at least this many busy steps, and this many inferences.
stretch(10, 12_000_000).

% Where a stretch began: after how many busy steps, in which step, and at which inference.
:- record mark(done, step, inferences).

%!  start_look_ahead(+Step, -Progress) is det.
%   Progress is that of a what-if from a monitor whose last step was Step.
start_look_ahead(Step, progress(0, Mark)) :-
    mark_here(0, Step, Mark).

mark_here(Done, Step, Mark) :-
    statistics(inferences, Inferences),
    make_mark([done(Done), step(Step), inferences(Inferences)], Mark).

%!  look_further(+Monitor, +Step, +Target, +Progress0, -Progress) is det.
%   Count the busy Step, which comes before Target, or refuse to go on.
look_further(Monitor, Step, Target, progress(Before, Mark0), progress(Done, Mark)) :-
    Done is Before + 1,
    max_busy_steps(Limit),
    (   Done >= Limit
    ->  refuse('what_if cannot look ahead more than ~D busy steps', [Limit])
    ;   stretch_is_over(Mark0, Done)
    ->  steps_to_come(Monitor, Mark0, Done, Step, Target, ToCome),
        Expected is Done + ToCome,
        (   Expected > Limit
        ->  refuse('what_if cannot look ahead more than ~D busy steps, and step ~d is about ~D \c
                    of them away; ask about an earlier step, or run a copy of the monitor',
                   [Limit, Target, Expected])
        ;   mark_here(Done, Step, Mark)
        )
    ;   Mark = Mark0
    ).

stretch_is_over(Mark, Done) :-
    stretch(Steps, Work),
    mark_done(Mark, Earlier),
    Done - Earlier >= Steps,
    mark_inferences(Mark, Then),
    statistics(inferences, Now),
    Now - Then >= Work.

% Rules that read the clock or echoes may keep up their pace for ever. Others are busy only
% when something falls due, and in the step after it.
steps_to_come(Monitor, Mark, Done, Step, Target, Count) :-
    (   ( reads_clock(Monitor) ; Monitor:heard(_) )
    ->  mark_done(Mark, Earlier),
        mark_step(Mark, From),
        Count is (Target - Step) * (Done - Earlier) // (Step - From)
    ;   findall(Busy,
                ( Monitor:wake(Due, 0), ( Busy = Due ; Busy is Due + 1 ), Busy < Target ),
                All),
        sort(All, Distinct),
        length(Distinct, Count)
    ).
