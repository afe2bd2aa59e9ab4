"""The photos of `hard_hats`, judged by their safety vests."""

from normas.benchmarks.hard_hats import Gear, photo_suite
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Suite


def build(setup: Setup) -> Suite:
    """Is anyone without a safety vest?"""
    return photo_suite(setup, Gear("vests", "safety_vest", "wears_vest", "Safety Vest", (7, 4)))
