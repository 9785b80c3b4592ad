"""Henderson & Koch, section 2.1, after Rosin & Belew's hall of fame."""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Ints, Role, Schedule, SeatLayout, SettingError, View, setting
from armsrace_schedulers._line_ups import against_line_ups, limit_gauntlets, together


@attrs.frozen
class ChampionArchive:
    """Everyone plays the same opposing champions: the latest, and some drawn from earlier.

    A generation has a champion for each population. Generation 0 meets as many random members
    instead, and a fixed role is played by all of its players. A game counts for the member only.
    All meet an opponent on the same seed, so that luck does not tell them apart.
    """

    latest: int = setting(
        1, "The last generations, whose champions are met", minimum=0, maximum=1000
    )
    earlier: int = setting(
        3, "Distinct generations drawn from before those", minimum=0, maximum=1000
    )

    def __attrs_post_init__(self) -> None:
        if not self.latest + self.earlier:
            raise SettingError("latest", "must be at least 1 where earlier is 0")

    def check(self, layout: Sequence[SeatLayout]) -> None:
        if len(layout) < 2:
            raise SettingError(
                "scheduler",
                "'champion-archive' needs opponents, but there is one seat. Use 'fixed'.",
            )
        limit_gauntlets(layout, (self.latest + self.earlier) * max(s.populations for s in layout))

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        opponents = {role: self._opponents(view, role, rng) for role in dict.fromkeys(view.seats)}
        pools, parts = [opponents[role] for role in view.seats], []
        for seat, role in enumerate(view.seats):
            # With more than two seats, each line-up takes the next opponent for every other seat.
            turns = np.arange(max(len(pool) for other, pool in enumerate(pools) if other != seat))
            line_ups = np.column_stack([pool.take(turns, mode="wrap") for pool in pools])
            parts.append(against_line_ups(view.members(role).ravel(), line_ups, seat))
        yield together(parts, same_seeds=True)

    def _opponents(self, view: View, role: Role, rng: np.random.Generator) -> Ints:
        members = view.members(role)
        if not members.size:
            return view.fixed(role)
        if view.generation == 0:
            return rng.permuted(members, axis=1)[:, : self.latest + self.earlier].ravel()
        recent = max(view.generation - self.latest, 0)
        drawn = rng.choice(recent, min(self.earlier, recent), replace=False)
        generations = [*range(recent, view.generation), *drawn.tolist()]
        return np.concatenate([view.champions(role, each) for each in generations])
