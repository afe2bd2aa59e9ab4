:- module(normas_noticing, [ compile_noticing/1 ]).

/** <module> Which arguments of a changed fact or event matter to what follows it

If only a count by motion reads voted/3, a thousand votes are one change, voted(any, m, aye).
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).

%!  compile_noticing(+RuleSet) is det.
%   Fill noticed(Leaf, Outline) for each shape that a watch or a tally reads. Outline is Leaf
%   with `any` for the arguments that none of them looks at.
compile_noticing(RuleSet) :-
    retractall(RuleSet:noticed(_, _)),
    findall(shape(Kind, Name, Arity)-Positions,
            ( follower(RuleSet, lit(Kind, Term), Follower),
              functor(Term, Name, Arity),
              findall(Position, looks_at(Term, Follower, Position), Positions)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Shapes),
    maplist(add_outline(RuleSet), Shapes).

follower(RuleSet, Leaf, Target) :- RuleSet:watch(Leaf, Target).
follower(RuleSet, Leaf, Key-Amount) :- RuleSet:tallied(Leaf, Key, Amount).

looks_at(Term, Follower, Position) :-
    compound(Term),
    arg(Position, Term, Argument),
    \+ ( var(Argument), occurrences_of_var(Argument, Term-Follower, 1) ).

add_outline(RuleSet, shape(Kind, Name, Arity)-Lists) :-
    append(Lists, Positions),
    length(Arguments, Arity),
    foldl(outlined(Positions), Arguments, Kept, 1, _),
    Term =.. [Name|Arguments],
    Outline =.. [Name|Kept],
    assertz(RuleSet:noticed(lit(Kind, Term), lit(Kind, Outline))).

outlined(Positions, Argument, Kept, Position, Next) :-
    (   memberchk(Position, Positions) -> Kept = Argument ; Kept = any ),
    Next is Position + 1.
