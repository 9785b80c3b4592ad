"""Schedulers that fit a world with any seats."""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Ints, Matches, Schedule, SeatLayout, SettingError, View, setting


@attrs.frozen
class Random:
    """Everyone plays opponents drawn at random from all populations."""

    games: int = setting(4, "Scored games of each member, in each seat", minimum=1, maximum=1000)

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        pools = {role: np.append(view.members(role), view.fixed(role)) for role in view.seats}
        sizes = {role: view.members(role).size for role in view.seats}
        turns = np.arange(max(sizes.values()))
        players = []
        for _ in range(self.games):
            shuffled = {role: rng.permutation(pool) for role, pool in pools.items()}
            # Seats that share a role read one shuffle at different places: nobody meets itself.
            seats = enumerate(view.seats)
            players.append([shuffled[role].take(turns + seat, mode="wrap") for seat, role in seats])
        # A smaller role sits in again to make up the numbers, but is scored only the first time.
        scored = np.column_stack([turns < sizes[role] for role in view.seats])
        yield Matches(np.hstack(players).T, np.tile(scored, (self.games, 1)))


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

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        pools: list[Ints] = [np.append(view.members(role), view.fixed(role)) for role in view.seats]
        players = np.stack(np.meshgrid(*pools, indexing="ij"), axis=-1).reshape(-1, len(pools))
        scored = [view.members(role).size > 0 for role in view.seats]
        yield Matches.of(players.repeat(self.games, axis=0), scored)
