"""A trace as arrays, which pictures, videos and the report's viewer all draw."""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from armsrace import Body, Circle, Floats, Pose, Trace

# Okabe & Ito's palette, which stays distinct with any kind of colour blindness.
PALETTE = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
SCENERY = "#8A9099"


def colour(seat: int | None) -> str:
    return SCENERY if seat is None else PALETTE[seat % len(PALETTE)]


@attrs.define
class Thinned(Trace):
    """A trace that keeps its last frame and evenly spaced others, up to twice `least` in all."""

    least: int = 400
    _stride: int = 1
    _seen: int = 0

    def frame(self, time: float, **poses: Pose) -> None:
        poses = {**self.frames[-1], **poses} if self.frames else poses
        if (self._seen - 1) % self._stride:  # The frame before was only kept for being the last.
            del self.times[-1], self.frames[-1]
        elif len(self.frames) > 2 * self.least:
            del self.times[1::2], self.frames[1::2]
            self._stride *= 2
        self._seen += 1
        self.times.append(time)
        self.frames.append(poses)


@attrs.frozen(eq=False)
class Scene:
    names: Sequence[str]
    bodies: Sequence[Body]
    times: Floats
    poses: Floats
    """By body and frame. Headings do not wrap round."""

    @classmethod
    def of(cls, trace: Trace) -> Self | None:
        """None where the world recorded nothing."""
        if not (trace.bodies and trace.frames):
            return None
        poses = np.array([trace.path(name) for name in trace.bodies])
        poses = np.nan_to_num(poses, posinf=0, neginf=0)  # A void game may hold anything.
        poses[:, :, 2] = np.unwrap(poses[:, :, 2])
        return cls(
            list(trace.bodies), list(trace.bodies.values()), np.array(trace.times, float), poses
        )

    @property
    def moving(self) -> list[int]:
        """The bodies that move or belong to a player."""
        moves = np.ptp(self.poses, axis=1).any(axis=1)
        return [i for i, body in enumerate(self.bodies) if moves[i] or body.seat is not None]

    def outline(self, body: int, pose: Floats) -> Floats:
        """Its corners, a row each."""
        shape = self.bodies[body].shape
        if isinstance(shape, Circle):
            corners = shape.radius * np.exp(2j * np.pi * np.arange(72) / 72)
        else:
            corners = np.array([complex(*corner) for corner in shape.corners])
        placed = corners * np.exp(1j * pose[2]) + complex(*pose[:2])
        return np.column_stack([placed.real, placed.imag])

    def at(self, time: float) -> Floats:
        """Each body's pose."""
        return np.array(
            [[np.interp(time, self.times, each) for each in own.T] for own in self.poses]
        )

    def bounds(self) -> tuple[float, float, float]:
        """The centre and the side of a square that holds everything, with a margin."""
        reached = []
        for body, poses in enumerate(self.poses):
            extremes = [*poses[:, :2].argmin(axis=0), *poses[:, :2].argmax(axis=0)]
            reached += [self.outline(body, poses[frame]) for frame in extremes]
        low, high = np.vstack(reached).min(axis=0), np.vstack(reached).max(axis=0)
        x, y = ((low + high) / 2).tolist()
        return x, y, 1.08 * float((high - low).max()) or 1.0
