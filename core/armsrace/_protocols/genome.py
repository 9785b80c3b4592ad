"""Genomes: what makes, varies and runs controllers."""

from abc import ABC, abstractmethod
from typing import Protocol, runtime_checkable

import numpy as np

from armsrace._arrays import Floats, Ints
from armsrace._genes import GeneBatch, Genes
from armsrace._protocols.policy import Controller, Policy, Role


class Genome(Protocol):
    """Works on batches. The parents that it is handed are copies, which it may change.

    An optional `check(role, members)` raises `SettingError` for what it cannot work with. An
    optional `traits(role, genes)` gives named numbers for each individual, such as its size, and an
    optional `graph(role, genes)` gives one individual's `Graph`. For export, an optional
    `wire(role, genes, circuit)` gives its outputs as `Signal`s.
    """

    def create(self, role: Role, count: int, rng: np.random.Generator, /) -> GeneBatch:
        """`count` new individuals."""
        ...

    def mutate(self, role: Role, parents: GeneBatch, rng: np.random.Generator, /) -> GeneBatch:
        """One child of each parent."""
        ...

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        """A policy with fresh memory, whose row `r` is played by `genes[drivers[r]]`."""
        ...


@runtime_checkable
class Recombining(Protocol):
    """A genome that can cross two parents."""

    def recombine(
        self, role: Role, primaries: GeneBatch, others: GeneBatch, rng: np.random.Generator, /
    ) -> GeneBatch:
        """One child of each pair. Where the parents are not treated alike, the primary leads."""
        ...


@runtime_checkable
class Comparing(Protocol):
    """A genome that can say how different two individuals are."""

    def distances(self, role: Role, firsts: GeneBatch, seconds: GeneBatch, /) -> Floats:
        """A row for each of `firsts` and a column for each of `seconds`.

        The scale is NEAT's: 0 between equals, and under 4 between close relatives.
        """
        ...


@runtime_checkable
class Vectorial(Protocol):
    """A genome whose real numbers can be searched as a vector, while the rest stays as it is."""

    def vectors(self, role: Role, genes: GeneBatch, /) -> Floats:
        """A row for each individual. All have the same structure."""
        ...

    def with_vectors(self, role: Role, genes: GeneBatch, vectors: Floats, /) -> GeneBatch:
        """The individuals, with these in place of their own."""
        ...


@runtime_checkable
class Annealing(Protocol):
    """A genome whose mutations are larger for worse parents. This takes the place of `mutate`."""

    def anneal(
        self, role: Role, parents: GeneBatch, temperatures: Floats, rng: np.random.Generator, /
    ) -> GeneBatch:
        """A temperature is the parent's rank, from near 0 for the best to near 1 for the worst.

        It is not fitness, which weak opponents would inflate until mutation froze.
        """
        ...


class SimpleGenome(ABC):
    """A genome that is written one individual at a time."""

    __slots__ = ()

    @abstractmethod
    def create_one(self, role: Role, rng: np.random.Generator, /) -> Genes: ...

    @abstractmethod
    def mutate_one(self, role: Role, parent: Genes, rng: np.random.Generator, /) -> Genes: ...

    @abstractmethod
    def controller(self, role: Role, genes: Genes, /) -> Controller:
        """A function from observation to actions. It serves one match, so it may keep memory."""

    def create(self, role: Role, count: int, rng: np.random.Generator, /) -> GeneBatch:
        return GeneBatch.of([self.create_one(role, rng) for _ in range(count)])

    def mutate(self, role: Role, parents: GeneBatch, rng: np.random.Generator, /) -> GeneBatch:
        return GeneBatch.of([self.mutate_one(role, parent, rng) for parent in parents])

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        # Each match has its own copy of the genes, so that none can leave a mark on another.
        controllers = [self.controller(role, own) for own in genes.take(drivers)]

        def act(observations: Floats, rows: Ints) -> Floats:
            pairs = zip(rows.tolist(), observations.copy(), strict=True)
            return np.array([controllers[row](seen) for row, seen in pairs], np.float64)

        return act


class SimpleRecombiningGenome(SimpleGenome):
    """A `SimpleGenome` that can also cross two parents."""

    __slots__ = ()

    @abstractmethod
    def recombine_one(
        self, role: Role, primary: Genes, other: Genes, rng: np.random.Generator, /
    ) -> Genes: ...

    def recombine(
        self, role: Role, primaries: GeneBatch, others: GeneBatch, rng: np.random.Generator, /
    ) -> GeneBatch:
        pairs = zip(primaries, others, strict=True)
        return GeneBatch.of([self.recombine_one(role, *pair, rng) for pair in pairs])
