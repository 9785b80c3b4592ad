"""Stepping many contests in MuJoCo."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import mujoco
import numpy as np
from mujoco.batch import Batch, SimulationError

from armsrace import Bools, Floats, Ints
from armsrace_pursuit._model import build_model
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
    """The vehicles of a batch of contests, in SI units. They start on the x axis, facing +x."""

    def __init__(self, world: Pursuit, contests: int) -> None:
        ring, barrier = world.ring_radius / METRE, world.barrier_radius / METRE
        speeds = (world.pursuer_speed, world.evader_speed)
        haste = math.ceil(max(speeds) / _PAPER_TOP_SPEED)
        self._substeps = [world.substeps or steps * haste for _, steps in PACES]
        self._batches = [
            Batch(
                build_model(size, CONTROL_STEP / steps, ring, barrier, haste),
                2 * contests // size,
                nthread=1,
            )
            for (size, _), steps in zip(PACES, self._substeps, strict=True)
        ]
        self._states = tuple(batch.state for batch in self._batches)
        self._active = np.zeros((len(PACES), 2 * contests), np.bool_)
        self._masks = [
            mask[: each.nsim] for mask, each in zip(self._active, self._batches, strict=True)
        ]

        self.rig = np.zeros(1, RIG)
        self.rig["ring"], self.rig["barrier"] = ring, barrier
        self.rig["lock"], self.rig["top_speeds"] = np.radians(world.max_steer), np.radians(speeds)
        self.rig["always_together"] = world.substeps is not None
        for name in STATE_FIELDS:  # A state holds its fields in the order of their bits.
            earlier = int(getattr(mujoco.mjtState, f"mjSTATE_{name.upper()}")) - 1
            self.rig[name] = [mujoco.mj_stateSize(each.model, earlier) for each in self._batches]

        self.vehicles = np.zeros((contests, 2), VEHICLE)
        xs = np.tile((-1, 1), contests) * world.start_radius / METRE
        self._states[CALM][:, self.rig["qpos"][0, CALM]] = xs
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
        """A contest's joint positions, as a model of both vehicles has them."""
        positions = np.empty((2, POSITIONS))
        copy_positions(self.vehicles, self.rig, row, self._states, positions)
        return positions.ravel()

    def diverged(self) -> Bools:
        """The contests that have blown up, or that MuJoCo has warned of."""
        contests = len(self.vehicles)
        warnings = [batch.warning[:, :, 1].reshape(contests, -1) for batch in self._batches]
        return np.asarray(np.hstack([self.vehicles["diverged"], *warnings]).any(axis=1))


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
