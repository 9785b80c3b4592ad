"""A record of one game as shapes and poses, so that one viewer can draw every world."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import attrs
import numpy as np

from armsrace._arrays import Floats

Pose: TypeAlias = tuple[float, float, float]
"""x, y, and the heading in radians anticlockwise from +x."""


@attrs.frozen
class Circle:
    radius: float
    filled: bool = True


@attrs.frozen
class Polygon:
    corners: tuple[tuple[float, float], ...]
    filled: bool = True


@attrs.frozen
class Body:
    """A shape, where it stands until a frame moves it, and the seat that it belongs to."""

    shape: Circle | Polygon
    pose: Pose = (0.0, 0.0, 0.0)
    seat: int | None = None


@attrs.define
class Trace:
    """A world adds its bodies once, and then a frame whenever they have moved."""

    bodies: dict[str, Body] = attrs.field(factory=dict)
    times: list[float] = attrs.field(factory=list)
    frames: list[Mapping[str, Pose]] = attrs.field(factory=list)
    filming: bool = False
    """The world's own `film` will be asked for this game."""
    footage: list[Any] = attrs.field(factory=list)
    """What the world keeps for `film` while `filming`, one for each frame."""

    def add(self, **bodies: Body) -> None:
        self.bodies.update(bodies)

    def frame(self, time: float, **poses: Pose) -> None:
        self.times.append(time)
        self.frames.append(poses)

    def path(self, name: str) -> Floats:
        """The body's pose in every frame, a row each."""
        poses = [self.bodies[name].pose]
        for frame in self.frames:
            poses.append(frame.get(name, poses[-1]))
        return np.array(poses, np.float64)[1:]
