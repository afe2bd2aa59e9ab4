% Safety vests on a building site.

fact(on_site(Who), "{Who} is on a building site.").
fact(wears_vest(Who), "{Who} is wearing a safety vest.",
     [open, means("A high-visibility vest or jacket.")]).

norm(safety_vest, obliged(wears_vest(A)),
     [if(on_site(A)), text("Everyone on a building site must wear a safety vest.")]).

example("one of two has none", [on_site(ann), on_site(bob), wears_vest(bob)],
        [violated(safety_vest, ann), complied(safety_vest, bob)]).
