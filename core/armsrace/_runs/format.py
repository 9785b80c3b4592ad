"""The run format. docs/run-format.md describes it; any change needs a new version."""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from armsrace._arrays import Arrays
from armsrace._genes import GeneBatch

FILE_NAME = "run.sqlite"
APPLICATION_ID = int.from_bytes(b"ARMS")
VERSION = 2

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE games (generation INTEGER PRIMARY KEY, games BLOB NOT NULL, measures BLOB NOT NULL);
CREATE TABLE measures (name TEXT PRIMARY KEY);
CREATE TABLE traits (name TEXT PRIMARY KEY);
CREATE TABLE history (
    generation INTEGER, role TEXT, population INTEGER, size INTEGER, best REAL, mean REAL,
    champion INTEGER, win_rate REAL,
    PRIMARY KEY (generation, role, population)
);
CREATE TABLE members (
    generation INTEGER, role TEXT, population INTEGER, members BLOB NOT NULL, traits BLOB NOT NULL,
    PRIMARY KEY (generation, role, population)
);
CREATE TABLE genes (
    generation INTEGER, role TEXT, population INTEGER,
    arrays BLOB NOT NULL, shapes BLOB NOT NULL, state BLOB NOT NULL,
    PRIMARY KEY (generation, role, population)
);
CREATE TABLE players (
    id INTEGER PRIMARY KEY, role TEXT NOT NULL, source TEXT, genome TEXT, genes BLOB
);
CREATE INDEX fixed_players ON players (role) WHERE source IS NOT NULL;
"""
BLOBS = {
    "games": "games, measures",
    "members": "members, traits",
    "genes": "arrays, shapes, state",
    "players": "genes",
}
"""The columns that hold arrays, by table."""
META = {
    "name": str,
    "experiment": dict,
    "seats": list,
    "revision": int | str,
    "versions": dict,
    "import_folders": dict,
    "tally": dict,
}


class DamageError(Exception):
    """What is stored is not what was written."""


def pack(arrays: Arrays) -> bytes:
    body = safetensors.numpy.save({name: np.asarray(arrays[name], order="C") for name in arrays})
    return body + _checksum(body)


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4)


def checked(blob: object) -> bytes:
    """A blob without its checksum."""
    if not isinstance(blob, bytes) or _checksum(body := blob[:-4]) != blob[-4:]:
        raise DamageError("some of its arrays do not match their checksum")
    return body


def unpack(blob: bytes) -> dict[str, NDArray[Any]]:
    arrays: Mapping[str, NDArray[Any]] = safetensors.numpy.load(checked(blob))
    return {name: arrays[name] for name in sorted(arrays)}


def unpack_genes(arrays: bytes, shapes: bytes) -> GeneBatch:
    return GeneBatch(unpack(arrays), unpack(shapes))
