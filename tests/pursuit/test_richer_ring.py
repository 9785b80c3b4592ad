import itertools

import numpy as np
import pytest

import armsrace
from armsrace import Trace
from armsrace_pursuit import Pursuit
from driving import constant, contest


def test_an_obstacle_is_seen_and_stops_a_vehicle():
    seen = []

    def evader(observations, rows):
        seen.append((observations[0, 5] + 1) * 700)
        return constant(1, 0)(observations, rows)

    _, trace = contest(
        constant(0, 0), evader, start_radius=200, obstacles=((500, 0, 50),), duration=8
    )
    assert seen[0] == pytest.approx(250)
    assert 350 < trace.path("evader")[:, 0].max() < 400


def test_any_of_a_team_can_catch_and_each_has_its_own_row():
    def team(observations, rows):
        return np.column_stack([rows == 2, np.zeros(len(rows))]).astype(float)

    # The third pursuer passes the barrier on its left, and grazes the evader.
    outcomes, trace = contest(
        team, constant(0, 0), pursuers=3, barrier_radius=25, catch_scale=2.0, duration=12
    )
    assert outcomes.winners == [0]
    assert [
        round(trace.path(name)[-1, 0]) > 0 for name in ("pursuer", "pursuer 2", "pursuer 3")
    ] == [False, False, True]
    assert outcomes.measures["closest"] < 300


def test_random_starts_follow_the_seed_and_are_clear():
    world = Pursuit(random_start=True, pursuers=2, obstacles=((0, 350, 80),), duration=0.25)
    traces = [Trace() for _ in range(41)]
    armsrace.play(world, [("chase", "flee")] * 41, seeds=[0, *range(40)], traces=traces)
    starts = np.array(
        [[each.path(name)[0] for name in ("pursuer", "pursuer 2", "evader")] for each in traces]
    )
    assert (starts[0] == starts[1]).all()
    assert np.ptp(starts, axis=0).min() > 5
    for point, least in (((0, 0), 200), ((0, 350), 180)):
        assert np.linalg.norm(starts[:, :, :2] - point, axis=2).min() >= least
    for first, second in itertools.combinations(range(3), 2):
        assert np.linalg.norm(starts[:, first, :2] - starts[:, second, :2], axis=1).min() >= 200


@pytest.mark.parametrize(
    "check",
    armsrace.checks(
        "pursuit",
        {"pursuers": 2, "random_start": True, "obstacles": [[0, 350, 80]], "duration": 8},
        skip=["survives_the_trip_to_a_worker"],
    ),
    ids=str,
)
def test_the_richer_ring_keeps_the_contract(check):
    check()


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("world.obstacles=[[400,50,30]]", r"world.obstacles: the start at \(400"),
        ("world.obstacles=[[0,300,5]]", "from 25 up"),
        ("world={random_start=true, ring_radius=300, start_radius=200}", "too little room"),
    ],
)
def test_an_impossible_ring_is_refused(override, message):
    with pytest.raises(armsrace.SettingError, match=message):
        armsrace.load("pursuit/diffuse", [override])
