from pathlib import Path

import mujoco
import numpy as np
import pytest

import armsrace
import toys
from armsrace import Trace
from armsrace_pursuit import Pursuit, _physics
from armsrace_pursuit._model import build_model
from armsrace_pursuit._pacing import CALM
from armsrace_pursuit._physics import Physics, plain_mujoco
from benchmarks.pursuit import plain_loop
from benchmarks.pursuit.controllers import novices
from benchmarks.pursuit.manoeuvres import MANOEUVRES, Manoeuvre, drive
from driving import constant, contest


def test_top_speeds_are_105_and_87():
    _, trace = contest(
        constant(1, 0), constant(1, 0), duration=10, ring_radius=4000, start_radius=2000
    )
    speeds = [4 * np.diff(trace.path(name)[-2:, 0])[0] for name in ("pursuer", "evader")]
    assert speeds == pytest.approx([104.7, 87.3], abs=0.5)


def test_positive_steering_turns_left_on_the_circle_that_geometry_gives():
    _, trace = contest(constant(0.2, 0.5), constant(0, 0), ring_radius=4000, start_radius=2000)
    assert trace.path("pursuer")[:, 1].max() == pytest.approx(
        200 / np.tan(np.radians(20)), rel=0.03
    )


@pytest.mark.parametrize("substeps", [None, 125])
def test_full_speed_tips_at_full_lock_but_not_at_half(substeps):
    locks = [Manoeuvre(1, lock, 4) for lock in (1, -1, 0.5, -0.5)]
    assert drive(locks, substeps)[1].tolist() == [True, True, False, False]


def test_manoeuvres_follow_those_at_2_ms():
    (paths, tipped), (true_paths, truly_tipped) = drive(MANOEUVRES, None), drive(MANOEUVRES, 125)
    assert np.linalg.norm(paths - true_paths, axis=2).max() <= 12
    assert tipped.tolist() == truly_tipped.tolist()


def test_random_controllers_seldom_tip_and_stay_within_the_walls():
    traces = [Trace() for _ in range(300)]
    games = armsrace.play(Pursuit(), novices(300), traces=traces)
    assert 0 < games.measures["tipped"].any(axis=1).mean() < 0.2
    assert not games.void.any()
    poses = np.vstack([trace.path(name) for trace in traces for name in ("pursuer", "evader")])
    radii = np.hypot(poses[:, 0], poses[:, 1])
    assert 100 < radii.min() < 130
    assert 660 < radii.max() < 700


@pytest.mark.parametrize("top_speed", [240, 480])
@pytest.mark.parametrize("start", range(1000, 1030, 6))
@pytest.mark.parametrize("direction", [1, -1])
def test_nothing_passes_through_a_wall(top_speed, start, direction):
    settings = {"ring_radius": 2000, "start_radius": start, "pursuer_speed": top_speed}
    _, trace = contest(constant(direction, 0), constant(0, 0), duration=14, **settings)
    radii = np.linalg.norm(trace.path("pursuer")[:, :2], axis=1)
    assert 155 < radii.min() < 175 if direction == 1 else 1925 < radii.max() < 1945


@pytest.mark.parametrize("top_speed", [60, 240, 480])
@pytest.mark.parametrize("lead", range(0, 50, 7))
@pytest.mark.parametrize("head_on", [False, True])
def test_vehicles_collide(top_speed, lead, head_on):
    world = Pursuit(ring_radius=9000, pursuer_speed=top_speed, evader_speed=top_speed)
    with plain_mujoco():
        physics = Physics(world, np.array([[(-400.0, 0, 0), (400, 0, 0)]]))
        start, gaps = physics.rig["qpos"][0, CALM], []
        # Well clear of the barrier, the evader drives or reverses into the oncoming pursuer.
        reach = top_speed / 50
        physics._states[CALM][:, start : start + 2] = [(-reach - lead / 100, 30), (reach, 30)]
        if head_on:
            physics._states[CALM][1, start + 3 : start + 7] = (0, 0, 0, 1)
        actions = np.array([[[1.0, 0]], [[1.0 if head_on else -1.0, 0]]])
        for _ in range(32):
            physics.advance(np.array([0]), *actions)
            pursuer, evader = physics.vehicles[0]
            gaps.append(np.hypot(pursuer["x"] - evader["x"], pursuer["y"] - evader["y"]))
            # Noses may glance off each other, but not change places in line.
            assert pursuer["x"] < evader["x"] or abs(pursuer["y"] - evader["y"]) > 0.4
    assert 0.4 < min(gaps) < 1.6


@pytest.mark.parametrize("speed", [0.002, 0.007, 0.02])
def test_a_slow_vehicle_does_not_rest(speed):
    _, trace = contest(constant(speed, 0), constant(0, 0))
    assert trace.path("pursuer")[-1, 0] + 400 == pytest.approx(speed * 104.7 * 90, rel=0.05)


@pytest.mark.parametrize(("lock", "tips"), [(1, True), (0.5, False)])
def test_the_benchmarks_baseline_is_the_same_vehicle(lock, tips):
    model = mujoco.MjModel.from_xml_path(
        str(Path(plain_loop.__file__).with_name("first_model.xml"))
    )
    model.geom_conaffinity[model.geom_conaffinity == 2] = 0  # No walls.
    data = mujoco.MjData(model)
    for angle in (0, lock * np.radians(40)):
        data.ctrl[:4] = [*[np.radians(240)] * 3, angle]
        mujoco.mj_step(model, data, 2000)
    [path], _ = drive([Manoeuvre(1, lock, 4)], 125)
    assert np.linalg.norm(data.qpos[:2] * 100 + (400, 0) - (path[-1] - path[0])) < 3
    assert (data.xmat[data.body("pursuer").id, 8] < 0.5) == tips


def test_a_vehicle_at_rest_wakes():
    actions = iter([0.0] * 40 + [1.0] * 8)
    _, trace = contest(lambda *_: np.array([[next(actions), 0]]), constant(0, 0), duration=12)
    xs = trace.path("pursuer")[:, 0]
    assert xs[40] == pytest.approx(-400, abs=0.5)
    assert xs[48] > -320


def test_a_diverged_contest_is_void_and_harms_no_other(monkeypatch, capfd):
    def unstable(*arguments):
        model = build_model.__wrapped__(*arguments)
        model.actuator_gainprm[3::4, 0] *= 1e12  # A fork that is turned at all flies away.
        return model

    monkeypatch.setattr(_physics, "build_model", unstable)
    turning, still = novices(2)
    for genes in (still[0].genes, still[1].genes):
        genes["time_constant"][:] = 1
    world = Pursuit(duration=5)
    games = armsrace.play(world, [turning, still])
    assert games.void.tolist() == [True, False]
    assert (games.winners[0], *games.scores[0]) == (armsrace.NOBODY, 0, 0)
    assert games.scores[1].tolist() == armsrace.play(world, [still]).scores[0].tolist()
    assert (list(Path().iterdir()), *capfd.readouterr()) == ([], "", "")


def test_a_network_that_is_not_finite_cannot_escape():
    [(pursuer, evader)] = novices(1)
    assert armsrace.play(Pursuit(duration=2), [(pursuer, evader)]).winners[0] == 1
    evader.genes["weights"][0, 5] = np.nan
    games = armsrace.play(Pursuit(duration=2), [(pursuer, evader)])
    assert (games.winners[0], games.scores[0, 1]) == (armsrace.NOBODY, 0)


def test_a_users_callback_is_neither_called_nor_lost():
    def callback(model, data):
        raise AssertionError

    mujoco.set_mjcb_control(callback)
    try:
        contest(constant(1, 0), constant(1, 0), duration=1)
        assert mujoco.get_mjcb_control() is callback
    finally:
        mujoco.set_mjcb_control(None)


def test_the_scripts_are_competent():
    pairs = novices(100)
    chased = armsrace.play(Pursuit(), [("chase", evader) for _, evader in pairs])
    fled = armsrace.play(Pursuit(), [(pursuer, "flee") for pursuer, _ in pairs])
    assert chased.won[:, 0].mean() > 0.95
    assert fled.won[:, 1].mean() > 0.8
    assert chased.measures["tipped"][:, 0].mean() < 0.03
    assert fled.measures["tipped"][:, 1].mean() < 0.03


def test_pursuers_learn():
    stored = toys.run(["generations=10", "keep=all", "world.duration=45"], "pursuit/diffuse")
    evaders = stored.members("evader", 0)[0]

    def catch_rate(generation):
        pursuers = [
            each for population in stored.members("pursuer", generation) for each in population
        ]
        matches = [(pursuer, evader) for pursuer in pursuers for evader in evaders[:4]]
        return armsrace.play(stored.experiment.world, matches).won[:, 0].mean()

    assert catch_rate(9) > catch_rate(0) + 0.15
