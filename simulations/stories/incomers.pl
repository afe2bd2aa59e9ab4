% The incomers are punctual, and do not mind who walks in.

:- include(neighbourhood).

norm(open_doors, permitted(barge_in(_)), [rank(1), text("Nobody needs to knock.")]).
