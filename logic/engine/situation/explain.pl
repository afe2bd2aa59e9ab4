:- module(normas_explain, [ reasons/6, why_not/4 ]).

/** <module> Why an outcome came about, and why a violation did not

A reason is one of:

  - holds(Term), absent(Goal), test(Goal), counts_as(Event, Event2, Place)
  - lacking(Content), such_that(Goal), opened(Step, Deadline), earlier(Term), deadline(Term)
  - exception(Term), no_exception(Goal), failed(Goal), not_in_force
  - overridden_by(Norm), conflicts_with(Norm), set_aside(Norm, By), prevails(Norm, Over, Principle)
  - rung(Agent, Convictions, Rungs)
  - open(Content, Opened, Deadline), ongoing(Kind, Content), settled, not_bound, no_breach
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../common/limits').
:- use_module('../common/rule_set').
:- use_module('../load/analysis').
:- use_module('../load/goals').
:- use_module('../load/norm_body').
:- use_module(defeat).
:- use_module(solver).
:- use_module(world).

%!  reasons(+World, +Norm, +Kind, +Content, +Item, -Reasons) is det.
%   Reasons explain an outcome. Item is `standing` or a duty/4.
reasons(World, Norm, Kind, Content, Item, Reasons) :-
    arg(1, World, RuleSet),
    copy_term(Content-Item, Own-Instance),
    guarded(norm(Norm), 0,
            ( RuleSet:norm(Norm, _, Form, Pattern, Body),
              (   Instance = duty(Values, _, _, _) -> duty_identity(Body, Values) ; true ),
              Pattern = Own,
              phrase(( outcome(Form, World, Norm, Kind, Own, Instance, Body),
                       rung(World, Kind, Own, Body)
                     ), Found)
            )),
    tidy(World, Found, Reasons).

tidy(World, Found, Reasons) :-
    foldl(with_origin(World, []), Found, Expanded, []),
    maplist(frozen_copy, Expanded, Frozen),
    list_to_set(Frozen, Reasons).

outcome(duty, World, Norm, Kind, Content, duty(_, _, Opened, Deadline), Body) -->
    !,
    { body_trigger(Body, Trigger), body_unless(Body, Unless), body_by(Body, By) },
    (   { world_step(World, Opened), \+ satisfied(World, Trigger, 0) }
    ->  grounds(World, Trigger)
    ;   { conjuncts(Trigger, Goals) },
        foldl(earlier, Goals)
    ),
    (   { World = situation(_) } -> [] ; [opened(Opened, Deadline)] ),
    (   { Kind == fulfilled }
    ->  done(World, Content, Body)
    ;   { Kind == lapsed }
    ->  ( { in_force(World, Norm) } -> exception(World, Unless) ; [not_in_force] )
    ;   lacking(World, Content),
        falling_short(World, Content, Body),
        deadline(World, By, Deadline),
        no_exception(World, Unless),
        defeat(World, party(Norm, Content))
    ).
outcome(Form, World, Norm, Kind, Content, _, Body) -->
    { body_if(Body, If), body_unless(Body, Unless) },
    (   { Form == kept, Kind \== complied ; Form \== kept, Kind == complied }
    ->  lacking(World, Content)
    ;   done(World, Content, Body)
    ),
    (   { World = recalled(RuleSet, _) }
    ->  { ignore(RuleSet:applies(Norm, Content, If)) }
    ;   { ignore(best_solution(World, and(If, not(Unless)), _)) }
    ),
    grounds(World, If),
    no_exception(World, Unless),
    (   { Kind == complied } -> [] ; defeat(World, party(Norm, Content)) ).

rung(World, Kind, Content, Body) -->
    (   { Kind == violated, World = recalled(_, _), body_ladder(Body, Rungs),
          body_convictions(Body, convictions(_, Count, Counting)),
          best_solution(World, Counting, _)
        }
    ->  { arg(1, Content, Agent), length(Rungs, Length) },
        [rung(Agent, Count, Length)]
    ;   []
    ).

earlier(lit(_, Term)) --> !, [earlier(Term)].
earlier(helper(Head)) --> !, [earlier(Head)].
earlier(_) --> [].

content_goal(World, Content, lit(Kind, Content)) :-
    arg(1, World, RuleSet),
    event_kind(RuleSet, Content, Kind).

done(World, Content, Body) -->
    { content_goal(World, Content, Literal), body_done(Body, Literal, Goal), copy_term(Goal, Copy) },
    grounds(World, Copy).

% What such_that asks for or, if the content was done all the same, where that fell short.
falling_short(World, Content, Body) -->
    { content_goal(World, Content, Literal), body_such_that(Body, Written),
      copy_term(Literal-Written, Attempt-SuchThat)
    },
    (   { SuchThat == true }
    ->  []
    ;   { best_solution(World, Attempt, Grounds), satisfied(World, SuchThat, 0) }
    ->  foldl(one, Grounds),
        failure(World, 3, SuchThat)
    ;   { goal_source(SuchThat, Source) },
        [such_that(Source)]
    ).

% `by` may have held in an earlier turn of the step, and no longer.
deadline(World, By, Deadline) -->
    (   { World = recalled(_, Step), Deadline \== Step, satisfied(World, By, 0) }
    ->  { goal_source(By, Source) },
        [deadline(Source)]
    ;   relabelled(World, By, deadline)
    ).

lacking(World, Content) -->
    (   { content_goal(World, Content, Goal), satisfied(World, Goal, 0) }
    ->  [lacking(Content)]
    ;   []
    ).

% A certain solution if there is one, and else the first possible one.
best_solution(World, Goal, Grounds) :-
    (   solve(World, Goal, Formula, Grounds), Formula == 1
    ->  true
    ;   once(solve(World, Goal, _, Grounds))
    ).

grounds(World, Goal, Reasons, Rest) :-
    (   best_solution(World, Goal, Grounds) -> append(Grounds, Rest, Reasons) ; Reasons = Rest ).

relabelled(World, Goal, Label) -->
    { phrase(grounds(World, Goal), Grounds) },
    foldl(relabel(Label), Grounds).

relabel(Label, Ground) -->
    { ( Ground = absent(Goal) -> Term = (\+ Goal) ; arg(1, Ground, Term) ),
      Reason =.. [Label, Term]
    },
    [Reason].

exception(World, Unless) -->
    (   { phrase(relabelled(World, Unless, exception), Reasons), Reasons \== [] }
    ->  foldl(one, Reasons)
    ;   { goal_source(Unless, Source) },
        [exception(Source)]
    ).

one(Reason) --> [Reason].

no_exception(_, fail) --> !.
no_exception(World, or(A, B)) --> !, no_exception(World, A), no_exception(World, B).
no_exception(World, Goal) -->
    (   { satisfied(World, Goal, 0), goal_source(Goal, Source) } -> [no_exception(Source)] ; [] ).

defeat(World, Party) -->
    { breach_opponents(World, Party, Opponents) },
    foldl(opposition(World, Party), Opponents).

opposition(World, party(Norm, _), Opponent-Formula) -->
    { arg(1, World, RuleSet), Opponent = party(Other, Content) },
    (   { Formula \== 1 }
    ->  []
    ;   (   { opponents(World, Opponent, Rivals),
              member(party(Rival, _)-1, Rivals),
              outranks(RuleSet, Rival, Other)
            }
        ->  [set_aside(Other, Rival)],
            principle(RuleSet, Rival, Other)
        ;   { outranks(RuleSet, Other, Norm) }
        ->  [overridden_by(Other)],
            principle(RuleSet, Other, Norm)
        ;   [conflicts_with(Other)]
        ),
        (   { outranks(RuleSet, Other, Norm), overridden(World, Opponent, 1) }
        ->  [overridden_by(Other)],
            principle(RuleSet, Other, Norm)
        ;   []
        ),
        (   { RuleSet:norm(Other, _, Form, Pattern, Body),
              Form \== duty,
              body_if(Body, If),
              copy_term(Content, Pattern)
            }
        ->  grounds(World, If)
        ;   []
        )
    ).

principle(RuleSet, Winner, Loser) -->
    (   { RuleSet:prevails(Winner, Loser, Principle) }
    ->  [prevails(Winner, Loser, Principle)]
    ;   []
    ).

% An event that counts_as derived is followed by where it came from.
with_origin(World, Seen, Reason) -->
    [Reason],
    (   { Reason = holds(Event),
          arg(1, World, RuleSet),
          RuleSet:derives(Cause, Event, If, Place),
          \+ RuleSet:conviction(Event),
          solve(World, and(lit(event, Cause), If), Formula, Grounds),
          Formula == 1,
          \+ memberchk(Cause, [Event|Seen]),
          length(Seen, Depth),
          Depth < 10
        }
    ->  [counts_as(Cause, Event, Place)],
        foldl(with_origin(World, [Event|Seen]), Grounds)
    ;   []
    ).

%!  why_not(+World, +Norm, +Agent, -Reasons) is det.
%   Reasons say why Norm gives Agent no outcome in World.
why_not(World, Norm, Agent, Reasons) :-
    guarded(norm(Norm), 0, phrase(no_outcome(World, Norm, Agent), Found)),
    tidy(World, Found, Reasons).

no_outcome(World, Norm, Agent) -->
    { arg(1, World, RuleSet),
      RuleSet:norm(Norm, Modality, Form, Content, Body),
      body_if(Body, If),
      body_unless(Body, Unless),
      (   memberchk(Form, [act, state])
      ->  content_goal(World, Content, Lead)
      ;   body_on(Body, Lead)
      )
    },
    (   { memberchk(Modality, [permitted, exempt]) }
    ->  [no_breach]
    ;   { \+ in_force(World, Norm) }
    ->  [not_in_force]
    ;   { arg(1, Content, Agent) }
    ->  (   { findall(Reason, still_running(World, Norm, Agent, Reason), Running), Running \== [] }
        ->  foldl(one, Running)
        ;   { satisfied(World, and(Lead, If), 0) }
        ->  failure(World, 3, and(Lead, If))
        ;   { satisfied(World, and(Lead, and(If, not(Unless))), 0) }
        ->  grounds(World, and(Lead, If)),
            exception(World, Unless)
        ;   { Form \== act, Form \== state, owed_goal(World, Content, Body, Done),
              \+ satisfied(World, Done, 0)
            }
        ->  grounds(World, Done)
        ;   { World = recalled(_, _) }
        ->  [settled]
        ;   { best_solution(World, and(Lead, and(If, not(Unless))), _) },
            defeat(World, party(Norm, Content))
        )
    ;   [not_bound]
    ).

% such_that needs the values that on and if give.
owed_goal(World, Content, Body, Goal) :-
    content_goal(World, Content, Literal),
    body_done(Body, Literal, Done),
    body_trigger(Body, Trigger),
    (   Done == Literal -> Goal = Literal ; Goal = and(Trigger, Done) ).

still_running(situation(_), Norm, Agent, open(Content, 0, inf)) :-
    world_duty(Norm, duty(_, Content, _, inf), _),
    arg(1, Content, Agent).
still_running(recalled(RuleSet, _), Norm, Agent, open(Content, Opened, Deadline)) :-
    ( Version = Norm ; RuleSet:superseded(Version, Norm) ),
    RuleSet:duty(Pattern, Version, _, Wanted, _, _),
    arg(1, Wanted, Agent),
    RuleSet:Pattern,
    thawed(Pattern, Duty),
    RuleSet:duty(Duty, _, _, Content, Opened, Deadline).
still_running(recalled(RuleSet, _), Norm, Agent, ongoing(Kind, Content)) :-
    RuleSet:breach(_, Norm, Content, Kind),
    arg(1, Content, Agent).

% The first conjunct that cannot be got past, looked into if it is a helper or a choice.
failure(World, Depth, Goal) -->
    { conjuncts(Goal, Goals),
      once(( append(Passed, [Stuck|_], Goals),
             append(Passed, [Stuck], Tried),
             conjunction(Tried, Attempt),
             satisfied(World, Attempt, 0)
           )),
      conjunction(Passed, Prefix)
    },
    !,
    grounds(World, Prefix),
    stuck(Stuck, World, Depth).
failure(_, _, _) --> [].

stuck(or(A, B), World, Depth) -->
    !,
    { copy_term(B, Second) },
    failure(World, Depth, A),
    failure(World, Depth, Second).
stuck(not(Goal), World, _) -->
    !,
    { goal_source(not(Goal), Source), copy_term(Source, Copy) },
    [failed(Copy)],
    grounds(World, Goal).
stuck(Goal, World, Depth) -->
    { goal_source(Goal, Source), arg(1, World, RuleSet), Deeper is Depth - 1 },
    [failed(Source)],
    (   { Goal = helper(Head), Depth > 0 }
    ->  { findall(Body, RuleSet:helper(Head, Body), Bodies) },
        % A cut in an earlier clause may be all that keeps a later one from raising.
        (   { \+ ( member(Body, Bodies), has_cut(Body) ) }
        ->  foldl(failure(World, Deeper), Bodies)
        ;   []
        )
    ;   { Goal = collect(Operation, Template, Inner, _) }
    ->  grounds(World, collect(Operation, Template, Inner, _))
    ;   []
    ).
