"""Stanley & Miikkulainen (2002), section 4.2."""

import itertools
from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import NOBODY, Outcomes, Policy, Role, Seeds, Trace

_CASES = np.array([(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)])
_ANSWERS = np.array([0.0, 1.0, 1.0, 0.0])
_ORDERS = np.array(list(itertools.permutations(range(4))))


@attrs.frozen
class Xor:
    """Say whether exactly one of two bits is set.

    The action, mapped to [0, 1], is the answer. The score is (4 - the sum of the errors) squared,
    and having all four cases on the right side of 0.5 is a win.
    """

    seats = (Role("solver", inputs=2, outputs=1),)
    revision = 1

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        [solver] = policies
        rows, errors = np.arange(len(seeds)), np.empty((len(seeds), 4))
        # In a fixed order, a player with memory could recite the answers.
        for cases in _ORDERS[seeds % len(_ORDERS)].T:
            errors[rows, cases] = abs((solver(_CASES[cases], rows)[:, 0] + 1) / 2 - _ANSWERS[cases])
        right = np.count_nonzero(errors < 0.5, axis=1)
        scores = np.square(4 - errors.sum(axis=1, keepdims=True))
        return Outcomes(scores, np.where(right == 4, 0, NOBODY), {"right": right})
