"""Keeping what has been played. The file can be deleted at any time."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

FILE_NAME = "analysis.sqlite"


class Cache:
    """JSON by key. Where the file cannot be used, as in a read-only folder, nothing is kept."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        query = "SELECT key, value FROM results WHERE key IN (SELECT value FROM json_each(?))"
        if self._path.is_file():
            with suppress(sqlite3.Error, ValueError), closing(self._connect()) as connection:
                rows = connection.execute(query, [json.dumps(keys)])
                return {key: json.loads(value) for key, value in rows}
        return {}

    def put(self, values: Mapping[str, Any]) -> None:
        rows = [(key, json.dumps(value)) for key, value in values.items()]
        with suppress(sqlite3.Error), closing(self._connect()) as connection, connection:
            connection.execute(
                "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value TEXT)"
            )
            connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        if self._path.is_symlink():  # In a stranger's run it could lead to one of the user's files.
            raise sqlite3.OperationalError("the cache is a link")
        return sqlite3.connect(self._path, timeout=30)
