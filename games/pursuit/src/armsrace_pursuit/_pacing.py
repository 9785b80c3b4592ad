"""Choosing each vehicle's step, and keeping its state in the batch that has that step.

MuJoCo does all the physics. A step costs the same however long it is, and most of the time one
for each control step is enough, so each vehicle gets short steps only while it needs them.
"""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from armsrace import Bools, Floats, Ints, kernel
from armsrace_pursuit._world import MAX_OBSTACLES

compiled, inlined = kernel(numba.njit), kernel(numba.njit, inline="always")

CONTROL_STEP = 0.25

PACES = ((1, 1), (1, 2), (1, 4), (1, 16), (2, 4))
"""The vehicles in one simulation, where 2 stands for all, and its steps for each control step."""
CALM, STRAINED, VIOLENT, TIPPING, TOGETHER = range(5)
RESTING = -1

POSITIONS, _VELOCITIES, _CONTROLS = 11, 10, 4
"""MuJoCo's numbers for a vehicle: the chassis, the rear wheels, the fork and the front wheel."""
STATE_FIELDS = ("qpos", "qvel", "warmstart", "ctrl")

VEHICLE = np.dtype(
    [
        # What the rules read. `upright` is the cosine of the tilt, and `wheel` is in rad/s.
        *((name, float) for name in ("x", "y", "cos", "sin", "upright", "wheel", "steer")),
        ("diverged", bool),
        # The last step: its pace, its commands, and whether it changed anything.
        ("settled", bool),
        ("pace", np.int32),
        ("wheel_command", float),
        ("steer_command", float),
        ("qvel", float, _VELOCITIES),
    ],
    align=True,
)
RIG = np.dtype(
    [
        *((name, float) for name in ("ring", "barrier", "lock")),
        ("top_speeds", float, 2),
        ("obstacles", float, (MAX_OBSTACLES, 3)),  # x, y and radius
        ("obstacle_count", np.int64),
        ("vehicles", np.int64),  # in a contest: the pursuers, and then the evader
        ("always_together", bool),
        # For each pace, where these fields start in a row of its batch's state.
        *((name, np.int64, len(PACES)) for name in STATE_FIELDS),
    ],
    align=True,
)

# The outline of vehicle.xml, in metres: two capsules from the rear corners to the nose.
_HALF_LENGTH, _HALF_WIDTH, _THICKNESS = 0.6, 0.25, 0.15
_RADIUS = math.hypot(_HALF_LENGTH, _HALF_WIDTH) + _THICKNESS
_CLEARANCE = 0.05
_WHEEL_RADIUS = 0.25

# Thresholds in SI units, set against benchmarks/pursuit/fidelity.py.
_SAME_COMMAND, _STILL = 0.004, 0.008  # A change of command, and a speed, that count as none.
_STALLED = 0.02  # Speed for each rad/s of command: a twelfth of free rolling.
_IDLE = 0.02  # The command that a vehicle with none is judged by.
_CREEPING = 0.05  # A speed too low to tip at.
_SLIPPING = 1.5  # The wheel speed from which pushing at a wall makes the tyres slip.
_TURNS = (0.3, 0.4, 0.55)  # Sideways accelerations that call for the three shorter steps.
_SWERVES = (0.05, 0.2, 0.5)  # The same for speed times the angle that the fork is about to turn.
_BACKWARDS = 1.7  # How much more a turn counts in reverse, where the vehicle is less stable.
_LEANING, _FALLEN = 0.995, 0.5  # Values of `upright`.
_ROLLING = 0.5  # A rate of tilt.
_ABSURD = 1e3  # MuJoCo's own limit is 1e10.


@inlined
def _speed(vehicle: Any) -> float:
    return math.sqrt(vehicle.qvel[0] ** 2 + vehicle.qvel[1] ** 2)


@inlined
def _pace(vehicle: Any, wheel: float, steer: float, rig: Any) -> int:
    """The pace for a vehicle that is on its own and has these commands."""
    news = max(abs(wheel - vehicle.wheel_command), abs(steer - vehicle.steer_command))
    if vehicle.settled and news < _SAME_COMMAND:
        return RESTING
    velocity, speed = vehicle.qvel, _speed(vehicle)
    if velocity[3] ** 2 + velocity[4] ** 2 > _ROLLING**2:
        return TIPPING
    if vehicle.upright < _FALLEN:
        return CALM
    lock = max(abs(vehicle.steer), abs(steer))
    curvature = lock * (1 + 0.4 * lock * lock)  # Nearly tan(lock), over a wheelbase of 1 m.
    turn, coming_turn = speed * abs(velocity[5]), speed * speed * curvature
    if velocity[9] < 0:
        turn, coming_turn = turn * _BACKWARDS, coming_turn * _BACKWARDS
    leaning = vehicle.upright < _LEANING and speed > _CREEPING
    swerve = max(speed, _WHEEL_RADIUS * abs(wheel)) * abs(steer - vehicle.steer)
    if leaning or coming_turn > _TURNS[2] or swerve > _SWERVES[2]:
        return TIPPING
    if turn > _TURNS[1] or swerve > _SWERVES[1]:
        return VIOLENT
    if turn > _TURNS[0] or swerve > _SWERVES[0]:
        return STRAINED
    driving = max(abs(velocity[6]), abs(velocity[7]), abs(velocity[9])) > _SLIPPING
    blocked = _reaches_wall(vehicle, 0.0, 0.0, rig.ring, rig.barrier)
    for i in range(rig.obstacle_count):
        pillar = rig.obstacles[i]
        blocked |= _reaches_wall(vehicle, pillar[0], pillar[1], math.inf, pillar[2])
    return STRAINED if driving & blocked else CALM


@inlined
def _reaches_wall(vehicle: Any, at_x: float, at_y: float, ring: float, barrier: float) -> bool:
    """Whether the vehicle will be at a wall round this point by the next control step."""
    x = vehicle.x + CONTROL_STEP * vehicle.qvel[0] - at_x
    y = vehicle.y + CONTROL_STEP * vehicle.qvel[1] - at_y
    # The centre of the walls, as the vehicle sees it.
    ahead, aside = -(x * vehicle.cos + y * vehicle.sin), abs(x * vehicle.sin - y * vehicle.cos)
    nose = (ahead - _HALF_LENGTH) ** 2 + aside**2
    corner = (ahead + _HALF_LENGTH) ** 2 + (aside + _HALF_WIDTH) ** 2
    along = min(max(ahead, -_HALF_LENGTH), _HALF_LENGTH)
    side = (ahead - along) ** 2 + max(aside - _HALF_WIDTH * (1 - along / _HALF_LENGTH) / 2, 0) ** 2
    skin = _THICKNESS + _CLEARANCE
    return bool((max(nose, corner) > (ring - skin) ** 2) | (side < (barrier + skin) ** 2))


@compiled
def dispatch(
    vehicles: NDArray[Any],
    rigs: NDArray[Any],
    rows: Ints,
    first_actions: Floats,
    second_actions: Floats,
    states: tuple[Floats, ...],
    active: Bools,
) -> int:
    """Command these contests' vehicles, and mark the simulations that are to step as `active`.

    `first_actions` goes pursuer by pursuer. Returns a bit for each pace that has any.
    """
    rig, paces = rigs[0], 0
    active[:] = False
    for k in range(len(rows)):
        row = rows[k]
        near = False
        for seat in range(rig.vehicles):
            for other in range(seat):
                first, second = vehicles[row, other], vehicles[row, seat]
                reach = 2 * (_RADIUS + _CLEARANCE) + CONTROL_STEP * (_speed(first) + _speed(second))
                near |= (first.x - second.x) ** 2 + (first.y - second.y) ** 2 < reach**2
        for seat in range(rig.vehicles):
            vehicle, evades = vehicles[row, seat], seat == rig.vehicles - 1
            action = second_actions[k] if evades else first_actions[seat * len(rows) + k]
            wheel, steer = action[0] * rig.top_speeds[int(evades)], action[1] * rig.lock
            pace = TOGETHER if near or rig.always_together else _pace(vehicle, wheel, steer, rig)
            if pace == RESTING:
                continue
            if pace != vehicle.pace:
                _move(states, rigs, row, seat, vehicle.pace, pace)
            vehicle.pace, vehicle.wheel_command, vehicle.steer_command = pace, wheel, steer
            slot, nth = _place(row, seat, pace, vehicles.shape[1])
            ctrl = _field(states, pace, slot, rig.ctrl[pace], nth, _CONTROLS)
            ctrl[0] = ctrl[1] = ctrl[2] = wheel
            ctrl[3] = steer
            active[pace, slot] = True
            paces |= 1 << pace
    return paces


@compiled
def collect(
    vehicles: NDArray[Any], rigs: NDArray[Any], rows: Ints, states: tuple[Floats, ...]
) -> None:
    """Bring these contests' vehicles up to date with their simulations."""
    rig = rigs[0]
    for row in rows:
        for seat in range(vehicles.shape[1]):
            vehicle = vehicles[row, seat]
            pace = vehicle.pace
            slot, nth = _place(row, seat, pace, vehicles.shape[1])
            qvel = _field(states, pace, slot, rig.qvel[pace], nth, _VELOCITIES)
            change = motion = 0.0
            for i in range(_VELOCITIES):
                change += abs(qvel[i] - vehicle.qvel[i])
                motion += abs(qvel[i]) if i < 6 else 0.0
                vehicle.qvel[i] = qvel[i]
            # A vehicle that is only driven slowly is not at rest.
            stalled = _STALLED * (abs(vehicle.wheel_command) + _IDLE)
            vehicle.settled = max(change, motion) < min(_STILL, stalled)
            vehicle.diverged |= not change < _ABSURD

            qpos = _field(states, pace, slot, rig.qpos[pace], nth, POSITIONS)
            w, x, y, z = qpos[3], qpos[4], qpos[5], qpos[6]
            heading_x, heading_y = 1 - 2 * (y * y + z * z), 2 * (x * y + w * z)
            scale = 1 / math.sqrt(heading_x**2 + heading_y**2 + 1e-300)
            vehicle.x, vehicle.y = qpos[0], qpos[1]
            vehicle.cos, vehicle.sin = heading_x * scale, heading_y * scale
            vehicle.upright = 1 - 2 * (x * x + y * y)
            vehicle.wheel, vehicle.steer = qvel[6], qpos[9]


@compiled
def copy_positions(
    vehicles: NDArray[Any], rigs: NDArray[Any], row: int, states: tuple[Floats, ...], into: Floats
) -> None:
    """A contest's joint positions, a row for each vehicle."""
    for seat in range(vehicles.shape[1]):
        pace = vehicles[row, seat].pace
        slot, nth = _place(row, seat, pace, vehicles.shape[1])
        for i, value in enumerate(_field(states, pace, slot, rigs[0].qpos[pace], nth, POSITIONS)):
            into[seat, i] = value


@inlined
def _place(row: int, seat: int, pace: int, vehicles: int) -> tuple[int, int]:
    """A vehicle's simulation in the batch of a pace, and which of its vehicles it is."""
    return (row, seat) if pace == TOGETHER else (vehicles * row + seat, 0)


@inlined
def _field(
    states: tuple[Floats, ...], pace: int, slot: int, start: int, nth: int, size: int
) -> Floats:
    first = start + nth * size
    return states[pace][slot, first : first + size]


@compiled
def _move(
    states: tuple[Floats, ...], rigs: NDArray[Any], row: int, seat: int, old: int, new: int
) -> None:
    rig = rigs[0]
    old_slot, old_nth = _place(row, seat, old, rig.vehicles)
    new_slot, new_nth = _place(row, seat, new, rig.vehicles)
    fields = ((rig.qpos, POSITIONS), (rig.qvel, _VELOCITIES), (rig.warmstart, _VELOCITIES))
    for starts, size in fields:
        source = _field(states, old, old_slot, starts[old], old_nth, size)
        target = _field(states, new, new_slot, starts[new], new_nth, size)
        for i in range(size):
            target[i] = source[i]
