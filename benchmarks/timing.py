"""Running and timing things that are thrown away afterwards."""

import gc
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from statistics import median

import armsrace


@contextmanager
def scratch_run(
    experiment: str, settings: Mapping[str, object], workers: int | None = 1
) -> Iterator[armsrace.Run]:
    with tempfile.TemporaryDirectory() as folder:
        yield armsrace.run(experiment, settings, out=folder, workers=workers, progress=False)


def run_once(experiment: str, settings: Mapping[str, object], workers: int | None = 1) -> None:
    with scratch_run(experiment, settings, workers):
        pass


def in_turns(*jobs: Callable[[int], object], seeds: int) -> list[float]:
    """Each job's median seconds over the seeds. Taking turns, a busy moment slows all alike."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for seed in range(1, seeds + 1):
        for own, job in zip(seconds, jobs, strict=True):
            gc.freeze()  # Nobody's garbage collections should pay for the other's imports.
            start = time.perf_counter()
            job(seed)
            own.append(time.perf_counter() - start)
    return [median(own) for own in seconds]
