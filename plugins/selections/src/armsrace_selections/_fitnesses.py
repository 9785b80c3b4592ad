"""Other ways from games to fitness than the mean."""

import attrs
import numpy as np

from armsrace import Floats, Games, Ints
from armsrace_selections._cases import cases_of


@attrs.frozen
class Worst:
    """A member's lowest score."""

    def __call__(self, members: Ints, games: Games, /) -> Floats:
        owners, mask = games.credits(members)
        lowest = np.full(len(members), np.inf)
        np.minimum.at(lowest, owners, games.scores[mask])
        return lowest


@attrs.frozen
class Ranks:
    """A member's mean over its games, with each score replaced by its rank in the population's.

    A rank is the share of the scores that are lower, with equals counting half. One lucky
    windfall then counts for little more than any good game.
    """

    def __call__(self, members: Ints, games: Games, /) -> Floats:
        owners, mask = games.credits(members)
        scores = games.scores[mask]
        ordered = np.sort(scores)
        ranks = (ordered.searchsorted(scores) + ordered.searchsorted(scores, "right")) / 2
        return np.bincount(owners, ranks) / np.bincount(owners) / len(scores)


@attrs.frozen
class Shared:
    """Beating an opponent earns 1, shared among the members that beat it (Rosin & Belew 1997).

    It goes by wins, so it needs a world that names winners, and opponents that members share.
    """

    def __call__(self, members: Ints, games: Games, /) -> Floats:
        owners, mask = games.credits(members)
        won = games.won[mask]
        victors, beaten = np.unique([owners[won], cases_of(games, mask)[won]], axis=1)
        shares = 1 / np.bincount(beaten)[beaten]
        return np.bincount(victors, shares, len(members)).astype(np.float64)


@attrs.frozen
class Rounds:
    """The games that a member lasted in a knockout. Its mean score ranks those that tie."""

    def __call__(self, members: Ints, games: Games, /) -> Floats:
        counts = np.bincount(games.credits(members)[0], minlength=len(members))
        means = games.mean_scores(members)
        return np.asarray(counts + 0.5 * (means - means.min()) / (np.ptp(means) or 1))
