:- module(normas_agenda, [ schedule/2, next_wake/2, woken/2 ]).

/** <module> The steps at which something is due

A 64-way radix tree in wake(Bucket, Level), so that finding the next such
step costs the same however many there are, and however far apart.
*/

top_level(11).

%!  schedule(+RuleSet, +Step) is det.
%   Step must run even if it has no input. One that no run can reach is dropped.
schedule(RuleSet, Step) :-
    (   integer(Step), Step < 2**63 -> mark(RuleSet, Step, 0) ; true ).

mark(RuleSet, Bucket, Level) :-
    (   ( top_level(Level) ; RuleSet:wake(Bucket, Level) )
    ->  true
    ;   assertz(RuleSet:wake(Bucket, Level)),
        Parent is Bucket >> 6,
        Above is Level + 1,
        mark(RuleSet, Parent, Above)
    ).

%!  next_wake(+RuleSet, -Step) is semidet.
%   Step is the earliest scheduled step.
next_wake(RuleSet, Step) :-
    top_level(Top),
    once(earliest(RuleSet, 0, Top, Step)).

earliest(_, Step, 0, Step) :- !.
earliest(RuleSet, Bucket, Level, Step) :-
    Below is Level - 1,
    First is Bucket << 6,
    Last is First + 63,
    (   between(First, Last, Child),
        RuleSet:wake(Child, Below),
        earliest(RuleSet, Child, Below, Step)
    ;   retractall(RuleSet:wake(Bucket, Level)),
        fail
    ).

%!  woken(+RuleSet, +Step) is det.
%   Step has run. Searching now and then drops the branches that have emptied.
woken(RuleSet, Step) :-
    (   retract(RuleSet:wake(Step, 0)), Step /\ 63 =:= 63
    ->  ignore(next_wake(RuleSet, _))
    ;   true
    ).
