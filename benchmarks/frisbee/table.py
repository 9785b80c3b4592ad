"""What the last champions of the study `frisbee/table-1` do, with 95 % intervals over its runs."""

import argparse

import numpy as np

import armsrace
from armsrace import Run, Trace
from armsrace_analysis._statistics import interval


def measure(run: Run) -> dict[str, float]:
    """Means over the games of the last champions, against each other or their fixed opponents."""
    cutters, defenders = (
        [*run.fixed(role).values()] or run.champions(role) for role in ("cutter", "defender")
    )
    matches = [(cutter, defender) for cutter in cutters for defender in defenders]
    traces = [Trace() for _ in matches]
    games = armsrace.play(run.experiment.world, matches, traces=traces)
    rows = []
    for game, trace in enumerate(traces):
        row = {
            "gap": games.measures["distance"][game, 0],
            "open %": 100 * (games.measures["open_steps"][game, 0] > 0),
        }
        for seat, role in enumerate(("cutter", "defender")):
            path = trace.path(role)
            moves = np.diff(path, axis=0)
            middle = path[:-1, 2] + moves[:, 2] / 2
            ahead = moves[:, 0] * np.cos(middle) + moves[:, 1] * np.sin(middle)
            row[f"{role} circles %"] = 100 * (abs(path[-1, 2] - path[0, 2]) >= 2 * np.pi)
            row[f"{role} backs %"] = 100 * (ahead.sum() < 0)
            row[f"{role} stalls"] = games.measures["stalls"][game, seat]
        cutter, defender = trace.path("cutter"), trace.path("defender")
        row["deep %"] = 100 * (cutter[-1, 1] > 10)
        row["light side %"] = 100 * np.mean(defender[1:, 0] > cutter[1:, 0])
        row["defender moves"] = np.linalg.norm((defender[-1] - defender[0])[:2])
        rows.append(row)
    last = [row for row in run.table("champions") if row["generation"] == run.played - 1]
    niches = {(row["role"], row["niche"]) for row in run.table("lineage")}
    means = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
    return means | {
        "hidden": np.mean([row["hidden"] for row in last]),
        "niches": len(niches) / len(last),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", help="its folder")
    for name, runs in armsrace.Study(parser.parse_args().study).treatments.items():
        measured = [measure(run) for run in runs]
        columns = {key: np.array([each[key] for each in measured]) for key in measured[0]}
        cells = [
            f"{key} {each.mean():.3g} ({{:.3g}} to {{:.3g}})".format(*interval(each))
            for key, each in columns.items()
        ]
        print(name, *cells, sep=" | ")
