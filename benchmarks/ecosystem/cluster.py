"""What a generation costs on a Dask cluster of two local workers, and in one process."""

import tempfile
import time

import numpy as np

import armsrace
from benchmarks.reporting import report


def milliseconds(experiment: str, settings: dict[str, object], **options: object) -> float:
    """The median generation, which leaves out the start."""
    times = []

    class Clock:
        @armsrace.hookimpl
        def armsrace_generation_finished(self) -> None:
            times.append(time.perf_counter())

    with tempfile.TemporaryDirectory() as folder:
        registry = armsrace.Registry(Clock())
        armsrace.run(experiment, settings, out=folder, progress=False, registry=registry, **options)
    return 1e3 * float(np.median(np.diff(times)))


if __name__ == "__main__":
    cases = [("tag/quick", {"size": 2, "world.steps": 1, "generations": 100})]
    cases += [("frisbee/d1", {"size": size, "generations": 20}) for size in (25, 100, 400)]
    for experiment, settings in [*cases, ("pursuit/diffuse", {"generations": 6})]:
        report(
            f"{experiment} {settings}: one process", milliseconds(experiment, settings, workers=1)
        )
        report("  Dask", milliseconds(experiment, settings, workers=2, executor="dask"))
