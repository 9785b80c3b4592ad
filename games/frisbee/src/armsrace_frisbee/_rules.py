"""What robots sense and earn, compiled: Henderson & Koch, sections 2.1 and 2.2.

`poses[trial, seat]` is x, y and heading.
"""

import math
from typing import NamedTuple

import numba
import numpy as np

from armsrace import Bools, Floats, Ints, kernel
from armsrace_frisbee._world import SENSORS, Frisbee, Point

compiled, inlined = kernel(numba.njit), kernel(numba.njit, inline="always")

CUTTER, DEFENDER = range(2)
_HANDLER, _OPPONENT, _OFFSET, _HEADING = range(len(SENSORS))
TERMS = ("spacing", "positioning", "region", "advancement", "light_side", "mirror", "stalling")
_SPACING, _POSITIONING, _REGION, _ADVANCEMENT, _LIGHT_SIDE, _MIRROR, _STALLING = range(len(TERMS))


class Rules(NamedTuple):
    """The world's settings of the same names, in a form that kernels take."""

    handler: Point
    field: float
    opponent_range: float
    walls: bool
    stall_sensor: bool
    length: float
    width: float
    cutter_spacing: float
    cutter_positioning: float
    cutter_region: float
    cutter_advancement: float
    defender_spacing: float
    defender_positioning: float
    defender_region: float
    defender_advancement: float
    defender_light_side: float
    mirrored: bool
    mirror: float
    spacing_scale: float
    spacing_power: float
    positioning_scale: float
    deep_line: float
    stall_penalty: float
    open_distance: float
    stall_replaces: bool

    @classmethod
    def of(cls, world: Frisbee) -> "Rules":
        shared = {name: getattr(world, name) for name in cls._fields[:-1]}
        return cls(**shared, stall_replaces=world.stall_rule == "replace")


def starting_poses(world: Frisbee) -> Floats:
    def direction(start: Point, end: Point) -> complex:
        return (complex(*end) - complex(*start)) / math.dist(start, end)

    between = direction(world.defender, world.cutter) + direction(world.defender, world.handler)
    headings = np.angle([direction(world.cutter, world.handler), between])
    return np.column_stack([[world.cutter, world.defender], headings])


@compiled
def sense(rules: Rules, sensors: Ints, poses: Floats, stalled: Bools, seen: Floats) -> None:
    """Fill `seen[seat, trial]`, with everything in [-1, 1]. `sensors` are places in `SENSORS`."""
    for trial in range(len(poses)):
        for seat in (CUTTER, DEFENDER):
            own, other, inputs = poses[trial, seat], poses[trial, 1 - seat], seen[seat, trial]
            for place, sensor in enumerate(sensors):
                inputs[2 * place], inputs[2 * place + 1] = _read(rules, sensor, own, other)
            if rules.walls:
                inputs[2 * len(sensors)] = 1.0 if _gap_to_walls(rules, own) < rules.length else -1.0
            if rules.stall_sensor:
                inputs[-1] = 1.0 if stalled[trial, seat] else -1.0


@inlined
def _read(rules: Rules, sensor: int, own: Floats, other: Floats) -> Point:
    if sensor == _HEADING:
        return math.cos(other[2] - own[2]), math.sin(other[2] - own[2])
    x, y = rules.handler if sensor == _HANDLER else (other[0], other[1])
    reach = rules.field if sensor == _HANDLER else rules.opponent_range
    dx, dy, cos, sin = x - own[0], y - own[1], math.cos(own[2]), math.sin(own[2])
    ahead, left, distance = cos * dx + sin * dy, cos * dy - sin * dx, math.hypot(dx, dy)
    if sensor == _OFFSET:
        return ahead / max(distance, reach), left / max(distance, reach)
    return math.atan2(left, ahead) / math.pi, 2 * min(distance / reach, 1.0) - 1


@inlined
def _gap_to_walls(rules: Rules, pose: Floats) -> float:
    cos, sin, half = abs(math.cos(pose[2])), abs(math.sin(pose[2])), rules.field / 2
    across = abs(pose[0] - half) + (cos * rules.length + sin * rules.width) / 2
    along = abs(pose[1] - half) + (sin * rules.length + cos * rules.width) / 2
    return float(half - max(across, along))


@compiled
def reward(rules: Rules, poses: Floats, stalled: Bools, earned: Floats, open_: Bools) -> None:
    """Fill `earned[trial, seat]` with each of `TERMS`, and say where the cutter is open."""
    for trial in range(len(poses)):
        cutter, defender = poses[trial, CUTTER], poses[trial, DEFENDER]
        gap = math.hypot(cutter[0] - defender[0], cutter[1] - defender[1])
        cutter_range, cutter_region = _from_handler(rules, cutter)
        defender_range, defender_region = _from_handler(rules, defender)
        lead = defender_range - cutter_range
        if cutter[1] > rules.deep_line:
            lead = -lead
        open_[trial] = gap >= rules.open_distance and lead > 0

        spacing = _share(gap / rules.spacing_scale) ** rules.spacing_power
        positioning = _share(0.5 + lead / rules.positioning_scale)
        advancement = _share(cutter[1] / rules.field)
        attack, defence = earned[trial, CUTTER], earned[trial, DEFENDER]
        attack[:] = defence[:] = 0
        attack[_SPACING] = rules.cutter_spacing * spacing
        attack[_POSITIONING] = rules.cutter_positioning * positioning
        attack[_REGION] = rules.cutter_region * cutter_region
        attack[_ADVANCEMENT] = rules.cutter_advancement * advancement
        _penalise(rules, attack, stalled[trial, CUTTER])
        if rules.mirrored:
            for term in range(len(attack)):
                defence[term] -= attack[term]
            defence[_MIRROR] = rules.mirror
        else:
            defence[_SPACING] = rules.defender_spacing * (1 - spacing)
            defence[_POSITIONING] = rules.defender_positioning * (1 - positioning)
            defence[_REGION] = rules.defender_region * defender_region
            defence[_ADVANCEMENT] = rules.defender_advancement * (1 - advancement)
            defence[_LIGHT_SIDE] = rules.defender_light_side * (defender[0] > cutter[0])
        _penalise(rules, defence, stalled[trial, DEFENDER])


@inlined
def _penalise(rules: Rules, terms: Floats, stalled: bool) -> None:
    if stalled:
        if rules.stall_replaces:
            terms[:] = 0
        terms[_STALLING] -= rules.stall_penalty


@inlined
def _from_handler(rules: Rules, pose: Floats) -> Point:
    """The distance from the handler, and the region: 0 due left of it, and 1 due right."""
    dx, dy = pose[0] - rules.handler[0], pose[1] - rules.handler[1]
    return math.hypot(dx, dy), 1 - abs(math.atan2(dy, dx)) / math.pi


@inlined
def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)
