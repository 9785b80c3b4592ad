"""Reading a run's SQLite file."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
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
from armsrace._games import Games
from armsrace._genes import Genes
from armsrace._runs.format import APPLICATION_ID, FILE_NAME, VERSION, unpack, unpack_genes


@attrs.frozen(eq=False)
class Record:
    """A stored player: a champion, a script, or a fixed player copied from another run."""

    role: str
    source: str | None = None
    """Where a fixed player came from."""
    genome: dict[str, Any] | None = None
    """None stands for the role's own."""
    genes: Genes | None = None

    def player(self, experiment: Experiment) -> Player:
        if self.genes is None:
            return Scripted(self.role, str(self.source).removeprefix(SCRIPT))
        if self.genome is None:
            return Evolved(self.role, experiment.evolving[self.role].genome, self.genes)
        genome = build(experiment.registry, "genome", self.genome, f"roles.{self.role}.fixed")
        return Evolved(self.role, genome, self.genes)


class Store:
    """A connection to a run, to be used in a `with` block. It only reads."""

    _MODE = "ro"

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        if not self.path.is_file():
            inside = next(folder.glob(f"*/seed-*/{FILE_NAME}"), None)
            hint = f". It is a study, with runs such as {inside.parent}" if inside else ""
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
        if isinstance(error, SafetensorError | json.JSONDecodeError):
            raise InputError(f"{self.path} is damaged: {error}") from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise ArmsraceError(f"cannot use {self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path} is damaged: {error}") from error

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, parameters).fetchall()

    def _check_format(self) -> None:
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise InputError(f"{self.path} is not an armsrace run")
        [(version,)] = self.rows("PRAGMA user_version")
        if version > VERSION:
            raise InputError(
                f"{self.path} has format {version}, and this armsrace reads up to {VERSION}. "
                "Upgrade armsrace."
            )

    def meta(self, key: str) -> Any:
        for (value,) in self.rows("SELECT value FROM meta WHERE key = ?", key):
            return json.loads(value)
        raise InputError(f"{self.path} is damaged: its {key} is missing")

    def played(self) -> int:
        """The number of generations that are committed."""
        return int(self.rows("SELECT coalesce(max(generation) + 1, 0) FROM games")[0][0])

    def tally(self) -> Tally:
        return Tally(**self.meta("tally"))

    def games(self, generation: int) -> Games:
        query = "SELECT games, measures FROM games WHERE generation = ?"
        for games, measures in self.rows(query, generation):
            return Games(**unpack(games), measures=unpack(measures))
        raise InputError(f"{self.path} is damaged: generation {generation} is missing")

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
