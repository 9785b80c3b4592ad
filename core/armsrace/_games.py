"""Matches, and the games that they become once played. A row is a match, a column a seat."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from armsrace._arrays import Bools, Floats, Ints, Seeds
from armsrace._errors import SettingError

MAX_MATCHES = 4_000_000
NOBODY = -1
"""The winner of a game that nobody won, and the parent of an individual that has none."""


@attrs.frozen(eq=False)
class Matches:
    """Who is to play whom, and whose fitness each match counts for."""

    players: Ints
    scored: Bools
    deals: Ints | None = None
    """Matches of one batch that have the same number here get the same seed."""

    @classmethod
    def of(cls, players: ArrayLike, scored: ArrayLike = True) -> Matches:
        """Matches from players' ids. `scored` is one flag, one per seat, or one per player."""
        ids = np.asarray(players, np.int64)
        return cls(ids, np.broadcast_to(np.asarray(scored, np.bool_), ids.shape))

    @classmethod
    def among(cls, pools: Sequence[Ints], scored: ArrayLike = True) -> Matches:
        """Every line-up that takes a player from each seat's pool."""
        limit_matches(math.prod(map(len, pools)))
        line_ups = np.stack(np.meshgrid(*pools, indexing="ij"), axis=-1)
        return cls.of(line_ups.reshape(-1, len(pools)), scored)

    def take(self, rows: Ints) -> Matches:
        return Matches(self.players[rows], self.scored[rows])

    def __len__(self) -> int:
        return len(self.players)


def limit_matches(count: int) -> None:
    """For a scheduler's `check(layout)`: refuse a generation that memory would not hold."""
    if count > MAX_MATCHES:
        raise SettingError(
            "scheduler",
            f"a generation has at most {MAX_MATCHES:,} matches, not {count:,}. "
            "Lower the size, or the games of each member.",
        )


@attrs.frozen(eq=False)
class Games:
    """Played matches."""

    players: Ints
    scored: Bools
    seeds: Seeds
    scores: Floats
    winners: Ints
    """The seat that won each game, or `NOBODY`."""
    void: Bools
    """The games whose simulation broke down. They have no winner."""
    forfeits: Bools
    """The players whose actions were not finite. They do not win, or score above 0."""
    measures: Mapping[str, Floats]
    """What the world measured, per game and seat. NaN where it does not apply."""

    @classmethod
    def none(cls, seats: int) -> Games:
        """No games."""
        players, flags = np.empty((0, seats), np.int64), np.empty((0, seats), np.bool_)
        seeds, scores = np.empty(0, np.uint64), np.empty((0, seats))
        return cls(players, flags, seeds, scores, players[:, 0], flags[:, 0], flags, {})

    @classmethod
    def join(cls, parts: Sequence[Games]) -> Games:
        """The games of all the parts, in order."""
        if len(parts) == 1:
            return parts[0]
        measures = {
            name: np.concatenate(
                [part.measures.get(name, np.full_like(part.scores, np.nan)) for part in parts]
            )
            for name in sorted({name for part in parts for name in part.measures})
        }
        columns = [part.columns() for part in parts]
        joined = {name: np.concatenate([each[name] for each in columns]) for name in columns[0]}
        return cls(**joined, measures=measures)

    def columns(self) -> dict[str, NDArray[Any]]:
        """Every field but the measures."""
        return attrs.asdict(self, recurse=False, filter=attrs.filters.exclude("measures"))

    def take(self, rows: Ints) -> Games:
        return Games(
            **{name: column[rows] for name, column in self.columns().items()},
            measures={name: values[rows] for name, values in self.measures.items()},
        )

    @cached_property
    def won(self) -> Bools:
        """Whether each seat of each game won."""
        return np.equal.outer(self.winners, np.arange(self.players.shape[1]))

    def credits(self, members: Ints) -> tuple[Ints, Bools]:
        """Which results count for `members`: `scores[mask][i]` is that of `members[owners[i]]`.

        Returns `(owners, mask)`.
        """
        players, places = self._by_player
        firsts = players.searchsorted(members)
        counts = players.searchsorted(members, "right") - firsts
        own = places[np.arange(counts.sum()) + (firsts - counts.cumsum() + counts).repeat(counts)]
        mask = np.zeros(self.players.shape, np.bool_)
        mask.put(own, True)
        return np.arange(len(members)).repeat(counts)[own.argsort()], mask

    @cached_property
    def _by_player(self) -> tuple[Ints, Ints]:
        """The scored players in order, and their flat places. Every population looks up its own."""
        places = np.flatnonzero(self.scored)
        places = places[self.players.take(places).argsort()]
        return self.players.take(places), places

    def mean_scores(self, members: Ints) -> Floats:
        """Each member's mean over the games that count for it."""
        owners, mask = self.credits(members)
        totals = np.bincount(owners, self.scores[mask], len(members))
        return totals / np.bincount(owners, minlength=len(members))

    def __len__(self) -> int:
        return len(self.players)
