"""Sensors, the catch and the scores, against values worked out on paper."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import armsrace
from armsrace import Trace
from armsrace_pursuit import Pursuit
from armsrace_pursuit._physics import Physics
from armsrace_pursuit._rules import TALLY, judge
from benchmarks.pursuit.plain_loop import triangles_meet
from driving import constant, contest


def sense(pursuer, evader):
    """Both seats' sensors in the paper's units and degrees, or None after a catch."""
    physics = Physics(Pursuit(), np.zeros((1, 2, 3)))
    for seat, (x, y, degrees) in enumerate((pursuer, evader)):
        pose = (x / 100, y / 100, math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
        physics.vehicles[["x", "y", "cos", "sin"]][0, seat] = pose
    seen, row = np.empty((2, 1, 8)), np.array([0])
    if not judge(physics.vehicles, physics.rig, 1.3, np.zeros(1, TALLY), 0.0, row, row, seen):
        return None
    return np.hstack([seen[:, 0, 2:3] * 180, (seen[:, 0, 3:] + 1) * 700])


def test_the_first_observations():
    seen = {}

    def watcher(seat):
        return lambda observations, rows: seen.setdefault(seat, observations.copy())[:, :2]

    contest(watcher(0), watcher(1), duration=0.25)
    # A ray at 30 degrees passes the centre at 200, at 346.41 from the vehicle. Its half chord
    # is sqrt(700^2 - 200^2) = 670.82.
    lengths = np.array([[800, 1017.23, 300, 1017.23, 300], [800, 324.41, 300, 324.41, 300]])
    assert seen[0][0] == pytest.approx([0, 0, 0, *(lengths[0] / 700 - 1)], abs=1e-5)
    assert np.abs(seen[1][0, :3]).tolist() == [0, 0, 1]
    assert seen[1][0, 3:] == pytest.approx(lengths[1] / 700 - 1, abs=1e-5)


@pytest.mark.parametrize(
    ("heading", "bearing"), [(0, 45), (90, -45), (180, -135), (270, 135), (226, 179), (224, -179)]
)
def test_bearing_is_positive_to_the_left(heading, bearing):
    own, other = sense((-300, 100, heading), (0, 400, 0))
    assert own[:2] == pytest.approx([bearing, 424.264])
    assert other[:2] == pytest.approx([-135, 424.264])


def test_rays_are_left_ahead_right_behind_and_ignore_the_other_vehicle():
    # Heading 60: the left ray points at the centre.
    own, _ = sense((0, -300, 60), (150, -40, 60))
    ahead, behind = 259.81 + math.sqrt(700**2 - 150**2), math.sqrt(700**2 - 150**2) - 259.81
    assert own[2:] == pytest.approx([200, ahead, 150 + 650, behind], abs=0.01)


def test_wheel_and_steering_sensors_lag_and_then_follow_the_commands():
    seen = []

    def evader(observations, rows):
        seen.append(observations[0, :2].copy())
        return np.array([[-0.5, 0.0 if len(seen) < 30 else 0.5]])

    contest(constant(0, 0), evader, duration=10, ring_radius=2000, start_radius=1000)
    assert -0.25 < seen[1][0] < 0
    assert seen[29] == pytest.approx([-0.5, 0], abs=0.01)
    assert 0 < seen[30][1] < 0.49
    assert seen[-1][1] == pytest.approx(0.5, abs=0.005)


# The triangles are 195 long and 104 wide. Their sides slope by 52 / 195.
@pytest.mark.parametrize(
    ("heading", "direction", "touching"),
    [
        (0, (1, 0), 195),  # nose to tail
        (180, (1, 0), 195),  # nose to nose
        (180, (-1, 0), 195),  # tail to tail
        (0, (0, 1), 104),  # rear corners
        (180, (0, 1), 52),  # side along side
        (90, (1, 0), 97.5 + 26),  # nose to the middle of a side
    ],
)
def test_the_catch(heading, direction, touching):
    for distance, caught in ((touching - 0.1, True), (touching + 0.1, False)):
        x, y = distance * np.array(direction)
        assert (sense((0, 300, 0), (x, 300 + y, heading)) is None) == caught


@given(st.integers(0, 999))
def test_the_catch_agrees_with_projections(seed):
    for x, y, first, second in np.random.default_rng(seed).uniform(-180, 180, (10, 4)):
        poses = [(0, 3, math.radians(first)), (x / 100, 3 + y / 100, math.radians(second))]
        assert (sense((0, 300, first), (x, 300 + y, second)) is None) == triangles_meet(poses)


def test_standing_still_is_an_escape_worth_2():
    outcome, _ = contest(constant(0, 0), constant(0, 0))
    assert outcome.scores[0] == pytest.approx([-2, 2], abs=0.001)
    assert outcome.winners[0] == 1


def test_an_escape_scores_by_the_closest_and_farthest_distance():
    outcome, trace = contest(constant(0.5, 0.5), constant(-0.6, 1))
    distances = np.linalg.norm((trace.path("pursuer") - trace.path("evader"))[:, :2], axis=1)
    assert len(distances) == 361
    assert distances.min() < 790 < 810 < distances.max()
    score = (distances.min() + distances.max()) / 400 - 2
    assert outcome.scores[0] == pytest.approx([-score, score])


@pytest.mark.parametrize("duration", [30, 90])
def test_a_catch_scores_by_the_time_that_is_left(duration):
    trace = Trace()
    games = armsrace.play(Pursuit(duration=duration), [("chase", "flee")], traces=[trace])
    time = trace.times[-1]
    assert (games.winners[0], games.measures["catch_time"][0, 0]) == (0, time)
    assert games.scores[0] == pytest.approx([(duration - time) / 30, (time - duration) / 30])
    poses = [(x / 100, y / 100, a) for n in ("pursuer", "evader") for x, y, a in trace.path(n)[-2:]]
    assert (triangles_meet(poses[::2]), triangles_meet(poses[1::2])) == (False, True)
