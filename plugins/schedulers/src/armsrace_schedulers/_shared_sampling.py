"""Shared sampling, after Rosin & Belew (1997)."""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Floats, Ints, Schedule, SeatLayout, View, setting
from armsrace_schedulers._line_ups import gauntlet, limit_gauntlets, require_two_seats, together


@attrs.frozen
class SharedSampling:
    """Everyone plays a few random opponents, and then opponents that between them beat the most.

    To beat one is to score more against it than the role's median member does.
    """

    probes: int = setting(3, "Random opponents, the same for all", minimum=1, maximum=1000)
    teachers: int = setting(3, "Opponents chosen by whom they beat", minimum=1, maximum=1000)

    def check(self, layout: Sequence[SeatLayout]) -> None:
        require_two_seats(layout, "shared-sampling", evolving=True)
        limit_gauntlets(layout, self.probes + self.teachers)

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        members = [view.players(role) for role in view.seats]
        probes = [rng.permutation(members[1 - seat])[: self.probes] for seat in (0, 1)]
        games = yield together([gauntlet(members[seat], probes[seat], seat) for seat in (0, 1)])
        tables = np.split(games.scores, [len(members[0]) * len(probes[0])])
        teachers = [
            own[choose(tables[seat][:, seat].reshape(len(own), -1), self.teachers)]
            for seat, own in enumerate(members)
        ]
        yield together([gauntlet(members[seat], teachers[1 - seat], seat) for seat in (0, 1)])


def choose(scores: Floats, count: int) -> Ints:
    """Rows, one by one: beating a column is worth less for each chosen row that beats it too."""
    beats = scores > np.median(scores, axis=0)
    order = np.argsort(-scores.mean(axis=1), kind="stable")  # The better of equals is chosen.
    chosen: list[int] = []
    for _ in range(min(count, len(scores))):
        worth = (beats / (1 + beats[chosen].sum(axis=0))).sum(axis=1)
        worth[chosen] = -1
        chosen.append(int(order[worth[order].argmax()]))
    return np.array(chosen)
