% The hosts knock, and do not mind who is late.

:- include(neighbourhood).

norm(no_hurry, permitted(arrive_late(_)), [rank(1), text("Come when you like.")]).
