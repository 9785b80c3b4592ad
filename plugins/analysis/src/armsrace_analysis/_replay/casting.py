"""Choosing who plays in a replay."""

import re
from collections.abc import Mapping
from pathlib import Path

import attrs

from armsrace import InputError, Player, Run, Scripted, scripts_of
from armsrace_analysis._analysis import analyse

_CHOICES = "a generation, GENERATION/POPULATION, best, script:NAME, or a run's folder"


def cast(
    run: Run, wishes: Mapping[str, object], generation: int, workers: int | None
) -> list[Player]:
    """A player for each seat. A wish goes by the seat's number or by its role."""
    seats = run.experiment.world.seats
    known = [*dict.fromkeys(role.name for role in seats), *map(str, range(len(seats)))]
    if unknown := [name for name in wishes if name not in known]:
        raise InputError(f"no role or seat is named {unknown[0]!r}. Choices: {', '.join(known)}.")
    return [
        _player(run, seat, wishes.get(str(seat), wishes.get(role.name)), generation, workers)
        for seat, role in enumerate(seats)
    ]


def _player(run: Run, seat: int, wish: object, generation: int, workers: int | None) -> Player:
    world = run.experiment.world
    role = world.seats[seat]
    if isinstance(wish, Player):
        return wish
    if wish is None:
        return next(iter(run.fixed(role.name).values()), None) or run.champion(
            role.name, generation, 0
        )
    text, scripts = str(wish), scripts_of(world)
    if found := re.fullmatch(r"(-?\d+)(?:/(\d+))?", text):
        return run.champion(role.name, int(found[1]), int(found[2] or 0))
    if text == "best":
        with analyse(run, workers=workers) as analysis:
            return analysis.tournament.champion(min(seat, 1)).players[max(seat - 1, 0)]
    own = [name for name, script in scripts.items() if script.role == role.name]
    if (name := text.removeprefix("script:")) in own:
        return Scripted(role.name, name)
    if not Path(text).is_dir():
        raise InputError(
            f"the {role.name} must be {_CHOICES}, not {text!r}. "
            f"Its scripts: {', '.join(own) or 'none'}."
        )
    other = Run(text, registry=run.experiment.registry)
    if role not in other.experiment.world.seats:
        raise InputError(f"{text} has no role like {attrs.asdict(role)}")
    return other.champion(role.name, -1, 0)
