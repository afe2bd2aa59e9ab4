:- use_module(library(plunit)).
:- use_module(calendar).

:- begin_tests(calendar).

ends(Unit, Count, Holidays, From, To) :-
    maplist(date_day, [From|Holidays], [Start|Days]),
    once(span_end(span(Unit, Count, calendar(0, 86_400_000_000, Days)), Start, End)),
    date_day(To, End).

test(a_short_month, To == date(2024, 2, 29)) :- ends(months, 1, [], date(2024, 1, 31), To).
test(december, To == date(2024, 12, 30)) :- ends(months, 1, [], date(2024, 11, 30), To).
test(a_leap_day, To == date(2025, 2, 28)) :- ends(years, 1, [], date(2024, 2, 29), To).
test(a_weekend, To == date(2024, 5, 6)) :- ends(working_days, 1, [], date(2024, 5, 4), To).
test(holidays, To == date(2024, 12, 27)) :-
    ends(working_days, 1, [date(2024, 12, 25), date(2024, 12, 26)], date(2024, 12, 24), To).

:- end_tests(calendar).
