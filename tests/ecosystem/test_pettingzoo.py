import attrs
import numpy as np
import pytest
from PIL import Image

import armsrace
import toys
from armsrace import NOBODY, Evolved, SimpleGenome
from armsrace_analysis import replay, report
from armsrace_pettingzoo import PettingZoo

TIC_TAC_TOE = "pettingzoo.classic.tictactoe_v3"


@attrs.frozen(eq=False)
class Fixed(SimpleGenome):
    """Plays its genes, and keeps a diary for each of its controllers."""

    diaries: list = attrs.field(factory=list)
    create_one = mutate_one = None

    def controller(self, role, genes):
        self.diaries.append(diary := [])
        return lambda seen: diary.append(seen.tolist()) or genes["actions"]


def game(world, *actions):
    genome = Fixed()
    match = [
        Evolved(role.name, genome, {"actions": np.array(each, float)})
        for role, each in zip(world.seats, actions, strict=True)
    ]
    return armsrace.play(world, [match]), genome.diaries


@pytest.mark.parametrize(
    ("settings", "seats", "copies"),
    [
        ({"env": "mpe2.simple_tag_v3"}, [("adversary", 16, 5), ("agent", 14, 5)], [3, 1]),
        (
            {"env": "mpe2.simple_tag_v3", "kwargs": {"num_adversaries": 1}},
            [("adversary", 12, 5), ("agent", 10, 5)],
            [1, 1],
        ),
        ({"env": TIC_TAC_TOE}, [("player", 18, 9)] * 2, [1, 1]),
        ({"env": "classic/rps-v2"}, [("player", 4, 3)] * 2, [1, 1]),
        ({"env": "zoo", "kwargs": {"agents": ["a0", "a1", "a2"]}}, [("a", 4, 2)] * 3, [1, 1, 1]),
        (
            {"env": "zoo", "teams": {"x": ["red_0"], "y": ["blue_0", "red_1"]}},
            [("x", 4, 2), ("y", 4, 2)],
            [1, 2],
        ),
    ],
)
def test_agents_form_seats(settings, seats, copies):
    world = armsrace.load({"world": {"use": "pettingzoo", **settings}}).world
    assert (list(map(attrs.astuple, world.seats)), world.copies) == (seats, copies)
    assert toys.run({"world": world, "generations": 2, "size": 3, "scheduler.games": 1}).finished


def test_each_copy_has_its_own_memory_and_the_highest_mean_return_wins():
    games, diaries = game(PettingZoo("zoo"), [1, 0], [0.5, 0])
    # red_0 leaves after two of the three days. The box stretches 1 to 4, and 0.5 to 3.5.
    assert games.scores.tolist() == [[(8 + 12) / 2, 10.5]]
    assert games.winners == [1]
    assert diaries == [
        [[0, 1, day, agent] for day in range(days)] for agent, days in enumerate((2, 3, 3))
    ]


@pytest.mark.parametrize(("mask", "paid"), [(None, 6), ([1, 0, 1], 7)])
def test_the_best_legal_choice_is_taken(mask, paid):
    kwargs = {"acts": "discrete", "agents": ["a", "b"]} | ({"mask": mask} if mask else {})
    games, _ = game(PettingZoo("zoo", kwargs, max_steps=2), [-1, 1, 0], [-1, 1, 0])
    assert (games.scores.tolist(), games.winners) == ([[2 * paid] * 2], [NOBODY])


def test_turns_masks_and_the_last_reward():
    # Each takes the lowest free square, so the first player gets a diagonal in its fourth move.
    games, (first, second) = game(PettingZoo(TIC_TAC_TOE), *[np.linspace(1, 0, 9)] * 2)
    assert (games.scores.tolist(), len(first), len(second)) == ([[1, -1]], 4, 3)


def test_a_game_that_is_cut_short_pays_everyone():
    games, _ = game(PettingZoo("classic/rps-v2", max_steps=2), [0, 1, 0], [1, 0, 0])
    assert games.scores.tolist() == [[1, -1]]


def test_random_players_win_as_often_as_is_known():
    games = armsrace.play(PettingZoo(TIC_TAC_TOE), [("random", "random")] * 1500)
    assert games.won.mean(axis=0) == pytest.approx([0.585, 0.288], abs=0.04)


def test_it_replays_through_its_own_frames_and_reports():
    run = toys.run(
        {"size": 4, "generations": 2, "world.kwargs.max_cycles": 5}, "pettingzoo/simple-tag"
    )
    with Image.open(replay(run, "game.gif", seconds=1)) as video:
        assert video.width == 700
        assert video.n_frames >= 6
    with Image.open(replay(run, "end.png")) as picture:
        assert picture.width == 700
    assert "Reactivity" in report(run, "r.html", workers=1, progress=False).read_text("utf-8")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "world.env: is required"),
        ({"env": "mpe2.simple_tag_v9"}, "Did you mean 'mpe2.simple_tag_v3'"),
        ({"env": "json"}, "neither env nor parallel_env"),
        ({"env": "zoo", "kwargs": {"colour": 1}}, "world.kwargs: .*colour"),
        ({"env": "zoo", "kwargs": {"acts": "several"}}, "Only Box and Discrete"),
        ({"env": "zoo", "kwargs": {"sees": "endless"}}, "no fixed size"),
        (
            {"env": "zoo", "kwargs": {"agents": ["red_0", "red_9"]}},
            "world.teams: .*different spaces",
        ),
        ({"env": "zoo", "teams": {"x": ["red_0"]}}, "world.teams: .*red_0, red_1, blue_0"),
    ],
)
def test_what_cannot_work_is_refused(settings, message):
    with pytest.raises(armsrace.SettingError, match=message):
        armsrace.load({"world": {"use": "pettingzoo", **settings}})
