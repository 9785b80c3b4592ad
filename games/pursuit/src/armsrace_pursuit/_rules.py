"""The sensors and the catch of Hornby & Mirtich (1999), sections 3 and 5. Lengths are in metres."""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from armsrace import Floats, Ints, kernel

compiled, inlined = kernel(numba.njit), kernel(numba.njit, inline="always")

TRIANGLE = ((0.75, 0.0), (-0.75, 0.4), (-0.75, -0.4))
"""A vehicle's size: its nose and rear corners, anticlockwise."""
_RAYS = tuple((math.cos(angle), math.sin(angle)) for angle in map(math.radians, (30, 0, -30, 180)))
_CIRCUMRADIUS = max(math.hypot(*corner) for corner in TRIANGLE)
_TIPPED = 0.5  # The cosine of a tilt from which there is no way back.

TALLY = np.dtype(
    [
        *((name, float) for name in ("closest", "farthest", "catch_time")),
        ("tipped", np.uint8, 2),
    ],
    align=True,
)


@compiled
def judge(
    vehicles: NDArray[Any],
    rigs: NDArray[Any],
    scale: float,
    tallies: NDArray[Any],
    time: float,
    rows: Ints,
    remaining: Ints,
    observations: Floats,
) -> int:
    """Update the tallies, and count the contests that go on. Fill in their rows and sensors.

    `scale` is the size of the catch triangles. The evader senses the nearest pursuer.
    """
    rig, count = rigs[0], 0
    per_radius = 1 / rig.ring
    for row in rows:
        last, tally = rig.vehicles - 1, tallies[row]
        evader, nearest, least = vehicles[row, last], 0, math.inf
        diverged, caught = evader.diverged, False
        for seat in range(last):
            pursuer = vehicles[row, seat]
            distance = _distance(pursuer, evader)
            if distance < least:
                nearest, least = seat, distance
            diverged |= pursuer.diverged
            caught |= distance <= 2 * scale * _CIRCUMRADIUS and not (
                _separates(pursuer, evader, scale) or _separates(evader, pursuer, scale)
            )
        if diverged:
            continue
        tally.closest, tally.farthest = min(tally.closest, least), max(tally.farthest, least)
        for seat in range(last + 1):
            tally.tipped[int(seat == last)] |= vehicles[row, seat].upright < _TIPPED
        if caught:
            tally.catch_time = time
            continue
        for seat in range(last + 1):
            own, other = vehicles[row, seat], vehicles[row, nearest if seat == last else last]
            distance = _distance(own, other)
            ahead, left = _as_seen_by(own, other.x, other.y)
            observations[seat, count, 0] = own.wheel / rig.top_speeds[int(seat == last)]
            observations[seat, count, 1] = own.steer / rig.lock
            observations[seat, count, 2] = _bearing(ahead, left, distance)
            observations[seat, count, 3] = distance * per_radius - 1
            ahead, left = _as_seen_by(own, 0.0, 0.0)
            for ray in range(len(_RAYS)):
                wall = _wall_distance(ahead, left, _RAYS[ray], rig.ring, rig.barrier)
                for i in range(rig.obstacle_count):
                    pillar = rig.obstacles[i]
                    x, y = _as_seen_by(own, pillar[0], pillar[1])
                    wall = min(wall, _wall_distance(x, y, _RAYS[ray], math.inf, pillar[2]))
                observations[seat, count, 4 + ray] = wall * per_radius - 1
        remaining[count] = row
        count += 1
    return count


@inlined
def _distance(first: Any, second: Any) -> float:
    return math.sqrt((first.x - second.x) ** 2 + (first.y - second.y) ** 2)


@inlined
def _as_seen_by(vehicle: Any, x: float, y: float) -> tuple[float, float]:
    """How far a point is ahead of the vehicle, and to its left."""
    dx, dy = x - vehicle.x, y - vehicle.y
    return vehicle.cos * dx + vehicle.sin * dy, vehicle.cos * dy - vehicle.sin * dx


@inlined
def _bearing(ahead: float, left: float, distance: float) -> float:
    """atan2(left, ahead) / pi, from the tangent of half the angle, which is twice as fast."""
    rise, run = (left, distance + ahead) if ahead > 0 else (distance - ahead, left)
    return math.atan(rise / run) * (2 / math.pi)


@inlined
def _wall_distance(
    ahead: float, left: float, ray: tuple[float, float], ring: float, barrier: float
) -> float:
    """How far a ray runs, from a vehicle that sees the walls' centre at (`ahead`, `left`)."""
    along, miss = ahead * ray[0] + left * ray[1], (left * ray[0] - ahead * ray[1]) ** 2
    blocked = (along > 0) & (miss < barrier**2)
    half_chord = math.sqrt(max((barrier**2 if blocked else ring**2) - miss, 0.0))
    return max(along - half_chord if blocked else along + half_chord, 0.0)


@compiled
def _separates(own: Any, other: Any, scale: float) -> bool:
    """Whether the whole of the other's triangle lies beyond one edge of the own."""
    ahead, left = _as_seen_by(own, other.x, other.y)
    cos = own.cos * other.cos + own.sin * other.sin
    sin = own.cos * other.sin - own.sin * other.cos
    for edge in range(3):
        (x0, y0), (x1, y1) = TRIANGLE[edge], TRIANGLE[(edge + 1) % 3]
        beyond = True
        for u, v in TRIANGLE:
            x, y = ahead / scale + u * cos - v * sin, left / scale + u * sin + v * cos
            beyond &= (x1 - x0) * (y - y0) < (y1 - y0) * (x - x0)
        if beyond:
            return True
    return False
