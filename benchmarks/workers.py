"""Whole commands with the default number of workers, and with one."""

import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.reporting import report
from benchmarks.timing import in_turns

COMMANDS = (
    "tag/quick",
    "classics/xor",
    "classics/xor --set size=5000 --set generations=40",
    "classics/numbers",
    "classics/double-pole --set stop.win=true",
    "frisbee/b4",
    "frisbee/d1",
    "frisbee/a8",
    "frisbee/d1 --set size=60",
    "frisbee/d1 --set size=150",
    "frisbee/d1 --set size=400",
)


def run(words: str, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "armsrace", "run", *words.split(), "--out", folder]
        subprocess.run([*command, "--set", f"seed={seed}"], check=True, capture_output=True)


if __name__ == "__main__":
    held = []
    for words in COMMANDS:
        one, default = in_turns(partial(run, f"{words} --workers 1"), partial(run, words), seeds=3)
        report(f"{words}: seconds on one", one)
        ratio = default / one
        held.append(
            report("  the default takes this many times that", ratio, "< 1.15", ratio < 1.15)
        )
    sys.exit(not all(held))
