import graphlib
import math

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from armsrace import GeneBatch, Role
from armsrace_neat import Neat

ROLE = Role("player", inputs=2, outputs=1)  # The bias is 0, the inputs 1 and 2, the output 3.
STILL = Neat(mutate_weights=0, add_link=0, add_node=0)
FUNCTIONS = {
    "sigmoid": lambda x: 1 / (1 + math.exp(min(-4.9 * x, 700))),
    "relu": lambda x: max(x, 0),
    "gaussian": lambda x: math.exp(-x * x),
    "tanh": math.tanh,
    "sine": math.sin,
}


def batch(*individuals):
    """Each individual maps (source, target) to a weight, or to None for a disabled link."""
    genes = []
    for links in individuals:
        ends = sorted(links, key=lambda each: each[::-1])
        source, target = np.array(ends).T
        weight = np.array([links[each] or 0.0 for each in ends], float)
        enabled = np.array([links[each] is not None for each in ends])
        genes.append({"source": source, "target": target, "weight": weight, "enabled": enabled})
    return GeneBatch.of(genes)


def ends(genes):
    return list(zip(genes["source"].tolist(), genes["target"].tolist(), strict=True))


def copies(genes, count=4000):
    return genes.take(np.zeros(count, int))


def evolved(genome, role, seed, steps=60, size=8):
    rng = np.random.default_rng(seed)
    genes = genome.create(role, size, rng)
    for _ in range(steps):
        crossed = genome.recombine(role, genes, genes.take(rng.permutation(size)), rng)
        genes = genome.mutate(role, crossed, rng).take(rng.integers(size, size=size))
    return genes


shapes = st.builds(Role, st.just("player"), st.integers(0, 4), st.integers(1, 3))


@given(shapes, st.booleans(), st.integers(0, 2), st.integers(0, 2**32))
def test_long_chains_of_variation_keep_genes_valid(role, recurrent, hidden, seed):
    genome = Neat(recurrent=recurrent, hidden=hidden, add_node=0.3, add_link=0.8, sigma=3)
    population = evolved(genome, role, seed, steps=150)
    for name, array in population.arrays.items():
        assert not array[np.arange(array.shape[1]) >= population.shapes[name]].any()
    for genes in population:
        links = ends(genes)
        assert links == sorted(set(links), key=lambda each: each[::-1])
        targets = {target for _, target in links}
        assert sorted(targets)[: role.outputs] == [role.inputs + 1 + i for i in range(role.outputs)]
        assert all(source <= role.inputs or source in targets for source, _ in links)
        assert (abs(genes["weight"]) <= genome.bound).all()
        if not recurrent:
            feeders = {node: [s for s, t in links if t == node] for node in targets}
            graphlib.TopologicalSorter(feeders).prepare()
    rows = np.arange(len(population))
    assert (abs(genome.policy(role, population, rows)(np.ones((8, role.inputs)), rows)) <= 1).all()


@given(shapes, st.sampled_from(list(FUNCTIONS)), st.booleans(), st.integers(0, 2**32))
def test_a_feed_forward_network_computes_its_graph(role, activation, unit_inputs, seed):
    genome = Neat(activation=activation, unit_inputs=unit_inputs, add_node=0.2, spread=0.5)
    population, rows = evolved(genome, role, seed, steps=20), np.arange(8)
    policy = genome.policy(role, population, rows)

    def value(node, genes, seen):
        if node <= role.inputs:
            return [1.0, *((seen + 1) / 2 if unit_inputs else seen)][node]
        into = (genes["target"] == node) & genes["enabled"]
        pairs = zip(genes["source"][into], genes["weight"][into], strict=True)
        return FUNCTIONS[activation](sum(w * value(s, genes, seen) for s, w in pairs))

    for observations in np.random.default_rng(seed).uniform(-1, 1, (2, 8, role.inputs)):
        for genes, seen, actions in zip(
            population, observations, policy(observations, rows), strict=True
        ):
            outputs = np.array(
                [value(role.inputs + 1 + i, genes, seen) for i in range(role.outputs)]
            )
            if activation not in ("tanh", "sine"):
                outputs = 2 * np.minimum(outputs, 1) - 1
            assert actions == pytest.approx(outputs, abs=1e-9)


def test_a_loop_reads_the_step_before_and_each_row_has_its_own_memory():
    genes = batch({(1, 9): 1.0, (3, 9): 0.5, (9, 3): 1.0})
    policy = Neat(activation="tanh", recurrent=True).policy(ROLE, genes, np.zeros(2, int))
    first = math.tanh(math.tanh(1))
    assert policy(np.array([[1.0, 0]]), np.array([1]))[0, 0] == pytest.approx(first)
    actions = policy(np.zeros((2, 2)), np.arange(2))[:, 0]
    assert actions == pytest.approx([0, math.tanh(math.tanh(first / 2))])


def test_only_a_recurrent_genome_gains_loops():
    rng = np.random.default_rng(0)
    for recurrent, links in ((False, 3), (True, 4)):
        genome = attrs.evolve(STILL, add_link=1, recurrent=recurrent)
        assert len(genome.mutate(ROLE, genome.create(ROLE, 1, rng), rng)[0]["weight"]) == links


def test_the_same_split_makes_the_same_node_anywhere():
    genome, parent = (
        attrs.evolve(STILL, add_node=1),
        batch({(0, 3): 0.2, (1, 3): 0.7, (2, 3): None}),
    )
    first, second = (genome.mutate(ROLE, parent, np.random.default_rng(seed))[0] for seed in (1, 2))
    node = first["target"][-1]
    assert ends(first) == ends(second) == [(0, 3), (1, 3), (2, 3), (node, 3), (0, node), (1, node)]
    assert first["weight"][3:].tolist() == [0.7, 0, 1]
    assert first["enabled"].tolist() == [True, False, False, True, True, True]


def test_mutations_happen_at_their_rates():
    genome, rng = Neat(add_link=0, add_node=0, bound=1000), np.random.default_rng(0)
    parents = copies(batch({(0, 3): 100.0, (1, 3): 100.0}))
    weights = genome.mutate(ROLE, parents, rng).arrays["weight"]
    mutated = weights[weights[:, 0] != 100]
    assert len(mutated) / 4000 == pytest.approx(0.8, abs=0.02)
    assert (mutated < 50).mean() == pytest.approx(0.1, abs=0.015)
    assert mutated[mutated > 50].std() == pytest.approx(genome.sigma, rel=0.05)
    for name, gain in (("add_link", 1), ("add_node", 3)):
        children = attrs.evolve(STILL, **{name: 0.25}).mutate(ROLE, parents, rng)
        assert (children.shapes["weight"] == 2 + gain).mean() == pytest.approx(0.25, abs=0.025)


def test_crossover_aligns_by_link_and_keeps_the_primary_s_structure():
    primary = batch({(0, 3): 1.0, (2, 3): 1.0, (9, 3): 1.0, (1, 9): 1.0})
    other = batch({(0, 3): None, (1, 3): 2.0, (2, 3): 2.0, (7, 3): 2.0, (1, 7): 2.0})
    children = Neat().recombine(ROLE, copies(primary), copies(other), np.random.default_rng(0))
    assert {tuple(ends(child)) for child in children} == {tuple(ends(primary[0]))}
    assert children.arrays["weight"].mean(axis=0) == pytest.approx([0.5, 1.5, 1, 1], abs=0.03)
    assert children.arrays["enabled"].mean(axis=0) == pytest.approx([0.25, 1, 1, 1], abs=0.03)


def test_distance_counts_unshared_links_and_the_mean_weight_difference():
    genes = batch({(0, 3): 1.0, (1, 3): 1.0}, {(0, 3): 2.0, (1, 3): -2.0, (9, 3): 5.0, (1, 9): 5.0})
    assert Neat().distances(ROLE, genes, genes) == pytest.approx(np.array([[0, 2.8], [2.8, 0]]))


def test_starting_hidden_nodes_are_linked_and_counted():
    genome = Neat(hidden=2)
    traits = genome.traits(ROLE, genome.create(ROLE, 1, np.random.default_rng(0)))
    assert (traits["hidden"].tolist(), traits["links"].tolist()) == ([2], [3 * 3 + 2])


@pytest.mark.parametrize("links", [{(9, 3): 1.0}, {(0, 2): 1.0, (0, 3): 1.0}, {(0, 4): 1.0}])
def test_genes_that_do_not_fit_are_refused(links):
    with pytest.raises(ValueError, match=r"does not exist|other numbers"):
        Neat().policy(ROLE, batch(links), np.zeros(1, int))
