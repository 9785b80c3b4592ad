"""Breeding a population on behalf of its selection."""

from collections.abc import Callable
from typing import Any, cast

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from armsrace._arrays import Arrays, Floats, Ints, positions
from armsrace._errors import blame
from armsrace._experiment.experiment import Evolving
from armsrace._games import NOBODY
from armsrace._genes import GeneBatch
from armsrace._protocols.genome import Annealing, Comparing, Recombining, Vectorial
from armsrace._protocols.selection import Brood

LINEAGE_COLUMNS = ("generation", "role", "population", "member", "parent", "other_parent")


@attrs.frozen(eq=False)
class Population:
    """One population in one generation."""

    role: str
    index: int
    members: Ints
    parents: Ints
    """Each member's primary and other parent, or `NOBODY`."""
    traits: Arrays
    """What the genome and the selection say of each member."""
    genes: GeneBatch
    state: Arrays


class Nursery:
    """The `Breeder` of one population for one generation: it records ids and parents."""

    def __init__(
        self,
        plan: Evolving,
        rng: np.random.Generator,
        next_id: int,
        elders: Population | None = None,
        founders: GeneBatch | None = None,
        fitness: Floats | None = None,
    ) -> None:
        self.next_id = self._first_id = next_id
        self._plan, self._rng, self._founders = plan, rng, founders
        self._ids = elders.members if elders else np.empty(0, np.int64)
        self._parents = elders.parents if elders else np.empty((0, 2), np.int64)
        self._genes = [elders.genes] if elders else []
        """Those of the elders, and of each birth since they were last joined."""
        self._elders, self._fitness = self._ids, fitness

    @property
    def can_recombine(self) -> bool:
        return hasattr(self._plan.genome, "recombine")

    def create(self, count: int, /) -> Ints:
        plan, founders = self._plan, self._founders
        parents = np.full((count, 2), NOBODY)
        if founders is not None:
            made = self.next_id - self._first_id
            return self._bear(
                parents, lambda: founders.take((made + np.arange(count)) % len(founders))
            )
        return self._bear(parents, lambda: plan.genome.create(plan.role, count, self._rng))

    def mutate(self, parents: ArrayLike, /) -> Ints:
        role, genome, found = self._plan.role, self._plan.genome, self._find(parents)
        descent = self._descent(found)

        def make() -> GeneBatch:
            if hasattr(genome, "anneal"):
                heat = self._temperatures(descent[:, 0])
                return cast(Annealing, genome).anneal(role, self._take(found), heat, self._rng)
            return genome.mutate(role, self._take(found), self._rng)

        return self._bear(descent, make)

    def _temperatures(self, parents: Ints) -> Floats:
        """The share of the population that is fitter, with equals counting half."""
        if self._fitness is None:
            return np.full(len(parents), 0.5)
        ranked, found = np.sort(-self._fitness), positions(self._elders, parents)
        ahead = sum(ranked.searchsorted(-self._fitness[found], side) for side in ("left", "right"))
        return np.where(found >= 0, ahead / (2 * len(ranked)), 0.5)

    def vectors(self, ids: ArrayLike, /) -> Floats:
        genome = self._vectorial()
        with blame(genome):
            return genome.vectors(self._plan.role, self._take(self._find(ids)))

    def from_vectors(self, parent: int, vectors: Floats, /) -> Ints:
        genome, found = self._vectorial(), self._find([parent] * len(vectors))
        return self._bear(
            self._descent(found),
            lambda: genome.with_vectors(self._plan.role, self._take(found), vectors),
        )

    def _vectorial(self) -> Vectorial:
        if not isinstance(genome := self._plan.genome, Vectorial):
            raise TypeError(f"the genome {type(genome).__name__} has no vector view")
        return genome

    def recombine(self, primaries: ArrayLike, others: ArrayLike, /) -> Ints:
        role, genome = self._plan.role, self._plan.genome
        if not isinstance(genome, Recombining):
            raise TypeError(f"the genome {type(genome).__name__} cannot recombine")
        first, second = self._find(primaries), self._find(others)
        return self._bear(
            np.column_stack([self._descent(first)[:, 0], self._descent(second)[:, 0]]),
            lambda: genome.recombine(role, self._take(first), self._take(second), self._rng),
        )

    def distances(self, firsts: ArrayLike, seconds: ArrayLike, /) -> Floats:
        genome = self._plan.genome
        if not isinstance(genome, Comparing):
            raise TypeError(f"the genome {type(genome).__name__} cannot measure distances")
        first, second = self._find(firsts), self._find(seconds)
        if not len(first) or not len(second):
            return np.empty((len(first), len(second)))
        with blame(genome):
            distances = genome.distances(self._plan.role, self._take(first), self._take(second))
            if distances.shape != (len(first), len(second)) or not distances.min() >= 0:
                raise ValueError(f"it must give {len(first)} x {len(second)} distances from 0 up")
        return distances

    def settle(self, brood: Brood, index: int) -> Population:
        """The population that the selection chose."""
        found = self._find(brood.members)
        if len(found) != self._plan.size:
            raise ValueError(f"it chose {len(found)} members for a population of {self._plan.size}")
        repeated = np.ones(len(found), np.bool_)
        repeated[np.unique(found, return_index=True)[1]] = False
        members, parents = self._ids[found], self._parents[found]
        members[repeated] = self._new_ids(int(repeated.sum()))
        parents[repeated] = self._descent(found[repeated])
        # As it will come back from the store, so that a resumed run sees nothing different.
        state = {name: np.array(brood.state[name], order="C") for name in sorted(brood.state)}
        _require_numbers(state)
        role, genome, genes = self._plan.role, self._plan.genome, self._take(found)
        traits = _checked_traits(brood.traits, len(found))
        if describe := getattr(genome, "traits", None):
            with blame(genome):
                traits |= _checked_traits(describe(role, genes), len(found))
        return Population(role.name, index, members, parents, traits, genes, state)

    def _find(self, ids: ArrayLike) -> Ints:
        wanted = np.asarray(ids, np.int64).ravel()
        found = positions(self._ids, wanted)
        if (found < 0).any():
            raise ValueError(f"{wanted[found.argmin()]} is not the id of a member or of a newborn")
        return found

    def _descent(self, found: Ints) -> Ints:
        """The parents of children of `found`. A newborn, being only a step, passes on its own."""
        ids = self._ids[found]
        own = np.column_stack([ids, np.full(len(ids), NOBODY)])
        return np.where((ids >= self._first_id)[:, None], self._parents[found], own)

    def _take(self, found: Ints) -> GeneBatch:
        if len(found) and found.max() >= len(self._genes[0]):
            with blame(self._plan.genome):
                self._genes = [GeneBatch.join(self._genes)]
        return self._genes[0].take(found)

    def _new_ids(self, count: int) -> Ints:
        self.next_id += count
        return np.arange(self.next_id - count, self.next_id)

    def _bear(self, parents: Ints, make: Callable[[], GeneBatch]) -> Ints:
        if len(parents):
            with blame(self._plan.genome):
                genes = make()
                if len(genes) != len(parents):
                    raise ValueError(f"it made {len(genes)} individuals, not {len(parents)}")
                _require_numbers(genes.arrays)
                self._genes.append(genes)
        ids = self._new_ids(len(parents))
        self._ids = np.concatenate([self._ids, ids])
        self._parents = np.concatenate([self._parents, parents])
        return ids


def _checked_traits(traits: Arrays, size: int) -> dict[str, NDArray[Any]]:
    arrays = {name: np.asarray(traits[name]) for name in traits}
    _require_numbers(arrays)
    for name, array in arrays.items():
        if not name.isidentifier() or name in LINEAGE_COLUMNS or array.shape != (size,):
            raise ValueError(f"the trait {name!r} needs a free word for a name, and {size} numbers")
    return arrays


def _require_numbers(arrays: Arrays) -> None:
    for name, array in arrays.items():
        if not isinstance(name, str):
            raise TypeError(f"an array's name must be text, not {name!r}")
        if array.dtype.kind not in "biuf":
            raise TypeError(f"the array {name!r} holds {array.dtype}, but only numbers are stored")
