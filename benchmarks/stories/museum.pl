% A museum's rules. They measure perception on a rule file that it was not developed with.

action(eat(Who),           "{Who} ate something.").
action(touch(Who),         "{Who} touched an exhibit.").
action(photograph(Who),    "{Who} took a photo.").
action(carry_bag(Who, Kg), "{Who} carried a bag of {Kg} kg.", [Kg: number]).
action(dodge(Who),         "{Who} went in without paying.").
fact(in_cafe(Who),         "{Who} was in the cafe.").
fact(staff(Who),           "{Who} works at the museum.").
fact(flash(Who),           "{Who} used a flash.").

norm(no_eating,   forbidden(eat(A)),           [unless(in_cafe(A))]).
norm(hands_off,   forbidden(touch(A)),         [unless(staff(A))]).
norm(no_flash,    forbidden(photograph(A)),    [if(flash(A))]).
norm(light_bags,  forbidden(carry_bag(_, Kg)), [if(Kg > 5)]).
norm(pay_to_enter, forbidden(dodge(_))).
