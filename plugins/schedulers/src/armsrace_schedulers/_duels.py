"""What the schedulers for two seats share."""

from collections.abc import Sequence

import numpy as np

from armsrace import Ints, Matches, Role, SeatLayout, SettingError, View


def require_two_seats(layout: Sequence[SeatLayout], name: str, evolving: bool = False) -> None:
    if len(layout) != 2:
        raise SettingError("scheduler", f"{name!r} needs two seats. Use 'random'.")
    if evolving and not all(seat.populations for seat in layout):
        raise SettingError("scheduler", f"{name!r} needs both sides to evolve. Use 'fixed'.")


def players(view: View, role: Role) -> Ints:
    """The members of all the role's populations, or its fixed players."""
    return np.append(view.members(role), view.fixed(role))


def gauntlet(members: Ints, opponents: Ints, seat: int) -> Matches:
    """Each member, in `seat`, meets each opponent on that one's seed. Only members are scored."""
    turns = np.tile(np.arange(len(opponents)), len(members))
    pairs = np.column_stack([members.repeat(len(opponents)), opponents[turns]])
    return Matches(pairs[:, :: 1 - 2 * seat], np.tile(np.arange(2) == seat, (len(pairs), 1)), turns)


def together(parts: Sequence[Matches]) -> Matches:
    """One batch, which plays faster than several."""
    deals = [np.arange(len(each)) if each.deals is None else each.deals for each in parts]
    return Matches(
        np.concatenate([each.players for each in parts]),
        np.concatenate([each.scored for each in parts]),
        np.concatenate([each * len(parts) + number for number, each in enumerate(deals)]),
    )
