"""Dividing a step into ticks for Box2D to take, compiled.

A tick moves a robot along the chord of its arc, so it ends on the arc however long it is. Robots
that are clear of everything take the step as one tick. Otherwise the pairs that may meet are
watched: Box2D measures their gaps after every tick, and a tick lasts only while the line across a
gap still separates the two (conservative advancement). A tick that ends in contact is undone.

Pair 0 is the two robots. Then come the cutter and each box, and the defender and each box.
"""

import math
from typing import NamedTuple

import numba

from armsrace import Floats, Ints, kernel
from armsrace_frisbee._world import Point

compiled, inlined = kernel(numba.njit), kernel(numba.njit, inline="always")

_MARGIN = 0.001  # m. It keeps Box2D's single-precision rounding from looking like contact.
_BYSTANDER = 0.02  # A robot that closes in at under this share of the other's rate is run into.
_LEAST_GAIN = 0.02  # s. Once the look ahead advances by less, the pair is watched.

# A tick is each robot's pose and velocities, and then these.
TICK_TIME, TICK_PAIRS, TICK_SIZE = 12, 13, 14
GAP_SIZE = 5  # Its width, and the nearest point of each of the two.


class Limits(NamedTuple):
    step: float
    longest_tick: float
    length: float
    width: float
    radius: float
    skin: float


class Drive(NamedTuple):
    """One step of a batch of trials, in progress. Each array has a row for each trial."""

    poses: Floats
    commands: Floats
    """A robot that is blocked has its speed and turn set to 0."""
    now: Floats
    clear: Floats
    """For each pair, the time from which it is watched."""
    gaps: Floats
    """For each pair, as it is now. NaN if it has not been measured."""


@inlined
def _chord(pose: Floats, command: Floats, time: float) -> Point:
    """The constant velocity that ends where `time` on the arc does."""
    speed, half = command[0], command[1] * time / 2
    if abs(half) > 1e-9:
        speed *= math.sin(half) / half
    return speed * math.cos(pose[2] + half), speed * math.sin(pose[2] + half)


@compiled
def _place(pose: Floats, command: Floats, time: float) -> Point:
    vx, vy = _chord(pose, command, time)
    return pose[0] + vx * time, pose[1] + vy * time


@inlined
def _seat(pair: int, pairs: int) -> int:
    """The pair's first robot."""
    return int(pair > pairs // 2)


@compiled
def look_ahead(drive: Drive, boxes: Floats, limits: Limits) -> None:
    """Find for how long each pair is surely apart, taking the robots as discs."""
    for trial in range(len(drive.now)):
        poses, commands, clear = drive.poses[trial], drive.commands[trial], drive.clear[trial]
        for pair in range(len(clear)):
            seat, elapsed = _seat(pair, len(clear)), 0.0
            closing = abs(commands[seat, 0]) + (abs(commands[1, 0]) if pair == 0 else 0.0)
            x, y, other_x, other_y = poses[seat, 0], poses[seat, 1], poses[1, 0], poses[1, 1]
            while True:
                if pair == 0:
                    gap = math.hypot(x - other_x, y - other_y) - limits.radius
                else:
                    box = boxes[(pair - 1) % len(boxes)]
                    dx, dy = max(abs(x - box[0]) - box[2], 0.0), max(abs(y - box[1]) - box[3], 0.0)
                    gap = math.sqrt(dx * dx + dy * dy)
                gap -= limits.radius + limits.skin + _MARGIN
                if gap <= _LEAST_GAIN * closing:
                    break
                elapsed += gap / closing
                if elapsed >= limits.step:
                    elapsed = math.inf
                    break
                x, y = _place(poses[seat], commands[seat], elapsed)
                other_x, other_y = _place(poses[1], commands[1], elapsed)
            clear[pair] = elapsed


@compiled
def plan(drive: Drive, limits: Limits, trials: Ints, ticks: Floats, ends: Floats) -> None:
    """The next tick of each of `trials`, and the time at which it ends."""
    for k, trial in enumerate(trials):
        poses, commands, clear = drive.poses[trial], drive.commands[trial], drive.clear[trial]
        now, tick = drive.now[trial], ticks[k]
        end = min(limits.step, now + limits.longest_tick)
        for pair, gap in enumerate(drive.gaps[trial]):
            if clear[pair] > now or math.isnan(gap[0]):
                end = min(end, max(clear[pair], now))
            else:
                end = min(end, now + _safe_time(poses, commands, gap, pair, len(clear), limits))
        ends[k], tick[TICK_TIME], tick[TICK_PAIRS] = end, end - now, 0
        for pair in range(len(clear)):
            tick[TICK_PAIRS] += (clear[pair] <= end) << pair
        for seat in range(2):
            pose, own = poses[seat], tick[6 * seat :]
            own[0], own[1], own[2], own[5] = pose[0], pose[1], pose[2], commands[seat, 1]
            own[3], own[4] = _chord(pose, commands[seat], end - now)


@compiled
def _safe_time(
    poses: Floats, commands: Floats, gap: Floats, pair: int, pairs: int, limits: Limits
) -> float:
    """For how long the two stay a skin apart along their gap, or else the shortest tick."""
    first, sides = _seat(pair, pairs), 2 if pair == 0 else 1
    fastest, slack = 0.0, gap[0] - limits.skin - _MARGIN
    for side in range(sides):
        pose, command = poses[first + side], commands[first + side]
        fastest += abs(command[0]) + abs(command[1]) * limits.radius
        slack += _reach(pose, command, 0.0, _normal(gap, side), limits)
    if not fastest:
        return math.inf
    # In this time no gap closes by as much as the skin, so no contact is skipped over.
    shortest = 0.9 * limits.skin / fastest
    safe = time = 0.0
    while safe < limits.step:
        room = slack
        for side in range(sides):
            pose, command = poses[first + side], commands[first + side]
            room -= _reach(pose, command, time, _normal(gap, side), limits)
        if room < 0 and time > 0:
            break
        safe, time = time, min(time + max(room / fastest, shortest), limits.step)
    return max(safe, shortest)


@compiled
def _reach(pose: Floats, command: Floats, time: float, direction: Point, limits: Limits) -> float:
    """How far a robot reaches in a direction, after `time` on its arc."""
    (x, y), (nx, ny) = _place(pose, command, time), direction
    cos, sin = math.cos(pose[2] + command[1] * time), math.sin(pose[2] + command[1] * time)
    extent = limits.length * abs(nx * cos + ny * sin) + limits.width * abs(ny * cos - nx * sin)
    return x * nx + y * ny + extent / 2


@inlined
def _normal(gap: Floats, side: int) -> Point:
    """The direction from one side of the gap to the other."""
    scale = (1 - 2 * side) / gap[0]
    return (gap[3] - gap[1]) * scale, (gap[4] - gap[2]) * scale


@compiled
def settle(
    drive: Drive, limits: Limits, trials: Ints, ends: Floats, moved: Floats, measured: Floats
) -> int:
    """Keep or undo each tick. The trials with time left move to the front: give their number."""
    left = taken = 0
    for k, trial in enumerate(trials):
        commands, clear, first = drive.commands[trial], drive.clear[trial], taken
        blocked = 0
        for pair in range(len(clear)):
            if clear[pair] <= ends[k]:
                if measured[taken, 0] < limits.skin and ends[k] > drive.now[trial]:
                    blocked |= _blocked(moved[k], commands, measured[taken], pair, len(clear))
                taken += 1
        if blocked:
            for seat in range(2):
                if blocked >> seat & 1:
                    commands[seat, :] = 0
            clear[0] = 0  # The look ahead took both robots to drive on.
        else:
            drive.now[trial] = ends[k]
            for seat in range(2):
                _copy(moved[k, seat], drive.poses[trial, seat])
            for pair in range(len(clear)):
                if clear[pair] <= ends[k]:
                    _copy(measured[first], drive.gaps[trial, pair])
                    first += 1
        if drive.now[trial] < limits.step:
            trials[left] = trial
            left += 1
    return left


@compiled
def _blocked(poses: Floats, commands: Floats, gap: Floats, pair: int, pairs: int) -> int:
    """The seats whose own motion leads into the contact, a bit each."""
    first = _seat(pair, pairs)
    own = _closing(poses[first], commands[first], gap, 0)
    other = _closing(poses[1], commands[1], gap, 1) if pair == 0 else 0.0
    least = _BYSTANDER * max(own, other)
    if least > 0:
        return (own > least) << first | (other > least) << 1
    # After a graze both are already parting, and nothing tells which of them caused it.
    moving = 0
    for seat in range(first, 2 if pair == 0 else first + 1):
        moving |= (commands[seat, 0] != 0 or commands[seat, 1] != 0) << seat
    return moving


@compiled
def _closing(pose: Floats, command: Floats, gap: Floats, side: int) -> float:
    """How fast a robot's nearest point moves across the gap."""
    (nx, ny), speed, turn = _normal(gap, side), command[0], command[1]
    vx = speed * math.cos(pose[2]) - turn * (gap[2 + 2 * side] - pose[1])
    vy = speed * math.sin(pose[2]) + turn * (gap[1 + 2 * side] - pose[0])
    return float(vx * nx + vy * ny)


@inlined
def _copy(values: Floats, into: Floats) -> None:
    for i, value in enumerate(values):
        into[i] = value
