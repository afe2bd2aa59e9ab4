:- module(normas_outcomes,
          [ blocks//4, kind_blocks//3, item_content/4, item_party/4, echo/3, ordered_terms/2, terms_for/2 ]).

/** <module> A timeline's outcomes, in blocks that share all but their content

A block is block(Norm, Kind, Terms, Items). An item is a duty or, for a
standing norm, a content. Terms are its sanctions or rewards, frozen.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../common/arithmetic').
:- use_module('../compile/book').
:- use_module('../common/defeat').
:- use_module('../common/limits').

%!  terms_for(?Kind, ?Which) is semidet.
%   An outcome of this Kind carries the norm's `sanction` or `reward` terms.
terms_for(violated, sanction).
terms_for(fulfilled, reward).
terms_for(complied, reward).

%!  blocks(+Book, +Norm, +Kind, +Items)// is det.
%   The blocks for Items. Defeat decides the kind of those that are `breached`.
blocks(_, _, _, []) --> !.
blocks(Book, Norm, breached, Items) -->
    !,
    (   { Book:contested(Norm) }
    ->  { length(Items, Count),
          guarded(norm(Norm), Count, map_list_to_pairs(breach_kind(Book, Norm), Items, Pairs)),
          keysort(Pairs, Sorted),
          group_pairs_by_key(Sorted, Groups)
        },
        foldl(kind_blocks(Book, Norm), Groups)
    ;   blocks(Book, Norm, violated, Items)
    ).
blocks(Book, Norm, Kind, Items) -->
    (   { \+ terms_for(Kind, _) }
    ->  [block(Norm, Kind, [], Items)]
    ;   { terms_for(Kind, Which), Book:fixed_terms(Norm, Which, Terms) }
    ->  [block(Norm, Kind, Terms, Items)]
    ;   { terms_for(Kind, Which),
          length(Items, Count),
          guarded(norm(Norm), Count, map_list_to_pairs(item_terms(Book, Norm, Which), Items, Pairs)),
          keysort(Pairs, Sorted),
          group_pairs_by_key(Sorted, Groups)
        },
        foldl(terms_block(Norm, Kind), Groups)
    ).

%!  kind_blocks(+Book, +Norm, +Group)// is det.
%   As blocks//4, for a Kind-Items pair.
kind_blocks(Book, Norm, Kind-Items) --> blocks(Book, Norm, Kind, Items).

terms_block(Norm, Kind, Terms-Items) --> [block(Norm, Kind, Terms, Items)].

breach_kind(Book, Norm, Item, Kind) :-
    item_party(Book, Norm, Item, Party),
    once(breach_outcome(live(Book), Party, Kind, 1)).

item_terms(Book, Norm, Which, Item, Terms) :-
    findall(Index-Computed,
            ( Book:terms(Norm, Which, Item, Index, Term),
              frozen_copy(Term, Frozen),
              computed(Frozen, Computed)
            ),
            Pairs),
    ordered_terms(Pairs, Terms).

%!  ordered_terms(+Pairs, -Terms) is det.
%   Terms are the distinct values of Index-Term Pairs, in the order of the options.
ordered_terms(Pairs, Terms) :-
    sort(Pairs, Sorted),
    pairs_values(Sorted, Values),
    list_to_set(Values, Terms).

%!  item_content(+Book, +Norm, +Item, -Content) is det.
%   Content is what the outcome for Item is about.
item_content(Book, Norm, Item, Content) :-
    (   Book:irregular(Norm)
    ->  thawed(Item, Duty),
        Book:duty(Duty, _, _, Content, _, _)
    ;   Book:duty(Item, Norm, _, Found, _, _)
    ->  Content = Found
    ;   Content = Item
    ).

%!  item_party(+Book, +Norm, +Item, -Party) is det.
%   Party stands for Item in defeat.pl.
item_party(Book, Norm, Item, party(Norm, Content)) :-
    item_content(Book, Norm, Item, Content).

%!  echo(+Book, +Block, ?Echo) is nondet.
%   Echo follows from an outcome in Block.
echo(Book, block(Norm, Kind, _, Items), Echo) :-
    ( Kind == violated ; Kind == fulfilled ),
    ( Echo =.. [Kind, Norm, Agent] ; Echo =.. [Kind, Norm, Agent, Content] ),
    member(Item, Items),
    item_content(Book, Norm, Item, Content),
    arg(1, Content, Agent),
    ground(Echo).
