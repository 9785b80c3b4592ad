"""How much a player's actions depend on its opponent.

It meets several opponents on the same seed. Its reactivity is the share of steps in which it acts
differently against two of them. One that follows a set course, as Hornby & Mirtich's pursuers did
after their "phantom opponents", scores 0.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

import armsrace
from armsrace import Evolved, Floats, GeneBatch, Ints, Outcomes, Policy, Role, Seeds, Trace, World
from armsrace_analysis._lab import Lab, Pair, game_seed
from armsrace_analysis._sides import Entrant, scripted
from armsrace_analysis._tournament import facing

DIFFERENT = 0.1  # between two actions, which range from -1 to 1
_WANDERERS, _RIVALS = 4, 4
_STEPS_EACH = 4  # for which a wanderer holds its actions
_MOST_STEPS = 1000


def reactivity(
    lab: Lab, side: int, subjects: Sequence[Entrant], rivals: Sequence[Entrant]
) -> Floats:
    """That of each subject, against a few of `rivals`, the world's scripts, and random players."""
    roles = lab.sides[1 - side]
    chosen = np.unique(np.linspace(0, len(rivals) - 1, _RIVALS).round().astype(int))
    panel = [rivals[index] for index in chosen] + scripted(lab.world, roles)
    wanderer: Any = _Wanderer()
    for seed in range(_WANDERERS):
        genes = [{"seed": np.array([seed, seat])} for seat in range(len(roles))]
        players = [
            Evolved(role.name, wanderer, own) for role, own in zip(roles, genes, strict=True)
        ]
        panel.append(Entrant("random", tuple(players)))
    panel = list({lab.name(each): each for each in panel}.values())

    def measure(wanted: Sequence[tuple[Pair, int]]) -> list[float]:
        actions = [
            _actions(lab.world, side, [own for (own, _), _ in wanted], each) for each in panel
        ]
        return [_share_differing(games) for games in zip(*actions, strict=True)]

    what = f"reactivity {side} {lab.key('panel', panel, 0)}"
    return np.array(lab.remembered(what, [((own, own), 0) for own in subjects], measure))


def can_react(lab: Lab, side: int) -> bool:
    return bool(lab.sides[1]) and lab.sides[side][0].inputs > 0


def _actions(world: World, side: int, subjects: Sequence[Entrant], rival: Entrant) -> list[Floats]:
    """What each subject did against the rival, a row for each step."""
    traces = [Trace() for _ in subjects]
    pairs = [facing(side, own, rival) for own in subjects]
    matches = [first.players + second.players for first, second in pairs]
    watched = _Watched(world, seat=side)
    armsrace.play(watched, matches, seeds=[game_seed(0)] * len(matches), traces=traces)
    return [np.array(trace.footage).reshape(-1, world.seats[side].outputs) for trace in traces]


def _share_differing(games: Sequence[Floats]) -> float:
    shares = [
        np.mean(abs(first[:steps] - second[:steps]).max(axis=1) > DIFFERENT)
        for first, second in itertools.combinations(games, 2)
        if (steps := min(len(first), len(second)))
    ]
    return float(np.mean(shares)) if shares else 0.0


@attrs.frozen
class _Watched:
    """A world whose traces get one seat's actions as their footage, and nothing else."""

    world: World
    seat: int

    def __getattr__(self, name: str) -> Any:
        return getattr(self.world, name)

    def play(
        self, policies: Sequence[Policy], seeds: Seeds, trace: Sequence[Trace] | None, /
    ) -> Outcomes:
        assert trace
        copies = armsrace.copies_of(self.world)[self.seat]

        def watched(observations: Floats, rows: Ints) -> Floats:
            actions = policies[self.seat](observations, rows)
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                if len(footage := trace[row // copies].footage) < _MOST_STEPS:
                    footage.append(action)
            return actions

        seated = [watched if seat == self.seat else each for seat, each in enumerate(policies)]
        return self.world.play(seated, seeds, None)


@attrs.frozen
class _Wanderer:
    """A genome for opponents that act at random, the same way in every game."""

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        shape = (_MOST_STEPS // _STEPS_EACH, role.outputs)
        plans = np.array(
            [np.random.default_rng(each["seed"]).uniform(-1, 1, shape) for each in genes]
        )
        steps = np.zeros(len(drivers), np.int64)

        def act(observations: Floats, rows: Ints) -> Floats:
            actions: Floats = plans[drivers[rows], steps[rows] // _STEPS_EACH % shape[0]]
            steps[rows] += 1
            return actions

        return act
