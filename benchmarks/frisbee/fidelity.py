"""The steps of real runs, against exact arcs and exact geometry."""

import sys
from unittest import mock

import numpy as np

from armsrace_frisbee._physics import Physics
from benchmarks.frisbee.exact import judge
from benchmarks.reporting import report
from benchmarks.timing import scratch_run

GENERATIONS = 10


def check(experiment: str) -> bool:
    steps, advance = [], Physics.advance

    def recorded(physics: Physics, *given: np.ndarray) -> tuple[np.ndarray, ...]:
        result = advance(physics, *given)
        steps.extend(zip(*given, *result, strict=True))
        return result

    settings = {"generations": GENERATIONS}
    with mock.patch.object(Physics, "advance", recorded), scratch_run(experiment, settings) as run:
        world = run.experiment.world
    off_arc, narrowest, stalled_from = 100 * np.array([judge(world, *step) for step in steps]).T
    report(f"{experiment}: steps", len(steps))
    report("  of which with a stall", sum(step[-1].any() for step in steps))
    drift, least, most = world.steps * off_arc.max(), narrowest.min(), stalled_from.max()
    return all(
        [
            report(
                "  farthest off the arc, times the steps of a trial, cm", drift, "<= 5", drift <= 5
            ),
            report("  narrowest gap on the way, cm", least, "> 0", least > 0),
            report("  widest gap at a stall, cm", most, "<= 5", most <= 5),
        ]
    )


if __name__ == "__main__":
    held = [check(f"frisbee/{name}") for name in ("d1", "a7", "b2")]
    sys.exit(not all(held))
