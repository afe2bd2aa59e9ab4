:- module(normas_language,
          [ reserved/2, statement_form/2, option_form/3, opposes/2,
            allowed_builtin/2, allowed_function/2, built_in_event/1 ]).

/** <module> The language's own names, and the allow-lists */

:- use_module(library(lists)).

%!  statement_form(?Name, ?Usage) is nondet.
%   Name is a statement of the language, written as Usage shows.
statement_form(action,    'action(Head, Sentence) or action(Head, Sentence, Traits)').
statement_form(fact,      'fact(Head, Sentence) or fact(Head, Sentence, Traits)').
statement_form(norm,      'norm(Id, Deontic) or norm(Id, Deontic, [Option, ...])').
statement_form(overrides, 'overrides(Id1, Id2)').
statement_form(counts_as, 'counts_as(Event, Event2) or counts_as(Event, Event2, [if(Cond)])').
statement_form(starts,    'starts(Event, Fact) or starts(Event, Fact, [Option, ...])').
statement_form(stops,     'stops(Event, Fact) or stops(Event, Fact, [if(Cond)])').
statement_form(example,   'example(Name, Given, Expected)').

%!  reserved(+Name, +Arity) is semidet.
%   Name/Arity can be neither declared nor defined.
reserved(Name, Arity) :-
    (   statement_form(Name, _)
    ->  true
    ;   memberchk(Name,
                  [enact, repeal, violated, fulfilled, now, agent, start, stop, tick, unknown])
    ->  true
    ;   memberchk(Name/Arity,
                  [ forbidden/1, permitted/1, obliged/1, exempt/1, include/1, holds/1,
                    excused/2, conflict/2, lapsed/2, undetermined/2, complied/2,
                    (',')/2, (;)/2, ('|')/2, (->)/2, (*->)/2, (\+)/1, (:)/2, (:-)/1, (:-)/2,
                    (-->)/2, (=>)/2, (=)/2, '[|]'/2, {}/1, true/0, fail/0, false/0, !/0,
                    end_of_file/0
                  ])
    ).

%!  built_in_event(?Event) is nondet.
%   Event needs no declaration. Its first argument is a norm's id.
built_in_event(enact(_)).
built_in_event(repeal(_)).
built_in_event(violated(_, _)).
built_in_event(violated(_, _, _)).
built_in_event(fulfilled(_, _)).
built_in_event(fulfilled(_, _, _)).

%!  option_form(?Option, ?Owners, ?Times) is nondet.
%   Option may stand `once` or `many` times on the statements in Owners.
option_form(if(_),       [forbidden, permitted, obliged, exempt, counts_as, starts, stops], once).
option_form(unless(_),   [forbidden, permitted, obliged, exempt], many).
option_form(on(_),       [obliged], once).
option_form(within(_),   [obliged], once).
option_form(by(_),       [obliged], once).
option_form(such_that(_), [obliged], once).
option_form(sanction(_), [forbidden, obliged], many).
option_form(ladder(_, _), [forbidden, obliged], once).
option_form(reward(_),   [forbidden, obliged], many).
option_form(rank(_),     [forbidden, permitted, obliged, exempt], once).
option_form(dormant,     [forbidden, permitted, obliged, exempt], once).
option_form(text(_),     [forbidden, permitted, obliged, exempt], once).
option_form(source(_),   [forbidden, permitted, obliged, exempt], once).
option_form(superseded_by(_), [obliged], once).
option_form(for(_),      [starts], once).

%!  opposes(?Modality1, ?Modality2) is nondet.
%   Norms of these modalities oppose each other on the same content.
opposes(forbidden, permitted).
opposes(forbidden, obliged).
opposes(permitted, forbidden).
opposes(obliged, forbidden).
opposes(obliged, exempt).
opposes(exempt, obliged).

%!  allowed_builtin(?Indicator, ?Role) is nondet.
%   A condition may call Indicator. A `test` binds nothing, and a `relation` may.
allowed_builtin(Indicator, test) :-
    member(Indicator,
           [ (\=)/2, (==)/2, (\==)/2, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2,
             var/1, nonvar/1, atom/1, number/1, integer/1, float/1, atomic/1, compound/1,
             is_list/1, ground/1, is_set/1
           ]).
allowed_builtin(Indicator, relation) :-
    member(Indicator,
           [ (=)/2, compare/3, succ/2, plus/3, between/3,
             member/2, memberchk/2, append/2, append/3, length/2, nth0/3, nth1/3, last/2,
             reverse/2, sort/2, sort/4, msort/2, keysort/2, max_member/2, min_member/2,
             list_to_set/2, subtract/3, intersection/3, union/3, subset/2, select/3,
             selectchk/3, delete/3, permutation/2, numlist/3, flatten/2, nextto/3,
             pairs_keys/2, pairs_values/2, pairs_keys_values/3,
             atom_length/2, atom_number/2, sub_atom/5, downcase_atom/2, upcase_atom/2
           ]).

%!  allowed_function(?Indicator, ?Growth) is nondet.
%   Arithmetic may use Indicator. Growth is `fast` if it can build a huge integer.
allowed_function(Indicator, fast) :-
    member(Indicator, [(*)/2, (**)/2, (^)/2, (<<)/2, (>>)/2]).
allowed_function(Indicator, slow) :-
    member(Indicator,
           [ (+)/2, (-)/2, (-)/1, (+)/1, (/)/2, (//)/2, (mod)/2, (rem)/2, (div)/2,
             min/2, max/2, abs/1, sign/1, gcd/2, round/1, truncate/1, floor/1, ceiling/1,
             integer/1, float/1, sqrt/1, exp/1, log/1, log/2, log2/1, sin/1, cos/1, tan/1,
             asin/1, acos/1, atan/1, atan/2, atan2/2, (/\)/2, (\/)/2, (xor)/2,
             pi/0, e/0, inf/0
           ]).
