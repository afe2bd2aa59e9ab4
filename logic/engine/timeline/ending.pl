:- module(normas_ending, [ left_open/2 ]).

/** <module> The duties that are still open when a log ends */

:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../situation/defeat').
:- use_module(monitor).
:- use_module(outcomes).

%!  left_open(+Monitor, -Duties) is det.
%   Duties are open(Norm, Content, Opened, Deadline, Kind, Sanctions), sorted. Kind is what a
%   breach would be if the duty fell due now.
left_open(Monitor, Duties) :-
    last_step(Monitor, Step),
    nb_setval(normas_now, Step),
    findall(open(Norm, Content, Opened, Deadline, Kind, Sanctions),
            ( Monitor:duty(Duty, Norm, _, Content, Opened, Deadline),
              Monitor:Duty,
              item_party(Monitor, Norm, Duty, Party),
              guarded(norm(Norm), 0, breach_outcome(live(Monitor), Party, Kind, 1)),
              terms_at_stake(Monitor, Norm, sanction, Duty, Sanctions)
            ),
            Found),
    msort(Found, Duties).
