import math

import numpy as np
import pytest

import armsrace
import toys
from armsrace import NOBODY, Role, Trace
from armsrace_classics import Bits, DoublePole, Numbers, Roulette, Tape, Xor, _cart
from benchmarks.neat import plain_cart

SEEDS = np.arange(24, dtype=np.uint64)


@pytest.mark.parametrize(
    ("answers", "score", "winner"),
    [
        ((0, 1, 1, 0), 16, 0),
        ((0.4, 0.6, 0.6, 0.4), 2.4**2, 0),
        ((0, 1, 1, 1), 9, NOBODY),
        ((0.5,) * 4, 4, NOBODY),
    ],
)
def test_xor_scores(answers, score, winner):
    def solver(seen, _):
        return 2.0 * np.array(answers)[(seen @ [[2], [1]]).astype(int)] - 1

    outcomes = Xor().play([solver], SEEDS, None)
    assert outcomes.scores == pytest.approx(score)
    assert set(outcomes.winners) == {winner}


def test_reciting_the_answers_does_not_solve_xor():
    answers = iter([-1.0, 1, 1, -1])
    outcomes = Xor().play([lambda _, rows: np.full((len(rows), 1), next(answers))], SEEDS, None)
    assert np.count_nonzero(outcomes.winners == 0) == 4


@pytest.mark.parametrize("task", ["xor", "double-pole"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_neat_solves_the_task(task, seed):
    stored = toys.run({"seed": seed, "stop.win": True}, f"classics/{task}")
    assert stored.stopped
    assert stored.games_played == 150 * stored.played


def test_the_cart_gains_the_energy_that_is_put_in():
    def energy(x, long, short, dx, d_long, d_short):
        total = dx**2 / 2
        for mass, half, angle, spin in ((0.1, 0.5, long, d_long), (0.01, 0.05, short, d_short)):
            total += mass * (dx**2 / 2 + dx * half * spin * math.cos(angle))
            total += mass * (2 / 3 * (half * spin) ** 2 + 9.8 * half * math.cos(angle))
        return total

    states, rows = np.array([_cart.START]), np.zeros(1, int)
    for _ in range(6):
        _cart._advance(states, rows, np.array([[0.3]]), np.empty((1, 6)))
    assert 0.3 < abs(states[0, 2]) < 1
    assert energy(*states[0]) - energy(*_cart.START) == pytest.approx(3 * states[0, 0], abs=2e-5)


def test_poles_fall_when_they_do_in_plain_python():
    gains = np.random.default_rng(0).normal(0, 2, (24, 6))

    def policy(seen, rows):
        return np.tanh((gains[rows] * seen).sum(axis=1, keepdims=True))

    lasted = DoublePole(steps=60).play([policy], SEEDS, None).scores[:, 0].tolist()
    plain = [plain_cart.balance(lambda x, g=g: [(np.tanh(g @ x) + 1) / 2], 60) for g in gains]
    assert lasted == plain
    assert len(set(lasted)) > 5


def test_lasting_to_the_end_wins_and_velocities_can_be_hidden():
    def idle(seen, rows):
        assert seen.shape == (1, 3)
        return np.zeros((1, 1))

    trace = Trace()
    assert DoublePole(5, velocities=False).play([idle], SEEDS[:1], [trace]).winners == [0]
    assert trace.path("long_pole")[0, 2] == pytest.approx(-math.radians(1))
    assert DoublePole(500, velocities=False).play([idle], SEEDS[:1], None).winners == [NOBODY]


@pytest.mark.parametrize(
    ("decides", "left", "right", "winner"),
    [
        ("smallest", (1, 6), (4, 5), 0),
        ("smallest", (4, 5), (2, 4), 0),
        ("smallest", (2, 4), (1, 6), 0),
        ("largest", (1, 6), (4, 5), 1),
        ("largest", (3, 3), (3, 3), NOBODY),
    ],
)
def test_the_numbers_game(decides, left, right, winner):
    def naming(numbers):
        return lambda *_: np.where(np.arange(6) < np.c_[list(numbers)], 1.0, -1).reshape(1, -1)

    outcomes = Numbers(2, 6, decides).play([naming(left), naming(right)], SEEDS[:1], None)
    assert outcomes.winners == [winner]
    assert outcomes.scores.tolist() == [[winner == 0, winner == 1]]
    assert outcomes.measures["value"].tolist() == [[sum(left), sum(right)]]


def test_both_populations_climb_to_the_top_of_the_numbers_game():
    stored = toys.run(base="classics/numbers")
    assert not stored.games(0).measures["value"].any()
    assert (stored.games().measures["value"].mean(axis=0) > 90).all()


def test_a_redrawn_bit_changes_half_the_time():
    genome, role, rng = Bits(rate=0.2), Role("player", 0, 100), np.random.default_rng(0)
    children = genome.mutate(role, genome.create(role, 200, rng), rng)
    assert children.arrays["bits"].mean() == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize(
    ("fitness", "shares"),
    [((1, 1, 2), (0.25, 0.25, 0.5)), ((-2, -1, 1), (0, 0.25, 0.75)), ((0, 0, 0), [1 / 3] * 3)],
)
def test_roulette_draws_in_proportion(fitness, shares):
    class Cloning:
        mutate = staticmethod(lambda parents: parents)

    members, rng = np.arange(6000), np.random.default_rng(0)
    parents = Roulette().select(members, np.tile(np.array(fitness, float), 2000), Cloning, rng)
    assert np.bincount(parents % 3) / 6000 == pytest.approx(shares, abs=0.02)


@pytest.mark.parametrize("name", ["xor", "double-pole", "numbers"])
def test_the_classics_set_no_stop_rule(name):
    assert not any(armsrace.load(f"classics/{name}").resolved()["stop"].values())


def test_a_tape_plays_its_steps_in_turn_whatever_it_sees():
    genome, role, rng = Tape(steps=3, hold=0), Role("player", 1, 2), np.random.default_rng(0)
    genes = genome.create(role, 2, rng)
    policy, tapes = genome.policy(role, genes, np.array([1, 0])), genes.arrays["tape"]
    policy(np.zeros((1, 1)), np.array([0]))
    for step in range(4):
        actions = policy(rng.normal(size=(2, 1)), np.arange(2))
        assert actions.tolist() == [tapes[1, (step + 1) % 3].tolist(), tapes[0, step % 3].tolist()]


def test_a_tape_is_drawn_and_mutates_at_its_rates():
    genome = Tape(rate=0.25, hold=0.4, mean=(0.5, -0.2), spread=0.1)
    role, rng = Role("player", 1, 2), np.random.default_rng(0)
    genes = genome.create(role, 1000, rng)
    before = genes.arrays["tape"].copy()
    assert before.mean(axis=(0, 1)) == pytest.approx([0.5, -0.2], abs=0.01)
    assert (before[:, 1:] == before[:, :-1]).mean() == pytest.approx(0.4, abs=0.02)
    changed = genome.mutate(role, genes, rng).arrays["tape"] != before
    assert changed.mean() == pytest.approx(0.25, abs=0.02)


def test_a_crossed_tape_begins_as_the_primary_and_ends_as_the_other():
    first, second = (armsrace.GeneBatch({"tape": np.full((50, 3, 1), each)}) for each in (0.0, 1.0))
    children = Tape(steps=3).recombine(Role("p", 1, 1), first, second, np.random.default_rng(0))
    assert set(map(tuple, children.arrays["tape"][..., 0])) == {(0, 0, 0), (0, 0, 1), (0, 1, 1)}
