"""Telling the user how a run is going, on stderr."""

import os
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Self

from armsrace._engine.generation import Generation
from armsrace._experiment.experiment import Experiment
from armsrace._meter import Meter
from armsrace._protocols.world import roles_of


class Progress:
    def __init__(self, experiment: Experiment, folder: Path, played: int, enabled: bool) -> None:
        self.stopped: str | None = None
        """Why a stop rule ended the run, if one did."""
        self._experiment = experiment
        with suppress(ValueError):
            folder = folder.relative_to(Path.cwd())
        self._folder = folder
        self._first = self._played = played
        self._scripted = "__main__" in experiment.modules()  # No command can import those classes.
        self._void = self._forfeits = 0
        self._meter = Meter(experiment.generations, played, enabled=enabled)

    def __enter__(self) -> Self:
        self._meter.say(f"Running {self._experiment.name} in {self._folder}")
        self._meter.__enter__()
        return self

    def advance(self, generation: Generation) -> None:
        self._played = generation.index + 1
        self._void += int(generation.games.void.sum())
        self._forfeits += int(generation.games.forfeits.sum())
        if left := self._meter.advance(self._played):
            state = f"Generation {self._played}/{self._experiment.generations}, {left} left"
            self._meter.show(state, *self._standings(generation), *self._mishaps())

    def __exit__(self, kind: type | None, *_: object) -> None:
        self._meter.__exit__()
        say, folder = self._meter.say, quoted(self._folder)
        if kind is not None:
            say(f"Stopped. Finished generations are stored. To go on:\n  {self._resume()}")
            return
        count = self._played - self._first
        mishaps = "".join(f", with {each}" for each in self._mishaps())
        ending = f"It ended in generation {self._played - 1}: {self.stopped}. " * bool(self.stopped)
        say(
            f"Played {count} generation{'s' * (count != 1)} in {self._meter.elapsed}{mishaps}. "
            f"{ending}The run is stored in {self._folder}\nNext:"
        )
        if not self._scripted and "report" in self._experiment.registry.of_kind("command"):
            say(f"  armsrace report {folder} --out report.html")
        say(f"  armsrace table {folder} history\n  armsrace table {folder} games")
        if not self.stopped:
            say(f"  {self._resume(2 * self._played)}")

    def _resume(self, generations: int | None = None) -> str:
        if self._scripted:
            more = f", generations={generations}" if generations else ""
            return f"armsrace.resume({str(self._folder)!r}{more})  # where your classes are defined"
        more = f" --generations {generations}" if generations else ""
        return f"armsrace resume {quoted(self._folder)}{more}"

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


def quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
