"""Watson & Pollack (2001), Coevolutionary Dynamics in a Minimal Substrate."""

from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np

from armsrace import NOBODY, Outcomes, Policy, Role, Seeds, Trace, setting


@attrs.frozen
class Numbers:
    """Two players each name a number in every dimension, and the greater number wins.

    A number is the count of positive outputs in its dimension. A win scores 1, and anything else
    0. The measure `value`, the sum of a player's numbers, is its true progress.
    """

    dimensions: int = setting(1, "Numbers that each player names", minimum=1, maximum=100)
    length: int = setting(100, "Outputs in each dimension", minimum=1, maximum=1000)
    decides: Literal["largest", "smallest"] = setting(
        "largest", "The dimension that decides, by its difference. 'smallest' allows cycles"
    )

    revision = 1

    @property
    def seats(self) -> Sequence[Role]:
        return tuple(Role(name, 0, self.dimensions * self.length) for name in ("left", "right"))

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        rows, nothing = np.arange(len(seeds)), np.empty((len(seeds), 0))
        left, right = (
            (policy(nothing, rows) > 0).reshape(len(rows), self.dimensions, -1).sum(axis=2)
            for policy in policies
        )
        gaps = np.abs(left - right)
        dimension = gaps.argmax(axis=1) if self.decides == "largest" else gaps.argmin(axis=1)
        lead = (left - right)[rows, dimension]
        scores = np.column_stack([lead > 0, lead < 0]).astype(np.float64)
        values = np.column_stack([left.sum(axis=1), right.sum(axis=1)])
        return Outcomes(scores, np.where(lead == 0, NOBODY, lead < 0), {"value": values})
