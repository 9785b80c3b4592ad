"""The opponents of the generalist algorithm, after Simione & Nolfi."""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import (
    Floats,
    Games,
    Ints,
    Matches,
    Schedule,
    SeatLayout,
    SettingError,
    View,
    limit_matches,
    positions,
    setting,
)
from armsrace_schedulers._line_ups import gauntlet, require_two_seats, together


@attrs.frozen
class Generalist:
    """Trainees practise against a few varied keepers, and now and then all meet every keeper.

    The first half of a population are its keepers, and the rest its trainees. Use it with the
    selection 'keepers'. Both sides train at once.
    """

    opponents: int = setting(4, "Keepers that trainees practise against", minimum=1, maximum=1000)
    period: int = setting(10, "Generations from one review to the next", minimum=1)

    def check(self, layout: Sequence[SeatLayout]) -> None:
        require_two_seats(layout, "generalist", evolving=True)
        if min(seat.size for seat in layout) < 4:
            raise SettingError("size", "must be at least 4, to have keepers and trainees")
        limit_matches(layout[0].members * layout[1].members * 3 // 4)

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        everyone = [view.members(role) for role in view.seats]
        keepers = [each[:, : each.shape[1] // 2].ravel() for each in everyone]
        trainees = [each[:, each.shape[1] // 2 :].ravel() for each in everyone]
        since = view.generation % self.period
        if not since:
            table = Matches.among(keepers)
            yield together([table, *(gauntlet(trainees[s], keepers[1 - s], s) for s in (0, 1))])
            return
        review, parts = view.games(view.generation - since), []
        for seat in (0, 1):
            rivals = keepers[1 - seat]
            chosen = rivals[most_varied(_profiles(review, rivals, 1 - seat), self.opponents)]
            parts.append(gauntlet(trainees[seat], chosen, seat))
        # A keeper waits for the next review, but every member has to play.
        count = max(map(len, keepers))
        idle = np.column_stack([np.resize(each, count) for each in keepers])
        scored = np.column_stack([np.arange(count) < len(each) for each in keepers])
        yield together([Matches(idle, scored), *parts])


def _profiles(review: Games, members: Ints, seat: int) -> Floats:
    """Each member's scores in the review, by opponent. One that was not there gets the means."""
    games = review.take(np.flatnonzero(review.scored[:, seat]))
    columns = np.unique(games.players[:, 1 - seat], return_inverse=True)[1]
    means = np.bincount(columns, games.scores[:, seat]) / np.bincount(columns)
    profiles, rows = np.tile(means, (len(members), 1)), positions(members, games.players[:, seat])
    profiles[rows[rows >= 0], columns[rows >= 0]] = games.scores[rows >= 0, seat]
    return profiles


def most_varied(profiles: Floats, count: int) -> list[int]:
    """The best row, and then each time the one that is farthest from all those chosen."""
    chosen, apart = [int(profiles.mean(axis=1).argmax())], np.full(len(profiles), np.inf)
    for _ in range(min(count, len(profiles)) - 1):
        apart = np.minimum(apart, np.linalg.norm(profiles - profiles[chosen[-1]], axis=1))
        apart[chosen] = -1
        chosen.append(int(apart.argmax()))
    return chosen
