"""Assembling the MuJoCo model."""

import functools
import itertools
from pathlib import Path
from typing import Any

import mujoco

WHEELS = ("left_wheel", "right_wheel", "front_wheel")
SIDES = ("left_side", "right_side")
CORNERS = ("nose", "left_corner", "right_corner")

# Time constants in seconds. An implicit step adds lag in proportion to its length, so a share of
# the step is taken off each. That lets a step of 1/4 s follow the path of one of 2 ms.
STEERING_LAG, STEERING_SHARE = 0.31, 0.75
TYRE_LAG, TYRE_SHARE = 0.43, 0.7

Obstacles = tuple[tuple[float, ...], ...]
"""Each one's x, y and radius, in metres."""


def _read(name: str) -> Any:
    return mujoco.MjSpec.from_string(Path(__file__).with_name(name).read_text(encoding="utf-8"))


@functools.lru_cache(maxsize=32)
def build_model(
    vehicles: int,
    step: float,
    ring: float,
    barrier: float,
    haste: int = 1,
    obstacles: Obstacles = (),
) -> Any:
    """The arena, with walls of these radii in metres, and this many vehicles at its centre.

    Collisions are `haste` times as quick, so that faster vehicles sink in no deeper.
    """
    return build_spec(vehicles, step, ring, barrier, haste, obstacles).compile()


def build_spec(
    vehicles: int,
    step: float,
    ring: float,
    barrier: float,
    haste: int = 1,
    obstacles: Obstacles = (),
) -> Any:
    spec = _read("arena.xml")
    spec.option.timestep = step
    spec.geom("barrier").size[0] = barrier
    spec.default.tendon.solref_limit[0] /= haste
    for kind in ("bump", "crash"):
        spec.find_default(kind).pair.solref[0] /= haste

    pillars = ["barrier", *(f"obstacle{number}" for number in range(len(obstacles)))]
    for name, (x, y, radius) in zip(pillars[1:], obstacles, strict=True):
        spec.worldbody.add_geom(
            name=name, type=spec.geom("barrier").type, size=(radius, 2, 0), pos=(x, y, 0)
        )

    def pair(kind: str, first: str, second: str) -> Any:
        return spec.add_pair(spec.find_default(kind), geomname1=first, geomname2=second)

    prefixes = [f"vehicle{number}/" for number in range(vehicles)]
    for prefix in prefixes:
        vehicle = _read("vehicle.xml")
        servo = vehicle.actuator("fork")
        servo.biasprm[2] = -servo.gainprm[0] * (STEERING_LAG - STEERING_SHARE * step)
        reach = ring - vehicle.geom(SIDES[0]).size[0]
        spec.worldbody.add_frame().attach_body(vehicle.body("chassis"), prefix, "")
        for wheel in WHEELS:
            pair("tyre", "floor", prefix + wheel).solreffriction = (TYRE_LAG - TYRE_SHARE * step, 1)
        for part in (*SIDES, "cab"):
            pair("skid", "floor", prefix + part)
        for pillar, side in itertools.product(pillars, SIDES):
            pair("bump", pillar, prefix + side)
        # A frictionless ring limits each corner's distance from the centre, as a slack tether
        # does. That is exactly round, cannot be passed through, and needs no collision test.
        for corner in CORNERS:
            tether = spec.add_tendon(range=(0, reach))
            tether.wrap_site("centre")
            tether.wrap_site(prefix + corner)
    for first, second in itertools.combinations(prefixes, 2):
        for own, other in itertools.product(SIDES, SIDES):
            pair("crash", first + own, second + other)
    return spec
