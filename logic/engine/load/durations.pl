:- module(normas_durations,
          [ time_directive/1, add_time_directive/2, settle_step/2, in_steps/3, counts_steps/1,
            present/3 ]).

/** <module> Durations such as days(90), what a step is worth, and the calendar

Lengths and times are in microseconds. A rule set has these tables:

  - plain_step(Length, Written): what its plain numbers are worth, from `:- step`
  - clock(Length, Origin): the timeline that it is to run on. The toolkit writes this directive
  - step_length(Length, Stated): its step. Stated is false if no directive gave it: it is then
    the finest unit that the rules use, which serves their examples
  - finest_unit(Length, Place) and calendar_unit(Place): durations that it has
  - origin(Time) and holiday(Day), from `:- calendar` and `:- holidays`
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/calendar').
:- use_module('../common/refusal').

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

by_the_calendar(Term, Unit, Count) :-
    compound(Term),
    Term =.. [Unit, Count],
    memberchk(Unit, [months, years, working_days]).

%!  time_directive(?Directive) is nondet.
%   Directive is one for add_time_directive/2.
time_directive(step(_)).
time_directive(calendar(_)).
time_directive(holidays(_)).
time_directive(clock(_, _)).

%!  add_time_directive(+RuleSet, +Directive) is det.
%   Take Directive, or refuse it. Of several of a kind the first counts, but holidays add up.
add_time_directive(RuleSet, step(Written)) :-
    (   (   atom(Written), unit(_, Written, Length)
        ;   duration(Written, Count, Unit), integer(Count), Count > 0, Length is Count * Unit
        )
    ->  assertz(RuleSet:plain_step(Length, Written))
    ;   refuse('step takes a unit such as day, or a length such as minutes(15), not ~w', [t(Written)])
    ).
add_time_directive(RuleSet, calendar(Written)) :-
    written_day(Written, Day),
    unit(days, _, Length),
    Origin is Day * Length,
    assertz(RuleSet:origin(Origin)).
add_time_directive(RuleSet, holidays(Dates)) :-
    (   is_list(Dates)
    ->  maplist(written_day, Dates, Days),
        forall(member(Day, Days), assertz(RuleSet:holiday(Day)))
    ;   refuse('holidays takes a list, such as ["2024-12-25"], not ~w', [t(Dates)])
    ).
add_time_directive(RuleSet, clock(Length, Origin)) :-
    (   integer(Length), Length > 0, ( Origin == none ; integer(Origin) )
    ->  assertz(RuleSet:clock(Length, Origin))
    ;   refuse('clock is written by the toolkit; use step and calendar', [])
    ).

written_day(Written, Day) :-
    (   ( string(Written) ; atom(Written) ),
        atomic_list_concat(Parts, -, Written),
        maplist(atom_length, Parts, [4, 2, 2]),
        maplist(atom_number, Parts, Numbers),
        maplist(integer, Numbers),
        Date =.. [date|Numbers],
        date_day(Date, Day),
        date_day(Date, Day)
    ->  true
    ;   refuse('~w is not a date; write one in quotes, as "2024-12-25"', [t(Written)])
    ).

%!  settle_step(+RuleSet, +Statements) is det.
%   Fill finest_unit/2, calendar_unit/1 and step_length/2, from the File-Item Statements.
settle_step(RuleSet, Statements) :-
    forall(( used_duration(Statements, Duration, Place), by_the_calendar(Duration, _, _) ),
           assertz(RuleSet:calendar_unit(Place))),
    (   aggregate_all(min(Length, Place), used_unit(Statements, Length, Place), min(Finest, Where))
    ->  assertz(RuleSet:finest_unit(Finest, Where))
    ;   true
    ),
    (   ( RuleSet:clock(Step, _) ; RuleSet:plain_step(Step, _) )
    ->  assertz(RuleSet:step_length(Step, true))
    ;   RuleSet:finest_unit(Step, _)
    ->  assertz(RuleSet:step_length(Step, false))
    ;   true
    ).

used_unit(Statements, Length, Place) :-
    used_duration(Statements, Duration, Place),
    (   by_the_calendar(Duration, _, _) -> unit(days, _, Length) ; duration(Duration, _, Length) ).

used_duration(Statements, Duration, File:Line) :-
    member(File-clause(Line, Term, _), Statements),
    ( Term = norm(_, _, Options) ; Term = starts(_, _, Options) ),
    is_list(Options),
    member(Option, Options),
    timed(Option, _, Duration).

timed(Option, Name, Duration) :-
    compound(Option),
    with_duration(Option, Duration, _, _),
    functor(Option, Name, _).

with_duration(within(Old), Old, New, within(New)).
with_duration(for(Old), Old, New, for(New)).
with_duration(ladder(Rungs, Old), Old, New, ladder(Rungs, New)).

%!  counts_steps(+Options) is semidet.
%   What Options mean depends on what a step is worth.
counts_steps(Options) :-
    is_list(Options),
    member(Option, Options),
    timed(Option, _, Steps),
    is_plain(Steps),
    !.

is_plain(Steps) :-
    ( var(Steps) ; integer(Steps), Steps > 0 ).

% Plain numbers are worth Unit, and the timeline has steps of another Length.
rescaled(RuleSet, Unit, Length) :-
    once(RuleSet:plain_step(Unit, _)),
    RuleSet:step_length(Length, _),
    Unit =\= Length.

%!  present(+RuleSet, ?Time, -Goal) is det.
%   Goal, in the form of goals.pl, gives the present Time in the file's plain numbers.
present(RuleSet, Time, Goal) :-
    (   rescaled(RuleSet, Unit, Length)
    ->  Goal = collect(max, Step * Length // Unit, now(Step), Time)
    ;   Goal = now(Time)
    ).

%!  in_steps(+RuleSet, +Written, -Options) is det.
%   Options are the Written ones, with a duration in steps or as a span of calendar.pl. One that
%   a variable gives is worked out at the end of `if`, and rounded up.
in_steps(RuleSet, Written, Options) :-
    (   is_list(Written)
    ->  foldl(option_in_steps(RuleSet), Written, Converted, Sums, []),
        foldl(after_if, Sums, Converted, Options)
    ;   Options = Written
    ).

option_in_steps(RuleSet, Given, Option) -->
    (   { timed(Given, Name, Duration), converted(RuleSet, Name, Duration, Steps, Sum) }
    ->  { with_duration(Given, _, Steps, Option) },
        (   { Sum == true } -> [] ; [Sum] )
    ;   { Option = Given }
    ).

after_if(Sum, Before, [if(Condition)|Others]) :-
    (   select(Old, Before, Others), nonvar(Old), Old = if(If)
    ->  Condition = (If, Sum)
    ;   Condition = Sum, Others = Before
    ).

converted(RuleSet, Name, Duration, Steps, Sum) :-
    (   by_the_calendar(Duration, Unit, Count)
    ->  check_count(Name, Duration, Count),
        calendar(RuleSet, Duration, Calendar),
        Steps = span(Unit, Count, Calendar),
        Sum = true
    ;   duration(Duration, Count, Unit)
    ->  scaled(RuleSet, Duration, Count, Unit, Steps, Sum)
    ;   nonvar(Duration), Duration = span(_, _, _)
    ->  refuse('~w is no duration', [t(Duration)])
    ;   is_plain(Duration),
        check_one_step(RuleSet),
        rescaled(RuleSet, Unit, _)
    ->  scaled(RuleSet, Duration, Duration, Unit, Steps, Product),
        (   Product == true -> Sum = true ; Sum = ( Duration == inf -> Steps = inf ; Product ) )
    ).

scaled(RuleSet, Duration, Count, Unit, Steps, Sum) :-
    RuleSet:step_length(Length, _),
    (   var(Count)
    ->  Sum = (Steps is ceiling(Count * Unit / Length))
    ;   number(Count), Count >= 0, Count < 1.0e15
    ->  Exact is rationalize(Count) * Unit rdiv Length,
        (   integer(Exact)
        ->  Steps = Exact, Sum = true
        ;   refuse('~w is no whole number of steps; make the step shorter', [t(Duration)])
        )
    ;   refuse('~w needs a number from 0, or a variable', [t(Duration)])
    ).

% A step in microseconds is the toolkit's, which stored monitors hold ahead of the file's own.
check_one_step(RuleSet) :-
    (   once(RuleSet:plain_step(First, Written)),
        Written \= microseconds(_),
        RuleSet:plain_step(Other, _),
        Other =\= First
    ->  refuse('this counts in steps, and two step directives disagree on what one is worth; \c
                give it a unit, such as days(3)', [])
    ;   true
    ).

check_count(Name, Duration, Count) :-
    (   Name == for -> Least = 1 ; Least = 0 ),
    (   ( var(Count) ; integer(Count), between(Least, 1_000_000, Count) )
    ->  true
    ;   refuse('~w needs a whole number from ~d to a million, or a variable', [t(Duration), Least])
    ).

calendar(RuleSet, Duration, calendar(Origin, Length, Holidays)) :-
    RuleSet:step_length(Length, _),
    unit(days, _, Day),
    (   Day mod Length =:= 0
    ->  true
    ;   refuse('~w needs steps of a day, or of an even part of one', [t(Duration)])
    ),
    (   ( RuleSet:clock(_, Origin), Origin \== none ; RuleSet:origin(Origin) ) -> true ; Origin = none ),
    findall(Holiday, ( Duration = working_days(_), RuleSet:holiday(Holiday) ), Found),
    sort(Found, Holidays).
