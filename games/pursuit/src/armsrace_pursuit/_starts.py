"""Where the vehicles start, in the paper's units: the pursuers, and then the evader."""

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from armsrace import Floats, Seeds, SettingError

if TYPE_CHECKING:
    from armsrace_pursuit._world import Pursuit

ROOM = 100  # What a vehicle needs between its centre and a wall.
_ABREAST = 120  # between pursuers that start side by side
_HEAD_START = 400  # The least between a pursuer and the evader, where they start at random.
_TRIES = 10_000


def starting_poses(world: "Pursuit", seeds: Seeds) -> Floats:
    """x, y and heading, by contest and vehicle."""
    if world.random_start:
        return np.array([_drawn(world, np.random.default_rng(seed)) for seed in seeds.tolist()])
    return np.tile([(*place, 0.0) for place in usual_places(world)], (len(seeds), 1, 1))


def usual_places(world: "Pursuit") -> list[tuple[float, float]]:
    ys = (_ABREAST * (k - (world.pursuers - 1) / 2) for k in range(world.pursuers))
    return [*((-world.start_radius, y) for y in ys), (world.start_radius, 0.0)]


def is_clear(world: "Pursuit", place: Sequence[float]) -> bool:
    pillars = [(0, 0, world.barrier_radius), *world.obstacles]
    return math.hypot(*place) <= world.ring_radius - ROOM and all(
        math.dist(place, (x, y)) >= radius + ROOM for x, y, radius in pillars
    )


def _drawn(world: "Pursuit", rng: np.random.Generator) -> Floats:
    for _ in range(_TRIES):
        places = rng.uniform(-1, 1, (world.pursuers + 1, 2)) * (world.ring_radius - ROOM)
        *pursuers, evader = places.tolist()
        if (
            all(is_clear(world, place) for place in (*pursuers, evader))
            and all(math.dist(each, evader) >= _HEAD_START for each in pursuers)
            and all(math.dist(*pair) >= 2 * ROOM for pair in itertools.combinations(pursuers, 2))
        ):
            return np.column_stack([places, rng.uniform(-np.pi, np.pi, len(places))])
    raise SettingError(
        "random_start", "the ring has too little room to place the vehicles at random"
    )
