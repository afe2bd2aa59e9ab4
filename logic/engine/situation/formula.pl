:- module(normas_formula,
          [ reset_formulas/0, variable/4, opaque/3, both/3, either/3, negation/2, any_of/2,
            merged/2, doubts/2, is_opaque/1, probability/2, necessary/2, within_nodes/2, crowded/1,
            max_unknowns/1, node/4, opaque_variable/2, keep_formulas_small/0 ]).

/** <module> In which completions does something hold?

A formula is a reduced ordered binary decision diagram, named by an integer:
0 is never and 1 is always. Equal formulas have equal names, so an unknown
that cannot matter drops out, and probabilities are exact.

A variable belongs to a doubt, which is the index of an unknown. An opaque
variable stands for what could not be worked out, and belongs to the doubts behind it.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).

:- meta_predicate within_nodes(+, 0).
:- dynamic node/4, variable_of/3, allowance/1, stands_for/2, kept_small/0.

%!  node(?Formula, ?Order, ?Low, ?High) is nondet.
%   Formula is High where the variable at Order is true, and else Low.

% No formula over 16 variables needs this many nodes.
max_growth(20_000).

% Past this many nodes in all, a formula over more unknowns than those may grow only a little.
crowd(150_000, 50).

small_growth(200).

%!  max_unknowns(-Count) is det.
%   The most unknowns over which a formula is always exact, and whose combinations are listed.
max_unknowns(16).

%!  reset_formulas is det.
%   Forget every formula but 0 and 1.
reset_formulas :-
    retractall(node(_, _, _, _)),
    retractall(variable_of(_, _, _)),
    retractall(stands_for(_, _)),
    retractall(kept_small),
    (   nb_current(normas_memo, Old) -> trie_destroy(Old) ; true ),
    trie_new(Memo),
    nb_setval(normas_memo, Memo),
    nb_setval(normas_nodes, 1),
    nb_setval(normas_ceiling, inf).

%!  variable(+Order, +Doubt, +Chance, -Formula) is det.
%   Formula is a new variable, true with probability Chance, which may be `none`.
variable(Order, Doubt, Chance, Formula) :-
    assertz(variable_of(Order, [Doubt], Chance)),
    nb_getval(normas_memo, Memo),
    make(Memo, Order, 0, 1, Formula).

%!  opaque(+Tag, +Doubts, -Formula) is det.
%   Formula is the opaque variable for Tag.
opaque(Tag, Doubts, Formula) :-
    nb_getval(normas_memo, Memo),
    (   trie_lookup(Memo, opaque(Tag), Known)
    ->  Formula = Known
    ;   nb_getval(normas_nodes, Count),
        Order is 1_000_000_000 + Count,
        assertz(variable_of(Order, Doubts, opaque)),
        assertz(stands_for(Order, Tag)),
        make(Memo, Order, 0, 1, Formula),
        trie_insert(Memo, opaque(Tag), Formula)
    ).

%!  opaque_variable(+Order, -Tag) is semidet.
%   The variable at Order is opaque. For one too large to build, Tag is large(Operation, A, B).
opaque_variable(Order, Tag) :-
    stands_for(Order, Tag).

%!  keep_formulas_small is det.
%   Until the next reset, give up early on building a large formula. A search can look inside
%   the opaque variable that it becomes, where a verdict cannot.
keep_formulas_small :-
    assertz(kept_small).

make(_, _, Same, Same, Formula) :- !, Formula = Same.
make(Memo, Order, Low, High, Formula) :-
    (   trie_lookup(Memo, node(Order, Low, High), Known)
    ->  Formula = Known
    ;   nb_getval(normas_nodes, Count),
        Formula is Count + 1,
        nb_getval(normas_ceiling, Ceiling),
        (   Formula > Ceiling -> throw(formula_too_large) ; true ),
        (   allowance(Formula) -> throw(over_allowance) ; true ),
        nb_setval(normas_nodes, Formula),
        assertz(node(Formula, Order, Low, High)),
        trie_insert(Memo, node(Order, Low, High), Formula)
    ).

%!  both(+A, +B, -Formula) is det.
%   Conjunction.
both(A, B, Formula) :-
    (   shortcut(and, A, B, Known) -> Formula = Known ; bounded(and, A, B, Formula) ).

%!  either(+A, +B, -Formula) is det.
%   Disjunction.
either(A, B, Formula) :-
    (   shortcut(or, A, B, Known) -> Formula = Known ; bounded(or, A, B, Formula) ).

shortcut(_, A, A, A) :- !.
shortcut(and, A, B, R) :- ( A == 1 -> R = B ; B == 1 -> R = A ; ( A == 0 ; B == 0 ) -> R = 0 ).
shortcut(or, A, B, R) :- ( A == 0 -> R = B ; B == 0 -> R = A ; ( A == 1 ; B == 1 ) -> R = 1 ).

bounded(Operation, A, B, Formula) :-
    kept_small,
    !,
    small_growth(Growth),
    (   grown(Growth, Operation, A, B, Result) -> true ; too_large(Operation, A, B, [], Result) ),
    Formula = Result.
bounded(Operation, A, B, Formula) :-
    nb_getval(normas_nodes, Count),
    max_growth(Most),
    crowd(Crowd, Little),
    (   Count > Crowd -> Growth = Little ; Growth = Most ),
    (   grown(Growth, Operation, A, B, Result)
    ->  true
    ;   doubts([A, B], Doubts),
        (   Growth < Most, length(Doubts, Few), max_unknowns(Exact), Few =< Exact,
            grown(Most, Operation, A, B, Result)
        ->  true
        ;   too_large(Operation, A, B, Doubts, Result)
        )
    ),
    Formula = Result.

too_large(Operation, A, B, Doubts, Result) :-
    opaque(large(Operation, A, B), Doubts, Result),
    nb_getval(normas_memo, Memo),
    memo_key(Operation, A, B, Key),
    trie_insert(Memo, Key, Result).

% Fails if the result takes more than Growth new nodes.
grown(Growth, Operation, A, B, Result) :-
    nb_getval(normas_memo, Memo),
    nb_getval(normas_nodes, Count),
    Ceiling is Count + Growth,
    nb_setval(normas_ceiling, Ceiling),
    catch(combine(Memo, Operation, A, B, Result), formula_too_large, true),
    nb_setval(normas_ceiling, inf),
    nonvar(Result).

memo_key(Operation, A, B, Key) :-
    (   A < B -> Key = op(Operation, A, B) ; Key = op(Operation, B, A) ).

combine(Memo, Operation, A, B, Result) :-
    (   shortcut(Operation, A, B, Known)
    ->  Result = Known
    ;   memo_key(Operation, A, B, Key),
        (   trie_lookup(Memo, Key, Known)
        ->  Result = Known
        ;   node(A, OrderA, LowA, HighA),
            node(B, OrderB, LowB, HighB),
            compare(First, OrderA, OrderB),
            (   First == (=)
            ->  Order = OrderA,
                combine(Memo, Operation, LowA, LowB, Low),
                combine(Memo, Operation, HighA, HighB, High)
            ;   First == (<)
            ->  Order = OrderA,
                combine(Memo, Operation, LowA, B, Low),
                combine(Memo, Operation, HighA, B, High)
            ;   Order = OrderB,
                combine(Memo, Operation, A, LowB, Low),
                combine(Memo, Operation, A, HighB, High)
            ),
            make(Memo, Order, Low, High, Result),
            trie_insert(Memo, Key, Result)
        )
    ).

%!  negation(+Formula, -Negation) is det.
%   Negation holds exactly where Formula does not.
negation(Formula, Negation) :-
    (   Formula < 2
    ->  Negation is 1 - Formula
    ;   remembered(not(Formula), Negation, negated(Formula))
    ).

negated(Formula, Negation) :-
    node(Formula, Order, Low, High),
    negation(Low, NotLow),
    negation(High, NotHigh),
    nb_getval(normas_memo, Memo),
    make(Memo, Order, NotLow, NotHigh, Negation).

remembered(Key, Value, Goal) :-
    nb_getval(normas_memo, Memo),
    (   trie_lookup(Memo, Key, Known)
    ->  true
    ;   once(call(Goal, Known)),
        trie_insert(Memo, Key, Known)
    ),
    Value = Known.

%!  any_of(+Formulas, -Formula) is det.
%   Disjunction of a list, taken in pairs to keep the parts small.
any_of(Formulas, Formula) :-
    (   memberchk(1, Formulas) -> Formula = 1 ; in_pairs(Formulas, Formula) ).

in_pairs([], Formula) :- !, Formula = 0.
in_pairs([Only], Formula) :- !, Formula = Only.
in_pairs(Formulas, Formula) :-
    paired(Formulas, Halved),
    in_pairs(Halved, Formula).

paired([A, B|Rest], [Formula|Formulas]) :- !, either(A, B, Formula), paired(Rest, Formulas).
paired(Rest, Rest).

%!  merged(+Pairs, -Merged) is det.
%   One Key-Formula pair for each ground key, in standard order: the disjunction of its own.
merged(Pairs, Merged) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(merge_group, Groups, Merged).

merge_group(Key-Formulas, Key-Formula) :-
    any_of(Formulas, Formula).

support(Formulas, Orders) :-
    setup_call_cleanup(trie_new(Seen),
                       findall(Order, ( member(F, Formulas), below(Seen, F, Order) ), Found),
                       trie_destroy(Seen)),
    sort(Found, Orders).

below(Seen, Formula, Order) :-
    Formula > 1,
    trie_insert(Seen, Formula),
    node(Formula, Top, Low, High),
    ( Order = Top ; below(Seen, Low, Order) ; below(Seen, High, Order) ).

%!  doubts(+Formulas, -Doubts) is det.
%   Doubts are the unknowns that matter to any of Formulas.
doubts(Formulas, Doubts) :-
    support(Formulas, Orders),
    findall(Doubt,
            ( member(Order, Orders), variable_of(Order, Behind, _), member(Doubt, Behind) ),
            Found),
    sort(Found, Doubts).

%!  within_nodes(+Most, :Goal) is semidet.
%   Run Goal once, and fail if its formulas take Most nodes.
within_nodes(Most, Goal) :-
    setup_call_cleanup(assertz(allowance(Most)),
                       catch(once(Goal), over_allowance, fail),
                       retractall(allowance(_))).

%!  crowded(-Doubts) is det.
%   Doubts are the unknowns that many of the nodes so far test.
crowded(Doubts) :-
    findall(Order, node(_, Order, _, _), Orders),
    msort(Orders, Sorted),
    clumped(Sorted, Sizes),
    findall(Doubt,
            ( member(Order-Size, Sizes),
              Size > 10,
              variable_of(Order, Behind, _),
              member(Doubt, Behind)
            ),
            Found),
    sort(Found, Doubts).

%!  is_opaque(+Formula) is semidet.
%   Formula depends on something that could not be worked out.
is_opaque(Formula) :-
    support([Formula], Orders),
    last(Orders, Order),
    variable_of(Order, _, opaque).

%!  probability(+Formula, -Probability) is det.
%   Probability is `none` if a variable that matters has none.
probability(Formula, Probability) :-
    (   Formula < 2
    ->  Probability is float(Formula)
    ;   remembered(probability(Formula), Probability, weighed(Formula))
    ).

weighed(Formula, Probability) :-
    node(Formula, Order, Low, High),
    variable_of(Order, _, Chance),
    probability(Low, IfNot),
    probability(High, IfSo),
    (   maplist(number, [Chance, IfNot, IfSo])
    ->  Probability is Chance * IfSo + (1 - Chance) * IfNot
    ;   Probability = none
    ).

%!  necessary(+Formula, -Answers) is det.
%   Answers are the Doubt-yes and Doubt-no pairs without which Formula is false.
necessary(Formula, Answers) :-
    (   Formula < 2
    ->  Answers = []
    ;   remembered(necessary(Formula), Answers, required(Formula))
    ).

required(Formula, Answers) :-
    node(Formula, Order, Low, High),
    necessary(Low, IfNot),
    necessary(High, IfSo),
    (   Low == 0
    ->  add_answer(Order, yes, IfSo, Answers)
    ;   High == 0
    ->  add_answer(Order, no, IfNot, Answers)
    ;   ord_intersection(IfNot, IfSo, Answers)
    ).

add_answer(Order, Answer, Answers0, Answers) :-
    (   variable_of(Order, [Doubt], Chance), Chance \== opaque
    ->  ord_add_element(Answers0, Doubt-Answer, Answers)
    ;   Answers = Answers0
    ).
