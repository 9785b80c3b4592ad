"""Playing a batch of trials in lockstep."""

from collections.abc import Sequence

import numpy as np

from armsrace import NOBODY, Body, Bools, Floats, Ints, Outcomes, Policy, Polygon, Trace
from armsrace_frisbee._physics import Physics, obstacles
from armsrace_frisbee._rules import CUTTER, DEFENDER, TERMS, Rules, reward, sense, starting_poses
from armsrace_frisbee._scripts import Routine, still
from armsrace_frisbee._world import SENSORS, Frisbee


def play(
    world: Frisbee, policies: Sequence[Policy], count: int, traces: Sequence[Trace] | None
) -> Outcomes:
    rules, physics = Rules.of(world), Physics(world)
    rows, poses = np.arange(count), np.tile(starting_poses(world), (count, 1, 1))
    stalled, earned = np.zeros((count, 2), np.bool_), np.zeros((count, 2, len(TERMS)))
    steps, open_steps, stalls, gaps = *np.zeros((2, count)), np.zeros((count, 2)), np.zeros(count)
    sensors = np.array([list(SENSORS).index(each) for each in world.sensors], np.int64)
    routines = [len(policy.commands) for policy in policies if isinstance(policy, Routine)]
    _record(world, traces, rows, poses, 0)
    for step in range(1, min([world.steps, *routines]) + 1):
        seen = np.empty((2, len(rows), world.seats[0].inputs))
        sense(rules, sensors, poses, stalled, seen)
        commands = [_command(world, *seat, rows) for seat in zip(policies, seen, strict=True)]
        poses, stalled = physics.advance(poses, np.stack(commands, axis=1))
        _record(world, traces, rows, poses, step)

        terms, open_ = np.empty((len(rows), 2, len(TERMS))), np.empty(len(rows), np.bool_)
        reward(rules, poses, stalled, terms, open_)
        earned[rows] += terms
        steps[rows] = step
        stalls[rows] += stalled
        open_steps[rows] += open_
        gaps[rows] += np.linalg.norm(poses[:, CUTTER, :2] - poses[:, DEFENDER, :2], axis=1)
        solvent = (earned[rows].sum(axis=2) >= 0).all(axis=1) | (not world.debt_ends)
        rows, poses, stalled = rows[solvent], poses[solvent], stalled[solvent]
        if not len(rows):
            break

    scores = earned.sum(axis=2)
    measures = {
        "steps": steps,
        "open_steps": open_steps,
        "stalls": stalls,
        "distance": gaps / steps,
    }
    measures |= {name: earned[:, :, term] for term, name in enumerate(TERMS)}
    if not world.mirrored:
        del measures["mirror"]
    return Outcomes(scores, _winners(scores < 0, open_steps > 0), measures)


def _command(world: Frisbee, policy: Policy, seen: Floats, rows: Ints) -> Floats:
    """Metres and radians a second."""
    commands = policy(seen, rows) * (world.top_speed, world.top_turn)
    if world.forward_only and not (isinstance(policy, Routine) or policy is still):
        commands[:, 0] = (commands[:, 0] + world.top_speed) / 2
    return commands


def _winners(negative: Bools, got_open: Bools) -> Ints:
    """The cutter if it got open. If not, a robot whose total ended the trial cannot win."""
    cases = [got_open, ~negative[:, DEFENDER], ~negative[:, CUTTER]]
    return np.select(cases, [CUTTER, DEFENDER, CUTTER], NOBODY)


def _record(
    world: Frisbee, traces: Sequence[Trace] | None, rows: Ints, poses: Floats, step: int
) -> None:
    if traces is None:
        return
    for row, (cutter, defender) in zip(rows, poses.tolist(), strict=True):
        if step == 0:
            traces[row].add(**_bodies(world))
        traces[row].frame(step * world.step_time, cutter=tuple(cutter), defender=tuple(defender))


def _bodies(world: Frisbee) -> dict[str, Body]:
    def box(x: float, y: float, filled: bool = True) -> Polygon:
        return Polygon(((-x, -y), (x, -y), (x, y), (-x, y)), filled)

    half, (handler, marker, *_) = world.field / 2, obstacles(world)
    robot = box(world.length / 2, world.width / 2)
    return {
        "field": Body(box(half, half, filled=False), (half, half, 0)),
        "handler": Body(box(*handler[2:]), (*handler[:2], 0)),
        "marker": Body(box(*marker[2:]), (*marker[:2], 0)),
        "cutter": Body(robot, seat=CUTTER),
        "defender": Body(robot, seat=DEFENDER),
    }
