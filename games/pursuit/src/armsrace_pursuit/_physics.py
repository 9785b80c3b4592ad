"""Stepping many contests in MuJoCo."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import mujoco
import numpy as np
from mujoco.batch import Batch, SimulationError

from armsrace import Bools, Floats, Ints
from armsrace_pursuit._model import Obstacles, build_model
from armsrace_pursuit._pacing import (
    CALM,
    CONTROL_STEP,
    PACES,
    POSITIONS,
    RIG,
    STATE_FIELDS,
    VEHICLE,
    collect,
    copy_positions,
    dispatch,
)
from armsrace_pursuit._world import METRE, Pursuit

_PAPER_TOP_SPEED = 240  # Faster vehicles get proportionally more steps.

_CALLBACKS = (
    *("act_bias", "act_dyn", "act_gain", "contactfilter"),
    *("control", "passive", "sensor", "time"),
)


class Physics:
    """The vehicles of a batch of contests, in SI units."""

    def __init__(self, world: Pursuit, starts: Floats) -> None:
        """`starts` has each vehicle's pose by contest, in the paper's units."""
        contests, vehicles, _ = starts.shape
        obstacles = obstacles_of(world)
        ring, barrier = world.ring_radius / METRE, world.barrier_radius / METRE
        speeds = (world.pursuer_speed, world.evader_speed)
        haste = math.ceil(max(speeds) / _PAPER_TOP_SPEED)
        self._substeps = [world.substeps or steps * haste for _, steps in PACES]
        self._batches = [
            Batch(
                build_model(
                    1 if size == 1 else vehicles,
                    CONTROL_STEP / steps,
                    ring,
                    barrier,
                    haste,
                    obstacles,
                ),
                contests * (vehicles if size == 1 else 1),
                nthread=1,
            )
            for (size, _), steps in zip(PACES, self._substeps, strict=True)
        ]
        self._states = tuple(batch.state for batch in self._batches)
        self._active = np.zeros((len(PACES), vehicles * contests), np.bool_)
        self._masks = [
            mask[: each.nsim] for mask, each in zip(self._active, self._batches, strict=True)
        ]

        self.rig = np.zeros(1, RIG)
        self.rig["ring"], self.rig["barrier"] = ring, barrier
        self.rig["lock"], self.rig["top_speeds"] = np.radians(world.max_steer), np.radians(speeds)
        self.rig["vehicles"], self.rig["obstacle_count"] = vehicles, len(obstacles)
        self.rig["obstacles"][0, : len(obstacles)] = np.reshape(obstacles, (-1, 3))
        self.rig["always_together"] = world.substeps is not None
        for name in STATE_FIELDS:  # A state holds its fields in the order of their bits.
            earlier = int(getattr(mujoco.mjtState, f"mjSTATE_{name.upper()}")) - 1
            self.rig[name] = [mujoco.mj_stateSize(each.model, earlier) for each in self._batches]

        self.vehicles = np.zeros((contests, vehicles), VEHICLE)
        qpos, poses = self._states[CALM][:, self.rig["qpos"][0, CALM] :], starts.reshape(-1, 3)
        qpos[:, :2] = poses[:, :2] / METRE
        qpos[:, 3], qpos[:, 6] = np.cos(poses[:, 2] / 2), np.sin(poses[:, 2] / 2)
        collect(self.vehicles, self.rig, np.arange(contests), self._states)
        self.vehicles["settled"] = False

    def advance(self, rows: Ints, pursuer: Floats, evader: Floats) -> None:
        """Simulate one control step of these contests, given each seat's actions."""
        vehicles, rig, states = self.vehicles, self.rig, self._states
        paces = dispatch(vehicles, rig, rows, pursuer, evader, states, self._active)
        for pace, batch in enumerate(self._batches):
            if paces >> pace & 1:
                try:
                    batch.step(self._masks[pace], self._substeps[pace])
                except SimulationError as error:
                    vehicles["diverged"].reshape(batch.nsim, -1)[error.ids] = True
        collect(vehicles, rig, rows, states)

    def positions(self, row: int) -> Floats:
        """A contest's joint positions, as a model of all its vehicles has them."""
        positions = np.empty((self.vehicles.shape[1], POSITIONS))
        copy_positions(self.vehicles, self.rig, row, self._states, positions)
        return positions.ravel()

    def diverged(self) -> Bools:
        """The contests that have blown up, or that MuJoCo has warned of."""
        contests = len(self.vehicles)
        warnings = [batch.warning[:, :, 1].reshape(contests, -1) for batch in self._batches]
        return np.asarray(np.hstack([self.vehicles["diverged"], *warnings]).any(axis=1))


def obstacles_of(world: Pursuit) -> Obstacles:
    return tuple(tuple(each / METRE for each in obstacle) for obstacle in world.obstacles)


@contextmanager
def plain_mujoco() -> Iterator[None]:
    """MuJoCo without its log file or any callback, for a while.

    The bindings install a timer as a callback, and it takes a tenth of every step.
    """
    callbacks = {name: getattr(mujoco, f"get_mjcb_{name}")() for name in _CALLBACKS}
    log, silent = mujoco.MjLogConfig.get(), mujoco.MjLogConfig.get()
    silent.logto_file = silent.logto_console = False
    silent.set()
    mujoco.mj_resetCallbacks()
    try:
        yield
    finally:
        log.set()
        for name, callback in callbacks.items():
            getattr(mujoco, f"set_mjcb_{name}")(callback)
