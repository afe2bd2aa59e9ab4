:- module(normas_events, [ gather_events/4, store_events/5, react/5 ]).

/** <module> A turn's events

Rules run over the whole groups of groups.pl, so a norm about other events costs nothing.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/limits').
:- use_module(groups).

max_derived(1_000_000).

%!  gather_events(+RuleSet, +Given, +Echoes, -Groups) is det.
%   Groups hold the Given groups and those of the Echoes, closed under counts_as.
gather_events(RuleSet, Given, Echoes, Groups) :-
    (   Echoes == [], \+ has_echoes(Given)
    ->  Base = Given
    ;   foldl(by_norm, Given, Unmerged, Echoes),
        merged_groups(Unmerged, Base)
    ),
    (   member(Key-_, Base), \+ \+ RuleSet:reaction(Key, derive, _)
    ->  setup_call_cleanup(trie_new(Seen),
                           derive(RuleSet, Base, Seen, 0, Derived),
                           trie_destroy(Seen)),
        append(Base, Derived, All),
        merged_groups(All, Groups)
    ;   Groups = Base
    ).

has_echoes([Key-_|Groups]) :-
    (   echo_key(Key) -> true ; has_echoes(Groups) ).

echo_key(Key) :-
    functor(Key, Name, _),
    ( Name == violated -> true ; Name == fulfilled ).

% The caller's echoes come in one group, whatever their norms.
by_norm(Key-Events, Groups, Rest) :-
    (   echo_key(Key) -> grouped(Events, Some) ; Some = [Key-Events] ),
    append(Some, Rest, Groups).

derive(_, [], _, _, []) :- !.
derive(RuleSet, Groups, Seen, Depth, Derived) :-
    react(RuleSet, derive, Groups, Seen, Results),
    pairs_values(Results, Lists),
    append(Lists, New),
    trie_property(Seen, value_count(Count)),
    max_derived(Most),
    (   ( Depth > 10_000 ; Depth > 20, Count > Most ), member(Rule-[_|_], Results)
    ->  throw(rule_error(Rule, 'it goes on deriving new events for ever'))
    ;   true
    ),
    grouped(New, Next),
    Deeper is Depth + 1,
    derive(RuleSet, Next, Seen, Deeper, Rest),
    append(Next, Rest, Derived).

%!  react(+RuleSet, +Phase, +Groups, +Seen, -Results) is det.
%   Run the rules of Phase that are in force. Results are Rule-Items pairs.
%   Seen is `all`, or a trie of the items to leave out, which grows.
react(RuleSet, Phase, Groups, Seen, Results) :-
    reactions(Groups, RuleSet, Phase, Seen, Results).

reactions([], _, _, _, []).
reactions([Key-Events|Groups], RuleSet, Phase, Seen, Results) :-
    (   \+ RuleSet:reaction(Key, Phase, _)
    ->  Results = Rest
    ;   findall(Rule, reacting(RuleSet, Key, Phase, Rule), Rules),
        foldl(run_rule(RuleSet, Seen, Events), Rules, Results, Rest)
    ),
    reactions(Groups, RuleSet, Phase, Seen, Rest).

reacting(RuleSet, Key, Phase, Rule) :-
    RuleSet:reaction(Key, Phase, Rule),
    arg(1, Rule, Id),
    \+ RuleSet:off(Id).

run_rule(RuleSet, Seen, Events, Rule, [Rule-Items|Rest], Rest) :-
    length(Events, Count),
    guarded(Rule, Count, RuleSet:scan(Rule, Events, Found)),
    (   Seen == all -> Items = Found ; include(unseen(Seen), Found, Items) ).

unseen(Seen, Item) :-
    trie_insert(Seen, Item, true).

%!  store_events(+RuleSet, +Old, +Groups, -New, -Leaves) is det.
%   Replace the Old stored events by those in Groups that some condition reads. Old and New are
%   Key-Leaves pairs, and Leaves stand for all that came or went.
store_events(RuleSet, Old, Groups, New, Leaves) :-
    (   RuleSet:recorded_event(_)
    ->  maplist(forget_group(RuleSet), Old),
        convlist(store_group(RuleSet), Groups, New),
        append(Old, New, Both),
        pairs_values(Both, Lists),
        append(Lists, Leaves)
    ;   New = [], Leaves = []
    ).

forget_group(RuleSet, Key-_) :-
    once(RuleSet:stored(Key, Stored)),
    retractall(RuleSet:Stored).

store_group(RuleSet, Key-Events, Key-Leaves) :-
    \+ \+ RuleSet:recorded_event(Key),
    once(RuleSet:stored(Key, Stored)),
    sort(Events, InOrder),
    (   RuleSet:noticed(lit(event, Key), Leaf)
    ->  findall(Leaf, stored(Key, InOrder, RuleSet:Stored), Found),
        sort(Found, Leaves)
    ;   ( stored(Key, InOrder, RuleSet:Stored), fail ; Leaves = [] )
    ).

stored(Event, Events, Stored) :-
    member(Event, Events),
    assertz(Stored).
