"""Tournaments whose right answers are known, because they are made up."""

import numpy as np
from scipy.special import expit

from armsrace import Floats
from armsrace_analysis import Tournament
from armsrace_analysis._lab import Results
from armsrace_analysis._sides import Entrant


def tournament(points: Floats, games: int = 1) -> Tournament:
    """One population a side, where `points[g, h]` is what generation g takes from generation h."""
    side = [Entrant(f"generation {index}", (), index, 0) for index in range(len(points))]
    shares = np.array([points, 1 - points], np.float64)
    return Tournament(("left", "right"), (side, side), Results(shares, shares), games)


def played(chances: Floats, rng: np.random.Generator) -> Tournament:
    return tournament((rng.random(chances.shape) < chances).astype(np.float64))


def ladder(strengths: Floats, rng: np.random.Generator) -> Tournament:
    """Each champion is as strong as its generation, give or take its luck."""
    left, right = strengths + rng.normal(0, 1, (2, len(strengths)))
    return played(expit(np.subtract.outer(left, right)), rng)


def merry_go_round(generations: int, period: float, rng: np.random.Generator) -> Tournament:
    """Each side beats those a little behind it on a circle, round which both travel."""
    angles = 2 * np.pi * np.arange(generations) / period
    return played(expit(4 * np.sin(np.subtract.outer(angles, angles))), rng)
