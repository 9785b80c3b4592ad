import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import armsrace
import toys
from armsrace import NOBODY, Evolved, Trace
from armsrace_frisbee import Frisbee
from armsrace_frisbee._rules import TERMS
from armsrace_neat import Neat
from driving import constant

TABLE_1 = {  # Each experiment's generations, size, inputs and evolving roles.
    **{f"a{number}": (50, 15, 5, "cutter defender") for number in range(1, 8)},
    "a8": (250, 15, 5, "cutter defender"),
    "b1": (25, 15, 4, "defender"),
    "b2": (25, 15, 4, "defender"),
    "b3": (25, 15, 5, "defender"),
    "b4": (25, 25, 4, "defender"),
    "b5": (25, 50, 4, "defender"),
    "c1": (25, 25, 4, "cutter"),
    "d1": (50, 25, 4, "cutter defender"),
}


def trial(cutter, defender, /, **settings):
    trace = Trace()
    return Frisbee(**settings).play([cutter, defender], np.zeros(1, np.uint64), [trace]), trace


def novices(count):
    genome, rng = Neat(spread=0.5), np.random.default_rng(0)
    sides = [
        [Evolved(role.name, genome, genes) for genes in genome.create(role, count, rng)]
        for role in Frisbee().seats
    ]
    return list(zip(*sides, strict=True))


@pytest.mark.parametrize("name", TABLE_1)
def test_the_experiments_of_table_1(name):
    experiment = armsrace.load(f"frisbee/{name}")
    [size] = {plan.size for plan in experiment.evolving.values()}
    inputs, roles = experiment.world.seats[0].inputs, " ".join(experiment.evolving)
    assert (experiment.generations, size, inputs, roles) == TABLE_1[name]
    assert toys.run(["generations=2"], f"frisbee/{name}").played == 2


def test_series_a_arrives_at_the_final_fitness():
    assert armsrace.load("frisbee/a7").world == Frisbee(walls=True)
    assert armsrace.load("frisbee/d1").world == Frisbee()


def test_the_shipped_defender_is_b4_s_with_seed_1():
    [source] = armsrace.load("frisbee/c1").fixed["defender"]
    shipped = armsrace.Run(source)
    assert shipped.settings == armsrace.load("frisbee/b4", ["seed=1"]).resolved()
    games = armsrace.play(Frisbee(), [("light-in", *shipped.champions("defender"))])
    assert games.scores[0, 1] == pytest.approx(list(shipped.table("history"))[-1]["best"], abs=0.1)
    assert [file.name for file in Path(source).iterdir()] == ["run.sqlite"]


def test_b4_follows_the_cut_and_c1_gets_open_against_it(cli):
    guard = toys.run(["seed=2"], "frisbee/b4", out="mine").champions("defender")[0]
    games = armsrace.play(Frisbee(), [("light-in", guard), ("light-in", "still")])
    assert games.measures["distance"][0, 0] < 2 < games.measures["distance"][1, 0]
    assert (
        cli("run", "frisbee/c1", "--set", "roles.defender.fixed=mine", "--out", "c").exit_code == 0
    )
    games = armsrace.play(Frisbee(), [(*armsrace.Run("c").champions("cutter"), guard)])
    assert games.measures["open_steps"][0, 0] >= 5


@pytest.mark.parametrize(
    ("cut", "steps", "end"),
    [("light-in", 8, (10.14, 2.15)), ("deep", 8, (7.90, 10.22)), ("dark-in", 6, (4.86, 2.15))],
)
@pytest.mark.parametrize("forward_only", [False, True])
def test_a_scripted_cut_ends_the_trial(cut, steps, end, forward_only):
    trace = Trace()
    games = armsrace.play(Frisbee(forward_only=forward_only), [(cut, "still")], traces=[trace])
    assert games.measures["steps"][0, 0] == steps == len(trace.times) - 1
    assert trace.path("cutter")[-1, :2] == pytest.approx(end, abs=0.01)
    assert trace.path("defender")[-1, :2].tolist() == [8.5, 7.5]


def test_forward_only_speeds_range_from_0():
    _, trace = trial(constant(0, 0), constant(-1, 0), forward_only=True, steps=2)
    assert trace.path("cutter")[-1, :2] == pytest.approx((7.5, 6.5))
    assert trace.path("defender")[-1, :2].tolist() == [8.5, 7.5]


def test_a_negative_total_ends_the_trial_and_does_not_win():
    near = {"defender": (7.5, 6.5)}  # In line: the defender faces the back of the cutter.
    near["handler"], near["marker"] = (7.5, 14.0), (1.0, 1.0)
    for cutter, defender, winner in ((-1, 0, 1), (0, 1, 0), (-1, 1, NOBODY)):
        outcomes, _ = trial(constant(cutter, 0), constant(defender, 0), **near)
        assert (outcomes.measures["steps"], outcomes.winners) == ([1], [winner])
    outcomes, _ = trial(constant(-1, 0), constant(1, 0), **near, debt_ends=False)
    assert outcomes.measures["steps"] == [10]


def test_terms_add_up_to_the_score_and_no_game_depends_on_its_batch():
    matches = novices(60)
    games = armsrace.play(Frisbee(), matches)
    assert sum(games.measures.get(name, 0) for name in TERMS) == pytest.approx(games.scores)
    assert games.measures["stalls"].any(axis=1).sum() > 3
    alone = [armsrace.play(Frisbee(), [match]).scores[0].tolist() for match in matches[::-1]]
    assert alone[::-1] == games.scores.tolist()


def test_trials_leak_nothing():
    """In a new process, which has little freed memory for a leak to hide in."""
    script = """
import numpy as np, psutil
from armsrace_frisbee import Frisbee
policies = [lambda _, rows, a=a: np.tile(a, (len(rows), 1)) for a in [(0.3, 0.2), (0.6, 0.1)]]
for _ in range(3):
    for _ in range(400):
        Frisbee(walls=True, steps=3).play(policies, np.zeros(40, np.uint64), None)
    print(psutil.Process().memory_info().rss)
"""
    _, before, after = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    assert after - before < 500_000  # 32 bytes for each of Box2D's queries come to 4 MB.


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("world.defender=[7.6,7.5]", "world.defender: must be at least 0.59 from the cutter"),
        ("world.field=5", "world.handler: must be on the field"),
        ("world.cutter=[1]", "world.cutter: must be a list of 2"),
        ("world.stall_rule=ignore", "'replace' or 'subtract'"),
        ("world.stall_sensor=true", "roles.defender.fixed: the defender has other inputs"),
    ],
)
def test_impossible_settings_are_refused(override, message):
    with pytest.raises(armsrace.SettingError, match=message):
        toys.run([override], "frisbee/c1")
