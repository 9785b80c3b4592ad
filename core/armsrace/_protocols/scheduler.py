"""Schedulers: which matches a generation plays."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from typing import Protocol, TypeAlias

import attrs
import numpy as np

from armsrace._arrays import Ints
from armsrace._games import MAX_MATCHES, Games, Matches
from armsrace._protocols.policy import Role

Schedule: TypeAlias = Generator[Matches, Games, None]


@attrs.frozen
class SeatLayout:
    """Who can take a seat. A role that is fixed has no populations."""

    role: Role
    populations: int
    size: int

    @property
    def members(self) -> int:
        return self.populations * self.size


class View(Protocol):
    """What a scheduler may read. Players are known by id."""

    @property
    def generation(self) -> int: ...

    @property
    def seats(self) -> Sequence[Role]: ...

    def members(self, role: Role, /) -> Ints:
        """The role's members, a row for each population. No rows if the role is fixed."""
        ...

    def fixed(self, role: Role, /) -> Ints:
        """The role's fixed players. Empty if the role evolves."""
        ...

    def players(self, role: Role, /) -> Ints:
        """The members of all the role's populations, or its fixed players."""
        ...

    def champions(self, role: Role, generation: int, /) -> Ints:
        """The champion of each of the role's populations in an earlier generation."""
        ...

    def games(self, generation: int, /) -> Games:
        """The games of an earlier generation."""
        ...


class Scheduler(Protocol):
    """Chooses opponents. Every member must be scored in at least one match.

    An optional `check(layout)`, given a `SeatLayout` for each seat, raises `SettingError` for what
    it cannot work with.
    """

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        """Yield matches and be sent their games, as often as needed."""
        ...


class SimpleScheduler(ABC):
    """A scheduler that names its matches one at a time, each counting for all of its players."""

    __slots__ = ()

    @abstractmethod
    def matches(self, view: View, rng: np.random.Generator, /) -> Iterable[Sequence[int]]:
        """Each match as its players' ids, in seat order."""

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        yield Matches.of(list(itertools.islice(self.matches(view, rng), MAX_MATCHES + 1)))
