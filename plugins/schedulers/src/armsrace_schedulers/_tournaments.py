"""The two tournaments of Hornby & Mirtich (1999), section 4.

Each game scores both of its players, and no pair meets twice in a generation.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Ints, Matches, Schedule, SeatLayout, SettingError, View, limit_matches, setting


@attrs.frozen
class TrueTournament:
    """Population i plays only the opposing population i."""

    games: int = setting(4, "Games of each member", minimum=1, maximum=1000)

    def check(self, layout: Sequence[SeatLayout]) -> None:
        _check(layout, "true", self.games)
        limit_matches(self.games * layout[0].members)

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        firsts, seconds = (view.members(role) for role in view.seats)
        yield Matches.of(_meetings(firsts, seconds, self.games, rng))


@attrs.frozen
class DiffuseTournament:
    """Everyone plays a member of each opposing population."""

    games: int = setting(
        1, "Games of each member against each opposing population", minimum=1, maximum=1000
    )

    def check(self, layout: Sequence[SeatLayout]) -> None:
        _check(layout, "diffuse", self.games)
        limit_matches(self.games * layout[0].members * layout[1].populations)

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        firsts, seconds = (view.members(role) for role in view.seats)
        firsts, seconds = firsts.repeat(len(seconds), axis=0), np.tile(seconds, (len(firsts), 1))
        yield Matches.of(_meetings(firsts, seconds, self.games, rng))


def _meetings(firsts: Ints, seconds: Ints, games: int, rng: np.random.Generator) -> Ints:
    """Pairs in which each member of a row meets `games` different members of the facing row."""
    firsts, seconds = rng.permuted(firsts, axis=1), rng.permuted(seconds, axis=1)
    shifts = rng.choice(firsts.shape[1], games, replace=False)
    rounds = [np.stack([firsts, np.roll(seconds, shift, axis=1)], axis=-1) for shift in shifts]
    return np.reshape(rounds, (-1, 2))


def _check(layout: Sequence[SeatLayout], name: str, games: int) -> None:
    if len(layout) != 2 or layout[0].role == layout[1].role:
        raise SettingError(
            "scheduler", f"{name!r} needs two seats of different roles. Use 'random'."
        )
    for seat in layout:
        if not seat.populations:
            raise SettingError(
                "scheduler",
                f"{name!r} pairs evolving populations, but the {seat.role.name} is fixed. "
                "Use 'fixed'.",
            )
    first, second = layout
    for key in ("populations", "size"):
        if getattr(first, key) != getattr(second, key):
            raise SettingError(
                f"roles.{second.role.name}.{key}",
                f"under the scheduler {name!r} it must equal roles.{first.role.name}.{key} "
                f"({getattr(first, key)}), not {getattr(second, key)}",
            )
    if games > first.size:
        raise SettingError(
            "scheduler.games",
            f"no pair meets twice, so it must be at most the size ({first.size}), not {games}",
        )
