% Hard hats on a building site.

fact(on_site(Who), "{Who} is on a building site.").
fact(wears_hard_hat(Who), "{Who} is wearing a hard hat.",
     [open,
      means("A safety helmet, on the head. A cap, a hood or a helmet held in the hand does not count.")]).

norm(hard_hat, obliged(wears_hard_hat(A)),
     [if(on_site(A)), text("Everyone on a building site must wear a hard hat.")]).

example("one bare head among two", [on_site(ann), on_site(bob), wears_hard_hat(bob)],
        [violated(hard_hat, ann), complied(hard_hat, bob)]).
