:- module(normas_outline, [ outline/2 ]).

/** <module> A rule set's norms, effects and constitutive rules, as data for Python */

:- use_module('../compile/analysis').
:- use_module('../compile/book').

%!  outline(+Book, -Rules) is det.
%   Each of Rules is rule(Statement, Id, Place, Head, Trigger, Lasts, Sanctions, Rewards, Reads).
%   Head is a norm's content, or what the rule starts, stops or derives. Lasts is true if
%   the rule can still bear on a later step. Reads are the terms in its conditions and
%   their helpers, with now(_), agent(_) and `aggregate` among them. Id and Trigger may be [].
%
%   ```
%   ?- load_book(["action(a(X), \"{X}\"). norm(n, forbidden(a(_)))."], B), outline(B, Rules).
%   Rules = [rule(forbidden, n, 0:1, a(_), [], false, [], [], [])].
%   ```
outline(Book, Rules) :-
    findall(Rule, rule(Book, Rule), Rules).

rule(Book, rule(Modality, Id, Place, Content, Trigger, Lasts, Sanctions, Rewards, Reads)) :-
    Book:norm(Id, Modality, _, Content, body(On, If, Unless, Within, By, Sanctions, Rewards)),
    Book:about(Id, Place, _, _, _, _),
    (   On = lit(event, Trigger) -> true ; Trigger = [] ),
    (   Within == 0 -> Lasts = false ; Lasts = true ),
    read_terms(Book, and(If, and(Unless, By)), Reads).
rule(Book, rule(Statement, [], Place, Fact, Event, true, [], [], Reads)) :-
    Book:effect(Event, Change, If, Place),
    (   Change = start(Fact, _) -> Statement = starts ; Change = stop(Fact), Statement = stops ),
    read_terms(Book, If, Reads).
rule(Book, rule(counts_as, [], Place, Derived, Event, false, [], [], Reads)) :-
    Book:derives(Event, Derived, If, Place),
    read_terms(Book, If, Reads).

read_terms(Book, Goal, Terms) :-
    findall(Frozen,
            ( reads(Book, Goal, Leaf),
              (   Leaf = lit(_, Term) -> true ; Term = Leaf ),
              frozen_copy(Term, Frozen)
            ),
            Found),
    sort(Found, Terms).
