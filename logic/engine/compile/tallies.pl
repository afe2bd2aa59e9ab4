:- module(normas_tallies, [ new_tally/6, retally/2, tallied_sum/4 ]).

/** <module> Counts and sums of facts, kept up as the facts change

In tallied(Leaf, Key, Amount), each fact or agent that matches Leaf adds Amount under Key.
In tally(Hash, Key, Sum, Others), Sum is that of the whole amounts. While there are Others,
the tally is of no use, since a sum of floats depends on its order.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).

%!  new_tally(+RuleSet, +Leaf, +Amount, +Keys, -Sum, -Lookup) is det.
%   Have RuleSet sum Amount over Leaf, for each value of the variables Keys. Within
%   RuleSet, the goal Lookup finds that Sum, or fails if it must be computed.
new_tally(RuleSet, Leaf, Amount, Keys, Sum, Lookup) :-
    variant_sha1(Leaf-Amount-Keys, Name),
    Key = key(Name, Keys),
    (   RuleSet:tallied(_, key(Name, _), _)
    ->  true
    ;   assertz(RuleSet:tallied(Leaf, Key, Amount))
    ),
    Lookup = ( term_hash(Key, Hash),
               nonvar(Hash),
               ( tally(Hash, Key, Sum, Others) -> Others == 0 ; Sum = 0 )
             ).

%!  tallied_sum(+RuleSet, +Leaf, +Amount, -Sum) is semidet.
%   RuleSet happens to keep the Sum of Amount over Leaf.
tallied_sum(RuleSet, Leaf, Amount, Sum) :-
    RuleSet:tallied(Pattern, Key, Counted),
    copy_term(Key-Pattern-Counted, Own-General-Part),
    copy_term(Leaf-Amount, Pattern-Counted),
    ground(Key),
    Own = Key,
    General-Part =@= Leaf-Amount,
    !,
    term_hash(Key, Hash),
    (   RuleSet:tally(Hash, Key, Sum, Others) -> Others == 0 ; Sum = 0 ).

%!  retally(+RuleSet, +Changes) is det.
%   Changes are Leaf-Count pairs: so many like Leaf have come or, if Count is negative, gone.
retally(RuleSet, Changes) :-
    (   Changes \== [], RuleSet:tallied(_, _, _)
    ->  findall(Key-Amounts, contribution(RuleSet, Changes, Key, Amounts), Pairs),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        maplist(add(RuleSet), Groups)
    ;   true
    ).

contribution(RuleSet, Changes, Key, Count*Amount) :-
    member(Leaf-Count, Changes),
    RuleSet:tallied(Leaf, Key, Amount).

add(RuleSet, Key-Amounts) :-
    term_hash(Key, Hash),
    (   retract(RuleSet:tally(Hash, Key, Sum0, Others0)) -> true ; Sum0 = 0, Others0 = 0 ),
    foldl(added, Amounts, Sum0-Others0, Sum-Others),
    (   Sum-Others == 0-0 -> true ; assertz(RuleSet:tally(Hash, Key, Sum, Others)) ).

added(Count*Amount, Sum0-Others0, Sum-Others) :-
    (   integer(Amount)
    ->  Sum is Sum0 + Count * Amount, Others = Others0
    ;   Sum = Sum0, Others is Others0 + Count
    ).
