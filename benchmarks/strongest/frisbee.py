"""The last defender of `frisbee/strongest` against the three cuts, which it never trained on."""

import sys
import time

import numpy as np

import armsrace
from armsrace import Player, Trace, World
from armsrace_frisbee import Frisbee
from benchmarks.reporting import report
from benchmarks.timing import scratch_run

CUTS = ("light-in", "deep", "dark-in")


def against_the_cuts(world: World, defender: Player | str) -> tuple[float, float, float, float]:
    """The widest last gap, the mean distance, and the defender's and the cutter's stalls."""
    traces = [Trace() for _ in CUTS]
    games = armsrace.play(world, [(cut, defender) for cut in CUTS], traces=traces)
    ends = [
        np.linalg.norm((each.path("cutter") - each.path("defender"))[-1, :2]) for each in traces
    ]
    return max(ends), games.measures["distance"].mean(), *games.measures["stalls"].sum(axis=0)[::-1]


def guards(found: tuple[float, ...]) -> bool:
    return bool(
        found[0] <= 2 and found[1] <= against_the_cuts(Frisbee(), "still")[1] / 2 and not found[2]
    )


if __name__ == "__main__":
    passed, seconds = 0, []
    for seed in range(1, 11):
        start = time.perf_counter()
        with scratch_run("frisbee/strongest", {"seed": seed}, workers=None) as run:
            seconds.append(time.perf_counter() - start)
            found = against_the_cuts(run.experiment.world, run.champion("defender"))
        print(
            f"Seed {seed}: last gap, mean distance, its stalls, the cutter's:", np.round(found, 2)
        )
        passed += guards(found)
    report("A defender that stands still: mean distance", against_the_cuts(Frisbee(), "still")[1])
    held = [
        report("Seeds that guard all three", passed, ">= 8", passed >= 8),
        report("The longest run, s", max(seconds), "<= 60", max(seconds) <= 60),
    ]
    sys.exit(not all(held))
