:- module(normas_sanctions, [ terms_for/2, ordered_terms/2 ]).

/** <module> Which sanctions or rewards an outcome carries, and in what order */

:- use_module(library(lists)).
:- use_module(library(pairs)).

%!  terms_for(?Kind, ?Which) is semidet.
%   An outcome of this Kind carries the norm's `sanction` or `reward` terms.
terms_for(violated, sanction).
terms_for(fulfilled, reward).
terms_for(complied, reward).

%!  ordered_terms(+Pairs, -Terms) is det.
%   Terms are the distinct values of Index-Term Pairs, in the order of the options.
ordered_terms(Pairs, Terms) :-
    sort(Pairs, Sorted),
    pairs_values(Sorted, Values),
    list_to_set(Values, Terms).
