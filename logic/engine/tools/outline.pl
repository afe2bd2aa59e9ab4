:- module(normas_outline, [ outline/2 ]).

/** <module> A rule set's norms, effects and constitutive rules, as data for Python */

:- use_module('../compile/analysis').
:- use_module('../compile/book').

%!  outline(+Book, -Rules) is det.
%   Each of Rules is
%   rule(Statement, Id, Place, Head, Trigger, Lasts, Sanctions, Rewards, Reads, Foreign).
%   Head is a norm's content, or what the rule starts, stops or derives. Lasts is true if
%   the rule can still bear on a later step. Reads are the terms in its conditions and
%   their helpers, with now(_), agent(_) and `aggregate` among them. Id and Trigger may be [].
%   Foreign are those of Reads and Trigger that may be about someone other than Head's agent.
%
%   ```
%   ?- load_book(["action(a(X), \"{X}\"). norm(n, forbidden(a(_)))."], B), outline(B, Rules).
%   Rules = [rule(forbidden, n, 0:1, a(_), [], false, [], [], [], [])].
%   ```
outline(Book, Rules) :-
    findall(Rule, rule(Book, Rule), Rules).

rule(Book, rule(Modality, Id, Place, Content, Trigger, Lasts, Sanctions, Rewards, Reads, Foreign)) :-
    Book:norm(Id, Modality, _, Content, body(On, If, Unless, Within, By, Sanctions, Rewards)),
    Book:about(Id, Place, _, _, _, _),
    (   On = lit(event, Trigger) -> true ; Trigger = [] ),
    (   Within == 0 -> Lasts = false ; Lasts = true ),
    read_terms(Book, and(If, and(Unless, By)), Reads),
    foreign_terms(Book, Content, and(On, and(If, and(Unless, By))), Foreign).
rule(Book, rule(Statement, [], Place, Fact, Event, true, [], [], Reads, Foreign)) :-
    Book:effect(Event, Change, If, Place),
    (   Change = start(Fact, _) -> Statement = starts ; Change = stop(Fact), Statement = stops ),
    read_terms(Book, If, Reads),
    foreign_terms(Book, Fact, and(lit(event, Event), If), Foreign).
rule(Book, rule(counts_as, [], Place, Derived, Event, false, [], [], Reads, Foreign)) :-
    Book:derives(Event, Derived, If, Place),
    read_terms(Book, If, Reads),
    foreign_terms(Book, Derived, and(lit(event, Event), If), Foreign).

read_terms(Book, Goal, Terms) :-
    findall(Frozen, ( read_term_in(Book, Goal, Term), frozen_copy(Term, Frozen) ), Found),
    sort(Found, Terms).

foreign_terms(Book, Head, Goal, Terms) :-
    findall(Frozen,
            ( read_term_in(Book, Goal, Term), \+ same_agent(Head, Term), frozen_copy(Term, Frozen) ),
            Found),
    sort(Found, Terms).

read_term_in(Book, Goal, Term) :-
    reads(Book, Goal, Leaf),
    (   Leaf = lit(_, Term) -> true ; Term = Leaf ).

same_agent(Head, Term) :-
    compound(Head),
    compound(Term),
    arg(1, Head, Agent),
    arg(1, Term, First),
    Agent == First.
