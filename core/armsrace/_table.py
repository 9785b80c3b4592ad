"""Rows of data, for pandas or as CSV."""

import csv
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TextIO

import attrs

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@attrs.frozen
class Table:
    """Iterating gives a dict for each row, so `pandas.DataFrame(table)` works. None is empty."""

    columns: Sequence[str]
    rows: Callable[[], Iterator[Sequence[Any]]] = attrs.field(repr=False)

    @classmethod
    def of(cls, rows: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> "Table":
        """A table of dicts, with `columns` and then whatever other keys they have."""
        names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
        return cls(names, lambda: ([row.get(name) for name in names] for row in rows))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows())

    def write_csv(self, stream: TextIO) -> None:
        """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerows(
            [
                f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
                for cell in row
            ]
            for row in itertools.chain([self.columns], self.rows())
        )
