"""How often the diagnoses and the comparison are right, where the answer is known."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import armsrace
from armsrace_analysis import _diagnosis, analyse, compare
from benchmarks.analysis import made_up
from benchmarks.reporting import report


def made_up_tournaments(count: int = 500) -> None:
    rng = np.random.default_rng(0)
    for size in (17, 60):
        rise = np.linspace(0, 1, size)
        cases = {
            "no progress": lambda: made_up.ladder(0 * rise, rng),  # noqa: B023
            "steady progress": lambda: made_up.ladder(6 * rise, rng),  # noqa: B023
            "rise and fall": lambda: made_up.ladder(4 * np.sin(np.pi * rise), rng),  # noqa: B023
            "two laps of a circle": lambda: made_up.merry_go_round(size, size / 2, rng),  # noqa: B023
        }
        for name, make in cases.items():
            held = [make() for _ in range(count)]
            cycling = np.mean([_diagnosis.cycling(each).found for each in held])
            forgetting = np.mean([_diagnosis.forgetting(each, 0).found for each in held])
            report(f"{size} generations, {name}: cycling found, %", 100 * cycling)
            report("  forgetting found, %", 100 * forgetting)


def numbers_game(folder: Path) -> None:
    """The count of ones tells what really happened."""
    study = armsrace.study("classics/pathologies", out=folder)
    for name, runs in study.treatments.items():
        tally: Counter[str] = Counter()
        for run in runs:
            values = np.array([run.games(g).measures["value"] for g in range(run.played)])
            means = values.mean(axis=1)
            quarters = np.array([means[g : g + 150].mean(axis=0) for g in range(0, 301, 75)])
            fell = bool((quarters.max(axis=0) - means[-150:].mean(axis=0) >= 5).any())
            with analyse(run, workers=1) as analysis:
                found = {each.check for each in analysis.findings if each.found}
            tally.update(found)
            tally.update(["truly fell"] * fell)
            tally["forgetting, and truly fell"] += "forgetting" in found and fell
        print(f"{name}, of {len(runs)} runs: {dict(sorted(tally.items()))}")


def identical_treatments(folder: Path, count: int = 300, runs: int = 5) -> None:
    """Each comparison has runs of its own. A slow runner keeps novices' games from all tying."""
    quick = {
        "world": {"use": "tag", "runner_speed": 0.3},
        "generations": 3,
        "size": 8,
        "scheduler.games": 1,
    }
    seeds = iter(range(2 * count * runs))
    rows = []
    for number in range(count):
        for name in ("first", "second"):
            plan = {
                "set": quick,
                "seeds": [next(seeds) for _ in range(runs)],
                "treatments": {name: {}},
            }
            armsrace.study(plan, out=folder / str(number), workers=1, progress=False)
        rows.append(list(compare(folder / str(number), workers=1, progress=False).contrasts))
    overall = [each[0] for each in rows]
    report(
        "Identical treatments: p < 0.05 overall, %",
        100 * np.mean([row["p"] < 0.05 for row in overall]),
    )
    any_found = [any(row["p_corrected"] < 0.05 for row in each) for each in rows]
    report("  any corrected p < 0.05, %", 100 * np.mean(any_found))
    report(
        "  the interval holds 0, %",
        100 * np.mean([row["low"] <= 0 <= row["high"] for row in overall]),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", help="a folder for classics/pathologies")
    with tempfile.TemporaryDirectory() as scratch:
        made_up_tournaments()
        numbers_game(Path(parser.parse_args().study or f"{scratch}/numbers"))
        identical_treatments(Path(scratch))
