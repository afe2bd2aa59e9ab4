% What a passenger pays for a ticket and bags, after American Airlines' fees of February 2024 as
% RuleArena gives them (Zhou et al., arXiv 2412.08972). The sections follow the policy's.
%
% It covers flights with one end in the United States, Puerto Rico or the Virgin Islands, and
% passengers with no status or card. So each row of a table names only the other end.

:- about("Each scene describes an airline passenger's flight, cabin, ticket and bags.").

fact(cabin(Who, Class), "{Who} flies in {Class}.",
     [Class: one_of([basic_economy, main_cabin, main_plus, premium_economy, business, first])]).
fact(origin(Who, Place), "The city that {Who} flies from is in {Place}.",
     [Place: one_of([us, puerto_rico, us_virgin_islands, canada, mexico, cuba, haiti,
                      other_caribbean, panama, el_salvador,
                      other_central_america, colombia, ecuador, peru, guyana,
                      suriname, other_south_america, europe, israel, qatar,
                      india, china, japan, south_korea, hong_kong, australia,
                      new_zealand])]).
fact(destination(Who, Place), "The city that {Who} flies to is in {Place}.",
     [Place: one_of([us, puerto_rico, us_virgin_islands, canada, mexico, cuba, haiti,
                      other_caribbean, panama, el_salvador,
                      other_central_america, colombia, ecuador, peru, guyana,
                      suriname, other_south_america, europe, israel, qatar,
                      india, china, japan, south_korea, hong_kong, australia,
                      new_zealand])]).
fact(ticket(Who, Dollars), "{Who}'s ticket costs ${Dollars}.", [Dollars: number]).
fact(bag(Who, Item, Length, Width, Height, Pounds),
     "{Who}'s item {Item} is {Length} x {Width} x {Height} inches, and weighs {Pounds} lbs.",
     [Item: number, Length: number, Width: number, Height: number, Pounds: number,
      means("Each item that the passenger has, numbered from 1.")]).
action(pay(Who, Dollars), "{Who} paid ${Dollars} in all.", [Dollars: number, internal]).

norm(pay_in_full, forbidden(pay(A, Paid)),
     [if((total(A, Total), Paid < Total)), sanction(charge(Total - Paid)),
      text("Pay for the ticket, and the fees for each checked bag.")]).

norm(accepted_bags, forbidden(bag(A, Item, _, _, _, _)),
     [if((checked(A, Item), route(A, Route), \+ surcharge(A, Item, Route, 50, _))),
      text("A bag that is too heavy or too large for the route is not accepted.")]).

answer(total, Total) :- total(_, Total).

% Regions

region(Place, domestic) :- member(Place, [us, puerto_rico, us_virgin_islands]).
region(Place, caribbean) :- member(Place, [cuba, haiti, other_caribbean]).
region(Place, central_america) :- member(Place, [panama, el_salvador, other_central_america]).
region(Place, south_america) :-
    member(Place, [colombia, ecuador, peru, guyana, suriname, other_south_america]).
region(Place, transatlantic) :- member(Place, [europe, israel, qatar]).
region(Place, asia) :- member(Place, [india, china, japan, south_korea, hong_kong]).
region(Place, oceania) :- member(Place, [australia, new_zealand]).

route(A, to(Place))   :- origin(A, Home), region(Home, domestic), destination(A, Place).
route(A, from(Place)) :- destination(A, Home), region(Home, domestic), origin(A, Place),
                         \+ region(Place, domestic).

% A row of a table lists places, regions, or one direction. The first row that fits counts.
fits(Route, Row) :-
    member(Route, [to(Place), from(Place)]),
    member(Name, Row),
    ( Name == Route ; Name == Place ; region(Place, Name) ).

% Carry-on bags: one bag and one personal item, if they fit.

carry_on(A, Item)      :- aggregate_all(min(Each), within(A, Each, [9, 14, 22]), Item).
personal_item(A, Item) :- aggregate_all(min(Each), ( within(A, Each, [8, 14, 18]), \+ carry_on(A, Each) ), Item).

within(A, Item, [MostShort, MostMiddle, MostLong]) :-
    bag(A, Item, Length, Width, Height, _),
    msort([Length, Width, Height], [Short, Middle, Long]),
    Short =< MostShort, Middle =< MostMiddle, Long =< MostLong.

checked(A, Item) :- bag(A, Item, _, _, _, _), \+ carry_on(A, Item), \+ personal_item(A, Item).

% Checked bags. Where a table has a dash for Premium Economy, the bag is complimentary.

%       bag  other end of the flight                       Basic Main Premium Business First
bag_fees(1, [domestic],                                     [ 40,  40,   0,   0,   0]).
bag_fees(1, [to(cuba)],                                     [ 35,   0,   0,   0,   0]).
bag_fees(1, [from(cuba)],                                   [  0,   0,   0,   0,   0]).
bag_fees(1, [haiti, el_salvador],                           [ 35,   0,   0,   0,   0]).
bag_fees(1, [panama, colombia, ecuador, peru],              [ 45,   0,   0,   0,   0]).
bag_fees(1, [canada, mexico, caribbean, central_america],   [ 35,  35,   0,   0,   0]).
bag_fees(1, [guyana, suriname],                             [ 35,  35,   0,   0,   0]).
bag_fees(1, [south_america],                                [ 60,   0,   0,   0,   0]).
bag_fees(1, [transatlantic, asia, oceania],                 [ 75,   0,   0,   0,   0]).

bag_fees(2, [haiti],                                        [ 65,  65,   0,   0,   0]).
bag_fees(2, [to(cuba)],                                     [150, 150,   0,   0,   0]).
bag_fees(2, [from(cuba)],                                   [  0,   0,   0,   0,   0]).
bag_fees(2, [panama],                                       [100, 100,   0,   0,   0]).
bag_fees(2, [domestic, canada, mexico, caribbean],          [ 45,  45,   0,   0,   0]).
bag_fees(2, [central_america, guyana, suriname],            [ 45,  45,   0,   0,   0]).
bag_fees(2, [south_america, transatlantic, asia, oceania],  [100, 100,   0,   0,   0]).

bag_fees(3, [domestic, canada],                             [150, 150, 150, 150, 150]).
bag_fees(3, [mexico, caribbean, central_america],           [200, 200, 200, 200,   0]).
bag_fees(3, [south_america, transatlantic, asia, oceania],  [200, 200, 200, 200,   0]).

column(basic_economy, 1).
column(main_cabin, 2).
column(main_plus, 2).
column(premium_economy, 3).
column(business, 4).
column(first, 5).

listed_fee(Class, Route, Nth, Fee) :-
    (   bag_fees(Nth, Row, Fees), fits(Route, Row)
    ->  column(Class, Column), nth1(Column, Fees, Fee)
    ;   Nth > 3, Fee = 200
    ).

% Main Plus has one more free bag than Main Cabin, and at most two.
bag_fee(Class, Route, Nth, Fee) :-
    (   Class == main_plus, ( Nth == 1 ; Nth == 2, listed_fee(Class, Route, 1, 0) )
    ->  Fee = 0
    ;   listed_fee(Class, Route, Nth, Fee)
    ).

% Weight and size. A charged bag may weigh 50 lbs. One with no fee in the tables is not accepted.

complimentary_weight(Class, Route, Pounds) :-
    (   ( Class == first ; Class == business ; fits(Route, [oceania]) )
    ->  Pounds = 70
    ;   Pounds = 50
    ).

overweight_fee(Route, Pounds, Allowed, Fee) :-
    (   Pounds =< Allowed -> Fee = 0
    ;   Pounds =< 53      -> Fee = 30
    ;   Pounds =< 70      -> ( fits(Route, [cuba]) -> Fee = 200 ; Fee = 100 )
    ;   Pounds =< 100, \+ fits(Route, [transatlantic, oceania]),
        ( fits(Route, [asia]) -> Fee = 450 ; Fee = 200 )
    ).

oversize_fee(Route, Inches, Fee) :-
    (   Inches =< 62 -> Fee = 0
    ;   Inches =< 65 -> Fee = 30
    ;   Inches =< 115,
        (   fits(Route, [guyana, suriname])                     -> Fee = 200
        ;   fits(Route, [panama, south_america, transatlantic]) -> Fee = 150
        ;   Fee = 200
        )
    ).

% The higher of the two fees applies.
surcharge(A, Item, Route, Allowed, Fee) :-
    bag(A, Item, Length, Width, Height, Pounds),
    Inches is Length + Width + Height,
    overweight_fee(Route, Pounds, Allowed, Overweight),
    oversize_fee(Route, Inches, Oversize),
    Fee is max(Overweight, Oversize).

% The total. The complimentary places go to the bags that gain most by them.

total(A, Total) :-
    ticket(A, Ticket),
    findall(Item, checked(A, Item), Items),
    cabin(A, Class), route(A, Route),
    length(Items, Count),
    findall(Fee, ( between(1, Count, Nth), bag_fee(Class, Route, Nth, Fee) ), Fees),
    findall(Fee, ( member(Item, Items), surcharge(A, Item, Route, 50, Fee) ), Surcharges),
    length(Surcharges, Count),
    complimentary_weight(Class, Route, Allowed),
    findall(Gain,
            ( member(Item, Items),
              surcharge(A, Item, Route, 50, Charged),
              surcharge(A, Item, Route, Allowed, Complimentary),
              Gain is Charged - Complimentary
            ),
            Gains),
    sort(0, @>=, Gains, Greatest),
    aggregate_all(count, member(0, Fees), Free),
    aggregate_all(sum(Gain), ( nth1(Nth, Greatest, Gain), Nth =< Free ), Saved),
    sum_list(Fees, Checking),
    sum_list(Surcharges, Excess),
    Total is Ticket + Checking + Excess - Saved.

example("a carry-on is free, and two plain bags are $40 and $45",
        [cabin(ann, main_cabin), origin(ann, us), destination(ann, us), ticket(ann, 100),
         bag(ann, 1, 20, 12, 8, 9), bag(ann, 2, 30, 15, 10, 40), bag(ann, 3, 30, 15, 10, 40), pay(ann, 100)],
        [holds(total(ann, 185)), violated(pay_in_full, ann), sanction(ann, charge(85))]).
example("a bag pays only the higher of its two fees",
        [cabin(ann, basic_economy), origin(ann, japan), destination(ann, us), ticket(ann, 500),
         bag(ann, 1, 40, 20, 20, 80)],
        [holds(total(ann, 1025))]).
example("the free places go to the bags that gain by them",
        [cabin(ann, business), origin(ann, us), destination(ann, europe), ticket(ann, 900),
         bag(ann, 1, 30, 15, 10, 52), bag(ann, 2, 30, 15, 10, 65), bag(ann, 3, 30, 15, 10, 60)],
        [holds(total(ann, 1130))]).
example("Main Plus has a second free bag where Main Cabin has one",
        [cabin(ann, main_plus), origin(ann, us), destination(ann, peru), ticket(ann, 300),
         bag(ann, 1, 30, 15, 10, 40), bag(ann, 2, 30, 15, 10, 40)],
        [holds(total(ann, 300))]).
example("over 70 lbs is not accepted for Europe",
        [cabin(ann, first), origin(ann, europe), destination(ann, us), ticket(ann, 900), bag(ann, 1, 30, 15, 10, 75)],
        [violated(accepted_bags, ann), holds(\+ total(ann, _))]).
