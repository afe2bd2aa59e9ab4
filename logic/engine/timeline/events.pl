:- module(normas_events, [ gather_events/4, store_events/4, react/5 ]).

/** <module> A step's events, in groups of one shape

A group is Key-Events, where Key comes from event_key/2. Rules run over whole
groups, so a norm about other events costs nothing.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/limits').
:- use_module('../compile/emitter').
:- use_module('../compile/rule_set').

max_derived(1_000_000).

%!  gather_events(+RuleSet, +Given, +Echoes, -Groups) is det.
%   Groups hold the caller's groups and the Echoes, closed under counts_as.
gather_events(RuleSet, Given, Echoes, Groups) :-
    partition(echo_group, Given, Mixed, Plain),
    pairs_values(Mixed, Lists),
    append([Echoes|Lists], AllEchoes),
    grouped(AllEchoes, EchoGroups),
    append(Plain, EchoGroups, Base),
    (   \+ RuleSet:derives(_, _, _, _)
    ->  Groups = Base
    ;   setup_call_cleanup(trie_new(Seen),
                           derive(RuleSet, Base, Seen, 0, Derived),
                           trie_destroy(Seen)),
        grouped(Derived, More),
        append(Base, More, Unmerged),
        merged(Unmerged, Groups)
    ).

echo_group(Key-_) :-
    functor(Key, Name, _),
    ( Name == violated ; Name == fulfilled ),
    !.

grouped(Events, Groups) :-
    map_list_to_pairs(frozen_key, Events, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Frozen),
    maplist(thawed, Frozen, Groups).

frozen_key(Event, Key) :-
    event_key(Event, Key),
    numbervars(Key, 0, _).

merged(Groups, Merged) :-
    findall(Frozen-Index, ( nth1(Index, Groups, Key-_), frozen_copy(Key, Frozen) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByKey),
    maplist(merge_group(Groups), ByKey, Merged).

merge_group(Groups, Frozen-Indexes, Key-Events) :-
    thawed(Frozen, Key),
    maplist(group_events(Groups), Indexes, Lists),
    append(Lists, Events).

group_events(Groups, Index, Events) :-
    nth1(Index, Groups, _-Events).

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
    append(New, Rest, Derived).

%!  react(+RuleSet, +Phase, +Groups, +Seen, -Results) is det.
%   Run the rules of Phase that are in force. Results are Rule-Items pairs.
%   Seen is `all`, or a trie of the items to leave out, which grows.
react(RuleSet, Phase, Groups, Seen, Results) :-
    foldl(react_to(RuleSet, Phase, Seen), Groups, Results, []).

react_to(RuleSet, Phase, Seen, Key-Events, Results, Rest) :-
    findall(Rule,
            ( RuleSet:reaction(Key, Phase, Rule), arg(1, Rule, Id), \+ RuleSet:off(Id) ),
            Rules),
    foldl(run_rule(RuleSet, Seen, Events), Rules, Results, Rest).

run_rule(RuleSet, Seen, Events, Rule, [Rule-Items|Rest], Rest) :-
    length(Events, Count),
    guarded(Rule, Count, RuleSet:scan(Rule, Events, Found)),
    (   Seen == all -> Items = Found ; include(unseen(Seen), Found, Items) ).

unseen(Seen, Item) :-
    trie_insert(Seen, Item, true).

%!  store_events(+RuleSet, +Old, +Groups, -New) is det.
%   Replace the Old stored events by those in Groups that some condition reads.
store_events(RuleSet, Old, Groups, New) :-
    forall(( member(Event, Old), RuleSet:stored(Event, Stored) ), retract(RuleSet:Stored)),
    findall(Event,
            ( member(Key-Events, Groups), \+ \+ RuleSet:recorded_event(Key), member(Event, Events)
            ),
            Unsorted),
    sort(Unsorted, New),
    forall(( member(Event, New), RuleSet:stored(Event, Stored) ), assertz(RuleSet:Stored)).
