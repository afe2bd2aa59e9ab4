:- module(normas_outline, [ outline/2 ]).

/** <module> A rule set's norms, effects and constitutive rules, as data for Python */

:- use_module('../compile/analysis').
:- use_module('../compile/norm_body').
:- use_module('../compile/rule_set').

%!  outline(+RuleSet, -Rules) is det.
%   Each of Rules is
%   rule(Statement, Id, Place, Head, Trigger, Lasts, Sanctions, Rewards, Reads, Foreign).
%   Head is a norm's content, or what the rule starts, stops or derives. Lasts is true if
%   the rule can still bear on a later step. Reads are the terms in its conditions and
%   their helpers, with now(_), agent(_) and `aggregate` among them. Id and Trigger may be [].
%   Foreign are those of Reads and Trigger that may be about someone other than Head's agent.
%
%   ```
%   ?- load_rule_set(["action(a(X), \"{X}\"). norm(n, forbidden(a(_)))."], B), outline(B, Rules).
%   Rules = [rule(forbidden, n, 0:1, a(_), [], false, [], [], [], [])].
%   ```
outline(RuleSet, Rules) :-
    findall(Rule, rule(RuleSet, Rule), Rules).

rule(RuleSet,
     rule(Modality, Id, Place, Content, Trigger, Lasts, Sanctions, Rewards, Reads, Foreign)) :-
    RuleSet:norm(Id, Modality, _, Content, Body),
    RuleSet:norm_place(Id, Place),
    body_sanctions(Body, Sanctions),
    body_rewards(Body, Rewards),
    (   body_on(Body, lit(event, Trigger)) -> true ; Trigger = [] ),
    (   body_within(Body, Within), Within == 0 -> Lasts = false ; Lasts = true ),
    body_on(Body, On),
    body_applies(Body, Applies),
    body_by(Body, By),
    read_terms(RuleSet, and(Applies, By), Reads),
    foreign_terms(RuleSet, Content, and(On, and(Applies, By)), Foreign).
rule(RuleSet, rule(Statement, [], Place, Fact, Event, true, [], [], Reads, Foreign)) :-
    RuleSet:effect(Event, Change, If, Place),
    (   Change = start(Fact, _) -> Statement = starts ; Change = stop(Fact), Statement = stops ),
    read_terms(RuleSet, If, Reads),
    foreign_terms(RuleSet, Fact, and(lit(event, Event), If), Foreign).
rule(RuleSet, rule(counts_as, [], Place, Derived, Event, false, [], [], Reads, Foreign)) :-
    RuleSet:derives(Event, Derived, If, Place),
    read_terms(RuleSet, If, Reads),
    foreign_terms(RuleSet, Derived, and(lit(event, Event), If), Foreign).

read_terms(RuleSet, Goal, Terms) :-
    findall(Frozen, ( read_term_in(RuleSet, Goal, Term), frozen_copy(Term, Frozen) ), Found),
    sort(Found, Terms).

foreign_terms(RuleSet, Head, Goal, Terms) :-
    findall(Frozen,
            ( read_term_in(RuleSet, Goal, Term),
              \+ same_agent(Head, Term),
              frozen_copy(Term, Frozen)
            ),
            Found),
    sort(Found, Terms).

read_term_in(RuleSet, Goal, Term) :-
    reads(RuleSet, Goal, Leaf),
    (   Leaf = lit(_, Term) -> true ; Term = Leaf ).

same_agent(Head, Term) :-
    compound(Head),
    compound(Term),
    arg(1, Head, Agent),
    arg(1, Term, First),
    Agent == First.
