"""Moving robots and finding their contacts with Box2D.

Nobody is pushed, so Box2D's solver has no part: the robots are kinematic bodies, and their
contacts come from its distance query. A world without contacts keeps nothing from one tick to the
next, so one serves every trial of a batch.
"""

import warnings
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from armsrace import Bools, Floats
from armsrace_frisbee._ticks import GAP_SIZE, TICK_SIZE, Drive, Limits, look_ahead, plan, settle
from armsrace_frisbee._world import SKIN, Frisbee

with warnings.catch_warnings():  # Where warnings are errors, those of its import crash Python.
    warnings.simplefilter("ignore", DeprecationWarning)
    import Box2D


class Box(NamedTuple):
    """Its sides are parallel to the axes."""

    x: float
    y: float
    half_width: float
    half_height: float


def obstacles(world: Frisbee) -> list[Box]:
    """The handler and the marker, both facing upfield, and the walls if there are any."""
    boxes = [Box(*at, world.width / 2, world.length / 2) for at in (world.handler, world.marker)]
    if world.walls:
        half = world.field / 2
        for side in (-0.5, world.field + 0.5):
            boxes += [Box(side, half, 0.5, half + 1), Box(half, side, half + 1, 0.5)]
    return boxes


class Physics:
    def __init__(self, world: Frisbee) -> None:
        # Box2D slows a body that would go further than these in one tick.
        longest = 0.9 * min(
            Box2D.b2_maxTranslation / world.top_speed, Box2D.b2_maxRotation / world.top_turn
        )
        self._limits = Limits(
            world.step_time, longest, world.length, world.width, world.radius, SKIN
        )
        self._world = Box2D.b2World(gravity=(0, 0), doSleep=False)
        self._world.continuousPhysics = False
        self._cutter, self._defender = bodies = [self._world.CreateKinematicBody() for _ in "cd"]
        robot, boxes = Box(0, 0, world.length / 2, world.width / 2), obstacles(world)
        self._boxes = np.array(boxes)
        self._pairs = [(_query(robot, robot), *bodies)]
        self._pairs += [(_query(robot, box), body, None) for body in bodies for box in boxes]

    def advance(self, poses: Floats, commands: Floats) -> tuple[Floats, Bools]:
        """Each trial's poses after one step of its speeds and turns, and who stalled."""
        left, pairs, limits = len(poses), len(self._pairs), self._limits
        clear, gaps = np.empty((left, pairs)), np.full((left, pairs, GAP_SIZE), np.nan)
        drive = Drive(poses.copy(), commands.copy(), np.zeros(left), clear, gaps)
        look_ahead(drive, self._boxes, limits)
        trials, ticks, ends = np.arange(left), np.empty((left, TICK_SIZE)), np.empty(left)
        while left:
            plan(drive, limits, trials[:left], ticks, ends)
            left = settle(drive, limits, trials[:left], ends, *self._take(ticks[:left]))
        return drive.poses, (drive.commands != commands).any(axis=2)

    def _take(self, ticks: Floats) -> tuple[Floats, Floats]:
        """The poses after each tick, and the gaps of the pairs that it watches."""
        cutter, defender, step = self._cutter, self._defender, self._world.Step
        # The public b2Distance wraps this, and never frees its result.
        measure, free = Box2D._Box2D._b2Distance, Box2D._Box2D.delete_b2DistanceOutput
        poses: list[float] = []
        gaps: list[float] = []
        for tick in zip(*ticks.T.tolist(), strict=True):
            x, y, heading, vx, vy, turn, x2, y2, heading2, vx2, vy2, turn2, time, watched = tick
            cutter.transform, defender.transform = ((x, y), heading), ((x2, y2), heading2)
            cutter.linearVelocity, defender.linearVelocity = (vx, vy), (vx2, vy2)
            cutter.angularVelocity, defender.angularVelocity = turn, turn2
            step(time, 0, 0)
            at, at2 = cutter.position, defender.position
            poses += (at.x, at.y, cutter.angle, at2.x, at2.y, defender.angle)
            for pair in _bits(watched):
                query, first, second = self._pairs[pair]
                query.transformA = first.transform
                if second is not None:
                    query.transformB = second.transform
                found = measure(query)
                near, far = found.pointA, found.pointB
                gaps += (found.distance, near.x, near.y, far.x, far.y)
                free(found)
        return np.array(poses).reshape(-1, 2, 3), np.array(gaps).reshape(-1, GAP_SIZE)


@cache
def _bits(mask: float) -> list[int]:
    return [bit for bit in range(int(mask).bit_length()) if int(mask) >> bit & 1]


@cache
def _shape(half_width: float, half_height: float) -> Any:
    """Kept for good: a query does not keep its shapes alive."""
    return Box2D.b2PolygonShape(box=(half_width, half_height))


def _query(first: Box, second: Box) -> Any:
    query = Box2D.b2DistanceInput()
    query.proxyA = Box2D.b2DistanceProxy(_shape(*first[2:]))
    query.proxyB = Box2D.b2DistanceProxy(_shape(*second[2:]))
    query.transformB = Box2D.b2Transform(second[:2], Box2D.b2Rot(0))
    query.useRadii = False
    return query
