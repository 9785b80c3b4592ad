"""Components that are sound, but for the `fault` that they are given."""

import os
import random
import threading

import attrs
import numpy as np

from armsrace import GeneBatch, Matches, Outcomes, Role, SimpleSelection


def taint(fault):
    """What the faults that any component can have add to its result."""
    return {"global random": random.random(), "process": os.getpid() % 997 / 997}.get(fault, 0)


@attrs.frozen
class Duel:
    fault: str = ""
    _played: list = attrs.field(init=False, factory=list)

    seats = (Role("left", 2, 1), Role("right", 2, 1))
    revision = 1

    def play(self, policies, seeds, trace):
        rows, fault = np.arange(len(seeds)), self.fault
        seen = np.array([np.random.default_rng(seed).random(2) for seed in seeds])
        if fault == "shared random":
            seen = np.random.default_rng(seeds[0]).random(seen.shape)
        seen[:, 1] = {"stuck sensor": 1, "infinite sensor": np.inf}.get(fault, seen[:, 1])
        scores = np.hstack([policy(seen, rows) for policy in policies]) + taint(fault)
        if fault == "stale":
            policies[0](seen, rows)
        if fault == "typo":
            scores.sortt()
        self._played.append(1)
        scores += {
            "nan": np.nan,
            "counter": len(self._played),
            "row number": rows[:, None],
            "tracing": bool(trace),
        }.get(fault, 0)
        return Outcomes(scores[:, :1] if fault == "shape" else scores, scores.argmax(axis=1))


@attrs.frozen
class Locked(Duel):
    _lock: object = attrs.field(init=False, factory=threading.Lock, eq=False)


@attrs.frozen
class Line:
    fault: str = ""

    def create(self, role, count, rng):
        arrays = {"weights": rng.normal(size=(count, role.outputs)), "memory": np.zeros(count)}
        return GeneBatch(arrays | ({"name": np.full(count, "a")} if self.fault == "text" else {}))

    def mutate(self, role, parents, rng):
        weights = parents.arrays["weights"]
        if self.fault == "order of arrays":
            weights = next(iter(parents.arrays.values()))
        if self.fault != "frozen":
            weights += rng.normal(0, 0.1, weights.shape) + taint(self.fault)
        return parents

    def distances(self, role, firsts, seconds):
        gaps = np.subtract.outer(firsts.arrays["weights"][:, 0], seconds.arrays["weights"][:, 0])
        return np.maximum(gaps, 0) if self.fault == "lopsided" else abs(gaps)

    def policy(self, role, genes, drivers):
        memory = genes.arrays["memory"] if self.fault == "memory in genes" else np.zeros(99)

        def act(seen, rows):
            cells = drivers[rows] if self.fault.startswith("memory") else rows
            memory[cells] += seen[:, 0] + taint(self.fault)
            actions = np.sin(genes.arrays["weights"][drivers[rows]] + memory[cells, None])
            return actions[:, 0] if self.fault == "shape" else actions

        return act


@attrs.frozen
class Halving(SimpleSelection):
    fault: str = ""
    _calls: list = attrs.field(init=False, factory=list)

    def select(self, members, fitness, breeder, rng):
        self._calls.append(1)
        best = members[np.argsort(-fitness)[: len(members) // 2]]
        if self.fault == "rounding":
            return breeder.mutate(best.repeat(2))
        if self.fault == "positive":
            best = members[fitness > 0]
        shift = len(self._calls) if self.fault == "counter" else int(997 * taint(self.fault))
        return breeder.mutate(rng.choice(np.roll(best, shift), len(members)))


@attrs.frozen
class Pairing:
    fault: str = ""

    def schedule(self, view, rng):
        last = 1 if self.fault == "first population" else None
        pools = [np.append(view.members(role)[:last], view.fixed(role)) for role in view.seats]
        turns = np.arange(max(map(len, pools)))
        shifted = [
            np.roll(pool, seat * int(997 * taint(self.fault))) for seat, pool in enumerate(pools)
        ]
        yield Matches.of(np.column_stack([pool.take(turns, mode="wrap") for pool in shifted]))


@attrs.frozen
class Standardised:
    fault: str = ""

    def __call__(self, members, games):
        owners, mask = games.credits(members)
        if self.fault == "position":
            return games.scores[: len(members), 0]
        totals = np.bincount(owners, games.scores[mask])
        with np.errstate(all="ignore"):
            return totals / (totals.std() + (self.fault != "spread"))
