import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from armsrace import GeneBatch, Role
from armsrace_gnarl import FUNCTIONS, Gnarl

ROLE = Role("driver", inputs=8, outputs=2)
MANY = 5000


def outputs(genes, observations):
    role = Role("unit", len(observations[0]), 1)
    policy = Gnarl().policy(role, GeneBatch.of([genes]), np.array([0]))
    return [policy(np.array([each], float), np.array([0]))[0, 0] for each in observations]


def network(weights, function="identity", theta=0.0, sigma=0.0, tau=0.0, stepping=False):
    units = np.ones(len(weights[0]))
    return {
        "weights": np.array(weights, float),
        "function": (units * FUNCTIONS.index(function)).astype(np.uint8),
        "input_bias": units * theta,
        "output_bias": units * sigma,
        "time_constant": units * tau,
        "stepping": units * stepping > 0,
    }


# The sum is 0.5 * 0.8 - 0.9 = -0.5, so a' = 0.25 a + 0.75 (f(-0.5) + 0.2).
@pytest.mark.parametrize(
    ("function", "f"),
    [
        ("identity", -0.5),
        ("sin", -0.4794255386),
        ("atan", -0.2951672353),
        ("exp", 0.6065306597),
        ("sigmoid", 0.3775406688),
    ],
)
def test_equation_1(function, f):
    unit = network([[0.5], [0]], function, theta=-0.9, sigma=0.2, tau=0.25)
    first = 0.75 * (f + 0.2)
    assert outputs(unit, [[0.8], [0.8]]) == pytest.approx([first, 1.25 * first], abs=1e-9)
    unit["stepping"][:] = True
    assert outputs(unit, [[0.8]]) == [1 if first > 0 else 0]


def test_a_stepping_unit_remembers_its_step_and_needs_more_than_zero():
    unit = network([[1], [0]], tau=0.5, stepping=True)
    assert outputs(unit, [[0], [0.1], [-0.9], [-1], [-0.1]]) == [0, 1, 1, 0, 0]


def test_all_units_update_together():
    relay = network([[0, 1], [0, 0], [1, 0]])  # input -> hidden -> output
    assert outputs(relay, [[0.3], [0.7], [0]]) == [0, 0.3, 0.7]


def test_activations_are_bounded_and_only_outputs_are_clipped():
    relay = network([[0, 1000], [0, 0], [0.01, 0]])
    assert outputs(relay, [[1], [-1], [0]]) == pytest.approx([0, 0.2, -0.2])
    assert outputs(network([[5], [0]]), [[1], [0]]) == [1, 0]
    assert outputs(network([[1e4], [0]], "exp", tau=1), [[1]]) == [0]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_stepping_unit_does_not_hide_what_is_not_a_number(function):
    relay = network([[0, math.nan], [0, 0], [1, 0]], function, stepping=True)
    assert math.isnan(outputs(relay, [[1]])[0])


@given(st.integers(0, 9), st.integers(1, 5), st.integers(0, 12), st.integers(0, 999))
def test_any_network_follows_equation_1(inputs, outputs, hidden, seed):
    role, genome, rng = (
        Role("r", inputs, outputs),
        Gnarl(hidden=hidden),
        np.random.default_rng(seed),
    )
    batch = genome.create(role, 5, rng)
    for _ in range(5):
        mates = batch.take(rng.permutation(5))
        batch = genome.mutate(role, genome.recombine(role, batch, mates, rng), rng)
    drivers = rng.integers(5, size=20)
    policy = genome.policy(role, batch, drivers)
    memory = np.zeros((20, outputs + hidden))
    for _ in range(3):
        rows = rng.permutation(20)[:18]
        seen = rng.uniform(-1, 1, (18, inputs))
        for row, observation, actions in zip(rows, seen, policy(seen, rows), strict=True):
            genes = batch[drivers[row]]
            x = np.append(observation, memory[row]) @ genes["weights"] + genes["input_bias"]
            each = [x, np.sin(x), 2 * np.arctan(x) / np.pi, np.exp(x), 1 / (1 + np.exp(-x))]
            tau, f = genes["time_constant"], np.choose(genes["function"], each)
            new = tau * memory[row] + (1 - tau) * (f + genes["output_bias"])
            memory[row] = np.where(genes["stepping"], new > 0, new.clip(-20, 20))
            assert actions == pytest.approx(memory[row, :outputs].clip(-1, 1), abs=1e-9)


@pytest.fixture
def parents():
    return Gnarl().create(ROLE, MANY, np.random.default_rng(1))


def changes(parents, children):
    return {
        name: (array != children.arrays[name]).reshape(MANY, -1).sum(axis=1)
        for name, array in parents.arrays.items()
    }


def test_new_networks(parents):
    genes = parents.arrays
    assert genes["weights"].shape == (MANY, 20, 12)
    links = (genes["weights"] != 0).sum(axis=1)
    assert np.bincount(links.flat) / links.size == pytest.approx([0] * 4 + [1 / 11] * 11, abs=0.005)
    reals = [genes["weights"][genes["weights"] != 0], genes["input_bias"], genes["output_bias"]]
    for values in [*reals, 2 * genes["time_constant"] - 1]:
        assert np.quantile(values, [0, 0.25, 0.5, 1]) == pytest.approx([-1, -0.5, 0, 1], abs=0.02)
    assert np.bincount(genes["function"].flat) / links.size == pytest.approx([0.2] * 5, abs=0.01)
    assert genes["stepping"].mean() == pytest.approx(0.5, abs=0.01)


def test_mutation(parents):
    children = Gnarl().mutate(ROLE, parents.take(np.arange(MANY)), np.random.default_rng(2))
    before, after = parents.arrays["weights"], children.arrays["weights"]
    changed, toggles = changes(parents, children), ((before == 0) != (after == 0)).sum(axis=(1, 2))
    links, units = toggles > 0, changed["input_bias"] > 0
    weights = (changed["weights"] > 0) & ~links
    assert (1 * weights + links + units == 1).all()
    assert [weights.mean(), links.mean(), units.mean()] == pytest.approx(
        [0.6, 0.15, 0.25], abs=0.02
    )

    assert (after - before)[weights][before[weights] != 0].std() == pytest.approx(0.01, rel=0.01)
    assert set(toggles[links]) == {1, 2, 3}
    for name in ("input_bias", "output_bias", "time_constant"):
        steps = (children.arrays[name] - parents.arrays[name])[units]
        assert steps.std() == pytest.approx(0.01, rel=0.03)
    # One of each is redrawn, and may come out as it was.
    assert changed["function"][units].mean() == pytest.approx(0.8, abs=0.04)
    assert changed["stepping"][units].mean() == pytest.approx(0.5, abs=0.04)
    assert np.ptp(children.arrays["time_constant"]) == 1


def test_recombination(parents):
    others = parents.take(np.roll(np.arange(MANY), 1))
    copies = parents.take(np.arange(MANY))
    children = Gnarl().recombine(ROLE, copies, others, np.random.default_rng(3))
    changed = {name: counts > 0 for name, counts in changes(parents, children).items()}
    assert Counter(sum(changed.values())).keys() <= {0, 1}
    shares = {name: each.mean() for name, each in changed.items()}
    assert shares == pytest.approx(dict.fromkeys(shares, 0.08) | {"weights": 0.6}, abs=0.015)

    for name in ("weights", "input_bias", "output_bias", "function", "stepping"):
        first, second, child = (b.arrays[name][changed[name]] for b in (parents, others, children))
        blended = (first != 0) & (second != 0) & (first.dtype == float)
        if blended.any():
            alpha = (child - first)[blended] / (first - second)[blended]
            assert np.quantile(alpha, [0, 0.25, 0.5, 1]) == pytest.approx(
                [-1, -0.5, 0, 1], abs=0.05
            )
        if (picked := ~blended & (first != second)).any():
            assert ((child == first) | (child == second))[picked].all()
            assert (child == first)[picked].mean() == pytest.approx(0.5, abs=0.04)
