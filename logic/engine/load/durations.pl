:- module(normas_durations, [ add_step/2, settle_step/2, in_steps/3, counts_steps/1 ]).

/** <module> Durations such as days(90), and what a step is worth

step_length(Microseconds, Stated) is a rule set's step. Stated is false if no directive gave it:
it is then the finest unit that the rules use, which serves their examples and no monitor.
*/

:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(refusal).

unit(microseconds, microsecond, 1).
unit(seconds, second, 1_000_000).
unit(minutes, minute, 60_000_000).
unit(hours, hour, 3_600_000_000).
unit(days, day, 86_400_000_000).
unit(weeks, week, 604_800_000_000).

duration(Term, Count, Length) :-
    compound(Term),
    Term =.. [Name, Count],
    unit(Name, _, Length).

%!  add_step(+RuleSet, +Written) is det.
%   Take the directive step(Written), or refuse it. Of several, the first counts.
add_step(RuleSet, Written) :-
    (   (   atom(Written), unit(_, Written, Length)
        ;   duration(Written, Count, Unit), integer(Count), Count > 0, Length is Count * Unit
        )
    ->  (   RuleSet:step_length(_, _) -> true ; assertz(RuleSet:step_length(Length, true)) )
    ;   refuse('step takes a unit such as day, or a length such as minutes(15), not ~w', [t(Written)])
    ).

%!  settle_step(+RuleSet, +Statements) is det.
%   Fill finest_unit/2 from the File-Item Statements and, if it is still empty, step_length/2.
settle_step(RuleSet, Statements) :-
    (   aggregate_all(min(Length, Place), used_unit(Statements, Length, Place), min(Finest, Where))
    ->  assertz(RuleSet:finest_unit(Finest, Where)),
        (   RuleSet:step_length(_, _) -> true ; assertz(RuleSet:step_length(Finest, false)) )
    ;   true
    ).

used_unit(Statements, Length, File:Line) :-
    member(File-clause(Line, Term, _), Statements),
    ( Term = norm(_, _, Options) ; Term = starts(_, _, Options) ),
    is_list(Options),
    member(Option, Options),
    timed(Option, _, Duration),
    duration(Duration, _, Length).

timed(Option, Name, Duration) :-
    compound(Option),
    Option =.. [Name, Duration],
    memberchk(Name, [within, for]).

%!  counts_steps(+Options) is semidet.
%   What Options mean depends on what a step is worth.
counts_steps(Options) :-
    is_list(Options),
    member(Option, Options),
    timed(Option, _, Steps),
    ( var(Steps) ; integer(Steps), Steps > 0 ),
    !.

%!  in_steps(+RuleSet, +Written, -Options) is det.
%   Options are the Written ones, with a duration in steps. One that a variable gives is worked
%   out at the end of `if`, and rounded up.
in_steps(RuleSet, Written, [Option|Options]) :-
    is_list(Written),
    select(Given, Written, Others),
    timed(Given, Name, Duration),
    duration(Duration, Count, Unit),
    !,
    RuleSet:step_length(Length, _),
    Option =.. [Name, Steps],
    (   var(Count)
    ->  Sum = (Steps is ceiling(Count * Unit / Length)),
        (   select(Old, Others, Rest), nonvar(Old), Old = if(If)
        ->  Options = [if((If, Sum))|Rest]
        ;   Options = [if(Sum)|Others]
        )
    ;   number(Count), Count >= 0, Count < 1.0e15
    ->  Exact is rationalize(Count) * Unit rdiv Length,
        (   integer(Exact)
        ->  Steps = Exact, Options = Others
        ;   refuse('~w is no whole number of steps; make the step shorter', [t(Duration)])
        )
    ;   refuse('~w needs a number from 0, or a variable', [t(Duration)])
    ).
in_steps(_, Options, Options).
