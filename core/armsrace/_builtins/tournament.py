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

_USUAL_SHARE = 0.8


@attrs.frozen
class Tournament(SimpleSelection):
    """Each child's parent is the fittest of a few members drawn at random."""

    entrants: int = setting(3, "Members drawn for each tournament", minimum=1, maximum=100)
    elites: int = setting(1, "The fittest members, which survive unchanged", minimum=0)
    recombination: float | None = setting(
        None,
        "The share of children that have two parents before they mutate. Left out, 0.8 if the "
        "genome can recombine",
        minimum=0,
        maximum=1,
    )

    def check(self, size: int, genome: Genome) -> None:
        if self.elites >= size:
            raise SettingError(
                "size",
                f"must be at least {self.elites + 1}, to leave room for a child beside "
                f"selection.elites = {self.elites}, not {size}",
            )
        require_recombining(genome, self.recombination)

    def select(
        self, members: Ints, fitness: Floats, breeder: Breeder, rng: np.random.Generator, /
    ) -> Ints:
        ranked = members[np.lexsort((rng.random(len(members)), -fitness))]
        count = len(members) - self.elites
        first, second = rng.integers(len(members), size=(2, count, self.entrants)).min(axis=2)
        parents = ranked[first]
        share = (
            _USUAL_SHARE * breeder.can_recombine
            if self.recombination is None
            else self.recombination
        )
        if (crossed := rng.random(count) < share).any():
            fitter, other = np.minimum(first, second)[crossed], np.maximum(first, second)[crossed]
            parents[crossed] = breeder.recombine(ranked[fitter], ranked[other])
        return np.concatenate([ranked[: self.elites], breeder.mutate(parents)])
