:- module(normas_defeat,
          [ breach_outcome/4, breach_opponents/3, opponents/3, overridden/3, outranks/3,
            outranks/4, covers/3 ]).

/** <module> Team defeat, for timelines and situations alike

A party is party(Norm, Content): a standing norm on that content, or a duty with it.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/language').
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/norm_body').
:- use_module(formula).
:- use_module(solver).
:- use_module(world).

%!  breach_outcome(+World, +Party, ?Kind, ?Formula) is nondet.
%   A breach of Party is of this Kind where Formula holds.
breach_outcome(World, Party, Kind, Formula) :-
    breach_opponents(World, Party, Opponents),
    foldl(out_of_the_way(World), Opponents, 1, Clear),
    outranked_by(World, Party, Opponents, Overridden),
    negation(Clear, Opposed),
    both(Opposed, Overridden, Excused),
    negation(Overridden, Standing),
    both(Opposed, Standing, Conflict),
    member(Kind-Formula, [violated-Clear, excused-Excused, conflict-Conflict]),
    Formula \== 0.

out_of_the_way(World, Opponent-Applies, Clear0, Clear) :-
    overridden(World, Opponent, Overridden),
    negation(Applies, Absent),
    either(Absent, Overridden, Harmless),
    both(Clear0, Harmless, Clear).

%!  overridden(+World, +Party, -Formula) is det.
%   Where Formula holds, a norm that applies opposes Party and outranks it.
overridden(World, Party, Formula) :-
    (   World = situation(_)
    ->  once_in_a_round(overridden(Party), outranked(World, Party), Formula)
    ;   outranked(World, Party, Formula)
    ).

outranked(World, Party, Formula) :-
    findall(Applies, opponent(World, outranking, Party, _, Applies), Formulas),
    any_of(Formulas, Formula).

outranked_by(World, party(Norm, _), Opponents, Formula) :-
    arg(1, World, RuleSet),
    findall(Applies, ( member(party(Other, _)-Applies, Opponents), outranks(RuleSet, Other, Norm) ),
            Formulas),
    any_of(Formulas, Formula).

%!  outranks(+RuleSet, +Winner, +Loser) is semidet.
%   By overrides, or else by rank, or else by a principle of the rule set.
outranks(RuleSet, Winner, Loser) :-
    outranks(RuleSet, Winner, Loser, _).

%!  outranks(+RuleSet, +Winner, +Loser, -Ground) is semidet.
%   Ground is `overrides`, `rank`, `specific` or `later`.
outranks(RuleSet, Winner, Loser, Ground) :-
    current_id(RuleSet, Winner, WinnerId),
    current_id(RuleSet, Loser, LoserId),
    (   RuleSet:overrides(WinnerId, LoserId)
    ->  Ground = overrides
    ;   RuleSet:rank(Winner, High),
        RuleSet:rank(Loser, Low),
        High > Low
    ->  Ground = rank
    ;   RuleSet:prevails(Winner, Loser, Principle)
    ->  Ground = Principle
    ).

%!  opponents(+World, +Party, -Opponents) is det.
%   Opponents are Party-Formula pairs: who opposes Party, and where they apply.
opponents(World, Party, Opponents) :-
    findall(Opponent-Formula, opponent(World, any, Party, Opponent, Formula), Opponents).

%!  breach_opponents(+World, +Party, -Opponents) is det.
%   As opponents/3, for a breach. A duty excuses only conduct that meets its `such_that`.
breach_opponents(World, Party, Opponents) :-
    findall(Opponent-Formula, opponent(World, breach, Party, Opponent, Formula), Opponents).

opponent(World, Occasion, party(Norm, Content), party(Other, Theirs), Formula) :-
    arg(1, World, RuleSet),
    RuleSet:contested(Norm),
    RuleSet:norm(Norm, Modality, _, _, _),
    opposes(Modality, Opposite),
    RuleSet:regulates(Content, Opposite, Other),
    (   Occasion == outranking -> outranks(RuleSet, Other, Norm) ; true ),
    in_force(World, Other),
    (   RuleSet:norm(Other, _, duty, _, Body)
    ->  duty_on(World, Other, Content, Identity, Theirs, Open),
        covers(RuleSet, Norm, Theirs),
        (   Occasion == breach, \+ body_such_that(Body, true)
        ->  guarded(norm(Other), 0, counts(World, Other, Identity, Content, Counts)),
            both(Open, Counts, Formula),
            Formula \== 0
        ;   Formula = Open
        )
    ;   covers(RuleSet, Other, Content),
        Theirs = Content,
        guarded(norm(Other), 0, applies(World, Other, Content, Formula)),
        Formula \== 0
    ).

%!  covers(+RuleSet, +Norm, +Content) is semidet.
%   The standing Norm treats alike every value of the variables left in Content.
covers(RuleSet, Norm, Content) :-
    RuleSet:norm(Norm, _, _, Pattern, Body),
    (   ground(Content)
    ->  \+ \+ match(Pattern, Content, 1, _)
    ;   subsumes_term(Pattern, Content),
        \+ ( Pattern = Content,
             term_variables(Content, Left),
             member(Variable, Left),
             body_applies(Body, Applies),
             holds_variable(Applies, Variable)
           )
    ).

applies(live(RuleSet), Norm, Content, Formula) :-
    !,
    (   \+ \+ RuleSet:applies(Norm, Content, _) -> Formula = 1 ; Formula = 0 ).
applies(World, Norm, Content, Formula) :-
    arg(1, World, RuleSet),
    RuleSet:norm(Norm, _, _, Pattern, Body),
    body_applies(Body, Applies),
    satisfied(World, and(builtin(Pattern = Content), Applies), Formula).

counts(live(RuleSet), Norm, Identity, Content, Formula) :-
    !,
    (   \+ \+ RuleSet:counts(Norm, Identity, Content) -> Formula = 1 ; Formula = 0 ).
counts(World, Norm, Identity, Content, Formula) :-
    arg(1, World, RuleSet),
    RuleSet:norm(Norm, _, _, Pattern, Body),
    duty_identity(Body, Variables),
    body_such_that(Body, SuchThat),
    satisfied(World, and(builtin(Variables-Pattern = Identity-Content), SuchThat), Formula).

% A duty of Norm applies, and its own content, Theirs, includes Content.
duty_on(World, Norm, Content, Identity, Theirs, Formula) :-
    World \= live(_),
    world_duty(Norm, duty(Identity, Theirs, _, _), Formula),
    subsumes_term(Theirs, Content).
duty_on(World, Norm, Content, Identity, Theirs, 1) :-
    World \= situation(_),
    arg(1, World, RuleSet),
    copy_term(Content, Wanted),
    RuleSet:duty(Pattern, Norm, _, Wanted, _, _),
    ( RuleSet:Pattern, Stored = Pattern ; RuleSet:loose(Pattern, Stored) ),
    \+ guarded(norm(Norm), 0, RuleSet:suspended(Stored)),
    thawed(Stored, Duty),
    RuleSet:duty(Duty, _, Identity, Theirs, _, _),
    subsumes_term(Theirs, Content).
