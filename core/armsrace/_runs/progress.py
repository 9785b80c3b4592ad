"""Telling the user how a run is going, on stderr."""

import datetime
import math
import os
import shlex
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from armsrace._engine.generation import Generation
from armsrace._experiment.experiment import Experiment
from armsrace._protocols.world import roles_of

SECONDS_BETWEEN_LINES = 5
SECONDS_BETWEEN_UPDATES = 0.1


class Progress:
    """A bar in a terminal, and plain lines anywhere else."""

    def __init__(self, experiment: Experiment, folder: Path, played: int, enabled: bool) -> None:
        from rich import console, progress

        self.stopped: str | None = None
        """Why a stop rule ended the run, if one did."""
        self._experiment = experiment
        with suppress(ValueError):
            folder = folder.relative_to(Path.cwd())
        self._folder = folder
        self._first = self._played = played
        self._void = self._forfeits = 0
        self._started = self._warm = time.monotonic()
        self._shown = -math.inf
        self._console = console.Console(
            stderr=True, quiet=not enabled, markup=False, highlight=False, emoji=False
        )
        self._live = self._console.is_interactive and enabled
        self._bar = progress.Progress(
            progress.BarColumn(bar_width=16),
            progress.TextColumn("{task.description}", markup=False),
            console=self._console,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("starting", total=experiment.generations, completed=played)

    def __enter__(self) -> Self:
        self._say(f"Running {self._experiment.name} in {self._folder}")
        if self._live:
            self._bar.start()
        return self

    def advance(self, generation: Generation) -> None:
        self._played = generation.index + 1
        self._void += int(generation.games.void.sum())
        self._forfeits += int(generation.games.forfeits.sum())
        now, total = time.monotonic(), self._experiment.generations
        # The first generation pays for imports and compilation, so it sets no pace for the rest.
        if self._played == self._first + 1:
            self._warm, pace = now, now - self._started
        else:
            pace = (now - self._warm) / (self._played - self._first - 1)
        pause = SECONDS_BETWEEN_UPDATES if self._live else SECONDS_BETWEEN_LINES
        if now - self._shown < pause and self._played < total:
            return
        self._shown = now
        left = pace * (total - self._played)
        parts = [f"{self._played}/{total}, {_clock(left)} left", *self._standings(generation)]
        parts += self._mishaps()
        if self._live:
            self._bar.update(self._task, completed=self._played, description="\n".join(parts))
        else:
            self._say("Generation " + " | ".join(parts))

    def __exit__(self, kind: type | None, *_: object) -> None:
        if self._live:
            self._bar.stop()
        if kind is not None:
            self._say(f"Stopped. Finished generations are stored. To go on:\n  {self._resume()}")
            return
        count, took = self._played - self._first, _clock(time.monotonic() - self._started)
        mishaps = "".join(f", with {each}" for each in self._mishaps())
        ending = f"It ended in generation {self._played - 1}: {self.stopped}. " * bool(self.stopped)
        self._say(
            f"Played {count} generation{'s' * (count != 1)} in {took}{mishaps}. {ending}"
            f"The run is stored in {self._folder}\nNext:\n"
            f"  armsrace table {_quoted(self._folder)} history\n"
            f"  armsrace table {_quoted(self._folder)} games"
        )
        if not self.stopped:
            self._say(f"  {self._resume(2 * self._played)}")

    def _resume(self, generations: int | None = None) -> str:
        """How to go on, which depends on where the components can be imported from."""
        modules = self._experiment.modules()
        if "__main__" in modules:
            more = f", generations={generations}" if generations else ""
            return f"armsrace.resume({str(self._folder)!r}{more})  # where your classes are defined"
        more = f" --generations {generations}" if generations else ""
        need = f"  # with {modules[0]} in this folder or on PYTHONPATH" if modules else ""
        return f"armsrace resume {_quoted(self._folder)}{more}{need}"

    def _standings(self, generation: Generation) -> list[str]:
        world, games, lines = self._experiment.world, generation.games, []
        for name in roles_of(world):
            seats = [role.name == name for role in world.seats]
            line = f"{name} wins {games.won[:, seats].mean():.0%}"
            if best := [each.best for each in generation.standings if each.role == name]:
                line += f", best {max(best):.3g}"
            lines.append(line)
        return lines

    def _mishaps(self) -> list[str]:
        counts = {
            "void games (the simulation diverged)": self._void,
            "forfeits (actions were not finite)": self._forfeits,
        }
        return [f"{count} {what}" for what, count in counts.items() if count]

    def _say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)


def _clock(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
