:- module(normas_verdicts,
          [ verdicts/3, violation_chances/2, shown/3, goal_instances/3, by_verdict/2 ]).

/** <module> What can be reported about a situation, given all of its completions */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../common/sanctions').
:- use_module('../load/goals').
:- use_module(explain).
:- use_module(findings).
:- use_module(formula).
:- use_module(situation).
:- use_module(solver).

%!  by_verdict(+Findings, -Groups) is det.
%   Groups are (Norm-Agent-Kind)-Findings pairs: completions are compared on those three.
by_verdict(Findings, Groups) :-
    map_list_to_pairs(verdict_key, Findings, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups).

verdict_key(Finding, Norm-Agent-Kind) :-
    finding_norm(Finding, Norm),
    finding_agent(Finding, Agent),
    finding_kind(Finding, Kind).

anywhere(Findings, Formula) :-
    maplist(finding_formula, Findings, Formulas),
    any_of(Formulas, Formula).

%!  violation_chances(+Findings, -Chances) is det.
%   Chances are chance(Norm, Agent, Probability), for each violation that is possible.
violation_chances(Findings, Chances) :-
    by_verdict(Findings, Groups),
    findall(chance(Norm, Agent, Probability),
            ( member(Norm-Agent-violated-Group, Groups),
              anywhere(Group, Formula),
              probability(Formula, Probability)
            ),
            Chances).

%!  verdicts(+RuleSet, +Findings, -Verdicts) is det.
%   Verdicts are verdict(Kind, Norm, Content, Terms, Unknowns, Reasons).
verdicts(RuleSet, Findings, Verdicts) :-
    by_verdict(Findings, Groups),
    findall(Verdict, ( member(Group, Groups), verdict(RuleSet, Group, Verdict) ), Verdicts).

verdict(RuleSet, Norm-_-Kind-Findings,
        verdict(Reported, Norm, Content, Terms, Unknowns, Reasons)) :-
    anywhere(Findings, Formula),
    (   Formula == 1
    ->  Reported = Kind,
        Unknowns = [],
        (   member(Finding, Findings), finding_formula(Finding, 1)
        *-> Sharing = [Finding]
        ;   Sharing = Findings
        ),
        certain_terms(Sharing, Terms),
        account(RuleSet, Sharing, Content, Reasons)
    ;   Kind == violated,
        Reported = undetermined,
        Terms = [],
        unknowns(Formula, Unknowns),
        account(RuleSet, Findings, Content, Grounds),
        findall(Reason, doubt_reason(Formula, Unknowns, Reason), Doubts),
        append(Grounds, Doubts, Reasons)
    ).

% The content is what the findings have in common.
account(RuleSet, [First|Others], Content, Reasons) :-
    finding_kind(First, Kind),
    finding_norm(First, Norm),
    finding_content(First, Own),
    finding_item(First, Item),
    reasons(situation(RuleSet), Norm, Kind, Own, Item, Reasons),
    foldl(generalised, Others, Own, Content).

generalised(Finding, Content0, Content) :-
    finding_content(Finding, Other),
    Content0 =.. [Name|As],
    Other =.. [Name|Bs],
    maplist(common, As, Bs, Shared),
    Content =.. [Name|Shared].

common(A, B, Shared) :-
    (   A == B -> Shared = A ; true ).

certain_terms(Findings, Terms) :-
    maplist(finding_terms, Findings, Lists),
    append(Lists, All),
    merged(All, Merged),
    findall(Term, member(Term-1, Merged), Certain),
    ordered_terms(Certain, Terms).

unknowns(Formula, Terms) :-
    doubts([Formula], Doubts),
    findall(Term, ( member(Index, Doubts), doubt(Index, Term, _) ), Found),
    sort(Found, Terms).

doubt_reason(_, Unknowns, unknown(Term)) :-
    member(Term, Unknowns).
doubt_reason(Formula, _, too_many(Count, Most)) :-
    doubts([Formula], Doubts),
    length(Doubts, Count),
    max_unknowns(Most),
    Count > Most.

%!  goal_instances(+RuleSet, +Index-Goal, -Instances) is det.
%   Instances are Source-Formula pairs, one for each solution of a goal to show.
goal_instances(RuleSet, Index-Goal, Instances) :-
    goal_source(Goal, Source),
    guarded(shown(Index), 65_536,
            findall(Frozen-Formula,
                    ( solve(situation(RuleSet), Goal, Formula, _), frozen_copy(Source, Frozen) ),
                    Pairs)),
    merged(Pairs, Instances).

%!  shown(+RuleSet, +Goals, -Shown) is det.
%   Shown are shown(Instance, Holds, Probability), where Holds is yes, no or unknown.
shown(RuleSet, Goals, Shown) :-
    findall(shown(Instance, Holds, Probability),
            ( nth0(Index, Goals, Goal),
              goal_instances(RuleSet, Index-Goal, Instances),
              (   Instances == []
              ->  goal_source(Goal, Instance),
                  Formula = 0
              ;   member(Instance-Formula, Instances)
              ),
              (   nth0(Formula, [no, yes], Holds) -> true ; Holds = unknown ),
              probability(Formula, Probability)
            ),
            Shown).
