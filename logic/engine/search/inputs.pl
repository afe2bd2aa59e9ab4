:- module(normas_search_inputs, [ open_inputs/3, enter_inputs/5, smallest_input/3 ]).

/** <module> The inputs that a search may give, each as a variable of the formulas

Inputs come in groups, of which at most one term is so at a time. A group is a list of
[Term, Cost]. Of two cases the cheaper is the smaller.
*/

:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module('../common/language').
:- use_module('../common/rule_set').
:- use_module('../situation/formula').
:- use_module('../situation/situation').
:- use_module('../situation/world').
:- use_module(smallest).

%!  open_inputs(+RuleSet, +Groups, -Inputs) is det.
%   Start the formulas afresh. Inputs is inputs(Pairs, Costs), with Term-Formula Pairs.
open_inputs(RuleSet, Groups, inputs(Pairs, Costs)) :-
    maplist(as_doubt, Groups, Doubts),
    enter_situation(RuleSet, given([], Doubts, []), _),
    keep_formulas_small,
    findall(Term-Formula, doubt(_, Term, Formula), Pairs),
    findall(Order-Cost,
            ( nth0(Index, Groups, Group),
              member([Term, Cost], Group),
              doubt(Index, Term, Formula),
              own_variable(Formula, Order)
            ),
            Priced),
    list_to_assoc(Priced, Costs).

as_doubt(Group, choice(Alternatives, false)) :-
    findall(Term-none, member([Term, _], Group), Alternatives).

% An alternative's formula denies the variables of those before it, and affirms its own.
own_variable(Formula, Order) :-
    node(Formula, Top, Low, _),
    (   Low == 0 -> Order = Top ; own_variable(Low, Order) ).

%!  enter_inputs(+RuleSet, +Pairs, +Known, +Agents, -Events) is det.
%   Make the world of the Term-Formula Pairs, and of Known terms. As in an example, whoever is
%   the first argument of one of the Pairs is in it, beside Agents.
enter_inputs(RuleSet, Pairs, Known, Agents, Events) :-
    clear_world,
    findall(Term-Formula, ( member(Term-Formula, Pairs) ; member(Term, Known), Formula = 1 ), All),
    merged(All, Merged),
    include(is_kind(RuleSet, fact), Merged, Facts),
    include(is_kind(RuleSet, event), Merged, Events),
    set_possible(fact, Facts),
    findall(Agent-Formula,
            (   member(Agent, Agents), Formula = 1
            ;   member(Term-Formula, Pairs),
                compound(Term),
                \+ built_in_event(RuleSet, Term),
                event_kind(RuleSet, Term, _),
                arg(1, Term, Agent)
            ),
            Present),
    merged(Present, Cast),
    set_cast(Cast).

is_kind(RuleSet, Kind, Term-_) :-
    event_kind(RuleSet, Term, Kind).

%!  smallest_input(+Inputs, +Formula, -Case) is det.
%   Case is the cheapest list of terms that makes Formula true, `none` or `unsure`.
smallest_input(inputs(Pairs, Costs), Formula, Case) :-
    smallest(Formula, Costs, Result),
    (   Result = true_at(Orders)
    ->  findall(Term, ( member(Term-Where, Pairs), true_under(Orders, Where) ), Case)
    ;   Case = Result
    ).
