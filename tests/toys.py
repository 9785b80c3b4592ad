"""Small components and helpers that tests share. Workers import them from here."""

import os
import time
from pathlib import Path

import attrs
import numpy as np

import armsrace
from armsrace import Matches, Outcome, Role, SimpleRecombiningGenome, SimpleWorld

SMALL = {"world": "tag", "generations": 4, "size": 8, "populations": 2}


def run(settings=(), base=SMALL, **options):
    return armsrace.run(base, settings, **{"workers": 1, "progress": False, **options})


def resume(stored, **options):
    return armsrace.resume(stored.path, **{"workers": 1, "progress": False, **options})


def ours(registry, kind):
    entries = registry.of_kind(kind)
    return sorted(name for name in entries if entries[name].provider.startswith("armsrace"))


def contents(stored):
    return [list(stored.table(name)) for name in ("games", "history", "lineage")]


@attrs.frozen
class Highest(SimpleWorld):
    """The seat with the highest action wins."""

    names: tuple[str, ...] = ("left", "right")

    @property
    def seats(self):
        return tuple(Role(name, inputs=1, outputs=1) for name in self.names)

    def play_one(self, players, rng, trace):
        cue = rng.uniform(-1, 1)
        scores = [player([cue])[0] for player in players]
        measures = {"cue": cue} | ({"high": scores} if cue > 0.9 else {})
        return Outcome(scores, int(np.argmax(scores)), measures)


@attrs.frozen
class Fragile(Highest):
    """Misbehaves as the file `fault` in its folder says."""

    folder: str = "."

    def play_one(self, players, rng, trace):
        fault = Path(self.folder, "fault")
        try:
            kind = fault.read_text()
        except FileNotFoundError:
            return super().play_one(players, rng, trace)
        if kind == "die once":
            fault.unlink(missing_ok=True)
        if kind.startswith("die"):
            os._exit(1)
        if kind == "raise":
            raise KeyError("boom")
        if kind == "exit":
            raise SystemExit(0)
        if kind == "observation":
            players[0]([1, 2])
        return {
            "nan": Outcome((np.nan, 0)),
            "shape": Outcome((1, 2, 3)),
            "winner": Outcome((1, 2), winner=2),
            "bool": Outcome((1, 2), winner=True),
            "tuple": (1, 2),
            "measure": Outcome((1, 2), measures={"=cmd": 1}),
            "void": Outcome((np.nan, 5), winner=1, void=True),
        }[kind]


@attrs.frozen
class Cursed:
    """Plays in lockstep, and goes wrong in the match that has one seed."""

    seed: str = "0"
    fault: str = ""

    seats = Highest().seats
    revision = 1
    limits = armsrace.Limits(steps=5000, seconds=0.3)

    def play(self, policies, seeds, trace):
        rows, cursed = np.arange(len(seeds)), np.flatnonzero(seeds == int(self.seed))
        scores = np.hstack([policy(np.ones((len(rows), 1)), rows) for policy in policies])
        while len(cursed):
            policies[1](np.ones((len(cursed), 1)), cursed)
            if self.fault == "die":
                os._exit(1)
            if self.fault == "raise":
                raise KeyError("boom")
            if self.fault == "wait":
                time.sleep(600)
            if self.fault == "shape":
                return armsrace.Outcomes(scores[:, :1], scores.argmax(axis=1))
        return armsrace.Outcomes(scores, scores.argmax(axis=1))


@attrs.frozen
class Growing(SimpleRecombiningGenome):
    """Its arrays differ in shape between individuals, along both axes."""

    def create_one(self, role, rng):
        return {"grid": rng.normal(size=rng.integers(1, 3, 2)), "bias": np.array(rng.normal())}

    def mutate_one(self, role, parent, rng):
        grown = {
            **parent,
            "grid": np.pad(parent["grid"], [(0, n) for n in rng.integers(2, size=2)]),
        }
        return {name: each + rng.normal(size=each.shape) for name, each in grown.items()}

    def recombine_one(self, role, primary, other, rng):
        return {"grid": primary["grid"], "bias": other["bias"]}

    def controller(self, role, genes):
        return lambda seen: np.full(role.outputs, np.tanh(genes["grid"].mean() + genes["bias"]))


@attrs.frozen
class Constant(Growing):
    action: str = "0"

    def controller(self, role, genes):
        return lambda seen: np.full(role.outputs, float(self.action))


@attrs.frozen
class Counting:
    """A selection whose state decides who breeds."""

    def start(self, size, breeder, rng):
        return armsrace.Brood(breeder.create(size), {"turn": np.array(0)})

    def advance(self, scored, breeder, rng):
        turn = scored.state["turn"] + 1
        members = scored.members.copy()
        members[turn % len(members)] = breeder.mutate([members[scored.fitness.argmax()]])[0]
        return armsrace.Brood(members, {"turn": turn})


@attrs.frozen
class Archive:
    """Members meet generation 0's champion, and the winners of that meet it again."""

    def schedule(self, view, rng):
        if view.generation:
            first, second = view.seats
            champion = view.champions(second, 0)[0]
            players = [(each, champion) for each in view.members(first).flat]
            games = yield Matches.of(players, (True, False))
            yield Matches.of(games.players[games.winners == 0], (True, False))
