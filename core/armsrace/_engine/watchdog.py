"""Ending matches that would never end."""

import itertools
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from armsrace._arrays import Ints
from armsrace._errors import Overdue, PluginError
from armsrace._protocols.world import Limits

_LOOKS = 10  # at the clock, within the limit
_LONGEST_PAUSE = 1e8  # s. The timer does not take infinity.
_ADVICE = "If that is meant to be, raise the world's `limits`."


class Pulse:
    """One policy's calls. For speed, only a sample of them is counted by row."""

    __slots__ = ("_error", "_limit", "_steps", "_stride", "_strides", "calls", "due", "rows")

    def __init__(self, rows: int, limit: int) -> None:
        self.calls = 0
        self.rows: Ints | None = None
        """Those of the latest call."""
        # An even stride could keep landing on one row, where a world takes its rows in turn.
        shortest = max(limit // 2000, 1)
        self._limit, self._error = limit, 2 * shortest - 2
        self._steps = np.zeros(rows, np.int64)
        self._strides = itertools.cycle(range(shortest, 2 * shortest))
        self.due = self._stride = next(self._strides)
        """The call at which to `sample`."""

    def sample(self, rows: Ints) -> None:
        self._steps[rows] += self._stride
        if (over := self._steps[rows] > self._limit + self._error).any():
            self.rows = rows[over]
            raise Overdue(f"the match has not ended after {self._limit:,} steps. {_ADVICE}")
        self._stride = next(self._strides)
        self.due += self._stride


class Watchdog:
    """Holds a batch of matches to a world's limits."""

    def __init__(self, matches: int, limits: Limits) -> None:
        self._matches, self._limits = matches, limits
        self._pulses: list[tuple[Pulse, int]] = []
        self._calls = self._silent_looks = 0

    def pulse(self, copies: int) -> Pulse:
        """For a policy that has `copies` rows in each match."""
        self._pulses.append((Pulse(self._matches * copies, self._limits.steps), copies))
        return self._pulses[-1][0]

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            with self._alarm():
                yield
        except PluginError as error:
            if error.row is None and isinstance(error.__cause__, Overdue):
                error.row, *others = self._matches_in_play()
                error.others = len(others)
            raise

    def _matches_in_play(self) -> Sequence[int]:
        for pulse, copies in sorted(self._pulses, key=lambda each: -each[0].calls):
            if pulse.rows is not None:
                return sorted(set((pulse.rows // copies).tolist()))
        return range(self._matches)

    @contextmanager
    def _alarm(self) -> Iterator[None]:
        """Only a signal can interrupt a wait. It needs the main thread and a free timer."""
        main = threading.current_thread() is threading.main_thread()
        if not main or not hasattr(signal, "SIGALRM") or signal.getitimer(signal.ITIMER_REAL)[0]:
            yield
            return
        before = signal.signal(signal.SIGALRM, self._look)
        pause = min(self._limits.seconds / _LOOKS, _LONGEST_PAUSE)
        try:
            signal.setitimer(signal.ITIMER_REAL, pause, pause)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    def _look(self, *_: object) -> None:
        before, self._calls = self._calls, sum(pulse.calls for pulse, _ in self._pulses)
        self._silent_looks = self._silent_looks + 1 if self._calls == before else 0
        # Scripts show no sign of life, so among themselves they get the limit for each match.
        if self._silent_looks >= _LOOKS * (1 if self._pulses else self._matches):
            raise Overdue(f"the match took no step in {self._limits.seconds:g} s. {_ADVICE}")
