:- module(normas_calendar, [ date_day/2, span_end/3 ]).

/** <module> Spans of months and of working days, which depend on when they begin

A span is span(Unit, Count, calendar(Origin, Length, Holidays)). Unit is `months`, `years` or
`working_days`. Origin is when step 0 begins and Length is how long a step lasts, both in
microseconds. Holidays are sorted days. Times and days are counted from 1 January 1970.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).

day_length(86_400_000_000).
longest_count(1_000_000).

%!  date_day(?Date, ?Day) is det.
%   Date is date(Year, Month, DayOfMonth). One that is out of range runs on into the next month.
date_day(date(Year, Month, DayOfMonth), Day) :-
    (   var(Day)
    ->  date_time_stamp(date(Year, Month, DayOfMonth, 0, 0, 0, 0, -, -), Stamp),
        Day is round(Stamp) div 86_400
    ;   Stamp is Day * 86_400,
        stamp_date_time(Stamp, date(Year, Month, DayOfMonth, _, _, _, _, _, _), 'UTC')
    ).

%!  span_end(+Span, +Start, -End) is semidet.
%   End is the step in which Span ends, if it begins in the step Start. The time of day is kept.
%   Fails if the count is no whole number from 0.
%   @throws no_calendar if the date of step 0 is not known.
span_end(span(Unit, Count, calendar(Origin, Length, Holidays)), Start, End) :-
    integer(Count),
    longest_count(Longest),
    between(0, Longest, Count),
    (   Origin == none -> throw(error(no_calendar(Unit), _)) ; true ),
    day_length(DayLength),
    Time is Origin + Start * Length,
    divmod(Time, DayLength, Day, TimeOfDay),
    later_day(Unit, Count, Holidays, Day, Last),
    (   Unit == working_days, Count > 0, \+ working_day(Holidays, Day)
    ->  Until is DayLength - 1      % or Saturday at 3 would fall due before Friday at 17
    ;   Until = TimeOfDay
    ),
    End is (Last * DayLength + Until - Origin) div Length.

later_day(years, Count, _, Day, Later) :-
    Months is 12 * Count,
    later_day(months, Months, [], Day, Later).
later_day(months, Count, _, Day, Later) :-
    date_day(date(Year, Month, DayOfMonth), Day),
    Months is Month - 1 + Count,
    LaterYear is Year + Months div 12,
    LaterMonth is Months mod 12 + 1,
    Following is LaterMonth + 1,
    date_day(date(LaterYear, LaterMonth, DayOfMonth), Same),
    date_day(date(LaterYear, Following, 1), FirstOfNext),
    Later is min(Same, FirstOfNext - 1).
later_day(working_days, Count, Holidays, Day, Later) :-
    later_weekday(Count, Day, Unbroken),
    foldl(past_holiday(Day), Holidays, Unbroken, Later).

past_holiday(Start, Holiday, End0, End) :-
    (   Holiday > Start, Holiday =< End0, working_day([], Holiday)
    ->  later_weekday(1, End0, End)
    ;   End = End0
    ).

later_weekday(0, Day, Day) :- !.
later_weekday(Count, Day, Later) :-
    weekday(Day, Weekday),
    Monday is Day - Weekday,
    Total is min(Weekday, 4) + Count,
    Later is Monday + 7 * (Total div 5) + Total mod 5.

working_day(Holidays, Day) :-
    weekday(Day, Weekday),
    Weekday < 5,
    \+ ord_memberchk(Day, Holidays).

% Monday is 0, and day 0 was a Thursday.
weekday(Day, Weekday) :-
    Weekday is (Day + 3) mod 7.
