"""Hornby & Mirtich (1999), section 4."""

import attrs
import numpy as np

from armsrace import (
    Breeder,
    Floats,
    Genome,
    Ints,
    SettingError,
    SimpleSelection,
    require_recombining,
    setting,
)


@attrs.frozen
class DemeRing(SimpleSelection):
    """Demes in a ring breed by rank, and each passes its second best to the next.

    The migrant replaces the next deme's worst before breeding. Each deme keeps its elites and
    fills its other places by mutation or by recombination, never both.
    """

    demes: int = setting(4, "Demes of equal size in each population", minimum=1, maximum=100_000)
    elites: int = setting(2, "The best of each deme, which survive unchanged", minimum=0)
    recombination: float = setting(
        0.6, "The chance that a child is recombined instead of mutated", minimum=0, maximum=1
    )

    def check(self, size: int, genome: Genome) -> None:
        smallest = max(self.elites + 1, 2)
        nearest = self.demes * max(round(size / self.demes), smallest)
        if size != nearest:
            raise SettingError(
                "size",
                f"{size} members do not make {self.demes} equal demes (selection.demes) of at "
                f"least {smallest}, with selection.elites = {self.elites}. "
                f"The nearest size that does is {nearest}.",
            )
        require_recombining(genome, self.recombination)

    def select(
        self, members: Ints, fitness: Floats, breeder: Breeder, rng: np.random.Generator, /
    ) -> Ints:
        demes = _ranked(np.arange(len(members)).reshape(self.demes, -1), fitness)
        if self.demes > 1:
            demes[:, -1] = np.roll(demes[:, 1], 1)
            demes = _ranked(demes, fitness)
        ranked = members[demes]

        size = ranked.shape[1]
        places = (self.demes, size - self.elites)
        first = _draw_ranks(size, places, rng)
        second = _draw_ranks(size, places, rng)
        while (same := first == second).any():
            second[same] = _draw_ranks(size, second[same].shape, rng)
        deme = np.arange(self.demes)[:, None]
        children, mates = ranked[deme, first], ranked[deme, second]
        crossed = rng.random(places) < self.recombination
        children[~crossed] = breeder.mutate(children[~crossed])
        if crossed.any():
            children[crossed] = breeder.recombine(children[crossed], mates[crossed])
        return np.hstack([ranked[:, : self.elites], children]).ravel()


def _ranked(demes: Ints, fitness: Floats) -> Ints:
    """Each row from best to worst."""
    order = (-fitness[demes]).argsort(axis=1, kind="stable")
    return demes[np.arange(len(demes))[:, None], order]


def _draw_ranks(size: int, shape: tuple[int, ...], rng: np.random.Generator) -> Ints:
    """Linear ranking: the weights run from `size` for the best down to 1."""
    bounds = np.arange(size, 0, -1).cumsum()
    return np.digitize(rng.integers(int(bounds[-1]), size=shape), bounds)
