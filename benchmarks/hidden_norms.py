"""Learn seeded hidden norms from logs, with no deadline or delay given.

The learner was developed on the seeds below 1,000, so figures are reported for those from 1,000.
"""

import argparse
import random
import re
from dataclasses import dataclass

import pandas as pd

import normas
from normas.experiments.statistics import Rate

ACTS, FACTS = ["ask", "buy", "call", "dig", "eat"], ["calm", "rich", "wet"]
WORDS = "".join(f'action({name}(Who), "{{Who}} did {name}.").\n' for name in [*ACTS, "fine"])
WORDS += "".join(f'fact({name}(Who), "{{Who}} is {name}.").\n' for name in FACTS)
AGENTS = 20


@dataclass(frozen=True)
class Society:
    """How agents behave. With `exclusive` acts, each does at most one in a step."""

    rule: str
    busy: float
    exclusive: bool
    delays: range
    sanction_rate: float
    strays: float

    @classmethod
    def drawn(cls, rng: random.Random) -> "Society":
        """A prohibition or a triggered duty, with up to two conditions."""
        first, second = rng.sample(ACTS, 2)
        conditions = zip(
            rng.sample(["if", "unless"], rng.randint(0, 2)), rng.sample(FACTS, 2), strict=False
        )
        options = [f"{option}({fact}(A))" for option, fact in conditions]
        if rng.random() < 0.5:
            deontic, busy = f"forbidden({first}(A))", rng.choice([0.3, 0.7, 1.0])
        else:
            deadline = rng.randint(1, 20)
            deontic, busy = f"obliged({first}(A))", min(1.0, 3 / deadline)
            options += [f"on({second}(A))", f"within({deadline})"]
        earliest = rng.choice([0, 0, 1, 3])
        return cls(
            f"norm(hidden, {deontic}, [{', '.join(options)}]).",
            busy,
            rng.random() < 0.6,
            range(earliest, earliest + rng.choice([1, 2, 4])),
            rng.choice([0.5, 0.7, 0.9]),
            rng.choice([0, 0, 0.002]),
        )

    def conduct(
        self, rng: random.Random, steps: int, busy: float, exclusive: bool
    ) -> list[list[str]]:
        """Each step's inputs. A fact about an agent changes about every 100 steps."""
        timeline = []
        for step in range(steps):
            inputs = []
            for agent in range(AGENTS):
                for fact in FACTS:
                    if not step or rng.random() < 0.02:
                        inputs.append(f"{rng.choice(['start', 'stop'])}({fact}(p{agent}))")
                if exclusive:
                    acts = [rng.choice(ACTS)] if rng.random() < busy else []
                else:
                    acts = [act for act in ACTS if rng.random() < busy / len(ACTS)]
                inputs += [f"{act}(p{agent})" for act in acts]
            timeline.append(inputs)
        return timeline


def violations(norms: normas.Norms, timeline: list[list[str]]) -> set[tuple[int, str]]:
    """Who violates any norm, and when."""
    with norms.monitor() as monitor:
        outcomes = [each for inputs in timeline for each in monitor.step(inputs)]
    return {(each.step or 0, each.agent) for each in outcomes if each.kind == "violated"}


def trial(seed: int, acts: int) -> tuple[str, str, float, float]:
    """The hidden and the learned rules, their agreement, and the overlap of their violations."""
    society = Society.drawn(rng := random.Random(seed))
    hidden = normas.Norms.from_text(WORDS + society.rule)
    steps = round(acts / AGENTS / society.busy)
    timeline = society.conduct(rng, steps, society.busy, society.exclusive)
    rows = [(step, event) for step, inputs in enumerate(timeline) for event in inputs]
    for step, agent in sorted(violations(hidden, timeline)):
        if rng.random() < society.sanction_rate:
            rows.append((step + rng.choice(society.delays), f"fine({agent})"))
    for _ in range(round(society.strays * steps * AGENTS)):
        rows.append((rng.randrange(steps), f"fine(p{rng.randrange(AGENTS)})"))
    learner = normas.BayesianLearner(normas.Norms.from_text(WORDS))
    learner.read_log(
        pd.DataFrame([r for r in rows if r[0] < steps], columns=["t", "event"]), "fine"
    )
    # The test has what a log may lack: idle steps, and several acts at once.
    test = society.conduct(rng, 300, society.busy * 0.8, exclusive=False)
    true, found = violations(hidden, test), violations(learner.norms(), test)
    left_alone = 1 - len(found - true) / (len(test) * AGENTS - len(true))
    agreement = (len(true & found) / len(true) + left_alone) / 2
    learned = learner.rule_file().partition('fact(wet(Who), "{Who} is wet.").')[2]
    return f"{society}", learned, agreement, len(true & found) / len(true | found)


def main() -> None:
    """Print how often the learner is right, and how often when it says that it is sure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1_000)
    parser.add_argument("--norms", type=int, default=100)
    parser.add_argument("--acts", type=int, default=3_000)
    parser.add_argument("--show-misses", action="store_true")
    options = parser.parse_args()
    agreeing, nothing, sure = 0, 0, []
    for seed in range(options.first, options.first + options.norms):
        society, learned, agreement, overlap = trial(seed, options.acts)
        stated = [float(each) for each in re.findall(r"posterior probability ([\d.]+\d)", learned)]
        agreeing, nothing = agreeing + (agreement >= 0.95), nothing + (not stated)
        sure += [overlap >= 0.95 for each in stated if each >= 0.9]
        if options.show_misses and overlap < 0.95:
            print(seed, society, f"{agreement:.2f}", learned, flush=True)
    print(
        f"Agreement of 0.95 or more: {Rate(agreeing, options.norms)}. Nothing learned: {nothing}."
    )
    print(f"Norms stated at 0.9 or more that are right: {Rate(sum(sure), len(sure))}")


if __name__ == "__main__":
    main()
