:- module(normas_situation, [ enter_situation/3, settled_findings/3, hear_all_echoes/3, doubt/3 ]).

/** <module> One situation: step 0, repeated with its own echoes until it settles

A situation is given(Known, Doubts, Agents). A doubt is one of

  - unknown(Term, Chance)
  - choice(Alternatives, Exhaustive), of exclusive Term-Chance pairs
  - unread(Term), which is so, although its variables could not be read

A finding is finding(Kind, Norm, Agent, Content, Item, Formula, Terms): an outcome
in the completions of Formula. Item is `standing` or a duty/4, and Terms are
(Index-Term)-Formula pairs of sanctions or rewards.
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(analysis).
:- use_module(book).
:- use_module(duty_compiler).
:- use_module(defeat).
:- use_module(duty_table, [deadline/3]).
:- use_module(formula).
:- use_module(language).
:- use_module(limits).
:- use_module(native).
:- use_module(solver).
:- use_module(world).

:- dynamic doubt/3.

max_rounds(500).

%!  doubt(?Index, ?Term, ?Formula) is nondet.
%   The doubt at Index is whether Term, which is so where Formula holds.

%!  enter_situation(+Book, +Given, -Events) is det.
%   Make Given the world. Events are its Event-Formula pairs.
enter_situation(Book, given(Known, Doubts, Agents), Events) :-
    reset_formulas,
    clear_world,
    retractall(doubt(_, _, _)),
    findall(Key-(Index-Doubt), ( nth0(Index, Doubts, Doubt), order_key(Book, Doubt, Key) ), Keyed),
    keysort(Keyed, Ordered),
    pairs_values(Ordered, Indexed),
    foldl(add_doubt, Indexed, 0, _),
    findall(Term-Formula, ( member(Term, Known), Formula = 1 ; doubt(_, Term, Formula) ), Pairs),
    merged(Pairs, All),
    partition(is_fact(Book), All, Facts, Events),
    set_possible(fact, Facts),
    findall(Agent, ( member(Agent, Agents) ; Agents == [], first_argument(All, Agent) ), Cast),
    sort(Cast, Everyone),
    set_cast(Everyone).

% Formulas stay small when unknowns about one agent lie together, in the rules' order.
order_key(Book, Doubt, Last-Order) :-
    (   Doubt = choice([Term-_|_], _) -> true ; arg(1, Doubt, Term) ),
    Term =.. [_|Arguments],
    (   Book:declared(Term, _, _, _, Types, _),
        pairs_keys_values(Typed, Types, Arguments),
        findall(Agent, member(agent-Agent, Typed), Agents),
        last(Agents, Found)
    ->  Last = [Found]
    ;   Last = []
    ),
    (   Book:mention(Term, Mention) -> Order = Mention ; Order = 0 ).

add_doubt(Index-unread(Term), Order, Order) :-
    state_doubt(Index, Term, 1).
add_doubt(Index-unknown(Term, Chance), Order, Next) :-
    Next is Order + 1,
    variable(Order, Index, Chance, Formula),
    state_doubt(Index, Term, Formula).
add_doubt(Index-choice(Alternatives, Exhaustive), Order, Next) :-
    add_alternatives(Alternatives, Index, Exhaustive, 1, 1.0, Order, Next).

% Each alternative gets a variable, which counts only if no earlier one is chosen.
add_alternatives([], _, _, _, _, Order, Order).
add_alternatives([Term-Chance|Others], Index, Exhaustive, Open, Mass, Order, Next) :-
    (   Others == [], Exhaustive == true
    ->  state_doubt(Index, Term, Open),
        Next = Order
    ;   (   number(Chance), number(Mass)
        ->  Share is min(1.0, Chance / max(Mass, 1.0e-300)),
            Left is Mass - Chance
        ;   Share = none,
            Left = none
        ),
        variable(Order, Index, Share, Chosen),
        both(Open, Chosen, Formula),
        state_doubt(Index, Term, Formula),
        negation(Chosen, Passed),
        both(Open, Passed, StillOpen),
        Following is Order + 1,
        add_alternatives(Others, Index, Exhaustive, StillOpen, Left, Following, Next)
    ).

state_doubt(Index, Term, Formula) :-
    term_variables(Term, Holes),
    (   Holes == [] -> true ; note_unread ),
    foldl(unread_value(Index), Holes, 1, _),
    assertz(doubt(Index, Term, Formula)).

unread_value(Index, '$unread'([Index], Position), Position, Next) :-
    Next is Position + 1.

is_fact(Book, Term-_) :-
    event_kind(Book, Term, fact).

first_argument(Pairs, Agent) :-
    member(Term-_, Pairs),
    compound(Term),
    \+ built_in_event(Term),
    arg(1, Term, Agent),
    atomic(Agent).

% One pair for each distinct ground key, in standard order.
merged(Pairs, Merged) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(merge_group, Groups, Merged).

merge_group(Key-Formulas, Key-Formula) :-
    any_of(Formulas, Formula).

%!  settled_findings(+Book, +Events, -Findings) is det.
%   Findings are those of the round that the next one would only repeat.
settled_findings(Book, Events, Findings) :-
    aggregate_all(count, doubt(_, _, _), Count),
    aggregate_all(count, possible(_, _, _), Facts),
    length(Events, Acts),
    max_unknowns(Most),
    Size is Facts + Acts + 2 ** min(Count, Most),
    rounds(Book, Size, Events, [], [], first, Findings).

rounds(Book, Size, Events, Echoes, Earlier, Before, Findings) :-
    append(Events, Echoes, Heard),
    close_events(Book, Size, Heard),
    open_duties(Book, Size, Before),
    findall(Finding, finding(Book, Size, Before, Finding), Found),
    findall(Echo-Formula, heard_echo(Book, Found, Echo, Formula), Pairs),
    merged(Pairs, Next),
    max_rounds(Most),
    (   Next == Echoes
    ->  Findings = Found
    ;   append(Cycle, [Next|_], [Echoes|Earlier])
    ->  never_settles([Next|Cycle], Before, Found)
    ;   length(Earlier, Most)
    ->  never_settles([Next, Echoes], Before, Found)
    ;   rounds(Book, Size, Events, Next, [Echoes|Earlier], Found, Findings)
    ).

% A norm that no echo can reach has the same findings in every round.
unchanged(Book, Before, Norm) :-
    Before \== first,
    \+ Book:echoing(Norm),
    \+ Book:contested(Norm),
    \+ ( Book:derives(Event, _, _, _), \+ Book:declared(Event, _, _, _, _, _) ).

%!  hear_all_echoes(+Book, +Events, +Findings) is det.
%   Add to the world the echoes that no rule reads, since a goal to show may.
hear_all_echoes(Book, Events, Findings) :-
    findall(Echo-Formula, echo(Findings, Echo, Formula), Echoes),
    append(Events, Echoes, All),
    length(All, Size),
    close_events(Book, Size, All).

never_settles(States, Before, After) :-
    findall(Norm,
            (   select(State, States, Others),
                member(Echo-Formula, State),
                \+ maplist(memberchk(Echo-Formula), Others),
                arg(1, Echo, Norm)
            ;   permutation([Before, After], [One, Other]),
                member(Finding, One),
                \+ memberchk(Finding, Other),
                arg(2, Finding, Norm)
            ),
            Found),
    sort(Found, Norms),
    throw(unsettled(Norms)).

heard_echo(Book, Findings, Echo, Formula) :-
    echo(Findings, Echo, Formula),
    \+ \+ Book:heard(Echo).

echo(Findings, Echo, Formula) :-
    member(finding(Kind, Norm, Agent, Content, _, Formula, _), Findings),
    ( Kind == violated ; Kind == fulfilled ),
    (   Echo =.. [Kind, Norm, Agent]
    ;   ground(Content),
        Echo =.. [Kind, Norm, Agent, Content]
    ).

close_events(Book, Size, Events) :-
    merged(Events, Base),
    list_to_assoc(Base, Known),
    derive(Base, Book, Size, 0, Known, Closed),
    assoc_to_list(Closed, All),
    set_possible(event, All).

derive([], _, _, _, Known, Known) :- !.
derive(Fresh, Book, Size, Depth, Known0, Known) :-
    findall(Derived-Formula,
            ( Book:derives(Pattern, Derived, If, Place),
              guarded(rule(0, Place), Size, derivations(Book, Fresh, Pattern, Derived, If, Found)),
              member(Derived-Formula, Found),
              (   Depth > 10_000
              ->  throw(rule_error(rule(0, Place), 'it goes on deriving new events for ever'))
              ;   true
              )
            ),
            Pairs),
    merged(Pairs, Candidates),
    foldl(widen, Candidates, Known0-Next, Known1-[]),
    Deeper is Depth + 1,
    derive(Next, Book, Size, Deeper, Known1, Known).

derivations(Book, Events, Pattern, Derived, If, Found) :-
    findall(Derived-Formula,
            ( member(Event-Happens, Events),
              match(Pattern, Event, Happens, Matches),
              solve(situation(Book), If, Holds, _),
              ground_or_error(Derived),
              both(Matches, Holds, Formula),
              Formula \== 0
            ),
            Found).

widen(Event-Formula, Known0-Fresh, Known-Rest) :-
    (   get_assoc(Event, Known0, Before) -> true ; Before = 0 ),
    either(Before, Formula, After),
    put_assoc(Event, Known0, After, Known),
    (   After == Before -> Fresh = Rest ; Fresh = [Event-After|Rest] ).

open_duties(Book, Size, Before) :-
    findall(Norm-Duty-Formula,
            ( Book:norm(Norm, _, duty, Content, Body),
              in_force(situation(Book), Norm),
              (   unchanged(Book, Before, Norm)
              ->  world_duty(Norm, Duty, Formula)
              ;   guarded(norm(Norm), Size, duties(Book, Content, Body, Duties)),
                  member(Frozen-Formula, Duties),
                  thawed(Frozen, Duty)
              )
            ),
            Opened),
    set_duties(Opened).

duties(Book, Content, body(On, If, Unless, Within, By, _, _), Duties) :-
    duty_identity(On, If, Identity),
    arg(1, Content, Agent),
    findall(Frozen-Formula,
            ( solve(situation(Book), and(On, and(If, not(Unless))), Formula, _),
              ground_or_error(Agent),
              (   unread_doubts(Within, _) -> Last = 0 ; deadline(Within, 0, Last) ),
              (   Last == inf, By == fail -> Deadline = inf ; Deadline = 0 ),
              frozen_copy(duty(Identity, Content, 0, Deadline), Frozen)
            ),
            Pairs),
    merged(Pairs, Duties).

finding(Book, _, Before, Finding) :-
    Before \== first,
    member(Finding, Before),
    arg(2, Finding, Norm),
    unchanged(Book, Before, Norm).
finding(Book, Size, Before, Finding) :-
    Book:norm(Norm, Modality, Form, Content, Body),
    \+ unchanged(Book, Before, Norm),
    ( Modality == forbidden ; Modality == obliged ),
    in_force(situation(Book), Norm),
    guarded(norm(Norm), Size,
            findall(Found, judged(Form, Book, Norm, Content, Body, Found), Findings)),
    member(Finding, Findings).

judged(duty, Book, Norm, Content, body(On, If, _, _, _, Sanctions, Rewards), Finding) :-
    !,
    World = situation(Book),
    duty_identity(On, If, Identity),
    Duty = duty(Identity, Content, _, Deadline),
    world_duty(Norm, Duty, Open),
    event_kind(Book, Content, Kind),
    satisfied(World, lit(Kind, Content), Done),
    (   both(Open, Done, Formula),
        found(World, fulfilled, Norm, Content, Duty, Formula, lit(Kind, Content), Rewards, Finding)
    ;   Deadline \== inf,
        negation(Done, Undone),
        both(Open, Undone, Breached),
        breach(World, Norm, Content, Duty, Breached, true, Sanctions, Finding)
    ).
judged(kept, Book, Norm, Content, body(_, If, Unless, _, _, Sanctions, Rewards), Finding) :-
    !,
    World = situation(Book),
    bearers(Book, Content, If, Unless, Bearers),
    instances(World, Content, Bearers, Instances),
    member(Content-Applies, Instances),
    satisfied(World, lit(fact, Content), Holds),
    Condition = and(If, not(Unless)),
    (   both(Applies, Holds, Formula),
        found(World, complied, Norm, Content, standing, Formula, Condition, Rewards, Finding)
    ;   negation(Holds, Lacking),
        both(Applies, Lacking, Breached),
        breach(World, Norm, Content, standing, Breached, Condition, Sanctions, Finding)
    ).
judged(_, Book, Norm, Content, body(_, If, Unless, _, _, Sanctions, Rewards), Finding) :-
    World = situation(Book),
    event_kind(Book, Content, Kind),
    Condition = and(If, not(Unless)),
    (   instances(World, Content, and(lit(Kind, Content), Condition), Instances),
        member(Content-Breached, Instances),
        breach(World, Norm, Content, standing, Breached, Condition, Sanctions, Finding)
    ;   rewarding(Content, If, Unless, Agent),
        subjects(World, Agent, If, Unless, Agents),
        member(Agent, Agents),
        satisfied(World, Condition, Applies),
        satisfied(World, not(lit(Kind, Content)), Refrained),
        both(Applies, Refrained, Formula),
        found(World, complied, Norm, Content, standing, Formula, Condition, Rewards, Finding)
    ).

% Agent can be said to comply with the prohibition of Content.
rewarding(Content, If, Unless, Agent) :-
    If \== true,
    arg(1, Content, Agent),
    term_variables(Content, Variables),
    \+ ( member(Variable, Variables), Variable \== Agent, holds_variable(If-Unless, Variable) ).

% Everyone in the scene, and anyone else whom the conditions name.
subjects(World, Agent, If, Unless, Agents) :-
    arg(1, World, Book),
    findall(Agent,
            (   nonvar(Agent)
            ;   world_agent(World, Agent)
            ;   surely_bound(If, Bound),
                holds_variable(Bound, Agent),
                bearers(Book, Agent, If, Unless, Bearers),
                % A helper may need the agent bound, and then names nobody.
                catch(solve(World, Bearers, _, _), error(instantiation_error, _), fail),
                atomic(Agent)
            ),
            Found),
    sort(Found, Agents).

instances(World, Content, Goal, Instances) :-
    findall(Content-Formula, ( solve(World, Goal, Formula, _), ground_or_error(Content) ), Pairs),
    merged(Pairs, Instances).

breach(World, Norm, Content, Item, Breached, Condition, Sanctions, Finding) :-
    Breached \== 0,
    breach_outcome(World, party(Norm, Content), Kind, Where),
    both(Breached, Where, Formula),
    (   Kind == violated -> Terms = Sanctions ; Terms = [] ),
    found(World, Kind, Norm, Content, Item, Formula, Condition, Terms, Finding).

found(World, Kind, Norm, Content, Item, Formula, Condition, Written,
      finding(Kind, Norm, Agent, Content, Item, Formula, Terms)) :-
    Formula \== 0,
    arg(1, Content, Agent),
    (   ground(Written) -> Binder = true ; Binder = Condition ),
    findall((Index-Frozen)-Where,
            ( solve(World, Binder, Holds, _),
              both(Formula, Holds, Where),
              nth1(Index, Written, Term),
              frozen_copy(Term, Frozen)
            ),
            Terms).
