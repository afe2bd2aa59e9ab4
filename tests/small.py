"""Small rule sets, societies and logs."""

import mesa
import pandas as pd

import normas

WORDS = """action(go(A), "{A} went."). action(hop(A), "{A} hopped.").
action(give(A, B), "{A} gave to {B}."). action(pay(A, N), "{A} paid {N}.", [N: number]).
fact(home(A), "{A} is home."). fact(rich(A), "{A} is rich."). fact(rain, "It rains.").
"""
DUTY = "norm(d, obliged(hop(A)), [on(go(A)), within(%s), sanction(fine(1))]). "
SHIPPING = """
action(order(Case), "{Case} was ordered."). action(ship(Case), "{Case} was shipped.").
norm(on_time, obliged(ship(C)), [on(order(C)), within(days(3))]).
"""


def rules(text):
    return normas.Norms.from_text(WORDS + text)


def society(norms, size=3, **options):
    model = mesa.Model(rng=1)
    agents = list(mesa.Agent.create_agents(model, size))
    model.law = normas.Institution(model, norms, **options)
    return model.law, *agents


def run(law, steps=1):
    """The kind of each outcome, and its agent, over some steps."""
    found = []
    for _ in range(steps):
        law.step()
        found += [(each.kind, each.agent) for each in law.outcomes]
    return found


def saved(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def log(*rows, columns=("case", "activity", "timestamp"), more=()):
    return pd.DataFrame(rows, columns=[*columns, *more])


def verdicts(audit):
    return list(zip(audit.outcomes.outcome, map(str, audit.outcomes.agent), strict=True))
