:- module(normas_outcomes,
          [ blocks//4, kind_blocks//3, item_content/4, item_party/4, echoes/3, echo_key/3,
            terms_at_stake/5 ]).

/** <module> A timeline's outcomes, in blocks that share all but their content

A block is block(Norm, Kind, Terms, Items). An item is a duty or, for a
standing norm, a content. Terms are its sanctions or rewards, frozen.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/arithmetic').
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../common/sanctions').
:- use_module('../load/norm_body').
:- use_module('../situation/defeat').

%!  blocks(+RuleSet, +Norm, +Kind, +Items)// is det.
%   The blocks for the sorted Items. Defeat decides the kind of those that are `breached`.
blocks(_, _, _, []) --> !.
blocks(RuleSet, Norm, breached, Items) -->
    !,
    (   { RuleSet:contested(Norm) }
    ->  { length(Items, Count),
          guarded(norm(Norm), Count, map_list_to_pairs(breach_kind(RuleSet, Norm), Items, Pairs)),
          keysort(Pairs, Sorted),
          group_pairs_by_key(Sorted, Groups)
        },
        foldl(kind_blocks(RuleSet, Norm), Groups)
    ;   blocks(RuleSet, Norm, violated, Items)
    ).
blocks(RuleSet, Norm, Kind, Items) -->
    (   { \+ terms_for(Kind, _) }
    ->  [block(Norm, Kind, [], Items)]
    ;   { terms_for(Kind, Which), RuleSet:fixed_terms(Norm, Which, Terms) }
    ->  [block(Norm, Kind, Terms, Items)]
    ;   { terms_for(Kind, Which),
          length(Items, Count),
          guarded(norm(Norm), Count, by_terms(RuleSet, Norm, Which, Items, Groups))
        },
        foldl(terms_block(Norm, Kind), Groups)
    ).

%!  kind_blocks(+RuleSet, +Norm, +Group)// is det.
%   As blocks//4, for a Kind-Items pair.
kind_blocks(RuleSet, Norm, Kind-Items) --> blocks(RuleSet, Norm, Kind, Items).

terms_block(Norm, Kind, Terms-Lists) -->
    { Lists = [Items] -> true ; append(Lists, Mixed), msort(Mixed, Items) },
    [block(Norm, Kind, Terms, Items)].

breach_kind(RuleSet, Norm, Item, Kind) :-
    item_party(RuleSet, Norm, Item, Party),
    once(breach_outcome(live(RuleSet), Party, Kind, 1)).

% Many items have the same terms as written, and those are computed once.
by_terms(RuleSet, Norm, Which, Items, Groups) :-
    findall(Terms, written_terms(RuleSet, Norm, Which, Items, Terms), Solutions),
    with_solutions(Items, Solutions, Pairs),
    grouped_pairs(Pairs, AsWritten),
    maplist(computed_terms, AsWritten, Computed),
    grouped_pairs(Computed, Groups).

grouped_pairs(Pairs, Groups) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups).

% One findall/3 serves all items, with `end` after the solutions of each.
written_terms(RuleSet, Norm, Which, Items, Terms) :-
    member(Item, Items),
    ( RuleSet:terms(Norm, Which, Item, Terms) ; Terms = end ).

with_solutions([], [], []).
with_solutions([Item|Items], [First|Solutions], [Own-Item|Pairs]) :-
    up_to_end(First, Solutions, Own, Later),
    with_solutions(Items, Later, Pairs).

up_to_end(end, Later, [], Later).
up_to_end([Term|Terms], [Next|Solutions], [[Term|Terms]|Own], Later) :-
    up_to_end(Next, Solutions, Own, Later).

computed_terms(Solutions-Items, Terms-Items) :-
    findall(Index-Computed,
            ( member(Written, Solutions),
              nth1(Index, Written, Term),
              frozen_copy(Term, Frozen),
              computed(Frozen, Computed)
            ),
            Pairs),
    ordered_terms(Pairs, Terms).

%!  terms_at_stake(+RuleSet, +Norm, +Which, +Duty, -Terms) is det.
%   Terms are the sanctions or rewards of the open Duty. What only the act can bind stays a
%   variable, and a sum with no result stays as it is written until the duty is settled.
%   A ladder gives the rung that a breach would have had in the last turn.
terms_at_stake(RuleSet, Norm, Which, Duty, Terms) :-
    (   RuleSet:fixed_terms(Norm, Which, Terms)
    ->  true
    ;   thawed(Duty, Own),
        RuleSet:duty(Own, Norm, Identity, _, _, _),
        RuleSet:norm(Norm, _, _, _, Body),
        duty_identity(Body, Identity),
        (   Which == reward
        ->  body_rewards(Body, Written)
        ;   once(RuleSet:terms(Norm, sanction, Duty, Written))
        ),
        maplist(foreseen, Written, All),
        list_to_set(All, Terms)
    ).

foreseen(Written, Term) :-
    frozen_copy(Written, Frozen),
    catch(computed(Frozen, Term), error(_, _), Term = Frozen).

%!  item_content(+RuleSet, +Norm, +Item, -Content) is det.
%   Content is what the outcome for Item is about.
item_content(RuleSet, Norm, Item, Content) :-
    (   RuleSet:irregular(Norm)
    ->  thawed(Item, Duty),
        RuleSet:duty(Duty, _, _, Content, _, _)
    ;   RuleSet:duty(Item, Norm, _, Found, _, _)
    ->  Content = Found
    ;   Content = Item
    ).

%!  item_party(+RuleSet, +Norm, +Item, -Party) is det.
%   Party stands for Item in defeat.pl.
item_party(RuleSet, Norm, Item, party(Norm, Content)) :-
    item_content(RuleSet, Norm, Item, Content).

%!  echoes(+RuleSet, +Block, ?Group) is nondet.
%   Group is Key-Echoes, for each shape of echo that follows from the outcomes in Block.
echoes(RuleSet, block(Norm, Kind, _, Items), Key-Echoes) :-
    current_id(RuleSet, Norm, Id),
    echo_key(Id, Kind, Key),
    (   RuleSet:irregular(Norm)
    ->  maplist(item_content(RuleSet, Norm), Items, Rows), Row = Content
    ;   RuleSet:duty(Row, Norm, _, Content, _, _)
    ->  Rows = Items
    ;   Rows = Items, Row = Content
    ),
    (   functor(Key, _, 3) -> arg(3, Key, Whole) ; true ),
    arg(2, Key, Agent),
    findall(Key, echoed(Row, Rows, Content, Agent, Whole, Key), Echoes),
    Echoes \== [].

echoed(Row, Rows, Content, Agent, Whole, Echo) :-
    member(Row, Rows),
    arg(1, Content, Agent),
    Whole = Content,
    ground(Echo).

%!  echo_key(+Norm, +Kind, ?Key) is nondet.
%   An outcome of this Kind may have an echo of the shape Key.
echo_key(Norm, violated, violated(Norm, _)).
echo_key(Norm, violated, violated(Norm, _, _)).
echo_key(Norm, fulfilled, fulfilled(Norm, _)).
echo_key(Norm, fulfilled, fulfilled(Norm, _, _)).
