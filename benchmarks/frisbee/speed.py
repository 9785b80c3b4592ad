"""The whole of `frisbee/d1` on one core, side by side with a plain script that stores nothing."""

import sys

import psutil

from benchmarks.frisbee import plain_script
from benchmarks.reporting import report
from benchmarks.timing import in_turns, run_once, scratch_run


def speed() -> bool:
    trials: list[list[int]] = [[], []]

    def ours(seed: int) -> None:
        with scratch_run("frisbee/d1", {"seed": seed}) as run:
            trials[0].append(run.games_played)

    seconds = in_turns(ours, lambda seed: trials[1].append(plain_script.evolve(seed)), seeds=7)
    for name, took, played in zip(("armsrace", "plain script"), seconds, trials, strict=True):
        report(f"{name}: seconds for a run of {min(played)} to {max(played)} trials", took)
    ratio = seconds[1] / seconds[0]
    return report("armsrace is faster by", ratio, ">= 2", ratio >= 2)


def memory() -> bool:
    """Many short runs, since in a long one the networks rightly grow."""
    process, used, trials = psutil.Process(), [], 0
    while trials < 1_200_000:
        with scratch_run("frisbee/d1", {"seed": trials, "size": 100, "generations": 25}) as run:
            trials += run.games_played
        if trials >= 200_000:
            used.append(process.memory_info().rss / 1e6)
    growth = used[-1] - used[0]
    return report("Growth over a million trials, MB", growth, "< 4", growth < 4)


if __name__ == "__main__":
    run_once("frisbee/d1", {"generations": 2})  # Imports and compilation are not the subject.
    sys.exit(not all([speed(), memory()]))
