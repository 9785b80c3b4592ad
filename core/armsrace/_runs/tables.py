"""A run's data as tables."""

import csv
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

import attrs
import numpy as np

from armsrace._engine.breeding import LINEAGE_COLUMNS
from armsrace._engine.generation import Standing
from armsrace._engine.referee import GAME_COLUMNS
from armsrace._games import NOBODY
from armsrace._runs.format import unpack
from armsrace._runs.store import Store


@attrs.frozen
class Table:
    """Iterating gives a dict for each row, so `pandas.DataFrame(table)` works. None is empty."""

    columns: Sequence[str]
    rows: Callable[[], Iterator[Sequence[Any]]] = attrs.field(repr=False)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows())

    def write_csv(self, stream: TextIO) -> None:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(self.columns)
        writer.writerows(self.rows())


def _history(folder: Path) -> Table:
    def rows() -> Iterator[Sequence[Any]]:
        with Store(folder) as store:
            return iter(store.rows("SELECT * FROM history ORDER BY rowid"))

    return Table(("generation", *attrs.fields_dict(Standing)), rows)


def _games(folder: Path) -> Table:
    with Store(folder) as store:
        played = store.played()
        roles = [seat["name"] for seat in store.meta("seats")]
        measures = [name for (name,) in store.rows("SELECT name FROM measures ORDER BY name")]
        sources = dict(store.rows("SELECT id, source FROM players WHERE source IS NOT NULL"))

    def rows() -> Iterator[Sequence[Any]]:
        with Store(folder) as store:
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


def _lineage(folder: Path) -> Table:
    query = "SELECT role, population, members, traits FROM members WHERE generation = ?"
    with Store(folder) as store:
        played = store.played()
        traits = sorted({name for *_, blob in store.rows(query, 0) for name in unpack(blob)})

    def rows() -> Iterator[Sequence[Any]]:
        with Store(folder) as store:
            for generation in range(played):
                for role, index, *blobs in store.rows(f"{query} ORDER BY rowid", generation):
                    members, own = map(unpack, blobs)
                    blank = np.full(len(members["ids"]), np.nan)
                    parents = np.where(members["parents"] == NOBODY, np.nan, members["parents"])
                    columns = [members["ids"], *parents.T, *(own.get(n, blank) for n in traits)]
                    for cells in np.column_stack(columns).tolist():
                        yield (generation, role, index, *map(_cell, cells))

    return Table((*LINEAGE_COLUMNS, *traits), rows)


def _cell(measure: float) -> float | None:
    if math.isnan(measure):
        return None
    return int(measure) if measure.is_integer() else float(measure)


TABLES = {"history": _history, "games": _games, "lineage": _lineage}
