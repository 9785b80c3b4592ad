"""What the schedulers share."""

from collections.abc import Sequence

import numpy as np

from armsrace import Ints, Matches, SeatLayout, SettingError, limit_matches


def require_two_seats(layout: Sequence[SeatLayout], name: str, evolving: bool = False) -> None:
    if len(layout) != 2:
        raise SettingError("scheduler", f"{name!r} needs two seats. Use 'random'.")
    if evolving and not all(seat.populations for seat in layout):
        raise SettingError("scheduler", f"{name!r} needs both sides to evolve. Use 'fixed'.")


def limit_gauntlets(layout: Sequence[SeatLayout], opponents: int) -> None:
    """Refuse a layout in which all members cannot meet so many opponents."""
    limit_matches(opponents * sum(seat.members for seat in layout))


def gauntlet(members: Ints, opponents: Ints, seat: int) -> Matches:
    """Each member, in `seat`, meets each opponent on that one's seed. Only members are scored."""
    return against_line_ups(members, np.column_stack([opponents, opponents]), seat)


def against_line_ups(members: Ints, line_ups: Ints, seat: int) -> Matches:
    """The same for any number of seats: each member takes `seat` in each of the line-ups."""
    players = np.tile(line_ups, (len(members), 1))
    players[:, seat] = members.repeat(len(line_ups))
    scored = np.broadcast_to(np.arange(players.shape[1]) == seat, players.shape)
    return Matches(players, scored, np.tile(np.arange(len(line_ups)), len(members)))


def together(parts: Sequence[Matches], same_seeds: bool = False) -> Matches:
    """One batch, which plays faster than several. Its parts have other seeds, or the same."""
    deals = [np.arange(len(each)) if each.deals is None else each.deals for each in parts]
    if not same_seeds:
        deals = [each * len(parts) + number for number, each in enumerate(deals)]
    return Matches(
        np.concatenate([each.players for each in parts]),
        np.concatenate([each.scored for each in parts]),
        np.concatenate(deals),
    )
