"""A single-elimination tournament."""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Ints, Matches, Schedule, SeatLayout, View
from armsrace_schedulers._line_ups import require_two_seats, together


@attrs.frozen
class Knockout:
    """In each round a role's members pair off, and the higher score goes on. Use fitness 'rounds'.

    In self-play a pair plays each other, once in each seat. Otherwise both meet one opponent that
    is still in, on one seed. Of an odd number, one sits in twice.
    """

    def check(self, layout: Sequence[SeatLayout]) -> None:
        require_two_seats(layout, "knockout")

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        left = [view.players(role) for role in view.seats]
        same = view.seats[0] == view.seats[1]
        seats = [seat for seat in range(2 - same) if view.members(view.seats[seat]).size]
        while seats:
            pairs = {seat: _paired(left[seat], rng) for seat in seats}
            parts = [
                _round(
                    pairs[seat],
                    None if same else rng.choice(left[1 - seat], len(pairs[seat])),
                    seat,
                )
                for seat in seats
            ]
            games = yield together(parts)
            ends = np.cumsum([len(part) for part in parts])
            for seat, scores in zip(seats, np.split(games.scores, ends[:-1]), strict=True):
                own = scores[:, seat].reshape(-1, 2)
                own = own + scores[:, 1].reshape(-1, 2)[:, ::-1] if same else own
                left[seat] = np.unique(pairs[seat][np.arange(len(own)), own.argmax(axis=1)])
            seats = [seat for seat in seats if len(left[seat]) > 1]


def _paired(members: Ints, rng: np.random.Generator) -> Ints:
    return np.resize(rng.permutation(members), ((len(members) + 1) // 2, 2))


def _round(pairs: Ints, opponents: Ints | None, seat: int) -> Matches:
    """A match for each of each pair. One that sits in twice is scored the first time only."""
    members, deals = pairs.ravel(), np.arange(len(pairs)).repeat(2)
    counts = np.ones(len(members), np.bool_)
    counts[-1] = members[-1] != members[0]
    if opponents is None:
        scored = np.column_stack([counts, counts.reshape(-1, 2)[:, ::-1].ravel()])
        return Matches(np.column_stack([members, pairs[:, ::-1].ravel()]), scored, deals)
    order = slice(None, None, 1 - 2 * seat)
    line_ups = np.column_stack([members, opponents.repeat(2)])[:, order]
    return Matches(line_ups, np.column_stack([counts, np.zeros_like(counts)])[:, order], deals)
