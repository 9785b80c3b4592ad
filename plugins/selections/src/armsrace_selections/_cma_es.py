"""CMA-ES, from the `cmaes` library."""

from typing import Any

import attrs
import numpy as np

from armsrace import (
    Arrays,
    Breeder,
    Brood,
    Floats,
    Genome,
    Scored,
    SettingError,
    Vectorial,
    setting,
)

_MOST_CORRELATED = 150  # Numbers. The full covariance of more is slow to learn and to store.
_REBUILT = ("_B", "_D", "_funhist_values")  # What the library works out again, or never reads.
_SPREADS = (1e-3, 10.0)  # of the step size, as multiples of `sigma`


@attrs.frozen
class CmaEs:
    """A Gaussian over one individual's real numbers moves towards its fittest samples.

    The first member is its mean. Beyond 150 numbers, it learns no correlations.
    """

    sigma: float = setting(0.5, "The first step size", minimum=1e-6, maximum=100)

    def check(self, size: int, genome: Genome) -> None:
        if not isinstance(genome, Vectorial):
            raise SettingError(
                "selection",
                f"'cma-es' searches a vector, and the genome {type(genome).__name__} has no vector "
                "view. Use 'tournament'.",
            )
        if size < 5:
            raise SettingError("size", f"must be at least 5 for 'cma-es', not {size}")

    def start(self, size: int, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        [founder] = breeder.create(1)
        return _sampled(self._optimiser(breeder.vectors([founder])[0], size), founder, breeder, rng)

    def advance(self, scored: Scored, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        vectors = breeder.vectors(scored.members)
        optimiser = self._optimiser(vectors[0], len(vectors))
        vars(optimiser).update(
            {name: each.copy() if each.ndim else each.item() for name, each in scored.state.items()}
        )
        optimiser.tell(list(zip(vectors[1:], -scored.fitness[1:], strict=True)))
        # Against changing opponents it must neither freeze nor run away.
        optimiser._sigma = float(np.clip(optimiser._sigma, *np.multiply(_SPREADS, self.sigma)))
        return _sampled(optimiser, scored.members[0], breeder, rng)

    def _optimiser(self, mean: Floats, size: int) -> Any:
        import cmaes  # It is slow to import.

        kind = cmaes.CMA if len(mean) <= _MOST_CORRELATED else cmaes.SepCMA
        return kind(mean.copy(), self.sigma, population_size=size - 1)


def _sampled(optimiser: Any, parent: int, breeder: Breeder, rng: np.random.Generator) -> Brood:
    optimiser.reseed_rng(int(rng.integers(2**32)))
    samples = [optimiser.ask() for _ in range(optimiser.population_size)]
    return Brood(
        breeder.from_vectors(parent, np.array([optimiser.mean, *samples])), _state(optimiser)
    )


def _state(optimiser: Any) -> Arrays:
    """Its numbers, as plain arrays."""
    return {
        name: np.asarray(value)
        for name, value in vars(optimiser).items()
        if isinstance(value, int | float | np.number | np.ndarray) and name not in _REBUILT
    }
