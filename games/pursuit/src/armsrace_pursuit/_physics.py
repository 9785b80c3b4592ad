"""Stepping many contests in MuJoCo."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import mujoco
import numpy as np
from mujoco.batch import Batch, SimulationError

from armsrace import Ints
from armsrace_pursuit import _pacing
from armsrace_pursuit._model import build_model
from armsrace_pursuit._pacing import CONTROL_STEP, PACES, TOGETHER, VEHICLE

_CALLBACKS = (
    *("act_bias", "act_dyn", "act_gain", "contactfilter"),
    *("control", "passive", "sensor", "time"),
)


class Physics:
    """The vehicles of a batch of contests. Lengths are in metres.

    With `substeps`, every contest takes that many steps for each control step. Otherwise each
    vehicle takes as few as its situation allows, times `haste` if it is faster than the paper's.
    """

    def __init__(
        self, contests: int, ring: float, barrier: float, substeps: int | None, haste: float
    ) -> None:
        self.vehicles = np.zeros((contests, 2), VEHICLE)
        self._limits = (ring, barrier, substeps is not None)
        self._substeps = [substeps or steps * math.ceil(haste) for _, steps in PACES]
        self._batches = [
            Batch(
                build_model(size, CONTROL_STEP / steps, ring, barrier),
                2 * contests // size,
                nthread=1,
            )
            for (size, _), steps in zip(PACES, self._substeps, strict=True)
        ]
        self._states = tuple(batch.state for batch in self._batches)
        self._warnings = tuple(batch.warning for batch in self._batches)
        self._layout = np.array([_layout(batch) for batch in self._batches])
        self._slots = np.arange(2 * contests, dtype=np.int32)
        self._occupants = np.zeros((len(PACES), 2 * contests), np.int64)
        self._counts = np.zeros(len(PACES), np.int64)
        self._flat = self.vehicles.reshape(-1)

    def place(self, seat: int, x: float) -> None:
        """Stand the seat's vehicles on the x axis, facing +x."""
        vehicles = self.vehicles[:, seat]
        vehicles["qpos"] = self._batches[TOGETHER].model.qpos0[: VEHICLE["qpos"].shape[0]]
        vehicles["qpos"][:, 0] = x
        vehicles["x"], vehicles["cos"], vehicles["upright"] = x, 1, 1

    def advance(self, rows: Ints) -> None:
        """Simulate one control step of these contests, under their vehicles' commands."""
        flat, occupants, counts = self._flat, self._occupants, self._counts
        _pacing.load(flat, rows, self._limits, self._states, self._layout, occupants, counts)
        for pace, count in enumerate(counts.tolist()):
            if count:
                size = PACES[pace][0]
                try:
                    self._batches[pace].step(self._slots[: count // size], self._substeps[pace])
                except SimulationError as error:
                    flat["diverged"][occupants[pace, error.ids * size]] = True
        _pacing.unload(flat, self._states, self._warnings, self._layout, occupants, counts)


def _layout(batch: Any) -> list[int]:
    """The columns of the batch's state at which positions, velocities and so on start."""
    fields = (batch.qpos, batch.qvel, batch.qacc_warmstart, batch.ctrl)
    return [(each.ctypes.data - batch.state.ctypes.data) // each.itemsize for each in fields]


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
