"""Names for the array types of the public interface."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Seeds: TypeAlias = NDArray[np.uint64]
Arrays: TypeAlias = Mapping[str, NDArray[Any]]


def positions(ids: Ints, wanted: Ints) -> Ints:
    """Where each of `wanted` stands in `ids`, or -1 where it does not."""
    if not len(ids):
        return np.full(wanted.shape, -1)
    order = ids.argsort()
    found = order.take(ids[order].searchsorted(wanted), mode="clip")
    return np.where(ids[found] == wanted, found, -1)
