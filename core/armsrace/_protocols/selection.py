"""Selections: who breeds and who survives."""

from abc import ABC, abstractmethod
from typing import Protocol

import attrs
import numpy as np
from numpy.typing import ArrayLike

from armsrace._arrays import Arrays, Floats, Ints
from armsrace._errors import SettingError
from armsrace._games import Games
from armsrace._protocols.genome import Genome, Recombining


class Breeder(Protocol):
    """Makes individuals for a selection, which knows them by id and never sees their genes."""

    @property
    def can_recombine(self) -> bool: ...

    def create(self, count: int, /) -> Ints: ...

    def mutate(self, parents: ArrayLike, /) -> Ints: ...

    def recombine(self, primaries: ArrayLike, others: ArrayLike, /) -> Ints: ...

    def distances(self, firsts: ArrayLike, seconds: ArrayLike, /) -> Floats:
        """How far each of `firsts` (a row) is from each of `seconds` (a column)."""
        ...

    def vectors(self, ids: ArrayLike, /) -> Floats: ...

    def from_vectors(self, parent: int, vectors: Floats, /) -> Ints:
        """Children that are the parent in everything but their vectors."""
        ...


@attrs.frozen(eq=False)
class Brood:
    """A population's members, and what the selection wants to remember about them."""

    members: Ints
    """Exactly the population's size. An id that stands twice is cloned."""
    state: Arrays = attrs.field(factory=dict)
    traits: Arrays = attrs.field(factory=dict)
    """Named numbers for each member, such as its niche. They are stored with its lineage."""


@attrs.frozen(eq=False)
class Scored:
    """A population that has played a generation."""

    members: Ints
    state: Arrays
    fitness: Floats
    """Relative to this generation's opponents: it may be negative, or all equal."""
    games: Games
    generation: int


def require_recombining(genome: Genome, share: float | None) -> None:
    """For a selection's `check`: refuse a `recombination` that the genome cannot give."""
    if share and not isinstance(genome, Recombining):
        raise SettingError("selection.recombination", "must be 0: the genome cannot recombine")


class Selection(Protocol):
    """Turns one generation of a population into the next.

    An optional `check(size, genome)` raises `SettingError` for what it cannot work with.
    """

    def start(self, size: int, breeder: Breeder, rng: np.random.Generator, /) -> Brood: ...

    def advance(self, scored: Scored, breeder: Breeder, rng: np.random.Generator, /) -> Brood: ...


class SimpleSelection(ABC):
    """A selection that starts from new individuals and remembers nothing."""

    __slots__ = ()

    @abstractmethod
    def select(
        self, members: Ints, fitness: Floats, breeder: Breeder, rng: np.random.Generator, /
    ) -> ArrayLike:
        """The ids of the next generation."""

    def start(self, size: int, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        return Brood(breeder.create(size))

    def advance(self, scored: Scored, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        return Brood(np.asarray(self.select(scored.members, scored.fitness, breeder, rng)))
