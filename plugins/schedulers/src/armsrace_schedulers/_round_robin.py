import math
from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Matches, Schedule, SeatLayout, SettingError, View
from armsrace_schedulers._duels import players

MAX_MATCHES = 10_000_000


@attrs.frozen
class RoundRobin:
    """Everyone plays everyone, from all populations. In self-play that is once in each seat."""

    def check(self, layout: Sequence[SeatLayout]) -> None:
        count = math.prod(seat.populations * seat.size or 1 for seat in layout)
        if count > MAX_MATCHES:
            raise SettingError(
                "size", f"'round-robin' plays at most {MAX_MATCHES:,} matches, not {count:,}"
            )

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        pools = [players(view, role) for role in view.seats]
        line_ups = np.stack(np.meshgrid(*pools, indexing="ij"), axis=-1).reshape(-1, len(pools))
        # Nobody meets itself, unless there is nobody else.
        distinct = np.diff(np.sort(line_ups, axis=1), axis=1).all(axis=1)
        scored = [view.members(role).size > 0 for role in view.seats]
        yield Matches.of(line_ups[distinct] if distinct.any() else line_ups, scored)
