import math

import numpy as np
import pytest

from armsrace_frisbee import Frisbee
from armsrace_frisbee._physics import Physics, obstacles
from benchmarks.frisbee import exact


def step(poses, commands, **settings):
    ends, stalled = Physics(Frisbee(**settings)).advance(
        np.array([poses], float), np.array([commands], float)
    )
    return ends[0], stalled[0].tolist()


@pytest.mark.parametrize("time", [1.0, math.pi, 9.0])
def test_a_step_is_a_true_arc(time):
    ends, stalled = step([(3, 5, 0), (12, 3, math.pi / 2)], [(1, 1), (1, 0)], step_time=time)
    expected = [(3 + math.sin(time), 6 - math.cos(time), time), (12, 3 + time, math.pi / 2)]
    assert ends == pytest.approx(np.array(expected), abs=1e-4)
    assert stalled == [False, False]


def test_only_the_robot_whose_motion_is_blocked_stalls_and_nobody_is_pushed():
    ends, stalled = step([(5, 5, 0), (6, 5, 0)], [(1, 0), (0, 0)])
    assert stalled == [True, False]
    assert ends[1].tolist() == [6, 5, 0]
    assert 0.02 <= 6 - 0.45 - ends[0, 0] < 0.04
    assert step(ends, [(1, 0), (0, 0)])[1] == [True, False]
    assert step(ends, [(0, 1), (0, 0)])[1] == [True, False]
    backed, stalled = step(ends, [(-1, 0), (0, 0)])
    assert (backed[0, 0], stalled) == (pytest.approx(ends[0, 0] - 1), [False, False])


def test_a_robot_that_is_run_into_drives_on():
    ends, stalled = step([(5, 5, 0), (5.6, 5, 0)], [(1, 0), (0.3, 0)])
    assert (ends[1, 0], stalled) == (pytest.approx(5.9), [True, False])
    assert step([(5, 5, 0), (6, 5, 0)], [(1, 0), (-1e-6, 0)])[1] == [True, False]
    assert step([(5, 5, 0), (6, 5, 0)], [(1, 0), (-1, 0)])[1] == [True, True]
    assert step([(5, 5, 0), (5.48, 5, 0)], [(1, 0), (1, 0)])[1] == [False, False]


def test_a_robot_can_run_into_one_that_has_just_stalled():
    poses = [(14.6, 5, 0), (13.7, 5, 0)]
    assert step(poses, [(1, 0), (1, 0)], walls=True)[1] == [True, True]
    assert step(poses, [(1, 0), (1, 0)])[1] == [False, False]


def test_the_handler_and_the_marker_are_solid():
    assert step([(7.5, 1.5, 4.7), (6, 0.5, 0)], [(1, 0), (1, 0)])[1] == [True, True]


@pytest.mark.parametrize(
    "settings", [{}, {"step_time": 3.0, "top_speed": 2.0, "top_turn": 2.0, "length": 0.2}]
)
def test_a_crowded_field_misses_no_contact(settings):
    places = {
        "handler": (1.0, 1.0),
        "marker": (2.0, 0.4),
        "cutter": (1.0, 2.0),
        "defender": (2.0, 2.0),
    }
    world = Frisbee(field=3.0, walls=True, **places, **settings)
    assert len(obstacles(world)) == 6
    physics, rng, stalls = Physics(world), np.random.default_rng(0), 0
    poses = np.tile([(1.0, 2, 0), (2, 2, 1)], (12, 1, 1))
    for _ in range(12):
        commands = rng.normal(size=(12, 2, 2)).clip(-1, 1) * (world.top_speed, world.top_turn)
        ends, stalled = physics.advance(poses, commands)
        for trial in zip(poses, commands, ends, stalled, strict=True):
            verdict = exact.judge(world, *trial)
            assert verdict.off_arc < 0.005
            assert verdict.narrowest > 0
            assert verdict.stalled_from < 0.05
        poses, stalls = ends, stalls + stalled.sum()
    assert 50 < stalls < 2 * 12 * 12


def test_the_check_itself_sees_a_missed_contact():
    poses, commands = np.array([(5.0, 5, 0), (6, 5.3, 0)]), np.array([(1.0, 0), (-1, 0)])
    ends = np.array([(6.0, 5, 0), (5, 5.3, 0)])
    verdict = exact.judge(Frisbee(), poses, commands, ends, [False, False])
    assert verdict.narrowest == pytest.approx(-0.05)
