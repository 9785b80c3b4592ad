"""Fitness: from games to one number for each member."""

from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np

from armsrace._arrays import Floats, Ints
from armsrace._games import Games


class Fitness(Protocol):
    def __call__(self, members: Ints, games: Games, /) -> Floats:
        """Each member's fitness, from all the generation's games. Higher is better."""
        ...


class SimpleFitness(ABC):
    """A fitness that depends only on a member's own scores."""

    __slots__ = ()

    @abstractmethod
    def rate(self, scores: Floats, /) -> float: ...

    def __call__(self, members: Ints, games: Games, /) -> Floats:
        owners, mask = games.credits(members)
        scores = games.scores[mask][owners.argsort(kind="stable")]
        ends = np.bincount(owners, minlength=len(members)).cumsum()
        return np.array([self.rate(own) for own in np.split(scores, ends[:-1])], np.float64)
