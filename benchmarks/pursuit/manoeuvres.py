"""Driving a pursuer through fixed manoeuvres, far from any wall."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from armsrace import Bools, Floats, Ints, Trace
from armsrace_pursuit import Pursuit


class Manoeuvre(NamedTuple):
    speed: float
    lock: float
    turn_at: float
    """The second at which the lock is applied."""
    swing: float = math.inf
    """The seconds after which the lock is reversed, again and again."""


_SPEEDS, _LOCKS = (1, 5 / 6, 0.5, -0.5, -1), (0.25, -0.5, 0.75, 1)
_DRAWS = np.random.default_rng(0).uniform((-1, -1, 0, 0.25), (1, 1, 5, 8), (500, 4))
RANDOM_MANOEUVRES = list(itertools.starmap(Manoeuvre, _DRAWS))
MANOEUVRES = [
    *(Manoeuvre(speed, 0, 0) for speed in _SPEEDS),
    *itertools.starmap(Manoeuvre, itertools.product(_SPEEDS, _LOCKS, (0, 2, 3, 4))),
    *itertools.starmap(Manoeuvre, itertools.product(_SPEEDS, (0.5, 1), [0], (0.25, 0.5, 1))),
]


def drive(manoeuvres: Sequence[Manoeuvre], substeps: int | None) -> tuple[Floats, Bools]:
    """Each manoeuvre's path over 8 s, and whether it tipped."""
    speed, lock, turn_at, swing = np.array(manoeuvres).T
    clock = itertools.count(0, 0.25)

    def pursuer(observations: Floats, rows: Ints) -> Floats:
        time = next(clock)
        return np.column_stack([speed, lock * (time >= turn_at) * (-1) ** (time // swing)])

    def evader(observations: Floats, rows: Ints) -> Floats:
        return np.zeros((len(rows), 2))

    world = Pursuit(duration=8, ring_radius=4000, start_radius=2000, substeps=substeps)
    traces = [Trace() for _ in manoeuvres]
    outcomes = world.play([pursuer, evader], np.zeros(len(traces), np.uint64), traces)
    paths = np.array([trace.path("pursuer")[:, :2] for trace in traces])
    return paths, np.asarray(outcomes.measures["tipped"])[:, 0] > 0
