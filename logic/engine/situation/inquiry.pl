:- module(normas_inquiry, [ next_questions/6, thinning_questions/3 ]).

/** <module> Which unknowns to ask a perceiver about next

Each verdict that is still open names one question. It prefers the one whose
answer can close the most verdicts, so a shared condition comes first. Most
things are not so in most scenes, so a "no" that closes a verdict counts for more.
*/

:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(findings).
:- use_module(formula).
:- use_module(situation).
:- use_module(verdicts).

%!  next_questions(+RuleSet, +Findings, +Goals, +Focus, +Unasked, -Questions) is det.
%   Questions are among the doubts in Unasked, and there are none if no verdict
%   and no goal depends on one. Focus is focus(Agents, Norms), each `all` or a list.
%   With a list of agents, only their violations matter.
next_questions(RuleSet, Findings, Goals, Focus, Unasked, Questions) :-
    findall(Turn-open(Doubts, Needs),
            ( wanted(RuleSet, Findings, Goals, Focus, Turn, Formula),
              Formula > 1,
              doubts([Formula], All),
              ord_intersection(All, Unasked, Doubts),
              Doubts \== [],
              necessary(Formula, Needs)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    (   group_pairs_by_key(Sorted, [_-Open|_])
    ->  scores(Open, Scores),
        maplist(best_question(Scores), Open, Best),
        sort(Best, Questions)
    ;   Questions = []
    ).

%!  thinning_questions(+RuleSet, +Unasked, -Questions) is semidet.
%   The unknowns had too many combinations to reason about. Questions are all that are
%   unasked of one sentence: of those that caused it, the first that the rules mention.
thinning_questions(RuleSet, Unasked, Questions) :-
    crowded(Crowded),
    ord_intersection(Crowded, Unasked, Causes),
    findall(Mention,
            ( member(Doubt, Causes), doubt(Doubt, Term, _), RuleSet:mention(Term, Mention) ),
            All),
    min_list(All, First),
    findall(Doubt,
            ( member(Doubt, Unasked), doubt(Doubt, Term, _), RuleSet:mention(Term, First) ),
            Found),
    sort(Found, Questions).

% Violations take the first turn, since their answers settle most of the rest.
wanted(RuleSet, Findings, _, focus(Agents, Norms), Turn, Formula) :-
    member(Finding, Findings),
    finding_kind(Finding, Kind),
    finding_norm(Finding, Norm),
    finding_formula(Finding, Found),
    (   Agents == all
    ->  true
    ;   Kind == violated, finding_agent(Finding, Agent), memberchk(Agent, Agents)
    ),
    (   Norms == all -> true ; memberchk(Norm, Norms) ),
    (   RuleSet:echoing(Norm) -> Depth = 1 ; Depth = 0 ),
    (   Kind == violated -> Rank = 0 ; Rank = 1 ),
    (   Turn = turn(Depth, Rank), Formula = Found
    ;   Turn = turn(2, 0),
        finding_terms(Finding, Terms),
        member(_-Formula, Terms),
        Formula \== Found
    ).
wanted(RuleSet, _, Goals, _, turn(0, 0), Formula) :-
    nth0(Index, Goals, Goal),
    goal_instances(RuleSet, Index-Goal, Instances),
    member(_-Formula, Instances).

scores(Open, Scores) :-
    findall(Doubt-Points,
            ( member(open(Doubts, Needs), Open),
              (   member(Doubt, Doubts), Points = 1
              ;   member(Doubt-yes, Needs), Points = 40
              ;   member(Doubt-no, Needs), Points = 8
              )
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Doubt-Score, ( member(Doubt-Points, Groups), sum_list(Points, Score) ), Totals),
    list_to_assoc(Totals, Scores).

best_question(Scores, open(Doubts, _), Best) :-
    findall(Score-Doubt, ( member(Doubt, Doubts), get_assoc(Doubt, Scores, Score) ), Pairs),
    sort(1, @>=, Pairs, [_-Best|_]).
