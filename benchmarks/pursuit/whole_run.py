"""The paper's whole run: its time, MuJoCo's share of it, a second core, memory and storage."""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import psutil
from mujoco.batch import Batch

import armsrace
from benchmarks.reporting import report

EARLY, LATE = slice(0, 10), slice(-10, None)


class Meter:
    """Readings of one run, taken after each generation."""

    def __init__(self, workers: int | None) -> None:
        self.clock: list[float] = []
        self.physics: list[float] = []
        self.megabytes: list[float] = []
        self._physics = 0.0
        step = Batch.step

        def timed_step(*arguments: Any) -> None:
            start = time.perf_counter()
            step(*arguments)
            self._physics += time.perf_counter() - start

        with tempfile.TemporaryDirectory() as out, mock.patch.object(Batch, "step", timed_step):
            start, registry = time.perf_counter(), armsrace.Registry(self)
            armsrace.run(
                "pursuit/diffuse", out=out, workers=workers, progress=False, registry=registry
            )
            self.seconds = time.perf_counter() - start
            self.stored = sum(file.stat().st_size for file in Path(out).iterdir()) / 1e6

    @armsrace.hookimpl
    def armsrace_generation_finished(self) -> None:
        self.clock.append(time.perf_counter())
        self.physics.append(self._physics)
        if len(self.clock) % 20 == 0:  # Listing processes takes long enough to matter.
            processes = [psutil.Process(), *psutil.Process().children()]
            self.megabytes.append(max(each.memory_info().rss for each in processes) / 1e6)


def main() -> bool:
    one, two, default = Meter(1), Meter(2), Meter(None)
    held = []
    for name, meter in {"1 worker": one, "2 workers": two, "the default": default}.items():
        report(f"Whole run with {name}, s", meter.seconds)
        size, growth = max(meter.megabytes), meter.megabytes[-1] - meter.megabytes[0]
        held.append(report("  largest process, MB", size, "< 500", size < 500))
        held.append(report("  its growth from generation 20 to 80, MB", growth, "< 5", growth < 5))
    held.append(report("Stored, MB", one.stored, "< 20", one.stored < 20))
    # Generation 0 is left out: it pays for imports and for starting workers.
    for name, span in {"1 to 10": EARLY, "70 to 79": LATE, "1 to 79": slice(None)}.items():
        seconds = np.diff(one.clock)[span].sum()
        share = 100 * np.diff(one.physics)[span].sum() / seconds
        gain = seconds / np.diff(two.clock)[span].sum()
        held.append(report(f"Generations {name}: inside MuJoCo, %", share, ">= 95", share >= 95))
        held.append(report("  gain from a second core", gain, ">= 1.8", gain >= 1.8))
    return all(held)


if __name__ == "__main__":
    sys.exit(not main())
