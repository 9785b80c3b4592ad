"""Writing a run's SQLite file: one transaction for each generation."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import attrs

from armsrace._engine.breeding import Population
from armsrace._engine.generation import Generation, Tally
from armsrace._errors import ArmsraceError
from armsrace._runs.format import FILE_NAME, SCHEMA, pack
from armsrace._runs.store import Record, Store


def create(
    folder: Path,
    meta: Mapping[str, object],
    fixed: Sequence[Record],
    populations: Sequence[Population],
) -> None:
    """Store a run that has not played yet. Whatever interrupts this, no half-made run appears."""
    draft = folder / f"{FILE_NAME}.draft"
    try:
        # SQLite would apply the log of a run that was killed and deleted to the new one.
        for leftover in (".draft", "-wal", "-shm", "-journal"):
            (folder / f"{FILE_NAME}{leftover}").unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as connection, connection:
            connection.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {SCHEMA}")
            _put_meta(connection, meta)
            for id_, record in enumerate(fixed):
                _put_player(connection, id_, record)
            _put_populations(connection, 0, populations)
        draft.rename(folder / FILE_NAME)
    except (OSError, sqlite3.OperationalError) as error:
        raise ArmsraceError(f"cannot write a run in {folder}: {error}") from error


class Writer(Store):
    """A connection that also writes. The caller holds the run's lock."""

    _MODE = "rw"

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        # At rest a run is one file, which opens even in a read-only folder. If a reader is in the
        # way, the run simply stays in write-ahead mode.
        with suppress(sqlite3.DatabaseError):
            self._connection.execute("PRAGMA busy_timeout = 0")
            self._connection.execute("PRAGMA journal_mode = DELETE")
        super().__exit__(kind, error, traceback)

    def begin(self, meta: Mapping[str, object]) -> None:
        """Get ready to commit generations, with the plan that now holds."""
        # With a write-ahead log, readers never hold up the run and a commit waits for no disk.
        self.rows("PRAGMA journal_mode = WAL")
        self.rows("PRAGMA synchronous = NORMAL")
        self.rows("PRAGMA secure_delete = OFF")
        with self._transaction() as connection:
            _put_meta(connection, meta)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), self._connection:
            yield self._connection

    def commit(
        self,
        generation: Generation,
        populations: Sequence[Population],
        children: Sequence[Population],
        tally: Tally,
        keep_all: bool,
    ) -> None:
        index, games = generation.index, generation.games
        with self._transaction() as connection:
            connection.execute(
                "INSERT INTO games VALUES (?, ?, ?)",
                (index, pack(games.columns()), pack(games.measures)),
            )
            connection.executemany("INSERT OR IGNORE INTO measures VALUES (?)", zip(games.measures))
            for population, standing in zip(populations, generation.standings, strict=True):
                row = (index, *attrs.astuple(standing))
                connection.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
                genes = population.genes[int((population.members == standing.champion).argmax())]
                _put_player(connection, standing.champion, Record(standing.role, genes=genes))
            if not keep_all:
                connection.execute("DELETE FROM genes")
            _put_populations(connection, index + 1, children)
            _put_meta(connection, {"tally": attrs.asdict(tally)})


def _put_meta(connection: sqlite3.Connection, meta: Mapping[str, object]) -> None:
    rows = [(key, json.dumps(value)) for key, value in meta.items()]
    connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)


def _put_player(connection: sqlite3.Connection, id_: int, record: Record) -> None:
    genome = record.genome and json.dumps(record.genome)
    genes = record.genes and pack(record.genes)
    connection.execute(
        "INSERT OR IGNORE INTO players VALUES (?, ?, ?, ?, ?)",
        (id_, record.role, record.source, genome, genes),
    )


def _put_populations(
    connection: sqlite3.Connection, generation: int, populations: Sequence[Population]
) -> None:
    for each in populations:
        key = (generation, each.role, each.index)
        members = pack({"ids": each.members, "parents": each.parents})
        blobs = map(pack, (each.genes.arrays, each.genes.shapes, each.state))
        traits = pack(each.traits)
        connection.executemany("INSERT OR IGNORE INTO traits VALUES (?)", zip(each.traits))
        connection.execute("INSERT INTO members VALUES (?, ?, ?, ?, ?)", (*key, members, traits))
        connection.execute("INSERT INTO genes VALUES (?, ?, ?, ?, ?, ?)", (*key, *blobs))
