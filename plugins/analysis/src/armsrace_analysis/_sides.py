"""Who takes part in a tournament.

Any world has two sides here: its first seat, and the line-up of all its other seats. With one
seat, the second side has one entrant, which is nobody.
"""

import itertools
from collections.abc import Sequence
from typing import TypeVar

import attrs

from armsrace import InputError, Player, Role, Run, Scripted, World, scripts_of

MAX_POPULATIONS = 8

T = TypeVar("T")


@attrs.frozen(eq=False)
class Entrant:
    """The players of one side of a match."""

    label: str
    players: tuple[Player, ...]
    generation: int | None = None
    """None unless the players are champions."""
    population: int | None = None


def sides_of(world: World) -> tuple[Sequence[Role], Sequence[Role]]:
    return world.seats[:1], world.seats[1:]


def side_name(roles: Sequence[Role]) -> str:
    return " and ".join(dict.fromkeys(role.name for role in roles))


def evolves(run: Run, roles: Sequence[Role]) -> bool:
    return any(role.name in run.experiment.evolving for role in roles)


def populations(run: Run, roles: Sequence[Role]) -> int:
    plans = run.experiment.evolving
    counts = [plans[role.name].populations for role in roles if role.name in plans]
    return min(max(counts, default=1), MAX_POPULATIONS)


def sample_generations(played: int, most: int) -> list[int]:
    """The last generation, and every 1st, 2nd, 5th, 10th... so that a growing run reuses them."""
    if not played:
        raise InputError("the run has not played a generation yet")
    strides = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    stride = next(each for each in strides if len(range(0, played - 1, each)) < max(most, 2))
    return [*range(0, played - 1, stride), played - 1]


def entrants(run: Run, roles: Sequence[Role], generations: Sequence[int]) -> list[Entrant]:
    """The side's champions of those generations, or its fixed players."""
    if not roles:
        return [Entrant("", ())]
    if not evolves(run, roles):
        pools = [list(run.fixed(role.name).items()) for role in roles]
        return [
            Entrant(", ".join(name for name, _ in each), tuple(player for _, player in each))
            for each in _line_ups(pools)
        ]
    found, count = [], populations(run, roles)
    for generation in generations:
        choices = [
            list(run.fixed(role.name).values()) or run.champions(role.name, generation)
            for role in roles
        ]
        for population in range(count):
            label = f"generation {generation}" + f", population {population}" * (count > 1)
            players = tuple(pool[population % len(pool)] for pool in choices)
            found.append(Entrant(label, players, generation, population))
    return found


def scripted(world: World, roles: Sequence[Role]) -> list[Entrant]:
    """The world's scripts for a side. In a line-up, each seat takes its role's scripts in turn."""
    scripts = scripts_of(world)
    pools = [[name for name in scripts if scripts[name].role == role.name] for role in roles]
    if not pools or not all(pools):
        return []
    return [
        Entrant(
            ", ".join(f"script:{name}" for name in dict.fromkeys(names)),
            tuple(Scripted(scripts[name].role, name) for name in names),
        )
        for names in _line_ups(pools)
    ]


def _line_ups(pools: Sequence[Sequence[T]]) -> list[list[T]]:
    return [[pool[k % len(pool)] for pool in pools] for k in range(max(map(len, pools)))]
