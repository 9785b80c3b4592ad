"""The paper's programmed cutter, and a defender that stands still."""

import numpy as np

from armsrace import Floats, Ints

# For each step, the speed and the turn as shares of their top rates. Positive is anticlockwise.
CUTS = {
    "light-in": ((-1, 0), (1, 0), (1, 0.5), *[(1, 0)] * 5),
    "deep": ((1, 0), *[(0.3, -1)] * 3, *[(1, -0.2)] * 4),
    "dark-in": ((1, -0.5), *[(1, 0)] * 5),
}


class Routine:
    """A policy that plays its commands in turn, whatever it sees. The trial ends with the last."""

    def __init__(self, name: str, rows: int) -> None:
        self.commands: Floats = np.array(CUTS[name], np.float64)
        self._played = np.zeros(rows, np.int64)

    def __call__(self, observations: Floats, rows: Ints, /) -> Floats:
        self._played[rows] += 1
        return self.commands[self._played[rows] - 1]


def still(observations: Floats, rows: Ints, /) -> Floats:
    return np.zeros((len(rows), 2))
