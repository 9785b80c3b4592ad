"""A run's data as tables."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

from armsrace._engine.breeding import LINEAGE_COLUMNS
from armsrace._engine.generation import Standing
from armsrace._engine.referee import GAME_COLUMNS
from armsrace._games import NOBODY
from armsrace._runs.format import unpack
from armsrace._runs.run import Run
from armsrace._runs.store import Store
from armsrace._table import Table


def _history(run: Run) -> Table:
    """A row for each population and generation."""

    def rows() -> Iterator[Sequence[Any]]:
        with Store(run.path) as store:
            store.require_sound("history")
            return iter(store.rows("SELECT * FROM history ORDER BY rowid"))

    return Table(("generation", *attrs.fields_dict(Standing)), rows)


def _games(run: Run) -> Table:
    """A row for each seat of each game."""
    with Store(run.path) as store:
        store.require_sound("games", "measures", "history", "members", "players")
        played = store.played()
        roles = [seat["name"] for seat in store.meta("seats")]
        measures = [name for (name,) in store.rows("SELECT name FROM measures ORDER BY name")]
        sources = dict(store.rows("SELECT id, source FROM players WHERE source IS NOT NULL"))

    def rows() -> Iterator[Sequence[Any]]:
        with Store(run.path) as store:
            homes: dict[int, int] = {}  # An archived champion still belongs to its population.
            for generation in range(played):
                games = store.games(generation)
                living = {
                    id_: index
                    for (_, index), ids in store.members(generation).items()
                    for id_ in ids.tolist()
                }
                count, seats = games.players.shape
                players = games.players.ravel().tolist()
                blank = np.full(count * seats, np.nan)
                yield from zip(
                    [generation] * len(players),
                    np.arange(count).repeat(seats).tolist(),
                    roles * count,
                    [living.get(id_, homes.get(id_)) for id_ in players],
                    players,
                    games.scores.ravel().tolist(),
                    games.scored.ravel().astype(int).tolist(),
                    games.won.ravel().astype(int).tolist(),
                    [*range(seats)] * count,
                    games.seeds.repeat(seats).tolist(),
                    games.void.repeat(seats).astype(int).tolist(),
                    games.forfeits.ravel().astype(int).tolist(),
                    map(sources.get, players),
                    *(map(_cell, games.measures.get(name, blank).flat) for name in measures),
                    strict=True,
                )
                query = "SELECT champion, population FROM history WHERE generation = ?"
                homes.update(store.rows(query, generation))

    return Table((*GAME_COLUMNS, *measures), rows)


def _lineage(run: Run) -> Table:
    """A row for each member of each generation."""
    return _members(run, champions=False)


def _champions(run: Run) -> Table:
    """A row for the fittest member of each population and generation."""
    return _members(run, champions=True)


def _members(run: Run, champions: bool) -> Table:
    query = """
        SELECT role, population, champion, best, members, traits
        FROM members JOIN history USING (generation, role, population)
        WHERE generation = ? ORDER BY members.rowid"""
    with Store(run.path) as store:
        store.require_sound("history", "members", "traits")
        played = store.played()
        traits = [name for (name,) in store.rows("SELECT name FROM traits ORDER BY name")]

    def rows() -> Iterator[Sequence[Any]]:
        with Store(run.path) as store:
            for generation in range(played):
                for role, index, champion, best, *blobs in store.rows(query, generation):
                    members, own = map(unpack, blobs)
                    ids, blank = members["ids"], np.full(len(members["ids"]), np.nan)
                    parents = np.where(members["parents"] == NOBODY, np.nan, members["parents"])
                    cells = np.column_stack([ids, parents, *(own.get(n, blank) for n in traits)])
                    for row in (cells[ids == champion] if champions else cells).tolist():
                        yield (generation, role, index, *map(_cell, row), *[best] * champions)

    return Table((*LINEAGE_COLUMNS, *traits, *["fitness"] * champions), rows)


def _cell(measure: float) -> float | None:
    if math.isnan(measure):
        return None
    return int(measure) if measure.is_integer() else float(measure)


TABLES = {"history": _history, "games": _games, "lineage": _lineage, "champions": _champions}
