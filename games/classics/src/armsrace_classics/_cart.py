"""A cart with two poles: Wieland's equations of motion, integrated by fourth-order Runge-Kutta."""

import math
from collections.abc import Sequence

import numba
import numpy as np

from armsrace import NOBODY, Body, Floats, Ints, Outcomes, Policy, Polygon, Trace, kernel

compiled, inlined = kernel(numba.njit), kernel(numba.njit, inline="always")

GRAVITY, MAX_FORCE, HINGE_FRICTION = 9.8, 10.0, 2e-6
CART_MASS, LONG_MASS, SHORT_MASS = 1.0, 0.1, 0.01  # kg
LONG_HALF, SHORT_HALF, TRACK_HALF = 0.5, 0.05, 2.4  # m
MAX_ANGLE = math.radians(36)
STEP, SUBSTEPS = 0.02, 2  # s
# A state is the cart's position, the long and the short pole's angles, and their three velocities.
START = (0.0, math.radians(1), 0.0, 0.0, 0.0, 0.0)
SENSOR_SCALES = (4.8, 0.52, 0.52, 2.0, 2.0, 2.0)

# Taylor series: as exact as the library's functions up to 36 degrees, and much quicker.
_SIN = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(8))
_COS = tuple((-1) ** n / math.factorial(2 * n) for n in range(8))

Triple = tuple[float, float, float]


def balance(
    policy: Policy, inputs: int, steps: int, count: int, traces: Sequence[Trace] | None
) -> Outcomes:
    states, rows, lasted = np.tile(START, (count, 1)), np.arange(count), np.full(count, steps)
    seen = np.ascontiguousarray((states / SENSOR_SCALES)[:, :inputs])
    for step in range(steps):
        if traces:
            _record(traces, states, rows, step)
        if _advance(states, rows, policy(seen, rows), seen):
            upright = ~np.isnan(seen[:, 0])
            lasted[rows[~upright]] = step
            rows, seen = rows[upright], seen[upright]
            if not len(rows):
                break
    return Outcomes(lasted[:, None].astype(np.float64), np.where(lasted == steps, 0, NOBODY))


@compiled
def _advance(states: Floats, rows: Ints, actions: Floats, seen: Floats) -> bool:
    """Take one step, and say whether any has failed. What those see begins with NaN."""
    for _ in range(SUBSTEPS):
        for k, row in enumerate(rows):
            _integrate(states[row], MAX_FORCE * actions[k, 0], STEP / SUBSTEPS)
    failed = False
    for k, row in enumerate(rows):
        state = states[row]
        for i in range(seen.shape[1]):
            seen[k, i] = state[i] / SENSOR_SCALES[i]
        if abs(state[0]) > TRACK_HALF or max(abs(state[1]), abs(state[2])) > MAX_ANGLE:
            seen[k, 0], failed = np.nan, True
    return failed


@inlined
def _integrate(state: Floats, force: float, time: float) -> None:
    q, v1 = (state[0], state[1], state[2]), (state[3], state[4], state[5])
    a1 = _accelerations(q, v1, force)
    v2 = _moved(v1, a1, time / 2)
    a2 = _accelerations(_moved(q, v1, time / 2), v2, force)
    v3 = _moved(v1, a2, time / 2)
    a3 = _accelerations(_moved(q, v2, time / 2), v3, force)
    v4 = _moved(v1, a3, time)
    a4 = _accelerations(_moved(q, v3, time), v4, force)
    for i in range(3):
        state[i] += time / 6 * (v1[i] + 2 * (v2[i] + v3[i]) + v4[i])
        state[3 + i] += time / 6 * (a1[i] + 2 * (a2[i] + a3[i]) + a4[i])


@inlined
def _moved(values: Triple, rates: Triple, time: float) -> Triple:
    return (values[0] + time * rates[0], values[1] + time * rates[1], values[2] + time * rates[2])


@inlined
def _accelerations(positions: Triple, velocities: Triple, force: float) -> Triple:
    long = _pole(positions[1], velocities[1], LONG_MASS, LONG_HALF)
    short = _pole(positions[2], velocities[2], SHORT_MASS, SHORT_HALF)
    cart = (force + long[0] + short[0]) / (CART_MASS + long[1] + short[1])
    return (
        cart,
        0.75 / LONG_HALF * (long[2] - cart * long[3]),
        0.75 / SHORT_HALF * (short[2] - cart * short[3]),
    )


@inlined
def _pole(angle: float, spin: float, mass: float, half: float) -> tuple[float, float, float, float]:
    """Its force on the cart, the mass that it adds, how fast it topples, and its angle's cosine."""
    sin, cos = angle * _series(_SIN, angle * angle), _series(_COS, angle * angle)
    toppling = GRAVITY * sin - spin * (HINGE_FRICTION / (mass * half))
    force = mass * (half * spin * spin * sin - 0.75 * cos * toppling)
    return force, mass * (1 - 0.75 * cos * cos), toppling, cos


@inlined
def _series(c: tuple[float, ...], x: float) -> float:
    """A polynomial, grouped so that its parts are worked out at the same time."""
    low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * (x * x)
    high = (c[4] + c[5] * x) + (c[6] + c[7] * x) * (x * x)
    return low + high * ((x * x) * (x * x))


def _record(traces: Sequence[Trace], states: Floats, rows: Ints, step: int) -> None:
    for row in rows:
        if step == 0:
            traces[row].add(
                track=Body(_box(TRACK_HALF, -0.22, -0.2)),
                cart=Body(_box(0.25, -0.2, 0), seat=0),
                long_pole=Body(_box(0.015, 0, 2 * LONG_HALF), seat=0),
                short_pole=Body(_box(0.015, 0, 2 * SHORT_HALF), seat=0),
            )
        x, long, short = states[row, :3].tolist()
        poles = {"long_pole": (x - 0.15, 0, -long), "short_pole": (x + 0.15, 0, -short)}
        traces[row].frame(step * STEP, cart=(x, 0, 0), **poles)


def _box(half_width: float, low: float, high: float) -> Polygon:
    return Polygon(((-half_width, low), (half_width, low), (half_width, high), (-half_width, high)))
