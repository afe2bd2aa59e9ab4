:- module(normas_search_situations, [ smallest_situations/4 ]).

/** <module> Search all situations at once, by judging one in which every input is unknown */

:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../load/loader').
:- use_module('../situation/defeat').
:- use_module('../situation/findings').
:- use_module('../situation/formula').
:- use_module('../situation/situation').
:- use_module('../situation/solver').
:- use_module('../situation/world').
:- use_module(inputs).

:- dynamic left_out/1.

max_inferences(100_000_000).

%!  smallest_situations(+RuleSets, +Groups, +Question, -Cases) is det.
%   Cases has [Key, Terms] for each thing that Question looks for and that can come about, or
%   [Key, unsure]. It is `too_large` if that took too long. Groups are the inputs. Question,
%   with its keys, is one of:
%
%     - broken(Norms): [Norm] is violated, or breached in a conflict
%     - excuses(Norms): [Norm] is all that opposes a breach, and is not overridden
%     - conflict(Pairs): [Norm1, Norm2] conflict
%     - goal(Text): [] for the goal holding
%     - dilemma(Agent, Alternatives, Duty): [] for each alternative being a violation. Duty is
%       the norm that asks for one of them, or [] if the agent must choose one anyway
%     - differs(Norms): [Norm] has other outcomes or terms under the second of RuleSets
%     - matters(Key): Key for any norm having others
%     - among(Norms, Question): as Question, if no other norm were in force
smallest_situations([RuleSet], Groups, among(Norms, Question), Cases) :-
    !,
    findall(Other,
            ( RuleSet:norm_place(Other, _), ( RuleSet:dormant(Other) ; \+ memberchk(Other, Norms) ) ),
            Others),
    setup_call_cleanup(assertz(left_out(Others)),
                       smallest_situations([RuleSet], Groups, Question, Cases),
                       retractall(left_out(_))).
smallest_situations(RuleSets, Groups, Question, Cases) :-
    max_inferences(Most),
    within_inferences(Most, cases(RuleSets, Groups, Question, Found), Ending),
    (   Ending == finished -> Cases = Found ; Cases = too_large ).

cases(RuleSets, Groups, Question, Cases) :-
    RuleSets = [First|_],
    open_inputs(First, Groups, Inputs),
    Inputs = inputs(Pairs, _),
    findall(Key-Formula, sought(Question, RuleSets, Pairs, Key, Formula), Found),
    keysort(Found, Sorted),
    group_pairs_by_key(Sorted, ByKey),
    (   functor(Question, Name, _), memberchk(Name, [broken, excuses, matters])
    ->  convlist(any_case(Inputs), ByKey, Cases)
    ;   convlist(smallest_case(Inputs), ByKey, Cases)
    ).

% These cases are never shown, so any will do.
any_case(Inputs, Key-Formulas, [Key, Case]) :-
    sort(Formulas, Distinct),
    member(Formula, Distinct),
    smallest_input(Inputs, Formula, Case),
    Case \== none,
    !.

% The formulas of a key are searched one by one, since their union may be far harder.
smallest_case(Inputs, Key-Formulas, [Key, Case]) :-
    sort(Formulas, Distinct),
    maplist(smallest_input(Inputs), Distinct, Results),
    findall(Size-Terms, ( member(Terms, Results), is_list(Terms), length(Terms, Size) ), Sized),
    (   keysort(Sized, [_-Case|_]) -> true ; memberchk(unsure, Results), Case = unsure ).

judged(RuleSet, Pairs, Events, Findings) :-
    enter_inputs(RuleSet, Pairs, [], [], Events),
    (   left_out(Others) -> set_moment(0, Others, []) ; true ),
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
sought(excuses(Norms), [RuleSet], Pairs, [Other], Formula) :-
    judged(RuleSet, Pairs, _, Findings),
    member(Kind, [excused, conflict]),
    opposed(RuleSet, Findings, Kind, _, Where, Opponents),
    select(party(Other, Content)-Applies, Opponents, Rest),
    memberchk(Other, Norms),
    findall(Absent, ( member(party(Third, _)-Present, Rest), Third \== Other, negation(Present, Absent) ),
            Absences),
    foldl(both, Absences, Where, Alone),
    standing(RuleSet, party(Other, Content)-Applies, Alone, Formula).
sought(conflict(Wanted), [RuleSet], Pairs, Key, Formula) :-
    judged(RuleSet, Pairs, _, Findings),
    opposed(RuleSet, Findings, conflict, Norm, Where, Opponents),
    member(party(Other, Content)-Applies, Opponents),
    msort([Norm, Other], Key),
    memberchk(Key, Wanted),
    standing(RuleSet, party(Other, Content)-Applies, Where, Formula).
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

opposed(RuleSet, Findings, Kind, Norm, Where, Opponents) :-
    found(Findings, Kind, Norm, Content, Where),
    breach_opponents(situation(RuleSet), party(Norm, Content), Opponents).

standing(RuleSet, Party-Applies, Where, Formula) :-
    overridden(situation(RuleSet), Party, Overridden),
    negation(Overridden, Stands),
    foldl(both, [Applies, Stands], Where, Formula).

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
