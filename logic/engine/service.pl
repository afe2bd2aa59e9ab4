:- module(normas_service, [ serve/3 ]).

/** <module> The one entry point that Python calls */

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('common/answers').
:- use_module('common/language').
:- use_module('common/limits').
:- use_module('common/refusal').
:- use_module('common/rule_set').
:- use_module('load/clauses').
:- use_module('load/loader').
:- use_module('search/situations').
:- use_module('search/steps').
:- use_module('situation/explain').
:- use_module('situation/formula').
:- use_module('situation/inquiry').
:- use_module('situation/situation').
:- use_module('situation/solver').
:- use_module('situation/verdicts').
:- use_module('common/arithmetic').
:- use_module('timeline/background').
:- use_module('timeline/ending').
:- use_module('timeline/facts').
:- use_module('timeline/influence').
:- use_module('timeline/input').
:- use_module('timeline/lateness').
:- use_module('timeline/monitor').
:- use_module('timeline/revision').
:- use_module('timeline/snapshot').
:- use_module('tools/agent_places').
:- use_module('tools/clashes').
:- use_module('tools/examples').
:- use_module('tools/lint').
:- use_module('tools/locality').
:- use_module('tools/outline').
:- use_module(wire).

%!  serve(+Request:string, +Packed:string, -Reply:string) is det.
%   Request is [Operation, Arguments] and Reply is ok(Result) or failed(Error),
%   both as wire.pl has them. Packed carries bulky text beside the request.
serve(Request, Packed, Reply) :-
    catch(watched(answer(Request, Packed, Reply)), Error, failure(Error, Reply)),
    forget_answers.

answer(Request, Packed, Reply) :-
    decoded(Request, [Operation, Arguments]),
    (   operation(Operation, Arguments, Packed, Result)
    ->  encoded(ok(Result), Reply)
    ;   throw(operation_failed(Operation))
    ).

failure(Error, Reply) :-
    (   memberchk(Error, [refused(_, _, _), problems(_), rule_error(_, _), unsettled(_)])
    ->  encoded(failed(Error), Reply)
    ;   Error = error(resource_error(_), _)
    ->  encoded(failed(refused('the engine exceeded its memory limit', '', [])), Reply)
    ;   message('~w', [t(Error)], Text),
        encoded(failed(internal(Text)), Reply)
    ).

operation(version, [], _, Version) :-
    current_prolog_flag(version, Version).
operation(footprint, [], _, [Modules, Clauses, Records, Tries, Globals]) :-
    aggregate_all(count, current_module(_), Modules),
    aggregate_all(sum(Count), table_size(Count), Clauses),
    aggregate_all(count, recorded(_, _), Records),
    aggregate_all(count, current_trie(_), Tries),
    aggregate_all(count, nb_current(_, _), Globals).
operation(foreign_clauses, [], Text, Lines-Others) :-
    foreign_clauses(Text, Lines, Others).
operation(about, [RuleSet], _, Texts) :-
    findall(Text, RuleSet:scenes_about(Text), Texts).
operation(includes, [], Text, Includes) :-
    includes(Text, Includes).
operation(load, [Lengths], Packed, loaded(RuleSet, Declarations, Norms, ExampleFiles, Convictions)) :-
    foldl(slice(Packed), Lengths, Texts, 0, _),
    load_rule_set(Texts, RuleSet),
    findall(declared(Name, Kind, Words, Names, Types, Flags),
            ( RuleSet:declared(Head, Kind),
              RuleSet:argument_types(Head, Types),
              RuleSet:description(Head, Words, Names, Flags),
              functor(Head, Name, _)
            ),
            Declarations),
    findall(norm(Id, Modality, Content, Place, Text, Source, Current),
            ( RuleSet:norm(Id, Modality, _, Content, _),
              RuleSet:norm_place(Id, Place),
              RuleSet:wording(Id, Text, Source),
              current_id(RuleSet, Id, Current)
            ),
            Norms),
    findall(File, RuleSet:example(File:_, _, _, _), ExampleFiles),
    findall(Name, ( RuleSet:conviction(Event), functor(Event, Name, _) ), Convictions).
operation(clauses, [], Text, Clauses) :-
    text_clauses(Text, Clauses).
operation(clause_text, [Term], _, Text) :-
    clause_text(Term, Text).
operation(discard, [RuleSet], _, done) :-
    discard_rule_set(RuleSet).
operation(warnings, [RuleSet], _, Warnings) :-
    warnings(RuleSet, Warnings).
operation(outline, [RuleSet], _, Rules) :-
    outline(RuleSet, Rules).
operation(timing, [RuleSet], _, timing(Steps, Stated, Units, Plain, Calendar, Origins)) :-
    findall(Length, RuleSet:step_length(Length, true), Steps),
    findall(Length, RuleSet:plain_step(Length, _), Stated),
    findall(Length-Place, RuleSet:finest_unit(Length, Place), Units),
    findall(Place, RuleSet:counts_steps(Place), Plain),
    findall(Place, RuleSet:calendar_unit(Place), Calendar),
    findall(Origin, ( ( RuleSet:clock(_, Origin) ; RuleSet:origin(Origin) ), Origin \== none ), Origins).
operation(with_duties, [RuleSet], _, Norms) :-
    findall(Norm, RuleSet:norm(Norm, _, duty, _, _), Norms).
operation(opposing, [RuleSet, Modality, Name, Arity], _, Norms) :-
    functor(Head, Name, Arity),
    findall(Norm, ( opposes(Modality, Other), RuleSet:regulates(Head, Other, Norm) ), Norms).
operation(locality, [RuleSet], _, Locality) :-
    locality(RuleSet, Locality).
operation(agent_places, [RuleSet], _, Patterns) :-
    agent_places(RuleSet, Patterns).
operation(examples, [RuleSet, File], _, Results) :-
    run_examples(RuleSet, File, Results).
operation(judge, [RuleSet, Given, Texts], _, judged(Verdicts, Chances, Shown)) :-
    findings(RuleSet, Given, Texts, Findings, Goals),
    verdicts(RuleSet, Findings, Verdicts),
    violation_chances(Findings, Chances),
    shown(RuleSet, Goals, Shown).
operation(chances, [RuleSet, Given, Texts], _, chances(Chances, Shown)) :-
    findings(RuleSet, Given, Texts, Findings, Goals),
    violation_chances(Findings, Chances),
    shown(RuleSet, Goals, Shown).
operation(questions, [RuleSet, Given, Texts, Focus, Unasked], _, Questions) :-
    Choose = ( findings(RuleSet, Given, Texts, Findings, Goals),
               next_questions(RuleSet, Findings, Goals, Focus, Unasked, Questions) ),
    length(Unasked, Count),
    Most is 20_000 + 200 * Count,
    (   within_nodes(Most, Choose) -> true
    ;   thinning_questions(RuleSet, Unasked, Questions) -> true
    ;   call(Choose)
    ).
operation(why_not, [RuleSet, Given, Norm, Agent], _, Reasons) :-
    findings(RuleSet, Given, [], _, _),
    why_not(situation(RuleSet), Norm, Agent, Reasons).
operation(smallest_situations, [RuleSets, Inputs, Question], _, Cases) :-
    smallest_situations(RuleSets, Inputs, Question, Cases).
operation(input_classes, [Monitors, Inputs, Bounds, Variants, Goals], _, Classes) :-
    input_classes(Monitors, Inputs, Bounds, Variants, Goals, Classes).
operation(search_state, [Monitor, Given, Kept], _, State) :-
    search_state(Monitor, Given, Kept, State).
operation(not_outranking, [RuleSet, Norm], _, Others) :-
    findall(Other, not_outranking(RuleSet, Norm, Other), Others).
operation(ties, [RuleSet], _, Pairs) :-
    findall([One, Other], unordered(RuleSet, One, Other), Pairs).
operation(open, [RuleSet, Texts], _, Monitor) :-
    goals(RuleSet, Texts, Goals),
    open_monitor(RuleSet, Goals, Monitor).
operation(fork, [Monitor], _, Fork) :-
    fork_monitor(Monitor, Fork).
operation(close, [Monitor], _, done) :-
    close_monitor(Monitor).
operation(last_step, [Monitor], _, Step) :-
    last_step(Monitor, Step).
operation(learn, [Monitor, First, Numbers], Packed, done) :-
    learn_names(Monitor, First, Packed, Numbers).
operation(forget, [Monitor], _, done) :-
    release_names(Monitor).
operation(advance, [Monitor, Step, Tables, More, Explain], Codes, Reports) :-
    source(More, Tables, Codes, Source),
    advance(Monitor, Step, Source, Explain, Reports).
operation(imagine, [Monitor, Step, Tables, More], Codes, Reports) :-
    source(More, Tables, Codes, Source),
    imagine(Monitor, Step, Source, Reports).
operation(reasons, [Monitor, Step, Index], _, Reasons) :-
    block_reasons(Monitor, Step, Index, Reasons).
operation(why_not_now, [Monitor, Norm, Agent], _, Reasons) :-
    recall(Monitor, World),
    why_not(World, Norm, Agent, Reasons).
operation(query, [Monitor, Text], _, Solutions) :-
    text_goal(Monitor, Text, Goal, Names),
    recall(Monitor, World),
    guarded(query, 0,
            findall(Frozen, ( solve(World, Goal, _, _), frozen_copy(Names, Frozen) ), Found)),
    sort(Found, Solutions).
operation(duties, [Monitor], _, Duties) :-
    open_duty_list(Monitor, Duties).
operation(left_open, [Monitor], _, Duties) :-
    left_open(Monitor, Duties).
operation(follow_lateness, [Monitor], _, done) :-
    restore_lateness(follows_lateness, Monitor).
operation(give_convictions, [Monitor, AreGiven], _, done) :-
    give_convictions(Monitor, AreGiven).
operation(late_duties, [Monitor], _, Duties) :-
    late_duties(Monitor, Duties).
operation(snapshot, [Monitor], _, Data) :-
    state_items(Monitor, _, Items),
    maplist(item_data, Items, Data).
operation(items_about, [Monitor, Agents, Met], _, Data) :-
    items_about(Monitor, Agents, Met, Items),
    maplist(item_data, Items, Data).
operation(remaining_items, [Monitor], _, Data) :-
    remaining_items(Monitor, Items),
    maplist(item_data, Items, Data).
operation(item_texts, [Data], _, Texts) :-
    maplist(data_item, Data, Items),
    maplist(item_text, Items, Texts).
operation(text_items, [Texts], _, Data) :-
    maplist(text_item, Texts, Items),
    maplist(item_data, Items, Data).
operation(restore, [RuleSet, Texts, Step, Data], _, Monitor) :-
    maplist(data_item, Data, Items),
    revived(RuleSet, Texts, Step, Items, Monitor).
operation(influences, [Monitor, Texts, Span, SourceData, TargetData], _, Groups) :-
    maplist(text_goal(Monitor), Texts, Goals, _),
    maplist(data_item, SourceData, Sources),
    (   TargetData == any -> Targets = any ; maplist(target, TargetData, Targets) ),
    influences(Monitor, Goals, Span, Sources, Targets, Groups).
operation(meanings, [Monitor, Data], _, Meanings) :-
    maplist(data_item, Data, Items),
    maplist(item_meaning(Monitor), Items, Meanings).
operation(background, [Monitor, Step, Tables, More, People], Codes, Known) :-
    source(More, Tables, Codes, Source),
    look_after(Monitor, Step, Source, known_after(Monitor, People, Known)).
operation(holds, [Monitor, Fact], _, Truth) :-
    (   holds_now(Monitor, Fact) -> Truth = true ; Truth = false ).
operation(value, [Expression], _, Values) :-
    catch(( value(Expression, Value), Values = [Value] ), error(_, _), Values = []).
operation(shown_now, [Monitor], _, Solutions) :-
    shown_now(Monitor, Solutions).
operation(revise, [Old, RuleSet, Texts, Changes], _, Monitor) :-
    state_items(Old, Step, Before),
    revised_items(RuleSet, Changes, Before, Items),
    revived(RuleSet, Texts, Step, Items, Monitor).
operation(revised_items, [RuleSet, Changes, Data], _, Revised) :-
    maplist(data_item, Data, Before),
    revised_items(RuleSet, Changes, Before, Items),
    maplist(item_data, Items, Revised).
operation(not_in_force, [Monitor], _, Norms) :-
    not_in_force_next(Monitor, Norms).
operation(owing, [Monitor], _, Norms) :-
    with_open_duties(Monitor, Norms).

known_after(Monitor, People, Known, Carry) :-
    background(Monitor, People, Carry, Known).

% The goal of shown(Goal) comes as text.
target(Data, Item) :-
    (   Data = shown(Text)
    ->  text_item(Text, Goal),
        Item = shown(Goal)
    ;   frozen_copy(Data, Frozen),
        data_item(Frozen, Item)
    ).

source(turns(Count, Numbers, Present), Tables, Codes, turns(Count, Tables, Numbers, Codes, Present)) :- !.
source(Newcomers, Tables, Codes, tables(Tables, Newcomers, Codes)).

slice(Packed, Length, Text, Start, End) :-
    sub_string(Packed, Start, Length, _, Text),
    End is Start + Length.

goals(RuleSet, Texts, Goals) :-
    maplist(goal(RuleSet), Texts, Goals).

goal(RuleSet, Text, Goal) :-
    catch(text_goal(RuleSet, Text, Goal, _), refused(Cause, Name, Near),
          refuse_near('in the goal to show, ~q: ~w', [Text, Cause], Name, Near)).

findings(RuleSet, Given, Texts, Findings, Goals) :-
    goals(RuleSet, Texts, Goals),
    enter_situation(RuleSet, Given, Events),
    settled_findings(RuleSet, Events, Findings),
    (   Goals == [] -> true ; hear_all_echoes(RuleSet, Events, Findings) ).

revived(RuleSet, Texts, Step, Items, Monitor) :-
    goals(RuleSet, Texts, Goals),
    open_monitor(RuleSet, Goals, Monitor),
    catch(restore_items(Monitor, Step, Items), Error, ( close_monitor(Monitor), throw(Error) )).
