import attrs
import numpy as np

from armsrace import Breeder, Floats, Ints, SimpleSelection


@attrs.frozen
class Roulette(SimpleSelection):
    """Every member is replaced by the mutant of a parent drawn in proportion to its fitness.

    Where some fitness is negative, it counts from the worst. Where all is 0, the draw is even.
    """

    def select(
        self, members: Ints, fitness: Floats, breeder: Breeder, rng: np.random.Generator, /
    ) -> Ints:
        weights = fitness - min(fitness.min(), 0)
        chances = weights / weights.sum() if weights.any() else None
        return breeder.mutate(rng.choice(members, len(members), p=chances))
