:- module(normas_answers, [ forget_answers/0, known_answer/2, keep_answer/2 ]).

/** <module> The answers to costly goals, for as long as no fact or event can change

Thousands of events in one turn may all ask for the same aggregate.
*/

%!  forget_answers is det.
%   Called as each turn begins, and as each request ends.
forget_answers :-
    (   nb_current(normas_answers, Trie), Trie \== none
    ->  nb_setval(normas_answers, none),
        trie_destroy(Trie)
    ;   true
    ).

%!  known_answer(+Question, -Answer) is semidet.
%   Answer has been kept for a variant of Question.
known_answer(Question, Answer) :-
    nb_current(normas_answers, Trie),
    Trie \== none,
    trie_lookup(Trie, Question, Answer).

%!  keep_answer(+Question, +Answer) is det.
%   Remember Answer.
keep_answer(Question, Answer) :-
    (   nb_current(normas_answers, Trie), Trie \== none
    ->  true
    ;   trie_new(Trie),
        nb_setval(normas_answers, Trie)
    ),
    trie_update(Trie, Question, Answer).
