"""The genes of many individuals, held as columns."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs
import numpy as np

from armsrace._arrays import Arrays, Floats, Ints
from armsrace._errors import SettingError

MAX_NUMBERS = 100_000_000

Genes: TypeAlias = Arrays
"""One individual: a mapping of named arrays."""


@attrs.frozen(eq=False)
class GeneBatch:
    """Several individuals' genes: `arrays[name][i]` belongs to individual `i`.

    Where an array's shape differs between individuals, it is padded with zeros and
    `shapes[name][i]` is the shape that counts.
    """

    arrays: Arrays
    shapes: Mapping[str, Ints] = attrs.field(factory=dict)

    @classmethod
    def of(cls, individuals: Sequence[Genes]) -> GeneBatch:
        """Stack individuals."""
        if not all(isinstance(genes, Mapping) for genes in individuals):
            raise TypeError("an individual's genes must be a dict of named arrays")
        return cls.join(
            [cls({name: np.asarray(genes[name])[None] for name in genes}) for genes in individuals]
        )

    @classmethod
    def join(cls, batches: Sequence[GeneBatch]) -> GeneBatch:
        """The individuals of all the batches, in order."""
        if len(batches) == 1:
            return batches[0]
        if len(names := {frozenset(batch.arrays) for batch in batches}) > 1:
            raise ValueError(
                f"all individuals need the same arrays, not {sorted(map(sorted, names))}"
            )
        arrays, shapes = {}, {}
        for name, first in batches[0].arrays.items():
            parts = [batch.arrays[name] for batch in batches]
            if any(name in batch.shapes for batch in batches) or any(
                part.shape[1:] != first.shape[1:] for part in parts
            ):
                shapes[name] = np.concatenate([batch.shapes_of(name) for batch in batches])
                padded = np.zeros(
                    (len(shapes[name]), *shapes[name].max(axis=0)), np.result_type(*parts)
                )
                start = 0
                for part in parts:
                    common = tuple(map(slice, map(min, part.shape[1:], padded.shape[1:])))
                    padded[start : start + len(part), *common] = part[:, *common]
                    start += len(part)
                arrays[name] = padded
            else:
                arrays[name] = np.concatenate(parts)
        return cls(arrays, shapes)

    def shapes_of(self, name: str) -> Ints:
        """Each individual's shape of the array `name`, a row each."""
        if name in self.shapes:
            return self.shapes[name]
        return np.tile(np.array(self.arrays[name].shape[1:], np.int64), (len(self), 1))

    @property
    def width(self) -> int:
        """The numbers that an individual has, with its padding."""
        return sum(math.prod(array.shape[1:]) for array in self.arrays.values())

    def take(self, indices: Ints) -> GeneBatch:
        """A copy of the individuals at `indices`."""
        return GeneBatch(
            {name: array[indices] for name, array in self.arrays.items()},
            {name: shapes[indices] for name, shapes in self.shapes.items()},
        )

    def flattened(self, names: Iterable[str]) -> Floats:
        """Those arrays end to end, a row for each individual."""
        return np.hstack([self.arrays[name].reshape(len(self), -1) for name in names])

    def filled(self, names: Iterable[str], vectors: Floats) -> GeneBatch:
        """The reverse of `flattened`."""
        arrays, start = dict(self.arrays), 0
        for name in names:
            end = start + arrays[name][0].size
            arrays[name], start = vectors[:, start:end].reshape(arrays[name].shape).copy(), end
        return GeneBatch(arrays, self.shapes)

    def __len__(self) -> int:
        return len(next(iter(self.arrays.values())))

    def __getitem__(self, index: int) -> Genes:
        # Sorted, so that code which loops over an individual draws the same numbers after a resume.
        genes = {name: self.arrays[name][index, ...] for name in sorted(self.arrays)}
        for name, shapes in self.shapes.items():
            genes[name] = genes[name][tuple(map(slice, shapes[index]))]
        return genes

    def __iter__(self) -> Iterator[Genes]:
        return (self[index] for index in range(len(self)))


def limit_genes(members: int, numbers_each: int) -> None:
    """For a genome's `check(role, members)`: refuse genes that memory would not hold."""
    if members * numbers_each > MAX_NUMBERS:
        raise SettingError(
            "genome",
            f"a role's genes hold at most {MAX_NUMBERS:,} numbers. With {numbers_each:,} each, "
            f"that allows {MAX_NUMBERS // numbers_each:,} members, not {members:,}",
        )
