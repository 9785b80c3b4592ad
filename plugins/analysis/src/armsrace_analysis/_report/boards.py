"""Grids of recorded games, for the report's viewer and its path plots."""

import base64
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

import armsrace
from armsrace import Body, Circle, Polygon, Trace
from armsrace_analysis._lab import Lab, Pair, game_seed
from armsrace_analysis._scene import Scene, Thinned, colour
from armsrace_analysis._sides import Entrant

Game = dict[str, Any]
"""Its `scores`, its `winner`, and its `scene` if the world records one."""

_MOST_POSES = 900  # of a game, which then takes 7 kB
_RANGE = 32767  # Poses are stored as 16-bit shares of the scene's side and of half a turn.


def recorded(lab: Lab, pairs: Sequence[Pair]) -> list[Game]:
    def record(wanted: Sequence[tuple[Pair, int]]) -> list[Game]:
        traces: list[Trace] = [Thinned() for _ in wanted]
        matches = [first.players + second.players for (first, second), _ in wanted]
        games = armsrace.play(lab.world, matches, seeds=[game_seed(0)] * len(wanted), traces=traces)
        outcomes = zip(
            games.scores.tolist(), games.winners.tolist(), map(Scene.of, traces), strict=True
        )
        return [
            {"scores": scores, "winner": winner, "scene": scene and _encode(scene)}
            for scores, winner, scene in outcomes
        ]

    return lab.remembered("recording", [(pair, 0) for pair in pairs], record)


def board(
    lab: Lab, name: str, headings: Sequence[str], sides: Sequence[Sequence[tuple[str, Entrant]]]
) -> dict[str, Any]:
    """Every game between two sides, whose entrants each come with a short label."""
    rows, columns = sides
    return {
        "name": name,
        "headings": list(headings),
        "roles": [role.name for role in lab.world.seats],
        "colours": [colour(seat) for seat in range(len(lab.world.seats))],
        "ticks": [[tick for tick, _ in side] for side in sides],
        "labels": [[entrant.label for _, entrant in side] for side in sides],
        "games": recorded(lab, [(first, second) for _, first in rows for _, second in columns]),
    }


def scenes(games: Sequence[Game]) -> list[Scene]:
    return [_decode(game["scene"]) for game in games if game["scene"]]


def _encode(scene: Scene) -> dict[str, Any]:
    (x, y, side), moving = scene.bounds(), scene.moving
    count = min(len(scene.times), max(_MOST_POSES // max(len(moving), 1), 2))
    frames = np.linspace(0, len(scene.times) - 1, count).round().astype(int)
    poses = scene.poses[:, frames] - (x, y, 0)
    poses[:, :, 2] = (poses[:, :, 2] + np.pi) % (2 * np.pi) - np.pi
    shares = (poses / (side, side, np.pi) * _RANGE).round().clip(-_RANGE, _RANGE).astype("<i2")
    bodies = [
        {"name": name, "seat": body.seat, "colour": colour(body.seat), **attrs.asdict(body.shape)}
        | {"poses": _text(shares[index] if index in moving else shares[index, :1])}
        for index, (name, body) in enumerate(zip(scene.names, scene.bodies, strict=True))
    ]
    times = scene.times[frames]
    evenly = np.allclose(times, np.linspace(times[0], times[-1], count))
    marks = times[[0, -1]] if evenly else times.round(4)
    return {
        "centre": [x, y],
        "side": side,
        "frames": count,
        "times": marks.tolist(),
        "bodies": bodies,
    }


def _text(numbers: Any) -> str:
    return base64.b64encode(numbers.tobytes()).decode()


def _decode(scene: dict[str, Any]) -> Scene:
    count, side, marks = scene["frames"], scene["side"], scene["times"]
    bodies, poses = [], []
    for body in scene["bodies"]:
        shape = (
            Circle(body["radius"], body["filled"])
            if "radius" in body
            else Polygon(body["corners"], body["filled"])
        )
        bodies.append(Body(shape, seat=body["seat"]))
        shares = np.frombuffer(base64.b64decode(body["poses"]), "<i2").reshape(-1, 3)
        poses.append(np.broadcast_to(shares / _RANGE * (side, side, np.pi), (count, 3)))
    times = np.array(marks) if len(marks) == count else np.linspace(marks[0], marks[1], count)
    names = [body["name"] for body in scene["bodies"]]
    return Scene(names, bodies, times, np.add(poses, (*scene["centre"], 0)))
