"""What the core does with components that break their contracts."""

import re
from pathlib import Path

import attrs
import numpy as np
import pytest

import armsrace
import toys


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise", "KeyError: 'boom'"),
        ("exit", "SystemExit"),
        ("bool", "not True"),
        ("tuple", "must end in an Outcome"),
        ("nan", "must be finite"),
        ("shape", "shape"),
        ("winner", "number of a seat"),
        ("measure", "'=cmd'"),
        ("observation", "has 1 inputs"),
    ],
)
def test_a_faulty_world_is_named_and_the_run_can_go_on(cli, fault, message):
    recipe = ["world=toys:Fragile"]
    stored = toys.run([*recipe, "generations=2"])
    Path("fault").write_text(fault)
    result = cli("resume", stored.path, "--generations", 4, "--workers", 1)
    assert result.exit_code == 1
    error = result.stderr.splitlines()[-1]
    assert re.search(r"generation 2, in the match of left \d+ and right \d+ with seed \d+", error)
    assert "toys:Fragile" in error
    assert message in error
    Path("fault").unlink()
    assert toys.contents(toys.resume(stored)) == toys.contents(toys.run(recipe))


def test_a_void_game_has_no_winner_and_is_shown(cli):
    Path("fault").write_text("void")
    result = cli("run", "--set", "world=toys:Fragile", "--set", "generations=1", "--out", "r")
    assert "200 void games" in result.stderr
    rows = armsrace.Run("r").table("games")
    assert {(row["score"], row["won"], row["void"]) for row in rows} == {(0, 0, 1), (5, 0, 1)}


@pytest.mark.parametrize("action", ["nan", "inf"])
def test_a_player_with_non_finite_actions_never_wins(action):
    def runners(action):
        genome = {"use": "toys:Constant", "action": action}
        rows = toys.run({"roles.runner.genome": genome, "generations": 1}).table("games")
        return [row for row in rows if row["role"] == "runner"]

    assert any(row["won"] and row["score"] > 0 for row in runners("0"))
    assert all(row["forfeit"] and not row["won"] and row["score"] <= 0 for row in runners(action))


def test_actions_are_clipped():
    stored = toys.run({"world": toys.Highest(), "genome": toys.Constant("7")})
    assert {row["score"] for row in stored.table("games")} == {1}


@attrs.frozen
class Shrinking(armsrace.SimpleSelection):
    def select(self, members, fitness, breeder, rng):
        return members[1:]


@attrs.frozen
class Cloning(armsrace.SimpleSelection):
    def select(self, members, fitness, breeder, rng):
        return [members[0]] * len(members)


@attrs.frozen
class Lazy(armsrace.SimpleScheduler):
    swap: bool = False

    def matches(self, view, rng):
        yield [view.members(role)[0, 0] for role in view.seats][:: -1 if self.swap else 1]


@attrs.frozen
class Worst(armsrace.SimpleFitness):
    scale: str = "1"

    def rate(self, scores):
        return scores.min() * float(self.scale)


@attrs.frozen
class Wordy(toys.Growing):
    def create_one(self, role, rng):
        return {"name": np.array("x")}


@attrs.frozen
class Sprouting(toys.Growing):
    def mutate_one(self, role, parent, rng):
        return {**parent, "extra": np.zeros(1)}


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"selection": Shrinking}, "Shrinking.*7 members for a population of 8"),
        ({"scheduler": Lazy}, "Lazy left the chaser 1 without a scored game"),
        ({"scheduler": Lazy(swap=True)}, "Lazy.*'runner' is in the chaser's seat"),
        ({"scheduler": toys.Archive}, "Archive scheduled no matches"),
        ({"fitness": Worst("nan")}, "Worst.*finite"),
        ({"genome": toys.Constant("x")}, "Constant failed: ValueError"),
        ({"genome": Sprouting}, "Sprouting.*the same arrays"),
        ({"genome": Wordy}, "Wordy.*only numbers"),
    ],
)
def test_the_component_at_fault_is_named(recipe, message):
    with pytest.raises(armsrace.PluginError, match=message):
        toys.run(recipe)


def test_a_member_chosen_twice_is_cloned():
    stored = toys.run({"selection": Cloning, "populations": 1})
    assert len(set(stored.games().players[:, 0])) == 8
    assert len({each.genes["hidden"].tobytes() for each in stored.members("chaser")[0]}) == 1


def test_a_simple_fitness_sees_a_members_own_scores():
    stored = toys.run({"fitness": Worst, "generations": 1})
    for row in stored.table("history"):
        own = [game["score"] for game in stored.table("games") if game["player"] == row["champion"]]
        assert row["best"] == min(own)
