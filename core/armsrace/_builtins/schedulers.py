"""Schedulers that fit a world with any seats."""

import math
from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import (
    Ints,
    Matches,
    Role,
    Schedule,
    SeatLayout,
    SettingError,
    View,
    limit_matches,
    setting,
)


@attrs.frozen
class Random:
    """Everyone plays opponents drawn at random from all populations.

    Where seats share a role, each line-up plays in every rotation of them, on one seed.
    """

    games: int = setting(4, "Scored games of each member, in each seat", minimum=1, maximum=1000)

    def check(self, layout: Sequence[SeatLayout]) -> None:
        limit_matches(self.games * max(seat.members for seat in layout))

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        pools = {role: view.players(role) for role in view.seats}
        sizes = {role: view.members(role).size for role in view.seats}
        turns = np.arange(max(sizes.values()))
        players = []
        rotations = math.lcm(*map(view.seats.count, view.seats))
        rounds = math.ceil(self.games / rotations)
        for _ in range(rounds):
            shuffled = {role: rng.permutation(pool) for role, pool in pools.items()}
            # Seats that share a role read one shuffle at different places: nobody meets itself.
            seats = enumerate(view.seats)
            players.append([shuffled[role].take(turns + seat, mode="wrap") for seat, role in seats])
        # A smaller role sits in again to make up the numbers, but is scored only the first time.
        scored = np.column_stack([turns < sizes[role] for role in view.seats])
        line_ups, scored = np.hstack(players).T, np.tile(scored, (rounds, 1))
        orders = [_rotated(view.seats, by) for by in range(rotations)]
        deals = np.tile(np.arange(len(line_ups)), rotations) if rotations > 1 else None
        line_ups = np.concatenate([line_ups[:, order] for order in orders])
        yield Matches(line_ups, np.tile(scored, (rotations, 1)), deals)


def _rotated(seats: Sequence[Role], by: int) -> Ints:
    """The seats' numbers, with those of each role moved round."""
    order = np.arange(len(seats))
    for role in set(seats):
        own = [each == role for each in seats]
        order[own] = np.roll(order[own], by)
    return order


@attrs.frozen
class Fixed:
    """Everyone plays every fixed player of the opposing roles."""

    games: int = setting(1, "Games of each match-up", minimum=1, maximum=1000)

    def check(self, layout: Sequence[SeatLayout]) -> None:
        if len(evolving := [seat.role.name for seat in layout if seat.populations]) > 1:
            raise SettingError(
                "scheduler",
                f"'fixed' needs fixed opponents, but {' and '.join(evolving)} evolve. "
                f"Set roles.{evolving[-1]}.fixed, or use 'random'.",
            )
        limit_matches(self.games * max(seat.members for seat in layout))

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        scored = [view.members(role).size > 0 for role in view.seats]
        matches = Matches.among([view.players(role) for role in view.seats], scored)
        limit_matches(self.games * len(matches))
        yield matches.take(np.arange(len(matches)).repeat(self.games))
