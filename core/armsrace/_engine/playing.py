"""Playing any mix of players."""

from collections.abc import Callable, Sequence

import numpy as np

from armsrace._arrays import Ints, Seeds
from armsrace._engine.job import Job
from armsrace._engine.referee import play_job
from armsrace._engine.roster import Player, Roster, Scripted
from armsrace._engine.streams import Streams
from armsrace._engine.workers import Workers
from armsrace._errors import InputError, suggest
from armsrace._experiment.files import SCRIPT
from armsrace._games import Games, Matches
from armsrace._protocols.world import World, scripts_of
from armsrace._trace import Trace


def play_matches(
    world: World,
    roster: Roster,
    matches: Matches,
    seeds: Seeds,
    play_rows: Callable[[Job, Ints], Games],
) -> Games:
    """Split the matches into jobs, and have `play_rows` play each, given the rows that it holds."""
    groups = roster.group_of(matches.players)
    parts, orders = [], []
    waiting = np.arange(len(matches))
    while len(waiting):
        casts = [roster.groups[group] for group in groups[waiting[0]]]
        for role, cast in zip(world.seats, casts, strict=True):
            if cast.role != role.name:
                raise ValueError(f"a player of the role {cast.role!r} is in the {role.name}'s seat")
        alike = (groups[waiting] == groups[waiting[0]]).all(axis=1)
        rows, waiting = waiting[alike], waiting[~alike]
        parts.append(
            play_rows(Job(world, casts, matches.take(rows), seeds[rows], roster.names), rows)
        )
        orders.append(rows)
    return parts[0] if len(parts) == 1 else Games.join(parts).take(np.concatenate(orders).argsort())


def play(
    world: World,
    matches: Sequence[Sequence[Player | str]],
    *,
    seeds: Sequence[int] | Seeds | None = None,
    traces: Sequence[Trace] | None = None,
    workers: Workers | None = None,
) -> Games:
    """Play matches outside a run. Each lists its players, or scripts' names, in seat order.

    Give a `Trace` for each match to have it recorded. Those that are not may go to `workers`.
    """
    if not matches or any(len(match) != len(world.seats) for match in matches):
        raise InputError(f"give at least one match, each with {len(world.seats)} players")
    if any(each is not None and len(each) != len(matches) for each in (seeds, traces)):
        raise InputError(f"give one seed, and one trace, for each of the {len(matches)} matches")
    if seeds is not None and not all(0 <= seed < 2**64 for seed in seeds):
        raise InputError("a seed must be from 0 to 2**64 - 1")
    ids: dict[Player, int] = {}
    players = [
        [ids.setdefault(_player(world, *seat), len(ids)) for seat in enumerate(match)]
        for match in matches
    ]
    roster = Roster([], {id_: player for player, id_ in ids.items()})
    if seeds is None:
        seeds = Streams(0, 0).match_seeds(0, len(matches))

    def play_rows(job: Job, rows: Ints) -> Games:
        if workers and not traces:
            return workers.play(job)
        return play_job(job, [traces[row] for row in rows] if traces else None)

    return play_matches(world, roster, Matches.of(players), np.array(seeds, np.uint64), play_rows)


def _player(world: World, seat: int, player: Player | str) -> Player:
    if isinstance(player, str):
        name, scripts = player.removeprefix(SCRIPT), scripts_of(world)
        if name not in scripts:
            raise InputError(f"the world has no script {name!r}. {suggest(name, scripts)}")
        player = Scripted(scripts[name].role, name)
    if not isinstance(player, Player) or player.role != world.seats[seat].name:
        raise InputError(f"seat {seat} needs one {world.seats[seat].name}, not {player!r}")
    return player
