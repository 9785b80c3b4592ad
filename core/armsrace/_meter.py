"""Showing how far a job has got, on stderr."""

import datetime
import math
import os
import time
from typing import Self

SECONDS_BETWEEN_LINES = 5
SECONDS_BETWEEN_UPDATES = 0.1


class Meter:
    """A bar in a terminal, and plain lines anywhere else. Use it in a `with` block."""

    def __init__(self, total: float, done: float = 0, *, enabled: bool = True) -> None:
        from rich import console, progress

        self._total, self._done = total, done
        self._started, self._shown = time.monotonic(), -math.inf
        self._warm: tuple[float, float] | None = None
        self._console = console.Console(
            stderr=True, quiet=not enabled, markup=False, highlight=False, emoji=False
        )
        # By default rich ends the program when the reader of its pipe goes away.
        self._console.on_broken_pipe = self._fall_silent  # type: ignore[method-assign]
        self._live = self._console.is_interactive and enabled
        self._bar = progress.Progress(
            progress.BarColumn(bar_width=16),
            progress.TextColumn("{task.description}", markup=False),
            console=self._console,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("starting", total=total, completed=int(done))

    def _fall_silent(self) -> None:
        self._console.quiet = True
        # What is left in the buffer would fail again when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._console.file.fileno())

    def __enter__(self) -> Self:
        if self._live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bar.stop()

    @property
    def elapsed(self) -> str:
        return _clock(time.monotonic() - self._started)

    def advance(self, done: float) -> str | None:
        """Note how much is done in all. If it is time to `show` that, give the time left."""
        now = time.monotonic()
        if done <= self._done:
            return None
        # The first piece pays for imports and compilation, so it sets no pace for the rest.
        since, before = self._warm or (self._started, self._done)
        self._warm, self._done = self._warm or (now, done), done
        pause = SECONDS_BETWEEN_UPDATES if self._live else SECONDS_BETWEEN_LINES
        if now - self._shown < pause and done < self._total:
            return None
        self._shown = now
        return _clock((now - since) / (done - before) * max(self._total - done, 0))

    def show(self, *parts: str) -> None:
        if self._live:
            self._bar.update(self._task, completed=self._done, description="\n".join(parts))
        else:
            self.say(" | ".join(parts))

    def say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)


def _clock(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))
