"""Time `verify` on the library, and on random files of 200 norms over 60 facts."""

import random
import time

import normas
from normas.norms.sources import library_names


def many_norms(actions: int, deadlines: bool, seed: int = 1) -> normas.Norms:
    """200 norms of every kind and of ten ranks, each with two or three conditions."""
    draw = random.Random(seed)
    lines = [f'action(act_{n}(Who), "{{Who}} did {n}.").' for n in range(actions)]
    lines += [f'fact(fact_{n}(Who), "{{Who}} has {n}.").' for n in range(60)]
    for number in range(200):
        first, second, third = (f"fact_{n}(A)" for n in draw.sample(range(60), 3))
        kind = draw.choice(["forbidden", "forbidden", "permitted", "obliged", "exempt"])
        options = [f"if(({first}, {second}))", f"rank({draw.randrange(10)})"]
        if draw.random() < 0.5:
            options.append(f"unless({third})")
        if kind == "obliged" and deadlines:
            options.append(f"within({draw.randint(1, 9)})")
        content = f"act_{number % actions}(A)"
        lines.append(f"norm(norm_{number}, {kind}({content}), [{', '.join(options)}]).")
    return normas.Norms.from_text("\n".join(lines))


def report(name: str, norms: normas.Norms) -> None:
    """Print one row."""
    started = time.perf_counter()
    result = normas.verify(norms)
    counts = f"{len(result.faults)} findings, {len(result.findings) - len(result.faults)} idle"
    extent = "in full" if result.is_complete else f"{len(result.not_searched)} cut short"
    print(f"{name:<44}{time.perf_counter() - started:6.1f} s  {counts}, {extent}", flush=True)


if __name__ == "__main__":
    for name in library_names():
        report(name, normas.load(name))
    for actions, deadlines in ((40, False), (10, False), (10, True), (3, False), (1, False)):
        label = f"200 norms on {actions} action(s){', with deadlines' * deadlines}"
        report(label, many_norms(actions, deadlines))
