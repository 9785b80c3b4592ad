"""Evaluations until the first solution, beside those of Stanley & Miikkulainen (2002)."""

import sys

import numpy as np

from benchmarks.reporting import report
from benchmarks.timing import scratch_run


def solve(task: str, seeds: int, published: int, limit: int) -> bool:
    games, hidden, solved = [], [], 0
    for seed in range(1, seeds + 1):
        settings = {"seed": seed, "stop.win": True, "generations": 300}
        with scratch_run(f"classics/{task}", settings) as run:
            games.append(run.games_played)
            solved += bool(run.stopped)
            last = run.games()
            winner = last.players[last.won.argmax(), 0]
            hidden += [row["hidden"] for row in run.table("lineage") if row["member"] == winner][
                -1:
            ]
    mean = float(np.mean(games))
    held = [
        report(f"{task}: seeds solved", solved, f"= {seeds}", solved == seeds),
        report(f"  mean evaluations (published: {published})", mean, f"<= {limit}", mean <= limit),
    ]
    report("  their standard deviation", float(np.std(games, ddof=1)))
    report("  the most", max(games))
    report("  mean hidden nodes of the first solution", float(np.mean(hidden)))
    return all(held)


if __name__ == "__main__":
    held = [solve("xor", 100, 4755, 6000), solve("double-pole", 30, 3600, 5400)]
    sys.exit(not all(held))
