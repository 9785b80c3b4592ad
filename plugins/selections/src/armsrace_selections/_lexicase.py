"""Lexicase selection, with opponents as the cases."""

import attrs
import numpy as np

from armsrace import Breeder, Brood, Floats, Ints, Scored, setting
from armsrace_selections._cases import cases_of

_MOST_CASES = 64
_MOST_RIVALS = 1000
_AT_ONCE = 256  # children


@attrs.frozen
class Lexicase:
    """Each parent is the member that survives the opponents, taken in a random order.

    Each opponent keeps only those that did about best against it, so specialists breed. It works
    best where members share their opponents. One that was not met counts as the member's mean.
    In a population of over 1,000, a parent is chosen among 1,000 that are drawn at random.
    """

    tolerance: float = setting(
        0.5, "How far from the best is about best, in median absolute deviations", minimum=0
    )
    elites: int = setting(1, "The fittest members, which survive unchanged", minimum=0)

    def start(self, size: int, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        return Brood(breeder.create(size))

    def advance(self, scored: Scored, breeder: Breeder, rng: np.random.Generator, /) -> Brood:
        members, table = scored.members, _table(scored, rng)
        elites = members[
            np.argsort(-scored.fitness, kind="stable")[: min(self.elites, len(members) - 1)]
        ]
        slack = self.tolerance * np.median(
            abs(table - np.median(table, axis=1, keepdims=True)), axis=1
        )
        count = len(members) - len(elites)
        parents = [
            _survivors(table, slack, min(_AT_ONCE, count - done), rng)
            for done in range(0, count, _AT_ONCE)
        ]
        return Brood(np.append(elites, breeder.mutate(members[np.concatenate(parents)])))


def _table(scored: Scored, rng: np.random.Generator) -> Floats:
    """Mean scores, with a row for each case and a column for each member."""
    owners, mask = scored.games.credits(scored.members)
    cases, scores, size = (
        cases_of(scored.games, mask),
        scored.games.scores[mask],
        len(scored.members),
    )
    means = scored.games.mean_scores(scored.members)
    cases = rng.permutation(cases.max() + 1)[cases]
    kept, rows = cases < _MOST_CASES, min(cases.max() + 1, _MOST_CASES)
    cells = cases[kept] * size + owners[kept]
    totals, counts = (
        np.bincount(cells, each, rows * size).reshape(rows, size) for each in (scores[kept], None)
    )
    return np.where(counts, totals / np.maximum(counts, 1), means)


def _survivors(table: Floats, slack: Floats, count: int, rng: np.random.Generator) -> Ints:
    rivals = rng.choice(table.shape[1], min(table.shape[1], _MOST_RIVALS), replace=False)
    table, left = table[:, rivals], np.ones((count, len(rivals)), np.bool_)
    undecided = np.arange(count)
    for cases in rng.permuted(np.tile(np.arange(len(table)), (count, 1)), axis=1).T:
        scores = np.where(left[undecided], table[cases[undecided]], -np.inf)
        left[undecided] = kept = scores >= (scores.max(axis=1) - slack[cases[undecided]])[:, None]
        if not len(undecided := undecided[kept.sum(axis=1) > 1]):
            break
    return np.asarray(rivals[np.where(left, rng.random(left.shape), -1).argmax(axis=1)])
