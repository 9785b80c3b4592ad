"""Reading a run's SQLite file."""

import itertools
import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
from safetensors import SafetensorError

from armsrace._arrays import Ints
from armsrace._engine.breeding import Population
from armsrace._engine.generation import Tally
from armsrace._engine.roster import Evolved, Player, Scripted
from armsrace._errors import ArmsraceError, InputError
from armsrace._experiment.components import build
from armsrace._experiment.experiment import Experiment
from armsrace._experiment.files import SCRIPT
from armsrace._experiment.importing import named_by_run
from armsrace._games import Games
from armsrace._genes import Genes
from armsrace._protocols.genome import Genome
from armsrace._registry import Registry
from armsrace._runs.format import (
    APPLICATION_ID,
    BLOBS,
    FILE_NAME,
    META,
    VERSION,
    DamageError,
    checked,
    unpack,
    unpack_genes,
)

_UNACCOUNTED = """
    SELECT 1 FROM members LEFT JOIN history USING (generation, role, population)
    LEFT JOIN players ON id = champion WHERE generation < ? AND id IS NULL LIMIT 1"""


@attrs.frozen(eq=False)
class Record:
    """A stored player: a champion, a script, or a fixed player copied from another run."""

    role: str
    source: str | None = None
    """Where a fixed player came from."""
    genome: dict[str, Any] | None = None
    """None stands for the role's own."""
    genes: Genes | None = None


class Store:
    """A connection to a run, to be used in a `with` block. It only reads."""

    _MODE = "ro"

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        if not self.path.is_file():
            found = (folder.glob(f"{depth}/{FILE_NAME}") for depth in ("*", "*/*"))
            inside = next(itertools.chain(*found), None)
            hint = f". It holds runs, such as {inside.parent}" if inside else ""
            raise InputError(f"{folder} is not a run: it has no {FILE_NAME}{hint}")
        with self._explained():
            uri = f"{self.path.resolve().as_uri()}?mode={self._MODE}"
            self._connection = sqlite3.connect(uri, uri=True, timeout=30)
        try:
            self._check_format()
        except BaseException:
            self._connection.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._connection.close()
        if isinstance(error, DamageError | SafetensorError | json.JSONDecodeError):
            raise InputError(f"{self.path} is damaged: {error}") from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise ArmsraceError(f"cannot use {self.path}: {error}") from error
        except (sqlite3.DataError, OverflowError) as error:
            raise ArmsraceError(
                f"{self.path} holds at most 1 GB of one generation's games or one "
                "population's genes. Lower the size."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path} is damaged: {error}") from error

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, parameters).fetchall()

    def _check_format(self) -> None:
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise InputError(f"{self.path} is not an armsrace run")
        [(version,)] = self.rows("PRAGMA user_version")
        if version != VERSION:
            advice = "Upgrade armsrace" if version > VERSION else "No release wrote that format"
            raise InputError(
                f"{self.path} has format {version}, and this armsrace reads {VERSION}. {advice}."
            )

    def verify(self) -> None:
        """Read all of it, so that nothing is added to a file that is damaged."""
        self.require_sound("meta", "measures", "traits", "history", *BLOBS)
        if self.rows(_UNACCOUNTED, self.played()):
            raise DamageError("some of its generations lack their champions")
        for key in META:
            self.meta(key)
        with self._explained():
            for table, columns in BLOBS.items():
                query = f"SELECT {columns} FROM {table} WHERE coalesce({columns}, NULL) NOT NULL"
                for blob in itertools.chain.from_iterable(self._connection.execute(query)):
                    checked(blob)

    def require_sound(self, *tables: str) -> None:
        """SQLite can read past damage to a table, and then silently leave rows out."""
        for table in tables:
            if (finding := self.rows(f"PRAGMA integrity_check({table})")[0][0]) != "ok":
                raise DamageError(finding.splitlines()[-1])

    def meta(self, key: str) -> Any:
        for (text,) in self.rows("SELECT CAST(value AS TEXT) FROM meta WHERE key = ?", key):
            if isinstance(value := json.loads(text), META[key]):
                return value
        raise DamageError(f"its {key} is missing")

    def naming(self) -> AbstractContextManager[None]:
        """For building the components that this run names."""
        return named_by_run(self.path.parent, self.meta("import_folders"))

    def genome(self, table: object, registry: Registry, key: str) -> Genome:
        with self.naming():
            genome: Genome = build(registry, "genome", table, key)
        return genome

    def player(self, record: Record, experiment: Experiment) -> Player:
        if record.genes is None:
            return Scripted(record.role, str(record.source).removeprefix(SCRIPT))
        if record.genome is None:
            return Evolved(record.role, experiment.evolving[record.role].genome, record.genes)
        genome = self.genome(record.genome, experiment.registry, f"roles.{record.role}.fixed")
        return Evolved(record.role, genome, record.genes)

    def played(self) -> int:
        """The number of generations that are committed."""
        return int(self.rows("SELECT coalesce(max(generation) + 1, 0) FROM games")[0][0])

    def tally(self) -> Tally:
        try:
            return Tally(**self.meta("tally"))
        except TypeError as error:
            raise DamageError(f"its tally is wrong: {error}") from error

    def games(self, generation: int) -> Games:
        query = "SELECT games, measures FROM games WHERE generation = ?"
        for games, measures in self.rows(query, generation):
            return Games(**unpack(games), measures=unpack(measures))
        raise DamageError(f"generation {generation} is missing")

    def members(self, generation: int) -> dict[tuple[str, int], Ints]:
        """The members' ids by role and population."""
        query = "SELECT role, population, members FROM members WHERE generation = ? ORDER BY rowid"
        rows = self.rows(query, generation)
        return {(role, index): unpack(blob)["ids"] for role, index, blob in rows}

    def populations(self, generation: int) -> list[Population]:
        """The generation's populations, if their genes were kept."""
        query = """
            SELECT role, population, members, traits, arrays, shapes, state
            FROM members JOIN genes USING (generation, role, population)
            WHERE generation = ? ORDER BY members.rowid"""
        populations = []
        for role, index, blob, traits, arrays, shapes, state in self.rows(query, generation):
            members, genes = unpack(blob), unpack_genes(arrays, shapes)
            ids, parents = members["ids"], members["parents"]
            populations.append(
                Population(role, index, ids, parents, unpack(traits), genes, unpack(state))
            )
        return populations

    def champion_ids(self, role: str, generation: int) -> Ints:
        query = "SELECT champion FROM history WHERE generation = ? AND role = ? ORDER BY population"
        return np.array(self.rows(query, generation, role), np.int64).ravel()

    def fixed_ids(self, role: str) -> Ints:
        query = "SELECT id FROM players WHERE role = ? AND source IS NOT NULL ORDER BY id"
        return np.array(self.rows(query, role), np.int64).ravel()

    def record(self, id_: int) -> Record | None:
        query = "SELECT role, source, genome, genes FROM players WHERE id = ?"
        for role, source, genome, genes in self.rows(query, id_):
            return Record(role, source, genome and json.loads(genome), genes and unpack(genes))
        return None
