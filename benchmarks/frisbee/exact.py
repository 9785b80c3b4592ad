"""Checking steps against exact arcs and exact geometry, every millisecond and without Box2D."""

import itertools
from typing import NamedTuple

import numpy as np

from armsrace import Bools, Floats
from armsrace_frisbee import Frisbee
from armsrace_frisbee._physics import obstacles

CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


class Verdict(NamedTuple):
    """In metres."""

    off_arc: float
    """How far a robot's corner ended from where its arc leads: to its end, unless it stalled."""
    narrowest: float
    """The least gap along the way. Below 0, a contact was missed."""
    stalled_from: float
    """How far from everything a robot was when it stalled, or 0."""


def arc(pose: Floats, command: Floats, times: Floats) -> Floats:
    """The pose at each time."""
    (x, y, heading), (speed, turn) = pose, command
    way = speed * times * np.sinc(turn * times / (2 * np.pi)) * np.exp(0.5j * turn * times)
    way *= np.exp(1j * heading)
    return np.column_stack([x + way.real, y + way.imag, heading + turn * times])


def outline(poses: Floats, half_length: float, half_width: float) -> Floats:
    """A box's corners as complex numbers, a row for each pose."""
    x, y, heading = np.atleast_2d(poses).T[:, :, None]
    own = CORNERS.real * half_length + 1j * CORNERS.imag * half_width
    return x + 1j * y + own * np.exp(1j * heading)


def gap(first: Floats, second: Floats) -> Floats:
    """The widest strip along an edge that separates two outlines. It is negative in overlap."""
    widths = []
    for own, other in itertools.permutations(np.broadcast_arrays(first, second)):
        along = np.roll(own, -1, axis=1) - own
        offsets = (other[:, None] - own[:, :, None]) * (abs(along) / along)[:, :, None]
        widths.append((-offsets.imag).min(axis=2).max(axis=1))
    return np.maximum(*widths)


def judge(world: Frisbee, poses: Floats, commands: Floats, ends: Floats, stalled: Bools) -> Verdict:
    """One step of one trial."""
    if world.top_turn * world.step_time >= 2 * np.pi:
        raise ValueError("after a full circle, a pose no longer tells when a robot stalled")
    times = np.linspace(0, world.step_time, round(1000 * world.step_time) + 1)
    half = (world.length / 2, world.width / 2)
    paths, stops, errors = [], [], []
    for seat in (0, 1):
        path = outline(arc(poses[seat], commands[seat], times), *half)
        misses = abs(path - outline(ends[seat], *half)).max(axis=1)
        stops.append(misses.argmin() if stalled[seat] else len(times) - 1)
        errors.append(misses[stops[-1]])
        paths.append(path[np.minimum(np.arange(len(times)), stops[-1])])
    between, gaps = gap(*paths), []
    for path, pose in zip(paths, poses, strict=True):
        reach = world.radius + world.top_speed * world.step_time + 0.1
        near = [
            outline(np.array([*box[:2], 0]), *box[2:])
            for box in obstacles(world)
            if (abs(pose[:2] - box[:2]) - box[2:]).max() < reach
        ]
        gaps.append(np.min([between, *(gap(path, box) for box in near)], axis=0))
    at_stall = [gaps[seat][stops[seat]] for seat in (0, 1) if stalled[seat]]
    return Verdict(max(errors), np.min(gaps), max(at_stall, default=0.0))
