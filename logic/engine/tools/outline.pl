:- module(normas_outline, [ outline/2 ]).

/** <module> A rule set's norms, effects and constitutive rules, as data for Python */

:- use_module(library(apply)).
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/norm_body').

%!  outline(+RuleSet, -Rules) is det.
%   Each of Rules is
%   rule(Statement, Id, Place, Head, Trigger, Lasts, Sanctions, Rewards, Reads).
%   Head is a norm's content, or what the rule starts, stops or derives. Lasts is true if
%   the rule can still bear on a later step. Id and Trigger may be [].
%   Reads is reads(All, Foreign, Closing). All are the terms in its conditions and their helpers,
%   with now(_), agent(_) and `aggregate`. Foreign are those, and Trigger, that may be about
%   someone other than Head's agent. Closing are those of `unless`, `by` and `such_that`.
%
%   ```
%   ?- load_rule_set(["action(a(X), \"{X}\"). norm(n, forbidden(a(_)))."], B), outline(B, Rules).
%   Rules = [rule(forbidden, n, 0:1, a(_), [], false, [], [], reads([], [], []))].
%   ```
outline(RuleSet, Rules) :-
    findall(Rule, rule(RuleSet, Rule), Rules).

rule(RuleSet, rule(Modality, Id, Place, Content, Trigger, Lasts, Sanctions, Rewards, Reads)) :-
    RuleSet:norm(Norm, Modality, _, Content, Body),
    RuleSet:norm_place(Norm, Place),
    current_id(RuleSet, Norm, Id),
    body_sanctions(Body, Sanctions),
    body_rewards(Body, Rewards),
    (   body_on(Body, lit(event, Trigger)) -> true ; Trigger = [] ),
    (   body_within(Body, Within), Within == 0 -> Lasts = false ; Lasts = true ),
    body_on(Body, On),
    body_applies(Body, Applies),
    body_by(Body, By),
    body_unless(Body, Unless),
    body_such_that(Body, SuchThat),
    Settling = and(By, SuchThat),
    read_terms(RuleSet, and(Applies, Settling), All),
    foreign_terms(RuleSet, Content, and(On, and(Applies, Settling)), Foreign),
    read_terms(RuleSet, and(Unless, Settling), Closing),
    Reads = reads(All, Foreign, Closing).
rule(RuleSet, rule(Statement, [], Place, Fact, Event, true, [], [], Reads)) :-
    RuleSet:effect(Event, Change, If, Place),
    (   Change = start(Fact, _) -> Statement = starts ; Change = stop(Fact), Statement = stops ),
    link_reads(RuleSet, Event, If, Fact, Reads).
rule(RuleSet, rule(counts_as, [], Place, Derived, Event, Lasts, [], [], Reads)) :-
    RuleSet:derives(Event, Derived, If, Place),
    (   RuleSet:conviction(Derived) -> Lasts = true ; Lasts = false ),
    link_reads(RuleSet, Event, If, Derived, Reads).

link_reads(RuleSet, Event, If, Head, reads(All, Foreign, [])) :-
    read_terms(RuleSet, If, All),
    foreign_terms(RuleSet, Head, and(lit(event, Event), If), Foreign).

read_terms(RuleSet, Goal, Terms) :-
    findall(Frozen, ( read_term_in(RuleSet, Goal, Term), frozen_copy(Term, Frozen) ), Found),
    sort(Found, Terms).

foreign_terms(RuleSet, Head, Goal, Terms) :-
    findall(Frozen,
            ( read_term_in(RuleSet, Goal, Term),
              \+ same_agent(RuleSet, Head, Term),
              frozen_copy(Term, Frozen)
            ),
            Found),
    sort(Found, Terms).

read_term_in(RuleSet, Goal, Term) :-
    reads(RuleSet, Goal, Leaf),
    Leaf \== lit(fact, 'convictions are given'),
    (   Leaf = lit(_, Term) -> true ; Term = Leaf ).

same_agent(RuleSet, Head, Term) :-
    maplist(agent_of(RuleSet), [Head, Term], [Agent, About]),
    Agent == About.
