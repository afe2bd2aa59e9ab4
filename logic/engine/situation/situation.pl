:- module(normas_situation,
          [ enter_situation/3, settled_findings/3, first_findings/3, hear_all_echoes/3, doubt/3 ]).

/** <module> One situation: step 0, repeated with its own echoes until it settles

A situation is given(Known, Doubts, Agents). A doubt is one of

  - unknown(Term, Chance)
  - choice(Alternatives, Exhaustive), of exclusive Term-Chance pairs
  - unread(Term), which is so, although its variables could not be read
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/language').
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../load/native').
:- use_module(findings).
:- use_module(formula).
:- use_module(solver).
:- use_module(world).

:- dynamic doubt/3.

max_rounds(500).

%!  doubt(?Index, ?Term, ?Formula) is nondet.
%   The doubt at Index is whether Term, which is so where Formula holds.

%!  enter_situation(+RuleSet, +Given, -Events) is det.
%   Make Given the world. Events are its Event-Formula pairs.
enter_situation(RuleSet, given(Known, Doubts, Agents), Events) :-
    reset_formulas,
    clear_world,
    retractall(doubt(_, _, _)),
    findall(Key-(Index-Doubt),
            ( nth0(Index, Doubts, Doubt), order_key(RuleSet, Doubt, Key) ),
            Keyed),
    keysort(Keyed, Ordered),
    pairs_values(Ordered, Indexed),
    foldl(add_doubt, Indexed, 0, _),
    findall(Term-Formula, ( member(Term, Known), Formula = 1 ; doubt(_, Term, Formula) ), Pairs),
    merged(Pairs, All),
    partition(is_fact(RuleSet), All, Facts, Events),
    set_possible(fact, Facts),
    findall(Agent-1, ( member(Agent, Agents) ; Agents == [], first_argument(RuleSet, All, Agent) ), Cast),
    sort(Cast, Everyone),
    set_cast(Everyone).

% Formulas stay small when unknowns about one agent lie together, in the rules' order.
order_key(RuleSet, Doubt, Last-Order) :-
    (   Doubt = choice([Term-_|_], _) -> true ; arg(1, Doubt, Term) ),
    Term =.. [_|Arguments],
    (   RuleSet:argument_types(Term, Types),
        pairs_keys_values(Typed, Types, Arguments),
        findall(Agent, member(agent-Agent, Typed), Agents),
        last(Agents, Found)
    ->  Last = [Found]
    ;   Last = []
    ),
    (   RuleSet:mention(Term, Mention) -> Order = Mention ; Order = 0 ).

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

is_fact(RuleSet, Term-_) :-
    event_kind(RuleSet, Term, fact).

first_argument(RuleSet, Pairs, Agent) :-
    member(Term-_, Pairs),
    compound(Term),
    \+ built_in_event(RuleSet, Term),
    arg(1, Term, Agent),
    atomic(Agent).

%!  settled_findings(+RuleSet, +Events, -Findings) is det.
%   Findings are those of the round that the next one would only repeat.
settled_findings(RuleSet, Events, Findings) :-
    situation_size(Events, Size),
    rounds(RuleSet, Size, Events, [], [], first, Findings).

%!  first_findings(+RuleSet, +Events, -Findings) is det.
%   Findings are those of one round, which hears none of its own echoes.
first_findings(RuleSet, Events, Findings) :-
    situation_size(Events, Size),
    close_events(RuleSet, Size, Events),
    round_findings(RuleSet, Size, first, Findings).

situation_size(Events, Size) :-
    aggregate_all(count, doubt(_, _, _), Count),
    aggregate_all(count, possible(_, _, _), Facts),
    length(Events, Acts),
    max_unknowns(Most),
    Size is Facts + Acts + 2 ** min(Count, Most).

rounds(RuleSet, Size, Events, Echoes, Earlier, Before, Findings) :-
    append(Events, Echoes, Heard),
    close_events(RuleSet, Size, Heard),
    round_findings(RuleSet, Size, Before, Found),
    findall(Echo-Formula, heard_echo(RuleSet, Found, Echo, Formula), Pairs),
    merged(Pairs, Next),
    max_rounds(Most),
    (   Next == Echoes
    ->  Findings = Found
    ;   append(Cycle, [Next|_], [Echoes|Earlier])
    ->  never_settles([Next|Cycle], Before, Found)
    ;   length(Earlier, Most)
    ->  never_settles([Next, Echoes], Before, Found)
    ;   rounds(RuleSet, Size, Events, Next, [Echoes|Earlier], Found, Findings)
    ).

%!  hear_all_echoes(+RuleSet, +Events, +Findings) is det.
%   Add to the world the echoes that no rule reads, since a goal to show may.
hear_all_echoes(RuleSet, Events, Findings) :-
    findall(Echo-Formula, echo(Findings, Echo, Formula), Echoes),
    append(Events, Echoes, All),
    length(All, Size),
    close_events(RuleSet, Size, All).

never_settles(States, Before, After) :-
    findall(Norm,
            (   select(State, States, Others),
                member(Echo-Formula, State),
                \+ maplist(memberchk(Echo-Formula), Others),
                arg(1, Echo, Norm)
            ;   permutation([Before, After], [One, Other]),
                member(Finding, One),
                \+ memberchk(Finding, Other),
                finding_norm(Finding, Norm)
            ),
            Found),
    sort(Found, Norms),
    throw(unsettled(Norms)).

heard_echo(RuleSet, Findings, Echo, Formula) :-
    echo(Findings, Echo, Formula),
    \+ \+ RuleSet:heard(Echo).

echo(Findings, Echo, Formula) :-
    member(Finding, Findings),
    finding_kind(Finding, Kind),
    ( Kind == violated ; Kind == fulfilled ),
    finding_norm(Finding, Norm),
    finding_agent(Finding, Agent),
    finding_formula(Finding, Formula),
    (   Echo =.. [Kind, Norm, Agent]
    ;   finding_content(Finding, Content),
        ground(Content),
        Echo =.. [Kind, Norm, Agent, Content]
    ).

close_events(RuleSet, Size, Events) :-
    merged(Events, Base),
    list_to_assoc(Base, Known),
    derive(Base, RuleSet, Size, 0, Known, Closed),
    assoc_to_list(Closed, All),
    set_possible(event, All).

listed_derivations(RuleSet, Fresh, Pattern, Derived, If, Found) :-
    choice_checks(RuleSet, Derived, Check),
    derivations(RuleSet, Fresh, Pattern, Derived, If, Found),
    forall(( member(Derived-_, Found), \+ unread_doubts(Derived, _) ), Check).

derive([], _, _, _, Known, Known) :- !.
derive(Fresh, RuleSet, Size, Depth, Known0, Known) :-
    findall(Derived-Formula,
            ( RuleSet:derives(Pattern, Derived, If, Place),
              guarded(rule(0, Place), Size,
                      listed_derivations(RuleSet, Fresh, Pattern, Derived, If, Found)),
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
    derive(Next, RuleSet, Size, Deeper, Known1, Known).

derivations(RuleSet, Events, Pattern, Derived, If, Found) :-
    findall(Derived-Formula,
            ( member(Event-Happens, Events),
              match(Pattern, Event, Happens, Matches),
              solve(situation(RuleSet), If, Holds, _),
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
