"""Playing a batch of contests in lockstep."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from armsrace import Body, Bools, Circle, Floats, Ints, Outcomes, Policy, Polygon, Trace
from armsrace_pursuit._pacing import CONTROL_STEP
from armsrace_pursuit._physics import Physics, plain_mujoco
from armsrace_pursuit._rules import TALLY, TRIANGLE, judge
from armsrace_pursuit._world import METRE, Pursuit


def play(
    world: Pursuit, policies: Sequence[Policy], starts: Floats, traces: Sequence[Trace] | None
) -> Outcomes:
    (pursuer, evader), count, team = policies, len(starts), world.pursuers
    tallies = np.zeros(count, TALLY)
    tallies["closest"], tallies["catch_time"] = np.inf, np.nan
    last_step = round(world.duration / CONTROL_STEP)
    with plain_mujoco():
        physics = Physics(world, starts)
        vehicles, rig, rows = physics.vehicles, physics.rig, np.arange(count)
        for step in range(last_step + 1):
            time = step * CONTROL_STEP
            if traces:
                _record(world, traces, physics, rows, time)
            remaining, seen = np.empty_like(rows), np.empty((team + 1, len(rows), 8))
            left = judge(vehicles, rig, world.catch_scale, tallies, time, rows, remaining, seen)
            if not left or step == last_step:
                break
            rows = remaining[:left]
            copies = (rows * team + np.arange(team)[:, None]).ravel() if team > 1 else rows
            chasing = pursuer(seen[:team, :left].reshape(-1, 8), copies)
            physics.advance(rows, chasing, evader(seen[team, :left], rows))
    return _outcomes(world, tallies, physics.diverged())


def _outcomes(world: Pursuit, tallies: NDArray[Any], diverged: Bools) -> Outcomes:
    """The scores of section 3."""
    closest, farthest = tallies["closest"] * METRE, tallies["farthest"] * METRE
    escaped = np.isnan(tallies["catch_time"])
    escape = (closest + farthest) / 400 - 2
    catch = (world.duration - tallies["catch_time"]) / 30
    pursuer = np.where(escaped, -escape, catch)
    measures = {
        "catch_time": tallies["catch_time"],
        "closest": closest,
        "farthest": farthest,
        "tipped": tallies["tipped"],
    }
    scores = np.where(diverged[:, None], 0.0, np.column_stack([pursuer, -pursuer]))
    return Outcomes(scores, escaped.astype(np.int64), measures, diverged)


def _record(
    world: Pursuit, traces: Sequence[Trace], physics: Physics, rows: Ints, time: float
) -> None:
    outline = Polygon(tuple((x * METRE, y * METRE) for x, y in TRIANGLE))
    names = ["pursuer", *(f"pursuer {k + 1}" for k in range(1, world.pursuers)), "evader"]
    for row in rows:
        if time == 0:
            traces[row].add(
                ring=Body(Circle(world.ring_radius, filled=False)),
                barrier=Body(Circle(world.barrier_radius)),
                **{
                    f"obstacle {k}": Body(Circle(r), (x, y, 0))
                    for k, (x, y, r) in enumerate(world.obstacles, 1)
                },
                **{name: Body(outline, seat=int(name == "evader")) for name in names},
            )
        poses = (
            (x * METRE, y * METRE, math.atan2(sin, cos))
            for x, y, cos, sin in physics.vehicles[["x", "y", "cos", "sin"]][row].tolist()
        )
        traces[row].frame(time, **dict(zip(names, poses, strict=True)))
        if traces[row].filming:
            traces[row].footage.append(physics.positions(row))
