"""Choosing each vehicle's step, and moving its state to and from the batch that has that step.

MuJoCo does all the physics. A step costs the same however long it is, and most of the time one
for each control step is enough, so each vehicle gets short steps only while it needs them.
"""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from armsrace import Floats, Ints, kernel

compiled = kernel(numba.njit, error_model="numpy")
inlined = kernel(numba.njit, error_model="numpy", inline="always")

CONTROL_STEP = 0.25

PACES = ((1, 1), (1, 2), (1, 6), (2, 3))
"""The vehicles in one simulation, and its steps for each control step."""
CALM, STRAINED, TIPPING, TOGETHER = range(4)
RESTING = -1

_POSITIONS, _VELOCITIES, _CONTROLS = 11, 10, 4
VEHICLE = np.dtype(
    [
        # Commands, in rad/s and rad, and those of the last step.
        *((name, float) for name in ("wheel_command", "steer_command", "last_wheel", "last_steer")),
        # What the rules may read. `upright` is the cosine of the tilt.
        *((name, float) for name in ("x", "y", "cos", "sin", "upright", "wheel", "steer")),
        ("diverged", bool),
        ("settled", bool),
        # MuJoCo's state: the chassis, the rear wheels, the fork and the front wheel.
        ("qpos", float, _POSITIONS),
        ("qvel", float, _VELOCITIES),
        ("warmstart", float, _VELOCITIES),
    ],
    align=True,
)

# The outline of vehicle.xml, in metres: two capsules from the rear corners to the nose.
_HALF_LENGTH, _HALF_WIDTH, _THICKNESS = 0.6, 0.25, 0.15
_RADIUS = math.hypot(_HALF_LENGTH, _HALF_WIDTH) + _THICKNESS
_CLEARANCE = 0.05

# Thresholds in SI units, set against the fidelity benchmark.
_STILL = 0.003  # A speed, or a change in one, that counts as none.
_SLIPPING = 0.5  # The wheel speed from which pushing at a wall makes the tyres slip.
_HARD_TURN, _TIPPING_TURN = 0.4, 0.66  # Sideways accelerations.
_LEANING, _FALLEN, _ROLLING = 0.98, 0.5, 0.5  # Two values of `upright`, and a rate of tilt.
_ABSURD = 1e3  # MuJoCo's own limit is 1e10.


@inlined
def _speed(vehicle: Any) -> float:
    return math.sqrt(vehicle.qvel[0] ** 2 + vehicle.qvel[1] ** 2)


@inlined
def _pace(vehicle: Any, ring: float, barrier: float) -> int:
    if (
        vehicle.settled
        and abs(vehicle.wheel_command - vehicle.last_wheel) < _STILL
        and abs(vehicle.steer_command - vehicle.last_steer) < _STILL
    ):
        return RESTING
    velocity, speed = vehicle.qvel, _speed(vehicle)
    if velocity[3] ** 2 + velocity[4] ** 2 > _ROLLING**2:
        return TIPPING
    if vehicle.upright < _FALLEN:
        return CALM
    lock = max(abs(vehicle.steer), abs(vehicle.steer_command))
    tangent = lock * (1 + 0.4 * lock * lock)  # The wheelbase is 1 m, so this is the curvature.
    if speed * speed * tangent > _TIPPING_TURN or (vehicle.upright < _LEANING and speed > 0.05):
        return TIPPING
    if speed * abs(velocity[5]) > _HARD_TURN:
        return STRAINED
    driving = max(abs(velocity[6]), abs(velocity[7]), abs(velocity[9])) > _SLIPPING
    return STRAINED if driving and _reaches_wall(vehicle, ring, barrier) else CALM


@inlined
def _reaches_wall(vehicle: Any, ring: float, barrier: float) -> bool:
    """Whether the vehicle will be at a wall by the next control step."""
    x = vehicle.x + CONTROL_STEP * vehicle.qvel[0]
    y = vehicle.y + CONTROL_STEP * vehicle.qvel[1]
    # The centre of the ring, as the vehicle sees it.
    ahead, aside = -(x * vehicle.cos + y * vehicle.sin), abs(x * vehicle.sin - y * vehicle.cos)
    nose = (ahead - _HALF_LENGTH) ** 2 + aside**2
    corner = (ahead + _HALF_LENGTH) ** 2 + (aside + _HALF_WIDTH) ** 2
    along = min(max(ahead, -_HALF_LENGTH), _HALF_LENGTH)
    side = (ahead - along) ** 2 + max(aside - _HALF_WIDTH * (1 - along / _HALF_LENGTH) / 2, 0) ** 2
    skin = _THICKNESS + _CLEARANCE
    return bool(max(nose, corner) > (ring - skin) ** 2 or side < (barrier + skin) ** 2)


@compiled
def load(
    vehicles: NDArray[Any],
    rows: Ints,
    limits: tuple[float, float, bool],
    states: tuple[Floats, ...],
    layout: Ints,
    occupants: Ints,
    counts: Ints,
) -> None:
    """Give each vehicle of these contests a place in the batch of its pace."""
    ring, barrier, always_together = limits
    counts[:] = 0
    for row in rows:
        first, second = vehicles[2 * row], vehicles[2 * row + 1]
        reach = 2 * (_RADIUS + _CLEARANCE) + CONTROL_STEP * (_speed(first) + _speed(second))
        near = always_together or (first.x - second.x) ** 2 + (first.y - second.y) ** 2 < reach**2
        for index in (2 * row, 2 * row + 1):
            pace = TOGETHER if near else _pace(vehicles[index], ring, barrier)
            if pace != RESTING:
                occupants[pace, counts[pace]] = index
                counts[pace] += 1

    for pace in range(len(states)):
        state = states[pace]
        for place in range(counts[pace]):
            vehicle = vehicles[occupants[pace, place]]
            slot, qpos, qvel, warmstart, ctrl = _address(layout, pace, place)
            for i in range(_POSITIONS):
                state[slot, qpos + i] = vehicle.qpos[i]
            for i in range(_VELOCITIES):
                state[slot, qvel + i] = vehicle.qvel[i]
                state[slot, warmstart + i] = vehicle.warmstart[i]
            for i in range(_CONTROLS - 1):
                state[slot, ctrl + i] = vehicle.wheel_command
            state[slot, ctrl + _CONTROLS - 1] = vehicle.steer_command
            vehicle.last_wheel, vehicle.last_steer = vehicle.wheel_command, vehicle.steer_command


@compiled
def unload(
    vehicles: NDArray[Any],
    states: tuple[Floats, ...],
    warnings: tuple[Ints, ...],
    layout: Ints,
    occupants: Ints,
    counts: Ints,
) -> None:
    """Take back the vehicles that `load` placed."""
    for pace in range(len(states)):
        state, warned = states[pace], warnings[pace]
        for place in range(counts[pace]):
            vehicle = vehicles[occupants[pace, place]]
            slot, qpos, qvel, warmstart, _ = _address(layout, pace, place)
            size = change = motion = 0.0
            for i in range(_POSITIONS):
                vehicle.qpos[i] = state[slot, qpos + i]
            for i in range(_VELOCITIES):
                velocity = state[slot, qvel + i]
                size += abs(velocity)
                change += abs(velocity - vehicle.qvel[i])
                motion += abs(velocity) if i < 6 else 0.0
                vehicle.qvel[i], vehicle.warmstart[i] = velocity, state[slot, warmstart + i]
            vehicle.settled = max(change, motion) < 2 * _STILL
            for kind in range(warned.shape[1]):
                if warned[slot, kind, 1]:
                    warned[slot, kind, 1] = 0  # The slot's next occupant is not to blame.
                    vehicle.diverged = True
            vehicle.diverged |= not size < _ABSURD
            _update_view(vehicle)


@inlined
def _address(layout: Ints, pace: int, place: int) -> tuple[int, int, int, int, int]:
    """The simulation that holds a place, and the columns of that vehicle's fields."""
    slot, nth = (place >> 1, place & 1) if pace == TOGETHER else (place, 0)
    return (
        slot,
        layout[pace, 0] + nth * _POSITIONS,
        layout[pace, 1] + nth * _VELOCITIES,
        layout[pace, 2] + nth * _VELOCITIES,
        layout[pace, 3] + nth * _CONTROLS,
    )


@inlined
def _update_view(vehicle: Any) -> None:
    w, x, y, z = vehicle.qpos[3], vehicle.qpos[4], vehicle.qpos[5], vehicle.qpos[6]
    heading_x, heading_y = 1 - 2 * (y * y + z * z), 2 * (x * y + w * z)
    scale = 1 / math.sqrt(heading_x**2 + heading_y**2 + 1e-300)
    vehicle.x, vehicle.y = vehicle.qpos[0], vehicle.qpos[1]
    vehicle.cos, vehicle.sin = heading_x * scale, heading_y * scale
    vehicle.upright = 1 - 2 * (x * x + y * y)
    vehicle.wheel, vehicle.steer = vehicle.qvel[6], vehicle.qpos[9]
