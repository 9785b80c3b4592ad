"""NEAT's genes: a list of links, sorted by target and then by source.

Node 0 is the bias. Then come the inputs, the outputs and the starting hidden nodes. A node that
splits a link is named by a hash of that link's ends, so genes align without an innovation table.
Links are disabled but never removed, so every node past the inputs is the target of one.
"""

from typing import NamedTuple, Self

import numpy as np

from armsrace import Bools, Floats, GeneBatch, Ints

BIAS = 0


class Links(NamedTuple):
    """A batch of genes as kernels take it: the first `length[i]` columns of row `i` are in use."""

    source: Ints
    target: Ints
    weight: Floats
    enabled: Bools
    length: Ints

    @classmethod
    def of(cls, genes: GeneBatch, room: int = 0) -> Self:
        """The batch's links, with `room` for more in each row."""
        length = genes.shapes_of("weight")[:, 0].copy()
        width = int(length.max())
        if length.min() < 1 or any(each.shape[1] < width for each in genes.arrays.values()):
            raise ValueError("each link needs a source, a target, a weight and an enabled flag")
        size = (len(length), width + room)
        links = cls(*(np.zeros(size, kind) for kind in _KINDS), length)  # type: ignore[arg-type, call-arg]
        for name, array in zip(_NAMES, links, strict=False):
            array[:, :width] = genes.arrays[name][:, :width]
        return links

    def genes(self) -> GeneBatch:
        width = self.length.max()
        arrays = {name: array[:, :width] for name, array in zip(_NAMES, self, strict=False)}
        return GeneBatch(arrays, dict.fromkeys(_NAMES, self.length[:, None]))


_NAMES = Links._fields[:-1]
_KINDS = (np.int64, np.int64, np.float64, np.bool_)
