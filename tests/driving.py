"""Helpers for the tests of worlds with vehicles."""

import numpy as np

from armsrace import Trace
from armsrace_pursuit import Pursuit


def constant(speed, lock):
    return lambda observations, rows: np.tile([1.0 * speed, lock], (len(rows), 1))


def contest(pursuer, evader, **settings):
    trace = Trace()
    return Pursuit(**settings).play([pursuer, evader], np.zeros(1, np.uint64), [trace]), trace
