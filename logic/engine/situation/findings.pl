:- module(normas_findings, [ round_findings/4 ]).

/** <module> What each norm makes of one round of a situation

A finding is finding(Kind, Norm, Agent, Content, Item, Formula, Terms): an outcome
in the completions of Formula. Item is `standing` or a duty/4, and Terms are
(Index-Term)-Formula pairs of sanctions or rewards.
*/

:- use_module(library(lists)).
:- use_module('../compile/analysis').
:- use_module('../common/arithmetic').
:- use_module('../compile/book').
:- use_module('../common/defeat').
:- use_module('../compile/duty_compiler').
:- use_module('../timeline/duty_table').
:- use_module(formula).
:- use_module('../common/limits').
:- use_module('../compile/native').
:- use_module(solver).
:- use_module(world).

%!  round_findings(+Book, +Size, +Before, -Findings) is det.
%   Before is the last round's findings, or `first`. Size scales the rules' limits.
round_findings(Book, Size, Before, Findings) :-
    open_duties(Book, Size, Before),
    findall(Finding, finding(Book, Size, Before, Finding), Findings).

% A norm that no echo can reach has the same findings in every round.
unchanged(Book, Before, Norm) :-
    Before \== first,
    \+ Book:echoing(Norm),
    \+ Book:contested(Norm),
    \+ ( Book:derives(Event, _, _, _), \+ Book:declared(Event, _, _, _, _, _) ).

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
    findall((Index-Computed)-Where,
            ( solve(World, Binder, Holds, _),
              both(Formula, Holds, Where),
              Where \== 0,
              nth1(Index, Written, Term),
              frozen_copy(Term, Frozen),
              computed(Frozen, Computed)
            ),
            Terms).
