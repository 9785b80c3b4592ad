"""What the champions of B4, B5, C1 and D1 do, measured from their paths over ten seeds."""

import sys
from collections import defaultdict

import numpy as np

import armsrace
from armsrace import Player, Trace
from armsrace_frisbee import Frisbee
from benchmarks.timing import scratch_run

WORLD = Frisbee()
SHARED_TERMS = ("spacing", "positioning", "region", "advancement", "light_side")


def measure(cutter: Player | str, defender: Player | str) -> dict[str, float]:
    trace = Trace()
    games = armsrace.play(WORLD, [(cutter, defender)], traces=[trace])
    attack, defence = trace.path("cutter"), trace.path("defender")
    gaps = np.linalg.norm((attack - defence)[1:, :2], axis=1)
    return {
        "mean gap": gaps.mean(),
        "last gap": gaps[-1],
        "light side": np.mean(defence[1:, 0] > attack[1:, 0]),
        "got open": games.measures["open_steps"][0, 0] > 0,
        "open steps": games.measures["open_steps"][0, 0],
        "cutter stalls": games.measures["stalls"][0, 0],
        "defender stalls": games.measures["stalls"][0, 1],
        "cutter x": attack[-1, 0],
        "cutter y": attack[-1, 1],
        "defender x": defence[-1, 0],
        "defender y": defence[-1, 1],
        "defender moves": np.linalg.norm((defence[-1] - defence[0])[:2]),
        "defender turns": abs(defence[-1, 2] - defence[0, 2]) / (2 * np.pi),
    }


def main(seeds: range) -> None:
    results, earned = defaultdict(list), []
    for cut in ("light-in", "deep", "dark-in"):
        results[f"still, {cut}"].append(measure(cut, "still"))
    for seed in seeds:
        settings = {"seed": seed}
        with scratch_run("frisbee/b4", settings) as b4, scratch_run("frisbee/b5", settings) as b5:
            [guard] = b4.champions("defender")
            results["B4, light-in"].append(measure("light-in", guard))
            for cut in ("light-in", "deep", "dark-in"):
                results[f"B5, {cut}"].append(measure(cut, *b5.champions("defender")))
            with scratch_run("frisbee/c1", settings | {"roles.defender.fixed": [b4.path]}) as c1:
                results["C1, own B4"].append(measure(*c1.champions("cutter"), guard))
        with scratch_run("frisbee/c1", settings) as c1:
            [shipped] = armsrace.Run(c1.experiment.fixed["defender"][0]).champions("defender")
            results["C1, shipped B4"].append(measure(*c1.champions("cutter"), shipped))
        with scratch_run("frisbee/d1", settings) as d1:
            results["D1"].append(measure(*d1.champions("cutter"), *d1.champions("defender")))
            earned.append([d1.games().measures[term].mean(axis=0) for term in SHARED_TERMS])
    shares = np.mean(earned, axis=0) / np.mean(earned, axis=0).sum(axis=0)
    for term, (attack, defence) in zip(SHARED_TERMS, shares, strict=True):
        print(
            f"Share of {term} in D1's last generation: cutter {attack:.1%}, defender {defence:.1%}"
        )
    for name, rows in sorted(results.items()):
        print(name)
        for column in rows[0]:
            values = [float(row[column]) for row in rows]
            print(f"  {column:16}{np.mean(values):6.2f}  |", *(f"{each:5.1f}" for each in values))


if __name__ == "__main__":
    first = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    main(range(first, first + 10))
