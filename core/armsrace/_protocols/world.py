"""Worlds: the rules of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Protocol

import attrs
import numpy as np
from numpy.typing import ArrayLike

from armsrace._arrays import Bools, Floats, Ints, Seeds
from armsrace._errors import PluginError, blame
from armsrace._games import NOBODY
from armsrace._protocols.policy import Policy, Role
from armsrace._trace import Trace


@attrs.frozen
class Outcome:
    """How one match ended."""

    scores: Sequence[float]
    """One for each seat. Higher is better."""
    winner: int | None = None
    """The seat that won."""
    measures: Mapping[str, ArrayLike] = attrs.field(factory=dict)
    """Named numbers, for the game or for each seat. They become table columns."""
    void: bool = False
    """The simulation broke down: nobody wins, and a score that is not finite counts as 0."""


@attrs.frozen(eq=False)
class Outcomes:
    """How a batch of matches ended: `Outcome` with a row for each, and `NOBODY` for None."""

    scores: Floats
    winners: Ints
    measures: Mapping[str, ArrayLike] = attrs.field(factory=dict)
    void: Bools | None = None

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Outcomes:
        for outcome in outcomes:
            if not isinstance(outcome, Outcome):
                raise TypeError(f"a match must end in an Outcome, not {outcome!r}")
            if isinstance(outcome.winner, bool | np.bool_):
                raise TypeError(f"a winner must be the number of a seat, not {outcome.winner}")
        scores = np.array([outcome.scores for outcome in outcomes], np.float64)
        measures: dict[str, Floats] = {}
        for row, outcome in enumerate(outcomes):
            for name, value in outcome.measures.items():
                if name not in measures:
                    measures[name] = np.full_like(scores, np.nan)
                measures[name][row] = value
        winners = [NOBODY if outcome.winner is None else outcome.winner for outcome in outcomes]
        void = [outcome.void for outcome in outcomes]
        return cls(scores, np.array(winners), measures, np.array(void, np.bool_))


@attrs.frozen
class Script:
    """A hand-written player that a world offers in its optional `scripts` mapping."""

    role: str
    policy: Callable[[int], Policy]
    """Makes the policy for a number of rows."""


@attrs.frozen
class Limits:
    """When a match counts as one that never ends. A world's optional `limits` replaces these."""

    steps: int = attrs.field(default=1_000_000, converter=int, validator=attrs.validators.ge(1))
    """The times that one player is asked to act."""
    seconds: float = attrs.field(default=600, validator=attrs.validators.gt(0))
    """The time in which nobody is asked."""


class World(Protocol):
    """Plays batches of matches. A match depends on its players and its seed, and nothing else.

    Where a seat is a team, the optional `copies` says how many of its player each seat has. The
    policy's row `match * copies + k` is then copy `k`. Also optional are `scripts`, `limits`,
    `labels(role)`, which names a role's inputs and outputs, and
    `film(trace, frames)`, which gives an RGB picture of each of those frames.
    """

    @property
    def seats(self) -> Sequence[Role]: ...

    @property
    def revision(self) -> int | str:
        """Changes whenever the same players and seed could give another outcome."""
        ...

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        """Play a match for each seed, with a policy for each seat, filling a trace for each."""
        ...


class SimpleWorld(ABC):
    """A world that is written one match at a time."""

    __slots__ = ()

    @property
    @abstractmethod
    def seats(self) -> Sequence[Role]: ...

    @property
    def revision(self) -> int | str:
        return 1

    @abstractmethod
    def play_one(
        self,
        players: Sequence[Callable[[ArrayLike], Floats]],
        rng: np.random.Generator,
        trace: Trace | None,
        /,
    ) -> Outcome:
        """Play one match. Each player maps an observation to actions in [-1, 1]."""

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        outcomes: list[Outcome] = []
        try:
            with blame(self):
                for row, seed in enumerate(seeds.tolist()):
                    players = [partial(act_alone, policy, np.array([row])) for policy in policies]
                    rng = np.random.default_rng(seed)
                    outcomes.append(self.play_one(players, rng, trace[row] if trace else None))
        except PluginError as error:
            error.row = len(outcomes)
            raise
        return Outcomes.of(outcomes)


def act_alone(policy: Policy, row: Ints, observation: ArrayLike) -> Floats:
    actions: Floats = policy(np.array(observation, np.float64, ndmin=2), row)[0]
    return actions


def roles_of(world: World) -> dict[str, Role]:
    """The world's distinct roles by name, in seat order."""
    return {role.name: role for role in world.seats}


def scripts_of(world: World) -> Mapping[str, Script]:
    return getattr(world, "scripts", {})


def copies_of(world: World) -> Sequence[int]:
    return getattr(world, "copies", [1] * len(world.seats))
