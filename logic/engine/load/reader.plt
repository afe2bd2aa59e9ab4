:- use_module(library(plunit)).
:- use_module('../wire').
:- use_module(reader).

:- begin_tests(reader).

test(reading_goes_on_after_an_error) :-
    read_clauses("a.\nb(.\n% note\nc(X).", [clause(1, a, []), unreadable(2, _), clause(4, c(X), ['X'=X])]).
test(end_of_file_does_not_hide_the_rest, Count == 2) :-
    read_clauses("end_of_file.\na.", Items), length(Items, Count).
test(two_goals, throws(refused(_, _, _))) :- read_goal("a. b", _, _).
test(a_request_is_data, Term =@= ['halt', pay('O\'Brien', 2.5), _]) :-
    decoded("[\"halt\", {\"t\": [\"pay\", \"O'Brien\", 2.5]}, null]", Term).
test(a_reply_marks_its_quotes, Text == "[\x1F\a\x1F\,null,1]") :- encoded([a, _, 1], Text).

:- end_tests(reader).
