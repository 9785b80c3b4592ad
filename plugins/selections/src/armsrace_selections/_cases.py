"""Telling one test of a member from another."""

import numpy as np

from armsrace import NOBODY, Bools, Games, Ints


def cases_of(games: Games, mask: Bools) -> Ints:
    """A number for each of the results in `mask`: the same for the same seat and opponents."""
    rows, seats = np.nonzero(mask)
    line_ups = games.players[rows]
    line_ups[np.arange(len(rows)), seats] = NOBODY
    return np.unique(line_ups, axis=0, return_inverse=True)[1].ravel()
