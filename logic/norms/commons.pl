% A fishery's quota. The sanction grows each time that a fisher is caught, and is forgiven in time.

action(harvest(Who, Tons), "{Who} caught {Tons} tons of fish.", [Tons: number]).
action(book(Who),          "{Who} was booked for overfishing.", [internal]).
fact(agreed_quota(Tons),   "The quota has been set at {Tons} tons.", [Tons: number, internal]).
fact(booked_once(Who),     "{Who} has been booked lately.", [internal]).
fact(booked_twice(Who),    "{Who} has been booked twice lately.", [internal]).

allowance(Tons) :- ( agreed_quota(Agreed) -> Tons = Agreed ; Tons = 4 ).

fine_per_ton(A, Rate) :-
    (   booked_twice(A) -> Rate = 8
    ;   booked_once(A)  -> Rate = 3
    ;   Rate = 0.5
    ).

starts(book(A), booked_once(A),  [for(30)]).
starts(book(A), booked_twice(A), [if(booked_once(A)), for(30)]).

norm(keep_to_quota, forbidden(harvest(A, Tons)),
     [if((allowance(Quota), Tons > Quota, fine_per_ton(A, Rate), Fine is Rate * (Tons - Quota))),
      sanction(fine(Fine)), text("Catch no more than the quota.")]).

example("the quota itself", [harvest(ann, 4)], []).
example("an agreed quota", [agreed_quota(3), harvest(ann, 4)], [violated(keep_to_quota, ann)]).
example("only being caught raises the fine, and not for ever",
        [1: harvest(ann, 6), 2: harvest(ann, 6), 3: book(ann), 4: harvest(ann, 6), 5: book(ann),
         6: harvest(ann, 6), 40: harvest(ann, 6)],
        [1: violated(keep_to_quota, ann), 2: violated(keep_to_quota, ann), 2: sanction(ann, fine(1.0)),
         4: violated(keep_to_quota, ann), 4: sanction(ann, fine(6)),
         6: violated(keep_to_quota, ann), 6: sanction(ann, fine(16)),
         40: violated(keep_to_quota, ann), 40: sanction(ann, fine(1.0))]).
