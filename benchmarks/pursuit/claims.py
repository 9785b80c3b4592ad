"""Two checks on the study `pursuit/true-vs-diffuse` that `compare` does not make."""

import argparse

import numpy as np

import armsrace
from armsrace import Run, Study, Workers
from armsrace_analysis._statistics import contrast
from armsrace_pursuit import Pursuit
from benchmarks.pursuit.fidelity import TWO_MS
from benchmarks.reporting import report


def swing(run: Run) -> float:
    """The standard deviation of a pursuer population's win ratio from generation 30 on."""
    rows = [row for row in run.table("history") if row["role"] == "pursuer"]
    return 100 * np.reshape([row["win_rate"] for row in rows], (-1, 4))[30:].std(axis=0).mean()


def swings(study: Study) -> None:
    true, diffuse = (
        np.array(list(map(swing, study.treatments[name]))) for name in ("true", "diffuse")
    )
    report("Swing of the win ratio under true, points", true.mean())
    report("  under diffuse", diffuse.mean())
    print(contrast(true, diffuse))


def lead_at_two_ms(study: Study) -> None:
    """Each last pursuer meets eight evaders of the other treatment, and none of its own seed."""
    for own, other in (("diffuse", "true"), ("true", "diffuse")):
        pursuers = [each for run in study.treatments[own] for each in run.champions("pursuer")]
        evaders = [each for run in study.treatments[other] for each in run.champions("evader")]
        shifts = np.linspace(4, len(evaders) - 4, 8, dtype=int)
        matches = [
            (each, evaders[(k + shift) % len(evaders)])
            for k, each in enumerate(pursuers)
            for shift in shifts
        ]
        with Workers() as workers:
            for name, world in (("by default", Pursuit()), ("at 2 ms", Pursuit(substeps=TWO_MS))):
                games = armsrace.play(world, matches, workers=workers)
                report(
                    f"{own} catches {other} {name}, % of {len(games)}", 100 * games.won[:, 0].mean()
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", help="its folder")
    swings(stored := Study(parser.parse_args().study))
    lead_at_two_ms(stored)
