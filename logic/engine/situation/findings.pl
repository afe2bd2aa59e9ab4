:- module(normas_findings,
          [ round_findings/4, finding_kind/2, finding_norm/2, finding_agent/2, finding_content/2,
            finding_item/2, finding_formula/2, finding_terms/2 ]).

/** <module> What each norm makes of one round of a situation

A finding is a record of an outcome that comes about in the completions of its `formula`.
Its `item` is `standing` or a duty/4, and its `terms` are (Index-Term)-Formula pairs of
sanctions or rewards.
*/

:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module('../common/arithmetic').
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../compile/duty_table').
:- use_module('../load/analysis').
:- use_module('../load/native').
:- use_module('../load/norm_body').
:- use_module(defeat).
:- use_module(formula).
:- use_module(solver).
:- use_module(world).

:- record finding(kind, norm, agent, content, item, formula, terms).

%!  round_findings(+RuleSet, +Size, +Before, -Findings) is det.
%   Before is the last round's findings, or `first`. Size scales the rules' limits.
round_findings(RuleSet, Size, Before, Findings) :-
    open_duties(RuleSet, Size, Before),
    findall(Finding, finding(RuleSet, Size, Before, Finding), Findings).

% A norm that no echo can reach has the same findings in every round.
unchanged(RuleSet, Before, Norm) :-
    Before \== first,
    \+ RuleSet:echoing(Norm),
    \+ RuleSet:contested(Norm),
    \+ ( RuleSet:derives(Event, _, _, _), \+ RuleSet:declared(Event, _) ).

open_duties(RuleSet, Size, Before) :-
    findall(Norm-Duty-Formula,
            ( RuleSet:norm(Norm, _, duty, Content, Body),
              in_force(situation(RuleSet), Norm),
              (   unchanged(RuleSet, Before, Norm)
              ->  world_duty(Norm, Duty, Formula)
              ;   guarded(norm(Norm), Size, duties(RuleSet, Content, Body, Duties)),
                  member(Frozen-Formula, Duties),
                  thawed(Frozen, Duty)
              ;   earlier_duty(Norm, Duty),
                  arg(1, Duty, Identity),
                  duty_identity(Body, Identity),
                  body_unless(Body, Unless),
                  guarded(norm(Norm), Size, satisfied(situation(RuleSet), not(Unless), Formula))
              )
            ),
            Opened),
    set_duties(Opened).

duties(RuleSet, Content, Body, Duties) :-
    duty_identity(Body, Identity),
    body_on(Body, On),
    body_applies(Body, Applies),
    body_within(Body, Within),
    arg(1, Content, Agent),
    findall(Frozen-Formula,
            ( solve(situation(RuleSet), and(On, Applies), Formula, _),
              ground_or_error(Agent),
              (   ( compound(Within) ; unread_doubts(Within, _) )
              ->  Last = 0
              ;   deadline(Within, 0, Last)
              ),
              (   Last == inf, body_by(Body, fail) -> Deadline = inf ; Deadline = 0 ),
              frozen_copy(duty(Identity, Content, 0, Deadline), Frozen)
            ),
            Pairs),
    merged(Pairs, Duties).

finding(RuleSet, _, Before, Finding) :-
    Before \== first,
    member(Finding, Before),
    finding_norm(Finding, Norm),
    unchanged(RuleSet, Before, Norm).
finding(RuleSet, Size, Before, Finding) :-
    RuleSet:norm(Norm, Modality, Form, Content, Body),
    \+ unchanged(RuleSet, Before, Norm),
    ( Modality == forbidden ; Modality == obliged ),
    in_force(situation(RuleSet), Norm),
    guarded(norm(Norm), Size,
            findall(Found, judged(Form, RuleSet, Norm, Content, Body, Found), Findings)),
    member(Finding, Findings).

judged(duty, RuleSet, Norm, Content, Body, Finding) :-
    !,
    World = situation(RuleSet),
    sanctions_after(Body, 0, Sanctions),
    body_rewards(Body, Rewards),
    duty_identity(Body, Identity),
    Duty = duty(Identity, Content, _, Deadline),
    world_duty(Norm, Duty, Open),
    event_kind(RuleSet, Content, Kind),
    body_done(Body, lit(Kind, Content), Doing),
    satisfied(World, Doing, Done),
    (   both(Open, Done, Formula),
        found(World, fulfilled, Norm, Content, Duty, Formula, Doing, Rewards, Finding)
    ;   Deadline \== inf,
        negation(Done, Undone),
        both(Open, Undone, Breached),
        breach(World, Norm, Content, Duty, Breached, true, Sanctions, Finding)
    ).
judged(kept, RuleSet, Norm, Content, Body, Finding) :-
    !,
    World = situation(RuleSet),
    body_applies(Body, Condition),
    sanctions_after(Body, 0, Sanctions),
    body_rewards(Body, Rewards),
    bearers(RuleSet, Content, Condition, Bearers),
    instances(World, Content, Bearers, Instances),
    member(Content-Applies, Instances),
    satisfied(World, lit(fact, Content), Holds),
    (   both(Applies, Holds, Formula),
        found(World, complied, Norm, Content, standing, Formula, Condition, Rewards, Finding)
    ;   negation(Holds, Lacking),
        both(Applies, Lacking, Breached),
        breach(World, Norm, Content, standing, Breached, Condition, Sanctions, Finding)
    ).
judged(_, RuleSet, Norm, Content, Body, Finding) :-
    World = situation(RuleSet),
    event_kind(RuleSet, Content, Kind),
    body_applies(Body, Condition),
    sanctions_after(Body, 0, Sanctions),
    body_rewards(Body, Rewards),
    (   instances(World, Content, and(lit(Kind, Content), Condition), Instances),
        member(Content-Breached, Instances),
        breach(World, Norm, Content, standing, Breached, Condition, Sanctions, Finding)
    ;   rewarding(Content, Body, Agent),
        subjects(World, Agent, Body, Agents),
        member(Agent, Agents),
        satisfied(World, Condition, Applies),
        satisfied(World, not(lit(Kind, Content)), Refrained),
        both(Applies, Refrained, Formula),
        found(World, complied, Norm, Content, standing, Formula, Condition, Rewards, Finding)
    ).

% Agent can be said to comply with the prohibition of Content.
rewarding(Content, Body, Agent) :-
    \+ body_if(Body, true),
    body_applies(Body, Applies),
    arg(1, Content, Agent),
    term_variables(Content, Variables),
    \+ ( member(Variable, Variables), Variable \== Agent, holds_variable(Applies, Variable) ).

% Everyone in the scene, and anyone else whom the conditions name.
subjects(World, Agent, Body, Agents) :-
    arg(1, World, RuleSet),
    body_if(Body, If),
    body_applies(Body, Applies),
    findall(Agent,
            (   nonvar(Agent)
            ;   world_agent(World, Agent, _)
            ;   surely_bound(If, Bound),
                holds_variable(Bound, Agent),
                bearers(RuleSet, Agent, Applies, Bearers),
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
