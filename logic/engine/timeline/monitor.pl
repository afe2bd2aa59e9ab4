:- module(normas_monitor,
          [ open_monitor/3, fork_monitor/2, close_monitor/1, advance/5, imagine/4, look_after/4,
            last_step/2,
            carry/2, set_carry/2, release_names/1, recall/2, block_reasons/4, open_duty_list/2 ]).

/** <module> A monitor: a private copy of a rule set, and the timeline that runs in it

Every call is one transaction. What a step hands on is recorded only after it commits.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../compile/compiler').
:- use_module('../compile/duty_table').
:- use_module('../situation/explain').
:- use_module('../situation/formula').
:- use_module('../situation/solver').
:- use_module('../situation/world').
:- use_module(events).
:- use_module(groups).
:- use_module(input).
:- use_module(look_ahead).
:- use_module(outcomes).
:- use_module(timeline).

:- meta_predicate look_after(+, +, +, 1).

:- dynamic record/3.

% A call returns after this many busy steps of a gap, so that it can be interrupted.
steps_per_call(2_000).

%!  open_monitor(+RuleSet, +Goals, -Monitor) is det.
%   Monitor stands before step 0, and follows Goals.
open_monitor(RuleSet, Goals, Monitor) :-
    compile_rule_set(RuleSet),
    copy_rule_set(RuleSet, Monitor),
    compile_shown(Monitor, Goals),
    open_table(Monitor),
    default_carry(Carry),
    set_carry(Monitor, Carry).

%!  fork_monitor(+Monitor, -Fork) is det.
%   Fork has Monitor's rules and state, and none of the names that it has learned.
fork_monitor(Monitor, Fork) :-
    copy_rule_set(Monitor, Fork),
    copy_table(Monitor, Fork),
    forall(( member(Slot, [carry, before]), remembered(Monitor, Slot, Term) ),
           remember(Fork, Slot, Term)),
    last_input(Monitor, Input),
    remember(Fork, source, Input).

%!  close_monitor(+Monitor) is det.
%   Free all that Monitor holds.
close_monitor(Monitor) :-
    forall(retract(record(Monitor, _, Record)), erase(Record)),
    close_table(Monitor),
    forget_names(Monitor),
    discard_rule_set(Monitor).

remember(Monitor, Slot, Term) :-
    forget(Monitor, Slot),
    recordz(Monitor, Term, Record),
    assertz(record(Monitor, Slot, Record)).

forget(Monitor, Slot) :-
    (   retract(record(Monitor, Slot, Record)) -> erase(Record) ; true ).

remembered(Monitor, Slot, Term) :-
    record(Monitor, Slot, Record),
    !,
    instance(Record, Stored),
    Term = Stored.

%!  carry(+Monitor, -Carry) is det.
%   Carry is what Monitor's last step handed on.
carry(Monitor, Carry) :-
    remembered(Monitor, carry, Carry).

%!  last_step(+Monitor, -Step) is det.
%   Step is the last that Monitor has run, or -1.
last_step(Monitor, Step) :-
    carry(Monitor, Carry),
    carry_step(Carry, Step).

%!  set_carry(+Monitor, +Carry) is det.
%   Go on from Carry, with no memory of the last step's events.
set_carry(Monitor, Carry) :-
    default_carry(Nothing),
    remember(Monitor, carry, Carry),
    remember(Monitor, before, Nothing),
    remember(Monitor, source, listed([])).

%!  release_names(+Monitor) is det.
%   Forget the names that Monitor has learned, but not its last step's input.
release_names(Monitor) :-
    last_input(Monitor, Input),
    remember(Monitor, source, Input),
    forget_names(Monitor).

last_input(Monitor, Input) :-
    remembered(Monitor, source, Source),
    step_input(Monitor, Source, Input).

%!  advance(+Monitor, +Step, +Source, +Explain, -Reports) is det.
%   Run the busy steps before Step and then Step, or stop early in a long gap.
%   Reports are report(Step, Tables, Shown), and the last is for the last turn run. A turn after
%   the first adds its number, and an early one is reported only if it has something to tell.
%   With Explain and goals to show, Shown also has effect(Change, Event, Place) for each effect.
advance(Monitor, Step, Source, Explain, Reports) :-
    carry(Monitor, Carry0),
    steps_per_call(Budget),
    transaction(run(plan(Monitor, Step, Source, Explain, keep), Budget, Carry0, Last, Reports)),
    Last = Carry-heard(Given, Before),
    (   same_term(Before, Carry0)
    ->  forget(Monitor, before),
        once(retract(record(Monitor, carry, Record))),
        assertz(record(Monitor, before, Record))
    ;   remember(Monitor, before, Before)
    ),
    remember(Monitor, carry, Carry),
    remember(Monitor, source, Given).

%!  imagine(+Monitor, +Step, +Source, -Reports) is det.
%   As advance/5, with reasons, and leaving Monitor as it was.
imagine(Monitor, Step, Source, Reports) :-
    carry(Monitor, Carry),
    carry_step(Carry, Last),
    start_look_ahead(Last, Progress),
    snapshot(run(plan(Monitor, Step, Source, true, undo), Progress, Carry, _, Reports)).

%!  look_after(+Monitor, +Step, +Source, :Goal) is det.
%   Call Goal with the carry that Step would leave, and leave Monitor as it was.
look_after(Monitor, Step, Source, Goal) :-
    carry(Monitor, Carry),
    carry_step(Carry, Last),
    (   Step =< Last
    ->  call(Goal, Carry)
    ;   snapshot(run(plan(Monitor, Step, Source, never, look(Goal)), -1, Carry, _, _))
    ).

% Budget is the number of busy steps left to this call or, in a what-if, its progress.
run(Plan, Budget, Carry0, Last, Reports) :-
    Plan = plan(Monitor, Target, Source, _, _),
    (   carry_step(Carry0, Previous), Previous + 1 < Target,
        next_busy_step(Monitor, Carry0, Busy), Busy < Target
    ->  Step = Busy,
        Turns = [input([], [], [], [])]
    ;   Step = Target,
        step_turns(Monitor, Source, Turns)
    ),
    run_turns(Turns, 0, Step, Plan, Budget, Carry0, Last, Reports).

run_turns([Given|Later], Turn, Step, Plan, Budget, Carry0, Last, Reports) :-
    Plan = plan(Monitor, _, _, _, Afterwards),
    (   Later == [] -> Position = last ; Position = early ),
    (   Turn =:= 0 -> Before = Carry0 ; default_carry(Before) ),
    Heard = heard(Given, Before),
    step_input(Monitor, Given, Input),
    turn(Monitor, Step, Position, Input, Carry0, Carry, Opened, Changes),
    !,
    Done = done(Turn, Carry, Heard, Changes),
    catch(after_turn(Later, Done, Plan, Budget, Last, Reports),
          Error,
          ( undo_turn(Monitor, Carry, Opened), throw(Error) )),
    (   Afterwards \== keep -> undo_turn(Monitor, Carry, Opened) ; true ).

after_turn([], done(Turn, Carry, Heard, Changes), Plan, Budget, Last, [Report|Reports]) :-
    Plan = plan(Monitor, _, _, Explain, _),
    report(Monitor, Turn, Explain, Carry, Heard, Changes, Report),
    after_step(Plan, Budget, Carry, Heard, Last, Reports).
after_turn([Given|Later], done(Turn, Carry, Heard, Changes), Plan, Budget, Last, Reports) :-
    Plan = plan(Monitor, _, _, Explain, _),
    early_report(Monitor, Explain, Turn, Carry, Heard, Changes, Reports, Rest),
    carry_step(Carry, Step),
    Next is Turn + 1,
    run_turns([Given|Later], Next, Step, Plan, Budget, Carry, Last, Rest).

after_step(Plan, Budget, Carry, Heard, Last, Reports) :-
    Plan = plan(Monitor, Target, _, _, Afterwards),
    carry_step(Carry, Step),
    (   ( Step =:= Target ; Budget == 1 )
    ->  Last = Carry-Heard,
        Reports = [],
        (   Afterwards = look(Goal) -> call(Goal, Carry) ; true )
    ;   (   Afterwards \== undo
        ->  Left is Budget - 1
        ;   look_further(Monitor, Step, Target, Budget, Left)
        ),
        run(Plan, Left, Carry, Last, Reports)
    ).

% The facts of an early turn are gone when the step ends, so its reasons are found at once,
% unless Explain is `never`.
early_report(Monitor, Explain, Turn, Carry, Heard, Changes, Reports, Rest) :-
    (   carry_blocks(Carry, []),
        \+ memberchk(change(shown(_), _, _), Changes),
        \+ tells_effects(Monitor, Explain, Carry)
    ->  Reports = Rest
    ;   (   Explain == never -> Now = never ; Now = true ),
        report(Monitor, Turn, Now, Carry, Heard, Changes, Report),
        Reports = [Report|Rest]
    ).

tells_effects(Monitor, true, Carry) :-
    \+ carry_effects(Carry, []),
    \+ \+ Monitor:view(shown(_), _, _, _).

effect(Monitor, Carry, Heard, effect(Change, Event, Place)) :-
    recall(Monitor, Carry, Heard, World),
    Monitor:effect(Event, Change, If, Place),
    guarded(rule(0, Place), 0, findall(Change-Event, solve(World, and(lit(event, Event), If), _, _), Found)),
    member(Change-Event, Found).

report(Monitor, Turn, Explain, Carry, Heard, Changes, Report) :-
    carry_step(Carry, Step),
    (   Turn =:= 0
    ->  Report = report(Step, Tables, Shown)
    ;   Report = report(Step, Tables, Shown, Turn)
    ),
    carry_blocks(Carry, Blocks),
    (   Explain == true, Blocks \== []
    ->  recall(Monitor, Carry, Heard, World),
        maplist(explained(World), Blocks, Reasons)
    ;   same_length(Blocks, Reasons)
    ),
    maplist(as_table(Monitor), Blocks, Reasons, Tables),
    (   tells_effects(Monitor, Explain, Carry)
    ->  findall(Effect, effect(Monitor, Carry, Heard, Effect), Effects)
    ;   Effects = []
    ),
    (   Changes == []
    ->  Shown = Effects
    ;   findall(Change, shown(Monitor, Changes, Change), Shown, Effects)
    ).

shown(Monitor, Changes, shown(Source, Holds)) :-
    member(change(shown(Index), Added, Removed), Changes),
    ( member(Row, Removed), Holds = no ; member(Row, Added), Holds = yes ),
    Monitor:view(shown(Index), Row, _, Source).

% Contents cross the bridge as columns, which is several times faster than as terms.
as_table(Monitor, block(Norm, Kind, Terms, Items), Reasons,
         outcomes(Norm, Kind, Terms, Name, Columns, Reasons)) :-
    (   Monitor:duty(Row, Norm, _, Content, _, _)
    ->  true
    ;   Items = [First|_],
        functor(First, Name, Arity),
        functor(Row, Name, Arity),
        Content = Row
    ),
    Content =.. [Name|Arguments],
    maplist(column(Row, Items), Arguments, Columns).

column(Row, Rows, Argument, Column) :-
    (   arg(Position, Row, Cell), Cell == Argument
    ->  cells(Rows, Position, Column)
    ;   findall(Argument, member(_, Rows), Column)
    ).

cells([], _, []).
cells([Row|Rows], Position, [Cell|Cells]) :-
    arg(Position, Row, Cell),
    cells(Rows, Position, Cells).

%!  recall(+Monitor, -World) is det.
%   World is Monitor as it was in its last turn.
recall(Monitor, World) :-
    carry(Monitor, Carry),
    remembered(Monitor, source, Source),
    remembered(Monitor, before, Before),
    recall(Monitor, Carry, heard(Source, Before), World).

recall(Monitor, Carry, heard(Source, Before), recalled(Monitor, Step)) :-
    carry_step(Carry, Step),
    carry_blocks(Carry, Blocks),
    reset_formulas,
    clear_world,
    nb_setval(normas_now, Step),
    step_input(Monitor, Source, input(Given, _, _, _)),
    findall(Echo, carried_echo(Monitor, Before, Echo), Echoes),
    grouped(Echoes, Heard),
    gather_events(Monitor, Given, Heard, Groups),
    findall(Event-1, ( member(_-Events, Groups), member(Event, Events) ), Pairs),
    sort(Pairs, Happened),
    set_possible(event, Happened),
    findall(Norm-Duty-1,
            ( member(block(Norm, _, _, Items), Blocks),
              Monitor:contested(Norm),
              member(Item, Items),
              duty_instance(Monitor, Norm, Item, Duty),
              \+ Monitor:suspended(Item)
            ),
            Closed),
    set_duties(Closed).

duty_instance(Monitor, Norm, Item, duty(Identity, Content, Opened, Deadline)) :-
    Monitor:duty(Duty, Norm, Identity, Content, Opened, Deadline),
    thawed(Item, Duty).

explained(World, block(Norm, Kind, _, Items), Reasons) :-
    maplist(item_reasons(World, Norm, Kind), Items, Reasons).

item_reasons(World, Norm, Kind, Item, Reasons) :-
    arg(1, World, Monitor),
    (   duty_instance(Monitor, Norm, Item, Duty)
    ->  arg(2, Duty, Content),
        reasons(World, Norm, Kind, Content, Duty, Reasons)
    ;   reasons(World, Norm, Kind, Item, standing, Reasons)
    ).

%!  block_reasons(+Monitor, +Step, +Index, -Reasons) is det.
%   Reasons has a list for each outcome in a block, or stays unbound if Step is not the last.
block_reasons(Monitor, Step, Index, Reasons) :-
    (   carry(Monitor, Carry),
        carry_step(Carry, Step),
        carry_blocks(Carry, Blocks),
        nth0(Index, Blocks, Block)
    ->  recall(Monitor, World),
        explained(World, Block, Reasons)
    ;   true
    ).

%!  open_duty_list(+Monitor, -Duties) is det.
%   Duties are open(Norm, Content, Opened, Deadline, Sanctions, Rewards), sorted.
open_duty_list(Monitor, Duties) :-
    findall(open(Id, Content, Opened, Deadline, Sanctions, Rewards),
            ( Monitor:duty(Duty, Norm, _, Content, Opened, Deadline),
              current_id(Monitor, Norm, Id),
              Monitor:Duty,
              terms_at_stake(Monitor, Norm, sanction, Duty, Sanctions),
              terms_at_stake(Monitor, Norm, reward, Duty, Rewards),
              numbervars(Content, 0, _)
            ),
            Found),
    msort(Found, Duties).
