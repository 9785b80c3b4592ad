"""The Nash memory, after Ficici & Pollack (2003)."""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import (
    Floats,
    Games,
    Ints,
    Matches,
    Schedule,
    SeatLayout,
    View,
    limit_matches,
    setting,
)
from armsrace_schedulers._line_ups import gauntlet, limit_gauntlets, require_two_seats, together

_LEAST_WEIGHT = 1e-9


@attrs.frozen
class NashMemory:
    """Everyone plays the latest champions, and opponents from the Nash mixture of earlier ones.

    The mixture's champions, the latest and a few earlier ones play each other in every generation,
    in games that count for nobody. The payoff is the difference of the two scores.
    """

    opponents: int = setting(3, "Opponents drawn from the mixture", minimum=1, maximum=1000)
    recalled: int = setting(
        1, "Earlier generations that try to get back in", minimum=0, maximum=100
    )

    def check(self, layout: Sequence[SeatLayout]) -> None:
        require_two_seats(layout, "nash-memory", evolving=True)
        populations = max(seat.populations for seat in layout)
        limit_gauntlets(layout, self.opponents + populations)
        limit_matches(((self.recalled + 1) * populations) ** 2)

    def schedule(self, view: View, rng: np.random.Generator, /) -> Schedule:
        members, last = [view.players(role) for role in view.seats], view.generation - 1
        if last < 0:
            opponents = [rng.permutation(each)[: self.opponents + 1] for each in members]
        else:
            generations = [last, *rng.integers(last + 1, size=self.recalled).tolist()]
            support = [ids[weights > _LEAST_WEIGHT] for ids, weights in mixtures(view.games(last))]
            firsts, seconds = (
                np.unique(np.concatenate([kept, *(view.champions(role, g) for g in generations)]))
                for role, kept in zip(view.seats, support, strict=True)
            )
            games = yield Matches.among([firsts, seconds], scored=False)
            opponents = [
                np.append(view.champions(role, last), ids[self._draw(weights, rng)])
                for role, (ids, weights) in zip(view.seats, mixtures(games), strict=True)
            ]
        yield together([gauntlet(members[seat], opponents[1 - seat], seat) for seat in (0, 1)])

    def _draw(self, weights: Floats, rng: np.random.Generator) -> Ints:
        """At even steps through the weights, which is as near to the mixture as so few can be."""
        marks = (rng.random() + np.arange(self.opponents)) / self.opponents * weights.sum()
        return np.asarray(np.digitize(marks, weights.cumsum()[:-1]))


def mixtures(games: Games) -> list[tuple[Ints, Floats]]:
    """For each seat, the players of the games that count for nobody, and their Nash weights."""
    from scipy import optimize  # It is slow to import.

    own = ~games.scored.any(axis=1)
    (firsts, rows), (seconds, columns) = (
        np.unique(each, return_inverse=True) for each in games.players[own].T
    )
    if not own.any():
        return [(firsts, np.empty(0)), (seconds, np.empty(0))]
    payoff = np.zeros((len(firsts), len(seconds)))
    payoff[rows, columns] = games.scores[own, 0] - games.scores[own, 1]
    # With positive payoffs, the least total that earns 1 against every column is the mixture.
    positive = 1 + (payoff - payoff.min()) / (np.ptp(payoff) or 1)
    solved = optimize.linprog(np.ones(len(firsts)), -positive.T, -np.ones(len(seconds)))
    weights = abs(solved.x), abs(solved.ineqlin.marginals)
    return [(ids, each / each.sum()) for ids, each in zip((firsts, seconds), weights, strict=True)]
