:- module(normas_search_situations, [ smallest_situations/4 ]).

/** <module> Search all situations at once, by judging one in which every input is unknown */

:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/defeat').
:- use_module('../common/limits').
:- use_module('../compile/rule_set').
:- use_module('../load/loader').
:- use_module('../situation/findings').
:- use_module('../situation/formula').
:- use_module('../situation/situation').
:- use_module('../situation/solver').
:- use_module('../situation/world').
:- use_module(inputs).

%!  smallest_situations(+RuleSets, +Groups, +Question, -Cases) is det.
%   Cases has [Key, Terms] for each thing that Question looks for and that can come about, or
%   [Key, unsure]. Groups are the inputs. Question, with its keys, is one of:
%
%     - broken(Norms): [Norm] is violated, or breached in a conflict
%     - conflict(Pairs): [Norm1, Norm2] conflict
%     - goal(Text): [] for the goal holding
%     - dilemma(Agent, Alternatives, Duty): [] for each alternative being a violation. Duty is
%       the norm that asks for one of them, or [] if the agent must choose one anyway
%     - differs(Norms): [Norm] has other outcomes or terms under the second of RuleSets
%     - matters(Key): Key for any norm having others
smallest_situations(RuleSets, Groups, Question, Cases) :-
    RuleSets = [First|_],
    open_inputs(First, Groups, Inputs),
    Inputs = inputs(Pairs, _),
    findall(Key-Formula, sought(Question, RuleSets, Pairs, Key, Formula), Found),
    keysort(Found, Sorted),
    group_pairs_by_key(Sorted, ByKey),
    convlist(smallest_case(Inputs), ByKey, Cases).

% The formulas of a key are searched one by one, since their union may be far harder.
smallest_case(Inputs, Key-Formulas, [Key, Case]) :-
    sort(Formulas, Distinct),
    maplist(smallest_input(Inputs), Distinct, Results),
    findall(Size-Terms, ( member(Terms, Results), is_list(Terms), length(Terms, Size) ), Sized),
    (   keysort(Sized, [_-Case|_]) -> true ; memberchk(unsure, Results), Case = unsure ).

judged(RuleSet, Pairs, Events, Findings) :-
    enter_inputs(RuleSet, Pairs, [], [], Events),
    settled_findings(RuleSet, Events, Findings).

found(Findings, Kind, Norm, Content, Formula) :-
    member(Finding, Findings),
    finding_kind(Finding, Kind),
    finding_norm(Finding, Norm),
    finding_content(Finding, Content),
    finding_formula(Finding, Formula).

sought(broken(Norms), [RuleSet], Pairs, [Norm], Formula) :-
    judged(RuleSet, Pairs, _, Findings),
    member(Norm, Norms),
    member(Kind, [violated, conflict]),
    found(Findings, Kind, Norm, _, Formula).
sought(conflict(Wanted), [RuleSet], Pairs, Key, Formula) :-
    judged(RuleSet, Pairs, _, Findings),
    World = situation(RuleSet),
    found(Findings, conflict, Norm, Content, Conflict),
    breach_opponents(World, party(Norm, Content), Opponents),
    member(Opponent-Applies, Opponents),
    arg(1, Opponent, Other),
    msort([Norm, Other], Key),
    memberchk(Key, Wanted),
    overridden(World, Opponent, Overridden),
    negation(Overridden, Stands),
    foldl(both, [Applies, Stands], Conflict, Formula).
sought(goal(Text), [RuleSet], Pairs, [], Formula) :-
    text_goal(RuleSet, Text, Goal, _),
    judged(RuleSet, Pairs, Events, Findings),
    hear_all_echoes(RuleSet, Events, Findings),
    guarded(query, 65_536, satisfied(situation(RuleSet), Goal, Formula)).
sought(dilemma(Agent, Alternatives, Duty), [RuleSet], Pairs, [], Formula) :-
    violations(RuleSet, Pairs, Agent, Idle),
    findall(Own, ( member(Act, Alternatives), violations(RuleSet, [Act-1|Pairs], Agent, Own) ), Each),
    maplist(prohibited(RuleSet, Pairs, Idle), Each, Prohibited),
    findall(Owed-Neglected, neglected(RuleSet, Idle, Each, Duty, Owed, Neglected), Duties),
    pairs_values(Duties, Columns),
    (   Duty == []
    ->  foldl(maplist(either), Columns, Prohibited, Bad),
        foldl(both, Bad, 1, Formula)
    ;   member(Owed-Neglected, Duties),
        maplist(either, Neglected, Prohibited, Bad),
        foldl(both, Bad, Owed, Formula)
    ).
sought(differs(Norms), RuleSets, Pairs, [Norm], Formula) :-
    maplist(observations(Pairs), RuleSets, [Old, New]),
    difference(Old, New, Norm, Formula),
    memberchk(Norm, Norms).
sought(matters(Key), RuleSets, Pairs, Key, Formula) :-
    maplist(observations(Pairs), RuleSets, [With, Without]),
    difference(With, Without, _, Formula).

violations(RuleSet, Pairs, Agent, Violations) :-
    judged(RuleSet, Pairs, _, Findings),
    findall((Norm-Frozen)-Formula,
            ( found(Findings, violated, Norm, Content, Formula),
              arg(1, Content, Agent),
              frozen_copy(Content, Frozen)
            ),
            Found),
    merged(Found, Violations).

formula_of(Key, Pairs, Formula) :-
    (   memberchk(Key-Found, Pairs) -> Formula = Found ; Formula = 0 ).

% An alternative breaks a prohibition: by itself, or by what it counts as.
prohibited(RuleSet, Pairs, Idle, Own, Formula) :-
    findall(New,
            ( member((Norm-Content)-Violated, Own),
              RuleSet:norm(Norm, forbidden, _, _, _),
              formula_of(Content, Pairs, Given),
              formula_of(Norm-Content, Idle, Already),
              either(Given, Already, Anyway),
              negation(Anyway, NotAnyway),
              both(Violated, NotAnyway, New)
            ),
            Formulas),
    any_of(Formulas, Formula).

% Where Owed holds, doing nothing violates an obligation that some alternative would meet.
% Neglected says, for each alternative, where it does not.
neglected(RuleSet, Idle, Each, Duty, Owed, Neglected) :-
    member(Key-Violated, Idle),
    Key = Norm-_,
    RuleSet:norm(Norm, obliged, _, _, _),
    ( Duty == [] -> true ; Duty == Norm ),
    maplist(formula_of(Key), Each, Still),
    foldl(both, Still, 1, Always),
    negation(Always, Avoidable),
    both(Violated, Avoidable, Owed),
    maplist(both(Owed), Still, Neglected).

% Compliance counts by its rewards, and only for someone who is there.
observations(Pairs, RuleSet, Observations) :-
    judged(RuleSet, Pairs, _, Findings),
    findall(seen(Norm, Kind, Agent, What)-Formula,
            ( member(Finding, Findings),
              finding_norm(Finding, Norm),
              finding_kind(Finding, Kind),
              finding_agent(Finding, Agent),
              (   Kind \== complied, What = [], finding_formula(Finding, Where)
              ;   finding_terms(Finding, Terms), member((_-Term)-Where, Terms), What = [Term]
              ),
              (   Kind == complied
              ->  world_agent(situation(RuleSet), Agent, Present), both(Where, Present, Formula)
              ;   Formula = Where
              )
            ),
            Found),
    merged(Found, Observations).

difference(Old, New, Norm, Formula) :-
    permutation([Old, New], [One, Other]),
    list_to_assoc(Other, Others),
    member(Key-Here, One),
    (   get_assoc(Key, Others, There) -> true ; There = 0 ),
    Here \== There,
    arg(1, Key, Norm),
    negation(There, NotThere),
    both(Here, NotThere, Formula).
