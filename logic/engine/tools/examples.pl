:- module(normas_examples, [ run_examples/3 ]).

/** <module> Run a rule file's examples */

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../load/goals').
:- use_module('../situation/situation').
:- use_module('../situation/solver').
:- use_module('../situation/verdicts').
:- use_module('../timeline/monitor').
:- use_module(example_unknowns).

max_busy_steps(200_000).

%!  run_examples(+RuleSet, +File, -Results) is det.
%   Results are result(Place, Name, Faults), one for each example in File. A fault
%   is missing(Step, Item), extra(Step, Outcome) or error(Error).
run_examples(RuleSet, File, Results) :-
    findall(result(File:Line, Name, Faults),
            ( RuleSet:example(File:Line, Name, Given, Expected),
              catch(faults(Given, RuleSet, Expected, Faults), Error, Faults = [error(Error)])
            ),
            Results).

faults(Given, RuleSet, Expected, Faults) :-
    observe(Given, RuleSet, Expected, Seen),
    findall(missing(Step, Source),
            ( member(Step-Item, Expected),
              \+ was_seen(Seen, Step, Item),
              item_source(Item, Source)
            ),
            Missing),
    findall(extra(Step, Outcome),
            ( member(Step-outcome(Outcome), Seen), \+ memberchk(Step-outcome(Outcome), Expected) ),
            Extra),
    append(Missing, Extra, All),
    list_to_set(All, Faults).

was_seen(Seen, Step, Item) :-
    (   Item = holds(_)
    ->  member(Step-Checked, Seen), Checked =@= Item
    ;   Step == any
    ->  memberchk(_-Item, Seen)
    ;   memberchk(Step-Item, Seen)
    ).

item_source(holds(Goal), holds(Source)) :- goal_source(Goal, Source).
item_source(outcome(Source), Source).
item_source(check(Source), Source).

observe(situation(Known, Unknown), RuleSet, Expected, Seen) :-
    findall(unknown(Term, none), member(Term, Unknown), Doubts),
    enter_situation(RuleSet, given(Known, Doubts, []), Events),
    settled_findings(RuleSet, Events, Findings),
    hear_all_echoes(RuleSet, Events, Findings),
    verdicts(RuleSet, Findings, Verdicts),
    findall(any-Item,
            (   member(verdict(Kind, Norm, Content, Terms, _, _), Verdicts),
                arg(1, Content, Agent),
                outcome_item(Kind, Norm, Agent, Terms, Item)
            ;   true_check(situation(RuleSet), Expected, any, Item)
            ),
            Seen).
observe(timeline(Inputs), RuleSet, Expected, Seen) :-
    findall(Some,
            ( completion(RuleSet, Inputs, Completed),
              observe_timeline(Completed, RuleSet, Expected, Some)
            ),
            Each),
    agreed(Each, Seen).

observe_timeline(Inputs, RuleSet, Expected, Seen) :-
    pairs_keys(Inputs, Steps),
    max_list(Steps, Last),
    findall(Step-tick, ( member(Step-holds(_), Expected), integer(Step), Step < Last ), Stops),
    append(Inputs, Stops, All),
    keysort(All, Sorted),
    group_pairs_by_key(Sorted, ByStep),
    setup_call_cleanup(open_monitor(RuleSet, [], Monitor),
                       foldl(observe_step(Monitor, Expected, Last), ByStep, Seen, []),
                       close_monitor(Monitor)).

observe_step(Monitor, Expected, Last, Step-Items, Seen, Rest) :-
    max_busy_steps(Most),
    step_source(Monitor, Items, Source),
    reach(Monitor, Step, Source, Most, Reports),
    findall(At-Item,
            (   member(Report, Reports),
                Report =.. [report, At, Tables|_],
                member(outcomes(Norm, Kind, Terms, _, [Agents|_], _), Tables),
                member(Agent, Agents),
                outcome_item(Kind, Norm, Agent, Terms, Item)
            ;   ( At = Step ; Step =:= Last, At = any ),
                memberchk(At-holds(_), Expected),
                recall(Monitor, World),
                true_check(World, Expected, At, Item)
            ),
            Seen, Rest).

% A step's lists of turns follow one another, and what is in no list joins the first turn.
step_source(Monitor, Inputs, turns([Opening|Later])) :-
    partition(is_list, Inputs, Lists, Loose),
    append(Lists, Turns),
    (   Turns = [First|Others] -> true ; First = [], Others = [] ),
    append(Loose, First, Items),
    maplist(completed_input(Monitor), [Items|Others], [Opening|Later]).

reach(Monitor, Step, Input, Allowed, Reports) :-
    (   Allowed > 0 -> true ; throw(refused('the timeline has too many busy steps', '', [])) ),
    advance(Monitor, Step, Input, false, Some),
    (   last(Some, Report), arg(1, Report, Step)
    ->  Reports = Some
    ;   length(Some, Count),
        Left is Allowed - Count,
        reach(Monitor, Step, Input, Left, More),
        append(Some, More, Reports)
    ).

outcome_item(Kind, Norm, Agent, _, Item) :-
    Outcome =.. [Kind, Norm, Agent],
    (   Kind == complied -> Item = check(Outcome) ; Item = outcome(Outcome) ).
outcome_item(violated, _, Agent, Terms, check(sanction(Agent, Term))) :-
    member(Term, Terms).

true_check(World, Expected, Step, holds(Goal)) :-
    member(Step-holds(Goal), Expected),
    guarded(query, 0, satisfied(World, Goal, 1)).
