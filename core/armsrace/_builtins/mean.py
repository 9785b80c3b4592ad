import attrs
import numpy as np

from armsrace import Floats, Games, Ints


@attrs.frozen
class Mean:
    """A member's mean score over its scored games."""

    def __call__(self, members: Ints, games: Games, /) -> Floats:
        owners, mask = games.credits(members)
        totals = np.bincount(owners, games.scores[mask], len(members))
        return totals / np.bincount(owners, minlength=len(members))
