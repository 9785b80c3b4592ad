import math
from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Matches, Schedule, SeatLayout, View, limit_matches


@attrs.frozen
class RoundRobin:
    """Everyone plays everyone, from all populations. In self-play that is once in each seat."""

    def check(self, layout: Sequence[SeatLayout]) -> None:
        limit_matches(math.prod(seat.members or 1 for seat in layout))

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        scored = [view.members(role).size > 0 for role in view.seats]
        matches = Matches.among([view.players(role) for role in view.seats], scored)
        # Nobody meets itself, unless there is nobody else.
        distinct = np.diff(np.sort(matches.players, axis=1), axis=1).all(axis=1)
        yield matches.take(np.flatnonzero(distinct)) if distinct.any() else matches
