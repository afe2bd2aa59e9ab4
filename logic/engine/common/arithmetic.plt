:- use_module(library(plunit)).
:- use_module(arithmetic).

:- begin_tests(arithmetic).

test(allowed_functions, X == 11) :- value(2 ** 3 + max(1, 3), X).
test(a_name_is_no_function, error(type_error(number, cputime))) :- value(1 + cputime, _).
test(nor_is_a_term_built_at_run_time, error(type_error(number, random(5)))) :- value(random(5), _).
test(a_name_that_spells_a_number, X == 19.5) :- value('007' + '12.50', X).
test(a_date_is_no_number, error(type_error(number, '1-2'))) :- value('1-2', _).
test(a_huge_power, error(number_too_large)) :- value(9 ** (9 ** 9), _).
test(a_huge_shift, error(number_too_large)) :- value(1 << 10_000_000_000, _).
test(a_sanction_is_computed, T == fine(ann, [160], 2 * bob)) :- computed(fine(ann, [2 * 80], (1 + 1) * bob), T).
test(a_sanction_may_be_named_like_a_function, T == log(7)) :- computed(log(7), T).
test(a_sanction_may_be_a_number, T == 3) :- computed(round(10 / 3), T).
test(the_first_of_equal_maxima, Max == max(2, b)) :- reduce(max_by, [1-a, 2-b, 2-c], Max).
test(an_empty_list_has_no_maximum, fail) :- reduce(max, [], _).

test(decimals, Xs == [110, 3.3, 0.3, 1, 0.5, 1.21]) :-
    maplist(value, [100 * 1.1, 1.10 + 2.20, 0.1 + 0.2, 1 / 3 * 3, 2 ** -1, 1.1 ** 2], Xs).
test(a_sum_of_decimals, X == 1) :- length(Xs, 10), maplist(=(0.1), Xs), reduce(sum, Xs, X).
test(a_long_power, true(abs(X - 2.718) < 0.001)) :- value(1.0001 ** 10000, X).

:- end_tests(arithmetic).
