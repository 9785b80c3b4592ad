"""NEAT's genes: a list of links, sorted by target and then by source.

Node 0 is the bias. Then come the inputs, the outputs and the starting hidden nodes. A node that
splits a link is named by a hash of that link's ends, so genes align without an innovation table.
Links are disabled but never removed, so every node past the inputs is the target of one.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from armsrace import Bools, Floats, GeneBatch, Ints

BIAS = 0
_KINDS = {"source": np.int32, "target": np.int32, "weight": np.float64, "enabled": np.bool_}


class Links(NamedTuple):
    """A batch of genes as kernels take it: the first `length[i]` columns of row `i` are in use."""

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    weight: Floats
    enabled: Bools
    length: Ints

    @classmethod
    def of(cls, genes: GeneBatch, room: int = 0) -> Self:
        """The batch's links, with `room` for more in each row. Without, they are not copied."""
        length = genes.shapes_of("weight")[:, 0].copy()
        width = int(length.max())
        if length.min() < 1 or any(each.shape[1] < width for each in genes.arrays.values()):
            raise ValueError("each link needs a source, a target, a weight and an enabled flag")
        arrays: list[Any] = []
        for name, kind in _KINDS.items():
            array = genes.arrays[name][:, :width]
            if room:
                array = np.concatenate([array, np.zeros((len(length), room), kind)], axis=1)
            arrays.append(np.ascontiguousarray(array, kind))
        return cls._make([*arrays, length])

    def genes(self) -> GeneBatch:
        width = self.length.max()
        arrays = {name: getattr(self, name)[:, :width] for name in _KINDS}
        return GeneBatch(arrays, dict.fromkeys(_KINDS, self.length[:, None]))
