"""Random streams are derived and never saved, which is what makes resuming exact."""

import enum

import attrs
import numpy as np

from armsrace._arrays import Seeds


class Purpose(enum.IntEnum):
    """The values are part of every stored run: never renumber them."""

    FOUND = 0
    SCHEDULE = 1
    PLAY = 2
    BREED = 3


@attrs.frozen
class Streams:
    """The randomness of one generation."""

    seed: int
    generation: int

    def _sequence(self, purpose: Purpose, index: int) -> np.random.SeedSequence:
        return np.random.SeedSequence(self.seed, spawn_key=(self.generation, int(purpose), index))

    def rng(self, purpose: Purpose, index: int) -> np.random.Generator:
        return np.random.default_rng(self._sequence(purpose, index))

    def match_seeds(self, batch: int, count: int) -> Seeds:
        return self.rng(Purpose.PLAY, batch).integers(2**63, size=count, dtype=np.uint64)
