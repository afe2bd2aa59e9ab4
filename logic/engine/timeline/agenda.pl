:- module(normas_agenda, [ schedule/2, next_wake/2, woken/2 ]).

/** <module> The steps at which something is due

A 64-way radix tree in wake(Bucket, Level), so that finding the next such
step costs the same however many there are, and however far apart.
*/

top_level(11).

%!  schedule(+Book, +Step) is det.
%   Step must run even if it has no input. One that no run can reach is dropped.
schedule(Book, Step) :-
    (   integer(Step), Step < 2**63 -> mark(Book, Step, 0) ; true ).

mark(Book, Bucket, Level) :-
    (   ( top_level(Level) ; Book:wake(Bucket, Level) )
    ->  true
    ;   assertz(Book:wake(Bucket, Level)),
        Parent is Bucket >> 6,
        Above is Level + 1,
        mark(Book, Parent, Above)
    ).

%!  next_wake(+Book, -Step) is semidet.
%   Step is the earliest scheduled step.
next_wake(Book, Step) :-
    top_level(Top),
    once(earliest(Book, 0, Top, Step)).

earliest(_, Step, 0, Step) :- !.
earliest(Book, Bucket, Level, Step) :-
    Below is Level - 1,
    First is Bucket << 6,
    Last is First + 63,
    (   between(First, Last, Child),
        Book:wake(Child, Below),
        earliest(Book, Child, Below, Step)
    ;   retractall(Book:wake(Bucket, Level)),
        fail
    ).

%!  woken(+Book, +Step) is det.
%   Step has run. Searching now and then drops the branches that have emptied.
woken(Book, Step) :-
    (   retract(Book:wake(Step, 0)), Step /\ 63 =:= 63
    ->  ignore(next_wake(Book, _))
    ;   true
    ).
