"""Kill one run at random moments, and check that nothing committed is lost or changed."""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import armsrace
from benchmarks.reporting import report

SETTINGS = ["size=12", "scheduler=[random, champion-archive]", "roles.runner.selection=cma-es"]
TABLES = ("games", "history", "lineage")


def committed(folder: Path) -> list[object]:
    if not (folder / "run.sqlite").exists():
        return []
    return list(armsrace.Run(folder).table("history"))


def interrupt(folder: Path, rng: random.Random, how: signal.Signals) -> bool:
    """Start or resume the run, and signal it. Say whether all that was committed survives."""
    begin = ["run", "tag/quick", "--out", str(folder), *(f"--set={each}" for each in SETTINGS)]
    words = ["resume", str(folder)] if (folder / "run.sqlite").exists() else begin
    words += ["--set=generations=1000000", f"--workers={rng.choice([1, 1, 2])}"]
    with subprocess.Popen(
        [sys.executable, "-m", "armsrace", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout
        # Kills come during imports, while the run opens, and most of all while it plays.
        for _ in range(rng.choice([how == signal.SIGINT, 1, 2, 2, 2])):
            process.stdout.readline()
        time.sleep(rng.uniform(0, 0.3))
        before = committed(folder)
        time.sleep(rng.uniform(0, 0.01))
        os.killpg(process.pid, how)
        said = process.stdout.read().decode()
    if process.returncode not in (130, -how) or "Traceback" in said:
        sys.exit(f"It ended with {process.returncode}:\n{said}")
    return committed(folder)[: len(before)] == before


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=200)
    parser.add_argument("--signal", choices=["SIGKILL", "SIGINT"], default="SIGKILL")
    options, rng = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder, how = Path(scratch, "killed"), signal.Signals[options.signal]
        losses = sum(not interrupt(folder, rng, how) for _ in range(options.times))
        length = f"generations={armsrace.Run(folder).played + 1}"
        killed = armsrace.resume(folder, [length], progress=False)
        straight = armsrace.run(
            "tag/quick", [*SETTINGS, length], out=Path(scratch, "straight"), progress=False
        )
        differing = sum(
            first != second
            for name in TABLES
            for first, second in zip(killed.table(name), straight.table(name), strict=True)
        )
        report("Generations", killed.played)
        report("Games", killed.games_played)
    held = [
        report("Kills that lost something committed", losses, "0", not losses),
        report("Rows that differ from a straight run's", differing, "0", not differing),
    ]
    sys.exit(not all(held))
