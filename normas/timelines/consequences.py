"""What a piece of conduct leads to, if nothing more is done."""

from collections.abc import Callable, Sequence
from typing import Any

from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.prolog.terms import Term


def consequences(
    new_monitor: Callable[[], Monitor],
    step: int,
    context: Sequence[Term],
    conduct: Sequence[Term],
    agent: Any,
) -> list[Outcome]:
    """The violations that an agent's conduct brings on it, beyond those that come anyway.

    Args:
        new_monitor: Makes a monitor that stands before the step, and may be used up.
        step: The step of the conduct.
        context: The step's other events.
        conduct: It goes on for a second step, in which the echoes of the first arrive.
            The duties that open in those two steps are then left to reach their deadlines.
        agent: Whose violations are wanted.
    """
    with new_monitor() as monitor:
        outcomes = monitor.step([*context, *conduct], at=step) + monitor.step(conduct)
        opened = [duty for duty in monitor.duties(agent) if duty.opened >= step]
        last = max((duty.deadline or 0 for duty in opened), default=0)
        if last >= monitor.next_step:
            outcomes += monitor.step(at=last)
        last = monitor.next_step - 1
    violations = [o for o in outcomes if o.kind == "violated" and o.agent == agent]
    if not violations:
        return []
    with new_monitor() as monitor:
        anyway = monitor.step(context, at=step) + monitor.step(at=last)
    known = {(o.norm, o.content) for o in anyway if o.kind == "violated"}
    further = {(o.norm, o.content): o for o in violations if (o.norm, o.content) not in known}
    return list(further.values())
