from collections import Counter

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import armsrace
import toys
from armsrace import GeneBatch


@pytest.mark.parametrize("names", ["a", "aa", "ab", "aba", "abc"])
def test_random_gives_everyone_the_same_number_of_games(names):
    recipe = {"world": toys.Highest(tuple(names)), "roles.a.size": 5, "generations": 1}
    stored = toys.run(recipe)
    counts = Counter((row["role"], row["player"]) for row in stored.table("games") if row["scored"])
    assert len(counts) == 10 + 16 * len(set(names) - {"a"})
    assert all(count == 4 * names.count(role) for (role, _), count in counts.items())
    assert all(len(set(players)) == len(names) for players in stored.games().players)


@pytest.mark.parametrize("genome", ["mlp", "gnarl", "toys:Growing"])
@pytest.mark.parametrize("world", ["tag", "toys:Highest", {"use": "pursuit", "duration": 30}])
def test_a_game_does_not_depend_on_its_batch_mates(world, genome):
    stored = toys.run({"world": world, "genome": genome, "generations": 1, "size": 20})
    world = stored.experiment.world
    pairs = list(zip(*(stored.members(role.name)[0] for role in world.seats), strict=True))
    seeds = list(range(len(pairs)))
    together = armsrace.play(world, pairs, seeds=seeds).scores.tolist()
    backwards = armsrace.play(world, pairs[::-1], seeds=seeds[::-1]).scores.tolist()
    alone = [armsrace.play(world, [pairs[seed]], seeds=[seed]).scores[0].tolist() for seed in seeds]
    assert together == backwards[::-1] == alone


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2), st.randoms())
def test_genes_of_any_shape_survive_batching(shapes, random):
    individuals = [
        {"a": np.arange(1, r * c + 1).reshape(r, c), "b": np.array(r)} for r, c in shapes
    ]
    picks = [random.randrange(len(shapes)) for _ in range(3)]
    batch = GeneBatch.of(individuals)
    joined = GeneBatch.join([batch.take(np.array(picks)), GeneBatch.of(individuals[:1])])
    for got, index in zip(joined, [*picks, 0], strict=True):
        assert all(np.array_equal(got[name], individuals[index][name]) for name in "ab")


def test_a_kernel_compiles_where_nothing_can_be_cached():
    scope = {}
    exec("def double(x): return 2 * x", scope)  # It has no file, so numba has nowhere to cache it.
    assert armsrace.kernel(numba.njit)(scope["double"])(4) == 8
