import attrs

from armsrace import Floats, Games, Ints


@attrs.frozen
class Mean:
    """A member's mean score over its scored games."""

    def __call__(self, members: Ints, games: Games, /) -> Floats:
        return games.mean_scores(members)
