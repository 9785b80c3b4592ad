"""Experiment D1 as a plain neat-python and Box2D script that steps at 10 Hz."""

import random
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from math import atan2, cos, hypot, pi, sin
from typing import Any

import neat

from benchmarks.neat import rival

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)
    import Box2D

Network = Callable[[Sequence[float]], Sequence[float]]

FIXTURE = Box2D.b2FixtureDef(shape=Box2D.b2PolygonShape(box=(0.225, 0.175)), density=1)
STARTS = (((7.5, 7.5), -pi / 2), ((8.5, 7.5), (-pi + atan2(-7, -1)) / 2))


class Contacts(Box2D.b2ContactListener):
    """Notes whose own motion leads into a contact, and keeps Box2D from pushing anyone."""

    def __init__(self) -> None:
        super().__init__()
        self.blocked: list[Any] = []

    def PreSolve(self, contact: Any, _: Any) -> None:  # noqa: N802
        contact.enabled = False
        normal = contact.worldManifold.normal
        for body, sign in ((contact.fixtureA.body, 1), (contact.fixtureB.body, -1)):
            if sign * body.linearVelocity.dot(normal) > 0:
                self.blocked.append(body)


def locate(x: float, y: float, heading: float, at_x: float, at_y: float) -> tuple[float, float]:
    bearing = (atan2(at_y - y, at_x - x) - heading + pi) % (2 * pi)
    return bearing / (2 * pi), min(hypot(at_x - x, at_y - y) / 15, 1)


def trial(networks: Sequence[Network], contacts: Contacts) -> tuple[float, float]:
    world = Box2D.b2World(gravity=(0, 0), doSleep=False, contactListener=contacts)
    for place in ((7.5, 0.5), (6.8, 0.5)):
        world.CreateStaticBody(position=place, angle=pi / 2).CreateFixture(FIXTURE)
    robots = [world.CreateDynamicBody(position=place, angle=angle) for place, angle in STARTS]
    for robot in robots:
        robot.CreateFixture(FIXTURE)
    attack = defence = 0.0
    poses = [(*place, angle) for place, angle in STARTS]
    for _ in range(10):
        commands = []
        for network, own, other in zip(networks, poses, poses[::-1], strict=True):
            speed, turn = network((*locate(*own, 7.5, 0.5), *locate(*own, other[0], other[1])))
            commands.append((2 * speed - 1, 2 * turn - 1))
        stalled = [False, False]
        for robot, (_, turn) in zip(robots, commands, strict=True):
            robot.angularVelocity = turn
        for _ in range(10):
            for robot, (speed, turn) in zip(robots, commands, strict=True):
                heading = robot.angle + turn * 0.05
                robot.linearVelocity = (speed * cos(heading), speed * sin(heading))
            world.Step(0.1, 1, 1)
            while contacts.blocked:
                seat = robots.index(contacts.blocked.pop())
                stalled[seat], commands[seat], robots[seat].angularVelocity = True, (0.0, 0.0), 0
        (cx, cy, _), (dx, dy, _) = poses = [
            (*robot.position.tuple, robot.angle) for robot in robots
        ]

        spacing, advancement = min(hypot(cx - dx, cy - dy) / 5, 1), min(max(cy / 15, 0), 1)
        lead = (hypot(dx - 7.5, dy - 0.5) - hypot(cx - 7.5, cy - 0.5)) * (-1 if cy > 8.5 else 1)
        positioning = min(max(0.5 + lead / 4, 0), 1)
        cut = 30 * spacing + 50 * positioning + 6 * advancement
        cut += 6 * (1 - abs(atan2(cy - 0.5, cx - 7.5)) / pi)
        guard = 80 * (1 - spacing) + 30 * (1 - positioning) + 6 * (1 - advancement)
        guard += 6 * (1 - abs(atan2(dy - 0.5, dx - 7.5)) / pi) + 7 * (dx > cx)
        attack += -10 if stalled[0] else cut
        defence += -10 if stalled[1] else guard
        if attack < 0 or defence < 0:
            break
    return attack, defence


def evolve(seed: int, generations: int = 50, size: int = 25) -> int:
    """Coevolve, and give the number of trials that it took."""
    sides = [rival.population(4, 2, size, 2 * seed + seat) for seat in (0, 1)]
    archives: list[list[Network]] = [[], []]
    contacts, trials = Contacts(), 0

    def score(seat: int, opponents: list[Network], genomes: list[Any], config: Any) -> None:
        nonlocal trials
        networks = [neat.nn.FeedForwardNetwork.create(each, config).activate for _, each in genomes]
        for (_, genome), network in zip(genomes, networks, strict=True):
            pairs = [(other, network) if seat else (network, other) for other in opponents]
            genome.fitness = sum(trial(pair, contacts)[seat] for pair in pairs) / len(pairs)
            trials += len(pairs)
        best = max(range(len(genomes)), key=lambda index: genomes[index][1].fitness)
        archives[seat].append(networks[best])

    def opponents_from(seat: int) -> list[Network]:
        if archive := archives[seat]:
            return [archive[-1], *random.sample(archive[:-1], min(3, len(archive) - 1))]
        genomes = random.sample(list(sides[seat].population.values()), 4)
        return [neat.nn.FeedForwardNetwork.create(g, sides[seat].config).activate for g in genomes]

    for _ in range(generations):
        for seat, opponents in enumerate([opponents_from(1), opponents_from(0)]):
            sides[seat].run(partial(score, seat, opponents), 1)
    return trials
