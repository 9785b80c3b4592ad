from collections import Counter

import numpy as np
import pytest

from armsrace_selections import DemeRing

MEMBERS = np.arange(24)


class Notebook:
    """A breeder that only writes down what it is asked for."""

    def __init__(self):
        self.parents = {}

    def mutate(self, parents):
        return self._born(zip(parents))

    def recombine(self, primaries, others):
        return self._born(zip(primaries, others, strict=True))

    def _born(self, parents):
        new = dict(enumerate(parents, 100 + len(self.parents)))
        self.parents |= new
        return np.array(list(new))


def test_each_deme_passes_its_second_best_to_the_next():
    # Within a deme the last is best. Each deme is worse than the one before, so migrants lead.
    fitness = MEMBERS % 6 - 10.0 * (MEMBERS // 6)
    demes = DemeRing().select(MEMBERS, fitness, Notebook(), np.random.default_rng(0)).reshape(4, 6)
    assert demes[:, :2].tolist() == [[5, 4], [4, 11], [10, 17], [16, 23]]
    assert (demes[:, 2:] >= 100).all()

    demes = DemeRing().select(MEMBERS, 1.0 * MEMBERS, Notebook(), np.random.default_rng(0))
    assert demes[:2].tolist() == [22, 5]  # The ring closes.


def test_parents_are_drawn_by_rank_from_the_deme_after_migration():
    breeder, rng, families = Notebook(), np.random.default_rng(0), []
    for _ in range(2500):
        children = DemeRing().select(MEMBERS, 1.0 * MEMBERS, breeder, rng)
        families += [breeder.parents[child] for child in children[8:12]]
    assert np.mean([len(each) == 2 for each in families]) == pytest.approx(0.6, abs=0.015)
    assert all(len(set(each)) == len(each) for each in families)
    ranked = [11, 10, 9, 8, 7, 4]  # The migrant 4 has replaced 6.
    assert {parent for each in families for parent in each} == set(ranked)
    firsts = Counter(each[0] for each in families)
    shares = [firsts[member] / len(families) for member in ranked]
    assert shares == pytest.approx(np.array([6, 5, 4, 3, 2, 1]) / 21, abs=0.015)


def test_a_single_deme_has_no_migrant():
    selection = DemeRing(demes=1, elites=5)
    chosen = selection.select(MEMBERS[:6], 1.0 * MEMBERS[:6], Notebook(), np.random.default_rng(0))
    assert chosen.tolist() == [5, 4, 3, 2, 1, 100]
