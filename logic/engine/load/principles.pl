:- module(normas_principles, [ add_principles/2, break_ties/1, more_specific/3 ]).

/** <module> Lex specialis and lex posterior, for opposing norms that nothing else orders */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/language').
:- use_module('../common/refusal').
:- use_module('../common/rule_set').
:- use_module(goals).
:- use_module(norm_body).

%!  add_principles(+RuleSet, +Written) is det.
%   Take the directive priority(Written), or refuse it.
add_principles(RuleSet, Written) :-
    (   is_list(Written) -> Principles = Written ; Principles = [Written] ),
    maplist(check_principle, Principles),
    (   RuleSet:priority(Earlier)
    ->  (   Earlier == Principles
        ->  true
        ;   refuse('the rule set already has priority(~w), and can have only one', [t(Earlier)])
        )
    ;   assertz(RuleSet:priority(Principles))
    ).

check_principle(Principle) :-
    (   ( Principle == specific ; Principle == later )
    ->  true
    ;   (   atom(Principle) -> Name = Principle ; Name = '' ),
        refuse_near('priority takes specific, later or a list of both, not ~w', [t(Principle)],
                    Name, [specific, later])
    ).

%!  break_ties(+RuleSet) is det.
%   Fill prevails/3. Of the rule set's principles, the first that tells two norms apart decides.
break_ties(RuleSet) :-
    forall(( RuleSet:priority(Principles),
             tie(RuleSet, One, Other),
             once(( member(Principle, Principles),
                    permutation([One, Other], [Winner, Loser]),
                    wins(Principle, RuleSet, Winner, Loser)
                  ))
           ),
           assertz(RuleSet:prevails(Winner, Loser, Principle))).

tie(RuleSet, One, Other) :-
    RuleSet:norm(One, Modality, _, Content, _),
    memberchk(Modality, [forbidden, exempt]),
    opposes(Modality, Opposite),
    RuleSet:regulates(Content, Opposite, Other),
    RuleSet:rank(One, Rank),
    RuleSet:rank(Other, OtherRank),
    Rank =:= OtherRank,
    maplist(current_id(RuleSet), [One, Other], [OneId, OtherId]),
    \+ RuleSet:overrides(OneId, OtherId),
    \+ RuleSet:overrides(OtherId, OneId).

wins(specific, RuleSet, Winner, Loser) :-
    more_specific(RuleSet, Winner, Loser).
wins(later, RuleSet, Winner, Loser) :-
    once(( RuleSet:norm_place(First, _), memberchk(First, [Winner, Loser]) )),
    First == Loser.

%!  more_specific(+RuleSet, +Narrow, +Wide) is semidet.
%   Whatever meets Narrow's content, `on` and `if` meets Wide's, and not the reverse. If those
%   are alike, the exceptions count too. Conditions are compared as they are written.
more_specific(RuleSet, Narrow, Wide) :-
    implies(RuleSet, trigger, Narrow, Wide),
    (   implies(RuleSet, trigger, Wide, Narrow)
    ->  implies(RuleSet, whole, Narrow, Wide),
        \+ implies(RuleSet, whole, Wide, Narrow)
    ;   true
    ).

implies(RuleSet, Part, Narrow, Wide) :-
    conditions(RuleSet, Part, Narrow, Content, Given),
    numbervars(Content-Given, 0, _),
    conditions(RuleSet, Part, Wide, Content, Needed),
    maplist(follows_from(Given), Needed),
    !.

conditions(RuleSet, Part, Norm, Content, Goals) :-
    RuleSet:norm(Norm, _, _, Content, Body),
    body_trigger(Body, Trigger),
    body_unless(Body, Unless),
    (   Part == trigger -> Goal = Trigger ; Goal = and(Trigger, not(Unless)) ),
    conjuncts(Goal, Goals).

follows_from(_, scope(true)).
follows_from(_, agent(Agent)) :-
    nonvar(Agent).
follows_from(Given, Goal) :-
    member(Goal, Given).
follows_from(Given, or(A, B)) :-
    member(Branch, [A, B]),
    conjuncts(Branch, Goals),
    maplist(follows_from(Given), Goals).
follows_from(Given, not(or(A, B))) :-
    maplist(follows_from(Given), [not(A), not(B)]).
follows_from(Given, not(Goal)) :-
    member(not(Alternatives), Given),
    alternative(Alternatives, Goal).
follows_from(Given, arith(Operator, X, Bound)) :-
    number(Bound),
    member(arith(Other, X, Tighter), Given),
    number(Tighter),
    (   subset([Operator, Other], [>, >=])
    ->  ( Tighter > Bound ; Tighter =:= Bound, Other == (>) )
    ;   subset([Operator, Other], [<, =<]),
        ( Tighter < Bound ; Tighter =:= Bound, Other == (<) )
    ).

alternative(or(A, B), Goal) :-
    member(Branch, [A, B]),
    ( Goal = Branch ; alternative(Branch, Goal) ).
