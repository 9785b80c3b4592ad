"""Each method's defining property."""

from collections import Counter

import attrs
import numpy as np
import pytest

import armsrace
import toys
from armsrace import Games, Outcomes, Role, Scored
from armsrace_gnarl import Gnarl
from armsrace_schedulers import _generalist, _nash_memory, _shared_sampling
from armsrace_selections import Lexicase, Ranks, Shared, Worst

ONE = {"populations": 1, "world": toys.Highest()}


@attrs.frozen
class Bids:
    """A player scores minus how far its actions are from a goal, and the higher score wins."""

    names: tuple[str, ...] = ("left", "right")
    revision = 1

    @property
    def seats(self):
        return tuple(Role(name, 0, 3) for name in self.names)

    def play(self, policies, seeds, trace):
        nothing, rows = np.empty((len(seeds), 0)), np.arange(len(seeds))
        scores = np.column_stack(
            [-np.linalg.norm(each(nothing, rows) - (0.5, -0.3, 0.1), axis=1) for each in policies]
        )
        return Outcomes(scores, scores.argmax(axis=1))


def table(scores, scored=(True, False)):
    """Games of members 0 up against opponents 100 up, in which a positive score wins."""
    scores = np.array(scores, float)
    rows, columns = np.indices(scores.shape).reshape(2, -1)
    both = np.column_stack([scores.ravel(), -scores.ravel()])
    flags = np.tile(scored, (len(both), 1))
    return Games(
        np.column_stack([rows, 100 + columns]),
        flags,
        rows,
        both,
        (both[:, 0] <= 0) * 1,
        flags[:, 0],
        flags,
        {},
    )


@pytest.mark.parametrize(("names", "count"), [("ab", 16 * 16), ("aa", 16 * 15)])
def test_round_robin_plays_every_pair_once(names, count):
    games = toys.run({"scheduler": "round-robin", "world": toys.Highest(tuple(names))}).games()
    assert (
        len({tuple(pair) for pair in games.players.tolist() if pair[0] != pair[1]})
        == len(games)
        == count
    )


@pytest.mark.parametrize("names", ["ab", "aa"])
@pytest.mark.parametrize("size", [8, 11])
def test_the_best_wins_a_knockout_and_half_leave_in_each_round(names, size):
    settings = {
        "scheduler": "knockout",
        "fitness": "rounds",
        "world": Bids(tuple(names)),
        "size": size,
    }
    stored = toys.run(ONE | settings | {"generations": 1})
    games = stored.games()
    mine = games.scored[:, 0]
    assert (
        next(iter(stored.table("history")))["champion"]
        == games.players[mine, 0][games.scores[mine, 0].argmax()]
    )
    if size == 8:
        assert sorted(Counter(games.players[mine, 0].tolist()).values()) == [1, 1, 1, 1, 2, 2, 3, 3]


def test_shared_sampling_prefers_one_that_beats_what_the_first_did_not():
    scores = np.array(
        [[1, 1, 1, 0, 0], [1, 1, 1, 0, 0], [0, 0, 0, 1, 1], [0] * 5, [0] * 5, [0] * 5]
    )
    assert _shared_sampling.choose(scores, 3).tolist() == [0, 2, 1]


def test_the_nash_memory_mixes_a_cycle_and_drops_the_dominated():
    payoff = [[0, -1, 1], [1, 0, -1], [-1, 1, 0], [-1, -1, -1]]
    (_, rows), (_, columns) = _nash_memory.mixtures(table(payoff, (False, False)))
    assert [*rows, *columns] == pytest.approx([1 / 3] * 3 + [0] + [1 / 3] * 3)


def test_the_nash_memory_keeps_its_mixture_and_draws_from_it():
    stored = toys.run({"scheduler": "nash-memory", "populations": 1, "generations": 10})
    for generation in range(2, 10):
        games = stored.games(generation)
        (before, weighed), (now, weights) = (
            _nash_memory.mixtures(stored.games(g))[1] for g in (generation - 1, generation)
        )
        assert set(before[weighed > 1e-9]) <= set(now)
        assert set(games.players[games.scored[:, 0], 1][1:4]) <= set(now[weights > 0])


def test_the_generalist_picks_opponents_that_differ():
    assert _generalist.most_varied(np.array([[1, 1, 0], [1, 0.9, 0], [0, 0, 1], [0, 1, 0]]), 3) == [
        0,
        2,
        3,
    ]


def test_keepers_change_only_in_a_review_of_everyone_against_every_keeper():
    settings = {
        "scheduler": {"use": "generalist", "period": 3, "opponents": 2},
        "selection": "keepers",
    }
    stored = toys.run(ONE | settings | {"generations": 8, "world": Bids()})
    members = np.reshape(
        [row["member"] for row in stored.table("lineage") if row["role"] == "left"], (8, 8)
    )
    for generation in range(7):
        games = stored.games(generation)
        owners, mask = games.credits(members[generation])
        if generation % 3:
            assert np.bincount(owners).tolist() == [1] * 4 + [2] * 4
            assert (members[generation + 1, :4] == members[generation, :4]).all()
        else:
            assert np.bincount(owners).tolist() == [4] * 8
            best = np.bincount(owners, games.scores[mask])
            kept = np.isin(members[generation], members[generation + 1, :4])
            assert best[kept].min() >= best[~kept].max()


def test_worst_and_shared_fitness():
    games, members = table([[1, 2, -1], [3, -4, -1], [5, -2, -1], [-1, -1, -1]]), np.arange(4)
    assert Worst()(members, games).tolist() == [-1, -4, -2, -1]
    # They add up to the two opponents that anyone beat.
    assert Shared()(members, games) == pytest.approx([1 / 3 + 1, 1 / 3, 1 / 3, 0])


def test_by_ranks_steady_play_beats_one_windfall():
    games, members = table([[1, 1, 1000], [2, 3, 4]]), np.arange(2)
    assert games.mean_scores(members).argmax() == 0
    assert Ranks()(members, games) == pytest.approx([7.5 / 18, 10.5 / 18])


def test_lexicase_breeds_specialists_and_not_the_best_on_average():
    class Cloning:
        mutate = staticmethod(lambda parents: parents)

    scores = np.tile([[9, 0], [0, 9], [6, 6]], (30, 1))
    scored = Scored(np.arange(90), {}, scores.mean(axis=1), table(scores), 0)
    elite, *parents = Lexicase().advance(scored, Cloning, np.random.default_rng(0)).members % 3
    assert elite == 2
    assert set(parents) == {0, 1}


@pytest.mark.parametrize(
    "genome", ["mlp", {"use": "mlp", "hidden": 50}, {"use": "neat", "spread": 0.1}]
)
def test_cma_es_converges(genome):
    settings = {
        "world": Bids(("a",)),
        "genome": genome,
        "selection": "cma-es",
        "size": 16,
        "generations": 80,
    }
    history = list(
        toys.run(ONE | settings | {"scheduler": "fixed", "selection.sigma": 0.05}).table("history")
    )
    assert history[-1]["best"] > history[0]["best"] / 3


def test_temperature_is_rank_whatever_the_fitness():
    seen = []

    @attrs.frozen
    class Noting(Gnarl):
        def anneal(self, role, parents, temperatures, rng, /):
            seen.append(temperatures)
            return parents

    @attrs.frozen
    class BestFirst(armsrace.SimpleSelection):
        def select(self, members, fitness, breeder, rng):
            return breeder.mutate(members[np.argsort(-fitness)])

    toys.run(
        ONE
        | {
            "genome": Noting,
            "selection": BestFirst,
            "size": 4,
            "generations": 1,
            "world": "tag",
            "scheduler.games": 20,
        }
    )
    assert seen[0].tolist() == [1 / 8, 3 / 8, 5 / 8, 7 / 8]


def test_hotter_parents_change_more_and_gain_and_lose_units():
    genome, role, rng = Gnarl(operators="angeline"), Role("player", 4, 2), np.random.default_rng(0)
    parents = genome.create(role, 300, rng)
    parents.arrays["weights"][:, -3:] = parents.arrays["weights"][:, :, -3:] = 0

    def change(temperature):
        children = genome.anneal(role, parents.take(np.arange(300)), np.full(300, temperature), rng)
        weights = children.arrays["weights"]
        units = (weights[:, 6:].any(axis=2) | weights[:, :, 2:].any(axis=1)).sum(axis=1)
        return abs(weights - parents.arrays["weights"]).mean(), set(units.tolist())

    (cold, same), (warm, _), (hot, varied) = map(change, (0, 0.2, 0.9))
    assert cold == 0 < warm < hot / 2
    assert (same, varied) == ({7}, {5, 6, 7, 8, 9})
