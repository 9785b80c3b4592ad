"""The world's settings."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import attrs
import numpy as np
from numpy.typing import NDArray

from armsrace import Outcomes, Policy, Role, Script, Seeds, SettingError, Trace, setting
from armsrace_pursuit._scripts import CHASE, FLEE, Driver
from armsrace_pursuit._starts import ROOM, is_clear, starting_poses, usual_places

METRE = 100  # of the paper's units
_LENGTH = 150  # of a vehicle
MAX_OBSTACLES = 8


@attrs.frozen
class Pursuit:
    """One tricycle chases another round a barrier in a ring (Hornby & Mirtich 1999).

    Inputs: wheel speed, steering angle, the other's bearing and distance, and the distance to a
    wall at 30, 0, -30 and 180 degrees. Outputs: wheel speed and steering angle.
    Lengths are in the paper's units, in which a vehicle is 150 long.
    """

    duration: float = setting(90.0, "Seconds, in steps of 0.25", minimum=0.25, maximum=3600)
    ring_radius: float = setting(700.0, "Of the outer wall", minimum=300, maximum=10_000)
    barrier_radius: float = setting(100.0, "Of the central barrier", minimum=25, maximum=5000)
    start_radius: float = setting(400.0, "Each vehicle's distance from the centre at the start")
    pursuer_speed: float = setting(
        240.0, "Top wheel speed, degrees a second", minimum=1, maximum=480
    )
    evader_speed: float = setting(
        200.0, "Top wheel speed, degrees a second", minimum=1, maximum=480
    )
    max_steer: float = setting(40.0, "Full lock, in degrees", minimum=1, maximum=40)
    catch_scale: float = setting(
        1.3, "The catch triangles' size, as a multiple of the vehicle's", minimum=0.01, maximum=10
    )
    pursuers: int = setting(
        1, "Copies of one pursuer, any of which may catch", minimum=1, maximum=4
    )
    obstacles: tuple[tuple[float, float, float], ...] = setting(
        (), "Up to 8 more barriers: x, y, radius"
    )
    random_start: bool = setting(False, "Whether the seed draws each vehicle's place and heading")
    substeps: int | None = setting(
        None,
        "Physics steps for each control step: 125 gives 2 ms. Left out, as few as are needed",
        minimum=8,
        maximum=1000,
    )

    seats = (Role("pursuer", inputs=8, outputs=2), Role("evader", inputs=8, outputs=2))
    revision = 1

    def __attrs_post_init__(self) -> None:
        if self.duration % 0.25:
            nearest = round(self.duration * 4) / 4
            raise SettingError("duration", f"must be a multiple of 0.25, such as {nearest}")
        low, high = self.barrier_radius + ROOM, self.ring_radius - ROOM
        if low > high:
            raise SettingError(
                "ring_radius",
                f"must be at least {low + ROOM:g}, to leave room round the barrier, "
                f"not {self.ring_radius:g}",
            )
        if not low <= self.start_radius <= high:
            raise SettingError(
                "start_radius",
                f"must be from {low:g} to {high:g}, to be clear of barrier_radius and ring_radius, "
                f"not {self.start_radius:g}",
            )

        if self.catch_scale * _LENGTH >= 2 * self.start_radius:
            raise SettingError(
                "catch_scale",
                f"must be under {2 * self.start_radius / _LENGTH:.3g}, or the evader is caught "
                f"where it starts, not {self.catch_scale:g}",
            )

        if len(self.obstacles) > MAX_OBSTACLES or any(each[2] < 25 for each in self.obstacles):
            raise SettingError(
                "obstacles", f"at most {MAX_OBSTACLES}, each with a radius from 25 up"
            )
        if self.random_start:
            starting_poses(self, np.zeros(1, np.uint64))
        elif blocked := [place for place in usual_places(self) if not is_clear(self, place)]:
            key = "obstacles" if self.obstacles else "pursuers"
            raise SettingError(key, f"the start at {blocked[0]} must be {ROOM} clear of every wall")

    @property
    def copies(self) -> Sequence[int]:
        return (self.pursuers, 1)

    @property
    def scripts(self) -> Mapping[str, Script]:
        return {
            "chase": Script("pursuer", partial(Driver, CHASE, self.ring_radius)),
            "flee": Script("evader", partial(Driver, FLEE, self.ring_radius)),
        }

    def labels(self, role: Role) -> Sequence[str]:
        walls = [f"wall at {angle}°" for angle in (30, 0, -30, 180)]
        return ["wheel speed", "steering", "bearing", "distance", *walls, "drive", "steer"]

    def film(self, trace: Trace, frames: Sequence[int]) -> Iterator[NDArray[np.uint8]]:
        from armsrace_pursuit._filming import film

        return film(self, [trace.footage[frame] for frame in frames])

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        from armsrace_pursuit._contests import play  # MuJoCo and numba are slow to import.

        return play(self, policies, starting_poses(self, seeds), trace)
