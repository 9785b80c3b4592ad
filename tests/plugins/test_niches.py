from collections import Counter, defaultdict

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import armsrace
import toys
from armsrace import Scored, SimpleGenome
from armsrace_neat import Niches


class Line:
    """A breeder of points on a line, whose children stand where their primary parent does."""

    def __init__(self, places):
        self.places, self.parent, self.pairs = list(places), {}, []

    def create(self, count):
        return np.arange(count)

    def mutate(self, parents):
        children = len(self.places) + np.arange(len(parents))
        self.places += [self.places[each] for each in parents]
        self.parent |= dict(zip(children.tolist(), parents.tolist(), strict=True))
        return children

    def recombine(self, primaries, others):
        self.pairs += zip(primaries.tolist(), others.tolist(), strict=True)
        return primaries

    def distances(self, firsts, seconds):
        return abs(np.subtract.outer(self.at(firsts), self.at(seconds)))

    def at(self, ids):
        return np.array(self.places, float)[ids]


def generations(selection, line, rate, count):
    """Each generation's brood, where `rate(members, generation)` is their fitness."""
    rng = np.random.default_rng(0)
    broods = [selection.start(len(line.places), line, rng)]
    for index in range(count):
        last = broods[-1]
        fitness = np.asarray(rate(last.members, index), float)
        broods.append(
            selection.advance(Scored(last.members, last.state, fitness, None, index), line, rng)
        )
    return broods


@given(
    size=st.integers(1, 80),
    apart=st.sampled_from([0, 1, 10]),
    scale=st.sampled_from([0, 1e-300, 1, 1e100]),
    offset=st.sampled_from([-1000, 0, 5]),
    selection=st.builds(
        Niches,
        threshold=st.sampled_from([0, 4]),
        target=st.sampled_from([None, 1, 5]),
        elites=st.integers(0, 9),
        elite_size=st.integers(2, 6),
        stagnation=st.integers(1, 3),
        protected=st.integers(1, 3),
        survival=st.sampled_from([0, 0.2, 1]),
    ),
)
def test_the_size_is_exact(size, apart, scale, offset, selection):
    rng = np.random.default_rng(size)
    line = Line(apart * np.arange(size))
    for brood in generations(selection, line, lambda *_: offset + scale * rng.normal(size=size), 8):
        assert len(set(brood.members.tolist())) == len(brood.members) == size


@pytest.mark.parametrize("offset", [-50, 0, 1000])
def test_a_niche_s_children_follow_its_mean_fitness_and_not_its_size(offset):
    line = Line([0] * 70 + [10] * 20 + [20] * 10)
    worth = {0: 1, 10: 0, 20: 3}
    rate = lambda members, _: [offset + worth[place] for place in line.at(members)]  # noqa: E731
    assert Counter(line.at(generations(Niches(), line, rate, 1)[1].members)) == {0: 25, 20: 75}


def test_the_best_of_a_niche_survive_and_breed_and_the_fitter_leads():
    line = Line([0] * 50 + [10] * 50)
    [_, brood] = generations(Niches(outbreeding=0), line, lambda members, _: members % 50, 1)
    assert sorted(each for each in brood.members if each < 100) == [49, 99]
    assert {parent % 50 for parent in line.parent.values()} <= set(range(40, 50))
    assert 55 < len(line.pairs) < 80
    assert all(other < primary < other + 10 for primary, other in line.pairs)


@pytest.mark.parametrize("drift", [-100, 0, 100])
def test_stagnation_is_judged_within_a_generation(drift):
    """However the opponents shift all fitness, only the niche whose children win gains."""
    line = Line([0] * 20 + [10] * 20 + [20] * 20)

    def rate(members, generation):
        places, noise = line.at(members), members * 1e-6
        fitness = np.where(places == 10, 1 + noise, 1 - noise) + 0.1 * (places == 20)
        fitness[members.argmax()] = 0
        return fitness + drift * generation

    broods = generations(Niches(stagnation=5, protected=1), line, rate, 8)
    alive = [set(line.at(brood.members)) for brood in broods]
    assert alive[5] == {0, 10, 20}
    assert alive[6] == alive[8] == {10, 20}  # The best niche is stagnant too, but protected.


def test_when_all_are_stagnant_the_best_niches_go_on():
    line = Line(np.repeat([0, 10, 20, 30], 20))
    broods = generations(Niches(stagnation=2), line, lambda members, _: np.zeros(80), 6)
    assert [len(set(brood.traits["niche"])) for brood in broods] == [4, 4, 4, 2, 2, 2, 2]


def test_more_niches_than_a_block_are_told_apart():
    line = Line(np.tile(10 * np.arange(300), 2))
    for brood in generations(Niches(), line, lambda *_: np.zeros(600), 2):
        assert (brood.traits["niche"] * 10 == line.at(brood.members)).all()


@pytest.mark.parametrize("target", [5, 20])
def test_the_threshold_seeks_the_target(target):
    niches = defaultdict(set)
    for row in toys.run({"selection.target": target}, "classics/xor").table("lineage"):
        niches[row["generation"]].add(row["niche"])
    misses = np.array([len(niches[each]) - target for each in range(30, 100)])
    assert np.mean(abs(misses) <= max(1, target / 4)) > 0.7


@attrs.frozen
class Constant(SimpleGenome):
    def create_one(self, role, rng):
        return {"action": np.zeros(role.outputs)}

    def mutate_one(self, role, parent, rng):
        return parent

    def controller(self, role, genes):
        return lambda _: genes["action"]


def test_a_genome_without_distances_is_refused():
    with pytest.raises(armsrace.SettingError, match="Constant cannot measure"):
        armsrace.load("classics/xor", {"genome": Constant})


def test_the_best_member_survives_in_the_poorest_niche():
    line = Line([0] * 50 + [10 * niche for niche in range(1, 31)])
    fitness = [0] * 49 + [1.1] + [1] * 30
    assert 49 in generations(Niches(), line, lambda *_: fitness, 1)[1].members
