% A campsite's rules, with a number and a choice to read.

action(light_fire(Who),  "{Who} lit a fire.").
action(play_music(Who),  "{Who} played loud music.").
action(feed_animal(Who), "{Who} fed a wild animal.").
action(drive(Who, Kmh),  "{Who} drove at {Kmh} km/h.", [Kmh: number]).
action(walk_dog(Who),    "{Who} was out with a dog.").
fact(in_fire_pit(Who),   "{Who} used a fire pit.").
fact(dog_on_lead(Who),   "{Who} kept the dog on a lead.").
fact(ranger(Who),        "{Who} is a ranger.").
fact(time(When),         "It was {When}.", [When: one_of([daytime, night])]).

norm(no_open_fires, forbidden(light_fire(A)), [unless(in_fire_pit(A))]).
norm(quiet_nights,  forbidden(play_music(_)), [if(time(night))]).
norm(no_feeding,    forbidden(feed_animal(A)), [unless(ranger(A))]).
norm(drive_slowly,  forbidden(drive(_, Kmh)), [if(Kmh > 15)]).
norm(dogs_on_leads, obliged(dog_on_lead(A)),  [on(walk_dog(A))]).
