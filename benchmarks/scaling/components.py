"""What a generation costs under each genome, selection and scheduler, as a run widens and ages.

The world takes one step, so that nearly all of the time is the component's and the core's.
"""

import argparse
import itertools
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

import attrs
import numpy as np
import psutil

import armsrace

SIZES = (100, 1000, 10_000)
LATE = 5000
COMPANIONS = {
    "scheduler=fixed": {"roles.runner.fixed": "script:still"},
    "scheduler=generalist": {"selection": "keepers"},
    "genome=bits": {"world": "numbers"},
    "selection=niches": {"genome": "neat"},
}
ALL_PAIRS = ("scheduler=round-robin", "scheduler=generalist")


@attrs.frozen
class Pennies(armsrace.SimpleWorld):
    """A world as a newcomer writes one: ten rounds of matching pennies."""

    seats = (armsrace.Role("matcher", 1, 1), armsrace.Role("mismatcher", 1, 1))

    def play_one(self, players, rng, trace):
        coins, matched = rng.choice([-1.0, 1.0], 2), 0
        for _ in range(10):
            coins = [np.sign(players[seat]([coins[1 - seat]])[0]) for seat in (0, 1)]
            matched += coins[0] == coins[1]
        return armsrace.Outcome((matched, 10 - matched), int(matched < 5))


class Clock:
    def __init__(self) -> None:
        self.times, self.megabytes = [], []

    @armsrace.hookimpl
    def armsrace_generation_finished(self, generation):
        self.times.append(time.perf_counter())
        if generation.index in (100, LATE):
            self.megabytes.append(psutil.Process().memory_info().rss / 1e6)

    def milliseconds(self, first: int, last: int) -> float:
        return 1000 * median(b - a for a, b in itertools.pairwise(self.times[first : last + 1]))


def clocked(settings: dict[str, object], size: int, generations: int) -> Clock:
    clock, settings = Clock(), settings | {"size": size, "generations": generations}
    base, registry = {"world": {"use": "tag", "steps": 1}, "seed": 17}, armsrace.Registry(clock)
    with tempfile.TemporaryDirectory() as folder:
        armsrace.run(base, settings, out=folder, workers=1, progress=False, registry=registry)
    return clock


def cases() -> dict[str, dict[str, object]]:
    found = {"the defaults": {}}
    for entry in armsrace.Registry().entries:
        name = f"{entry.kind}={entry.name}"
        if entry.kind in ("genome", "selection", "scheduler", "fitness"):
            found[name] = {entry.kind: entry.name} | COMPANIONS.get(name, {})
    for default in ("genome=mlp", "selection=tournament", "scheduler=random", "fitness=mean"):
        del found[default]
    return found | {"keep=all": {"keep": "all"}, "a SimpleWorld": {"world": Pennies}}


def as_it_ages(name: str) -> list[float]:
    clock = clocked(cases()[name], 24, LATE + 50)
    return [
        *(clock.milliseconds(age - 40, age + 40) for age in (50, LATE)),
        *np.diff(clock.megabytes),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a part of the cases' names")
    only = parser.parse_args().only
    print(f"| ms at {SIZES} members | at 24, in generation 50 and {LATE} | MB gained |")
    for name, settings in sorted(cases().items()):
        if only in name:
            sizes = SIZES[:2] if name in ALL_PAIRS else SIZES
            wide = [clocked(settings, size, 6).milliseconds(1, 5) for size in sizes]
            # In a new process, where no memory that a wide run has freed can hide a leak.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                long = pool.submit(as_it_ages, name).result()
            print(f"| {name} | {' | '.join(f'{each:.1f}' for each in wide + long)} |", flush=True)
