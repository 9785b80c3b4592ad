"""Deciding where matches are played, and spreading them over workers."""

import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from concurrent.futures import Executor as Pool
from contextlib import ExitStack
from functools import cached_property
from typing import Self

import numpy as np

from armsrace._engine.job import Job
from armsrace._engine.local import Local
from armsrace._engine.referee import play_job
from armsrace._errors import InputError, PluginError, blame, title
from armsrace._games import Games
from armsrace._protocols.executor import Executor

MAX_WORKERS = 1024
ATTEMPTS = 3
# In seconds: what starting workers costs, and the least work that repays a trip to them.
START_COST = 1.5
WORTHWHILE_JOB = 0.05
WORTHWHILE_MATCH = 15e-6


class Workers:
    """Plays jobs in this process (`count` 1), on `count` workers, or where it is faster (None).

    Use it in a `with` block. A game does not depend on where it is played, so the choice may follow
    the clock.
    """

    def __init__(self, count: int | None = None, executor: Executor | None = None) -> None:
        if count is not None and (type(count) is not int or not 1 <= count <= MAX_WORKERS):
            raise InputError(f"workers: must be from 1 to {MAX_WORKERS}, not {count!r}")
        self.repeats = 20
        """About how many more times jobs like the present one will come."""
        self._executor = executor or Local()
        self._asked = count
        self._capacity = getattr(executor, "capacity", None)
        self._remote = bool(self._capacity) or (count or 1) > 1
        self._undecided = count is None and not self._remote
        self._largest = 0
        self._worthwhile_seconds = 0.0
        self._rehearsals: list[Future[Games]] = []
        self._pool: Pool | None = None
        self._cleanup = ExitStack()

    @cached_property
    def count(self) -> int:
        with blame(self._executor):
            return self._asked or int((self._capacity or _cores)())

    @property
    def elsewhere(self) -> bool:
        """Whether work may leave this process."""
        return bool(self._capacity) or self.count > 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def play(self, job: Job) -> Games:
        if self._undecided and self._rehearsals and all(each.done() for each in self._rehearsals):
            self._decide()
        if self._undecided:
            return self._probe(job) if len(job) > 4 * self._largest + 3 else self._play_timed(job)
        return self._play_remotely(job) if self._remote else play_job(job)

    def _probe(self, job: Job) -> Games:
        """Time a sample of a job of a new size, in case it would be a long wait on one core."""
        self._largest = len(job)
        first, sample, rest = np.split(np.arange(len(job)), [1, 2 + len(job) // 64])
        parts = [play_job(job.take(first))]  # This one pays for imports and compilation.
        start = time.perf_counter()
        parts.append(play_job(job.take(sample)))
        if (time.perf_counter() - start) / len(sample) * len(rest) > 3 * START_COST:
            self._rehearse(job)
            self._decide()
        return Games.join([*parts, self.play(job.take(rest))])

    def _play_timed(self, job: Job) -> Games:
        start = time.perf_counter()
        games = play_job(job)
        seconds = time.perf_counter() - start
        if seconds > max(WORTHWHILE_JOB, WORTHWHILE_MATCH * len(job)):
            self._worthwhile_seconds += seconds
            repays = seconds * self.repeats > 4 * START_COST
            if repays and self._worthwhile_seconds > START_COST / 3 and not self._rehearsals:
                self._rehearse(job)
        return games

    def _rehearse(self, job: Job) -> None:
        """Have the workers start and load the world, while play goes on here."""
        if self.count == 1:
            self._undecided = False
            return
        match = job.take(np.array([0]))
        self._rehearsals = [self._started().submit(play_job, match) for _ in range(self.count)]

    def _decide(self) -> None:
        """Move to the workers, unless the world turned out not to travel."""
        self._undecided = False
        self._remote = self.count > 1 and not any(each.exception() for each in self._rehearsals)
        if not self._remote:
            self._stop()

    def _play_remotely(self, job: Job) -> Games:
        # One player's matches tend to be alike in length, so they are dealt out like cards.
        deck = np.lexsort((job.seeds, job.matches.players[:, 0]))
        hands = [deck[first :: self.count] for first in range(min(self.count, len(job)))]
        for _ in range(ATTEMPTS):
            if parts := self._attempt([job.take(hand) for hand in hands]):
                return Games.join(parts).take(np.concatenate(hands).argsort())
        row = job.culprit(lambda part: not self._attempt([part]))
        raise PluginError(
            f"in {job.name(row)}, a worker died {ATTEMPTS} times. {title(job.world)} or a "
            "genome crashed it, or it ran out of memory."
        )

    def _attempt(self, jobs: Sequence[Job]) -> list[Games] | None:
        """None if a worker died."""
        try:
            futures = [self._started().submit(play_job, job) for job in jobs]
            return [future.result() for future in futures]
        except BrokenExecutor:
            self._stop()
            return None

    def _started(self) -> Pool:
        if self._pool is None:
            with blame(self._executor):
                self._pool = self._cleanup.enter_context(self._executor.open(self.count))
        return self._pool

    def _stop(self) -> None:
        self._pool = None
        self._cleanup.close()


def _cores() -> int:
    import loky  # It respects affinity and container quotas, but is slow to import.

    return int(loky.cpu_count())
