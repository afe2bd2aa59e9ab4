:- module(normas_service, [ serve/3 ]).

/** <module> The one entry point that Python calls */

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('compile/book').
:- use_module('tools/examples').
:- use_module('common/explain').
:- use_module('timeline/input').
:- use_module('situation/formula').
:- use_module('situation/inquiry').
:- use_module('common/limits').
:- use_module('tools/lint').
:- use_module('load/loader').
:- use_module('timeline/monitor').
:- use_module('tools/outline').
:- use_module('load/refusal').
:- use_module('situation/situation').
:- use_module('timeline/snapshot').
:- use_module('situation/solver').
:- use_module('situation/verdicts').
:- use_module(wire).

%!  serve(+Request:string, +Packed:string, -Reply:string) is det.
%   Request is [Operation, Arguments] and Reply is ok(Result) or failed(Error),
%   both as wire.pl has them. Packed carries bulky text beside the request.
serve(Request, Packed, Reply) :-
    catch(watched(answer(Request, Packed, Reply)), Error, failure(Error, Reply)).

answer(Request, Packed, Reply) :-
    decoded(Request, [Operation, Arguments]),
    (   operation(Operation, Arguments, Packed, Result)
    ->  encoded(ok(Result), Reply)
    ;   throw(operation_failed(Operation))
    ).

failure(Error, Reply) :-
    (   ( Error = refused(_, _, _) ; Error = problems(_) ; Error = rule_error(_, _) ; Error = unsettled(_) )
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
    aggregate_all(sum(Count), book_table_size(Count), Clauses),
    aggregate_all(count, recorded(_, _), Records),
    aggregate_all(count, current_trie(_), Tries),
    aggregate_all(count, nb_current(_, _), Globals).
operation(includes, [], Text, Includes) :-
    includes(Text, Includes).
operation(load, [Lengths], Packed, book(Book, Declarations, Norms, ExampleFiles)) :-
    foldl(slice(Packed), Lengths, Texts, 0, _),
    load_book(Texts, Book),
    findall(declared(Name, Kind, Sentence, Names, Types, Flags),
            ( Book:declared(Head, Kind, Sentence, Names, Types, Flags), functor(Head, Name, _) ),
            Declarations),
    findall(norm(Id, Modality, Content, Place, Text, Source),
            ( Book:norm(Id, Modality, _, Content, _), Book:about(Id, Place, _, _, Text, Source) ),
            Norms),
    findall(File, Book:example(File:_, _, _, _), ExampleFiles).
operation(discard, [Book], _, done) :-
    discard_book(Book).
operation(warnings, [Book], _, Warnings) :-
    warnings(Book, Warnings).
operation(outline, [Book], _, Rules) :-
    outline(Book, Rules).
operation(examples, [Book, File], _, Results) :-
    run_examples(Book, File, Results).
operation(judge, [Book, Given, Texts], _, judged(Verdicts, Chances, Shown)) :-
    findings(Book, Given, Texts, Findings, Goals),
    verdicts(Book, Findings, Verdicts),
    violation_chances(Findings, Chances),
    shown(Book, Goals, Shown).
operation(chances, [Book, Given, Texts], _, chances(Chances, Shown)) :-
    findings(Book, Given, Texts, Findings, Goals),
    violation_chances(Findings, Chances),
    shown(Book, Goals, Shown).
operation(questions, [Book, Given, Texts, Focus, Unasked], _, Questions) :-
    Choose = ( findings(Book, Given, Texts, Findings, Goals),
               next_questions(Book, Findings, Goals, Focus, Unasked, Questions) ),
    length(Unasked, Count),
    Most is 20_000 + 200 * Count,
    (   within_nodes(Most, Choose) -> true
    ;   thinning_questions(Book, Unasked, Questions) -> true
    ;   call(Choose)
    ).
operation(why_not, [Book, Given, Norm, Agent], _, Reasons) :-
    findings(Book, Given, [], _, _),
    why_not(situation(Book), Norm, Agent, Reasons).
operation(open, [Book, Texts], _, Monitor) :-
    goals(Book, Texts, Goals),
    open_monitor(Book, Goals, Monitor).
operation(close, [Monitor], _, done) :-
    close_monitor(Monitor).
operation(last_step, [Monitor], _, Step) :-
    carry(Monitor, Carry),
    arg(1, Carry, Step).
operation(learn, [Monitor, First], Packed, done) :-
    learn_names(Monitor, First, Packed).
operation(forget, [Monitor], _, done) :-
    release_names(Monitor).
operation(advance, [Monitor, Step, Tables, Newcomers, Explain], Codes, Reports) :-
    advance(Monitor, Step, tables(Tables, Newcomers, Codes), Explain, Reports).
operation(imagine, [Monitor, Step, Tables, Newcomers], Codes, Reports) :-
    imagine(Monitor, Step, tables(Tables, Newcomers, Codes), Reports).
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
operation(snapshot, [Monitor], _, Texts) :-
    state_items(Monitor, _, Items),
    maplist(item_text, Items, Texts).
operation(restore, [Book, Texts, Step, ItemTexts], _, Monitor) :-
    maplist(text_item, ItemTexts, Items),
    revived(Book, Texts, Step, Items, Monitor).
operation(migrate, [Old, Book, Texts], _, Monitor) :-
    state_items(Old, Step, Items),
    revived(Book, Texts, Step, Items, Monitor).

slice(Packed, Length, Text, Start, End) :-
    sub_string(Packed, Start, Length, _, Text),
    End is Start + Length.

goals(Book, Texts, Goals) :-
    maplist(goal(Book), Texts, Goals).

goal(Book, Text, Goal) :-
    catch(text_goal(Book, Text, Goal, _), refused(Cause, Name, Near),
          refuse_near('in the goal to show, ~q: ~w', [Text, Cause], Name, Near)).

findings(Book, Given, Texts, Findings, Goals) :-
    goals(Book, Texts, Goals),
    enter_situation(Book, Given, Events),
    settled_findings(Book, Events, Findings),
    (   Goals == [] -> true ; hear_all_echoes(Book, Events, Findings) ).

revived(Book, Texts, Step, Items, Monitor) :-
    goals(Book, Texts, Goals),
    open_monitor(Book, Goals, Monitor),
    catch(restore_items(Monitor, Step, Items), Error, ( close_monitor(Monitor), throw(Error) )).
