% What a passenger pays for a ticket and bags, after American Airlines' fees of February 2024 as
% RuleArena gives them (Zhou et al., arXiv 2412.08972). The sections follow the policy's.
%
% It covers flights with one end in the United States, Puerto Rico or the Virgin Islands, and
% passengers with no status or card. So each row of a table names only the other end.

:- about("Each scene gives an airline passenger's cabin and flight, a list of items, and the price of the ticket. All of these are needed.").

fact(cabin(Who, Class), "{Who} flies in {Class}.",
     [Class: one_of([basic_economy, main_cabin, main_plus, premium_economy, business, first])]).
fact(flight(FromCity, FromCountry, ToCity, ToCountry),
     "They are flying from {FromCity}, in {FromCountry}, to {ToCity}, in {ToCountry}.",
     [FromCity: text, FromCountry: text, ToCity: text, ToCountry: text, open,
      means("Give the full name of each city's country.")]).
fact(bag(Number, Length, Width, Height, Pounds),
     "Item {Number} is {Length} x {Width} x {Height} inches, and weighs {Pounds} lbs.",
     [Number: number, Length: number, Width: number, Height: number, Pounds: number, open]).
fact(ticket(Who, Dollars), "{Who}'s flight ticket is ${Dollars}.", [Dollars: number, open]).
action(pay(Who, Dollars), "{Who} paid ${Dollars} in all.", [Dollars: number, internal]).

norm(pay_in_full, forbidden(pay(A, Paid)),
     [if((total(A, Total), Paid < Total)), sanction(charge(Total - Paid)),
      text("Pay for the ticket, and the fees for each checked bag.")]).

norm(accepted_bags, forbidden(cabin(_, _)),
     [if((checked(Item), route(Route), \+ surcharge(Item, Route, 50, _))),
      text("Do not fly with a bag that is too heavy or too large for the route.")]).

answer(total, Total) :- total(_, Total).

% Regions. A place that is not listed has no fees, and so no total.

places(domestic, ['united states', 'united states of america', usa, us, 'u.s', 'u.s.a', america,
                  'puerto rico', 'u.s. virgin islands', 'us virgin islands']).
places(domestic, [alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware,
                  florida, georgia, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky,
                  louisiana, maine, maryland, massachusetts, michigan, minnesota, mississippi,
                  missouri, montana, nebraska, nevada, 'new hampshire', 'new jersey', 'new mexico',
                  'new york', 'north carolina', 'north dakota', ohio, oklahoma, oregon, pennsylvania,
                  'rhode island', 'south carolina', 'south dakota', tennessee, texas, utah, vermont,
                  virginia, washington, 'west virginia', wisconsin, wyoming]).
places(canada, [canada]).
places(mexico, [mexico]).
places(caribbean, [cuba, haiti, aruba, bahamas, barbados, 'cayman islands', 'dominican republic',
                   jamaica, 'saint lucia', 'trinidad and tobago']).
places(central_america, [belize, 'costa rica', 'el salvador', guatemala, honduras, nicaragua, panama]).
places(south_america, ['south america', argentina, bolivia, brazil, chile, colombia, ecuador,
                       guyana, paraguay, peru, suriname, uruguay, venezuela]).
places(transatlantic, [israel, qatar, europe, austria, belgium, bulgaria, croatia, czechia,
                       'czech republic', denmark, england, estonia, finland, france, germany, greece,
                       hungary, iceland, ireland, italy, latvia, lithuania, luxembourg, malta,
                       netherlands, norway, poland, portugal, romania, scotland, serbia, slovakia,
                       slovenia, spain, sweden, switzerland, uk, ukraine, 'united kingdom']).
places(asia, [india, china, japan, 'south korea', korea, 'hong kong']).
places(oceania, [australia, 'new zealand']).

region(Place, Region) :- places(Region, Places), memberchk(Place, Places).

place(Written, Place) :-
    downcase_atom(Written, Name),
    ( sub_atom(Name, 0, 4, Rest, 'the ') -> sub_atom(Name, 4, Rest, 0, Place) ; Place = Name ),
    region(Place, _).

route(Route) :-
    flight(_, FromCountry, _, ToCountry), place(FromCountry, From), place(ToCountry, To),
    (   region(From, domestic) -> Route = to(To) ; region(To, domestic), Route = from(From) ).

% A row of a table lists places, regions, or one direction. The first row that fits counts.
fits(Route, Row) :-
    member(Route, [to(Place), from(Place)]),
    member(Name, Row),
    ( Name == Route ; Name == Place ; region(Place, Name) ).

% Carry-on bags: one bag and one personal item, if they fit.

carry_on(Item)      :- aggregate_all(min(Each), within(Each, [9, 14, 22]), Item).
personal_item(Item) :- aggregate_all(min(Each), ( within(Each, [8, 14, 18]), \+ carry_on(Each) ), Item).

within(Item, [MostShort, MostMiddle, MostLong]) :-
    bag(Item, Length, Width, Height, _),
    msort([Length, Width, Height], [Short, Middle, Long]),
    Short =< MostShort, Middle =< MostMiddle, Long =< MostLong.

checked(Item) :- bag(Item, _, _, _, _), \+ carry_on(Item), \+ personal_item(Item).

% Checked bags. Where a table has a dash for Premium Economy, the bag is complimentary.

%       bag  other end of the flight                       Basic Main Premium Business First
bag_fees(1, [domestic],                                     [ 40,  40,   0,   0,   0]).
bag_fees(1, [to(cuba)],                                     [ 35,   0,   0,   0,   0]).
bag_fees(1, [from(cuba)],                                   [  0,   0,   0,   0,   0]).
bag_fees(1, [haiti, 'el salvador'],                         [ 35,   0,   0,   0,   0]).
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
surcharge(Item, Route, Allowed, Fee) :-
    bag(Item, Length, Width, Height, Pounds),
    Inches is Length + Width + Height,
    overweight_fee(Route, Pounds, Allowed, Overweight),
    oversize_fee(Route, Inches, Oversize),
    Fee is max(Overweight, Oversize).

% The total. The complimentary places go to the bags that gain most by them.

total(A, Total) :-
    ticket(A, Ticket),
    findall(Item, checked(Item), Items),
    cabin(A, Class), route(Route),
    length(Items, Count),
    findall(Fee, ( between(1, Count, Nth), bag_fee(Class, Route, Nth, Fee) ), Fees),
    findall(Fee, ( member(Item, Items), surcharge(Item, Route, 50, Fee) ), Surcharges),
    length(Surcharges, Count),
    complimentary_weight(Class, Route, Allowed),
    findall(Gain,
            ( member(Item, Items),
              surcharge(Item, Route, 50, Charged),
              surcharge(Item, Route, Allowed, Complimentary),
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
        [cabin(ann, main_cabin), flight(a, 'United States', b, usa), ticket(ann, 100),
         bag(1, 20, 12, 8, 9), bag(2, 30, 15, 10, 40), bag(3, 30, 15, 10, 40), pay(ann, 100)],
        [holds(total(ann, 185)), violated(pay_in_full, ann), sanction(ann, charge(85))]).
example("a bag pays only the higher of its two fees",
        [cabin(ann, basic_economy), flight(a, japan, b, usa), ticket(ann, 500),
         bag(1, 40, 20, 20, 80)],
        [holds(total(ann, 1025))]).
example("the free places go to the bags that gain by them",
        [cabin(ann, business), flight(a, 'United States', b, italy), ticket(ann, 900),
         bag(1, 30, 15, 10, 52), bag(2, 30, 15, 10, 65), bag(3, 30, 15, 10, 60)],
        [holds(total(ann, 1130))]).
example("Main Plus has a second free bag where Main Cabin has one",
        [cabin(ann, main_plus), flight(a, 'United States', b, peru), ticket(ann, 300),
         bag(1, 30, 15, 10, 40), bag(2, 30, 15, 10, 40)],
        [holds(total(ann, 300))]).
example("over 70 lbs is not accepted for Europe",
        [cabin(ann, first), flight(a, italy, b, usa), ticket(ann, 900), bag(1, 30, 15, 10, 75)],
        [violated(accepted_bags, ann), holds(\+ total(ann, _))]).
