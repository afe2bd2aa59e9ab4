"""Amend a duty in each of a thousand steps, and see what becomes of time and memory."""

import gc
import statistics
import time

import mesa
import psutil

import normas


def measure(agents: int, steps: int) -> None:
    """Print a row for the first and the last tenth of the steps."""
    model = mesa.Model(rng=1)
    people = list(mesa.Agent.create_agents(model, agents))
    law = normas.Institution(model, "contract", keep_incidents=False)
    duty, stepping, amending = law.in_force["deliver_in_time"], [], []
    for step in range(1, steps + 1):
        started = time.perf_counter()
        law.amend(duty.id, duty.with_numbers({"within": 2 + step % 5}))
        amending.append(time.perf_counter() - started)
        started = time.perf_counter()
        for buyer in model.random.sample(people, agents // 10):
            law.act(("order", buyer, model.random.choice(people), "desk"))
        law.step()
        stepping.append(time.perf_counter() - started)
        if step in (steps // 10, steps):
            gc.collect()
            times = (
                1000 * statistics.median(each[-steps // 20 :]) for each in (stepping, amending)
            )
            memory = psutil.Process().memory_info().rss / 2**20
            row = "{:>6} agents, after {:>5}: step {:6.1f} ms, amendment {:6.1f} ms, {:.0f} MB"
            print(row.format(agents, step, *times, memory), flush=True)


if __name__ == "__main__":
    measure(100, 1_000)
    measure(10_000, 60)
