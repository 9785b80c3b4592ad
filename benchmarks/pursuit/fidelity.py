"""How closely the default stepping follows the same model at a 2 ms step."""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import armsrace
from armsrace import Games
from armsrace_pursuit import Pursuit
from benchmarks.pursuit.controllers import evolved_run, matches, novices
from benchmarks.pursuit.manoeuvres import MANOEUVRES, RANDOM_MANOEUVRES, drive
from benchmarks.reporting import report

TWO_MS = 125
GENERATIONS, CONTESTS_EACH = (5, 20, 40, 60, 79), 300


def tip_rate(games: Games) -> float:
    return float(games.measures["tipped"].any(axis=1).mean())


def main() -> bool:
    driven = MANOEUVRES + RANDOM_MANOEUVRES
    (paths, tipped), (true_paths, truly_tipped) = drive(driven, None), drive(driven, TWO_MS)
    error = np.linalg.norm(paths - true_paths, axis=2).max()
    differ = (tipped != truly_tipped).sum()
    held = [
        report(f"Largest error in {len(paths)} manoeuvres, units", error, "<= 12", error <= 12),
        report(f"Manoeuvres that differ in tipping ({tipped.sum()} tip)", differ, "0", not differ),
    ]

    tips = 100 * tip_rate(armsrace.play(Pursuit(), novices(2000)))
    held.append(report("Contests of random controllers with a tip, %", tips, "< 20", tips < 20))

    with evolved_run(__doc__) as run:
        batches = [matches(run, generation, CONTESTS_EACH) for generation in GENERATIONS]
    with ProcessPoolExecutor() as pool:
        quick, true = (
            Games.join(list(pool.map(armsrace.play, [world] * len(batches), batches)))
            for world in (Pursuit(), Pursuit(substeps=TWO_MS))
        )
    same = 100 * (quick.winners == true.winners).mean()
    held.append(report(f"Same winner in {len(true)} contests, %", same, ">= 80", same >= 80))
    rates = {"Catch": lambda games: (games.winners == 0).mean(), "Tip": tip_rate}
    for name, rate in rates.items():
        gap = 100 * (rate(quick) - rate(true))
        what = f"{name} rate less that at 2 ms ({rate(true):.1%}), points"
        held.append(report(what, gap, "within 4", abs(gap) <= 4))
    print(f"Diverged: {quick.void.sum()} by default, {true.void.sum()} at 2 ms")
    return all(held)


if __name__ == "__main__":
    sys.exit(not main())
