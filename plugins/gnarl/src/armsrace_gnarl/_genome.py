"""Hornby & Mirtich (1999), section 5, after Angeline, Saunders & Pollack (1994).

Units are numbered inputs first, then outputs, then hidden ones. Input units only hold the sensor
values, so the other genes describe the rest: `weights[j, i]` leads from unit `j` to unit
`inputs + i`, and 0 means no link.
"""

import math
from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np

from armsrace import (
    Arrays,
    Circuit,
    Floats,
    GeneBatch,
    Genes,
    Graph,
    Ints,
    Policy,
    Role,
    SettingError,
    Signal,
    chance,
    limit_genes,
    setting,
)
from armsrace_gnarl._angeline import vary
from armsrace_gnarl._wiring import wire

FUNCTIONS = ("identity", "sin", "atan", "exp", "sigmoid")
"""What the values of the gene `function` stand for."""

_REAL_VECTORS = ("input_bias", "output_bias", "time_constant")
_SEARCHED = ("weights", "input_bias", "output_bias")  # Every link is then in use.
_DISCRETE_VECTORS = ("function", "stepping")


@attrs.frozen
class Gnarl:
    """A recurrent network of fixed size, with five unit functions and stepping units.

    A mutation perturbs every weight, or toggles a few links, or else changes the units' other
    properties. A recombination copies the primary parent and blends one attribute with the other's.
    """

    hidden: int = setting(10, "Hidden units", minimum=0, maximum=1000)
    min_links: int = setting(4, "The fewest links into a new unit", minimum=0, maximum=10_000)
    max_links: int = setting(14, "The most links into a new unit", minimum=0, maximum=10_000)
    sigma: float = setting(0.01, "A real gene's mutation, as a deviation", minimum=0, maximum=100)
    mutate_weights: float = chance(0.6, "a mutation perturbs the weights")
    mutate_links: float = chance(0.15, "a mutation adds or deletes links")
    max_toggles: int = setting(
        3, "The most links that one mutation adds or deletes", minimum=1, maximum=10_000
    )
    recombine_weights: float = chance(0.6, "a recombination blends the weights")
    operators: Literal["hornby", "angeline"] = setting(
        "hornby",
        "Those above, or GNARL's own, which scale with the parent's rank and vary the size",
    )
    heat: float = setting(0.5, "angeline: a weight's largest deviation", minimum=0, maximum=100)
    max_nodes: int = setting(
        2, "angeline: the most units to add, and to remove", minimum=0, maximum=1000
    )
    bound: float = setting(20.0, "The largest size of an activation", minimum=1, maximum=1e6)

    def __attrs_post_init__(self) -> None:
        if self.min_links > self.max_links:
            raise SettingError(
                "min_links", f"must be at most max_links ({self.max_links}), not {self.min_links}"
            )
        total = self.mutate_weights + self.mutate_links
        if total > 1 and not math.isclose(total, 1):
            raise SettingError(
                "mutate_weights",
                f"must be at most 1 - mutate_links ({1 - self.mutate_links:g}), "
                f"not {self.mutate_weights}",
            )

    def check(self, role: Role, members: int) -> None:
        units = role.outputs + self.hidden
        limit_genes(members, units * (role.inputs + units + 5))

    def create(self, role: Role, count: int, rng: np.random.Generator, /) -> GeneBatch:
        units = role.outputs + self.hidden
        vector, matrix = (count, units), (count, role.inputs + units, units)
        links = rng.integers(self.min_links, self.max_links + 1, (count, 1, units))
        linked = rng.random(matrix).argsort(axis=1) < links
        return GeneBatch(
            {
                "weights": np.where(linked, rng.uniform(-1, 1, matrix), 0.0),
                "input_bias": rng.uniform(-1, 1, vector),
                "output_bias": rng.uniform(-1, 1, vector),
                "time_constant": rng.random(vector),
                "function": rng.integers(len(FUNCTIONS), size=vector, dtype=np.uint8),
                "stepping": rng.random(vector) < 0.5,
            }
        )

    def mutate(self, role: Role, parents: GeneBatch, rng: np.random.Generator, /) -> GeneBatch:
        return self.anneal(role, parents, np.full(len(parents), 0.5), rng)

    def anneal(
        self, role: Role, parents: GeneBatch, temperatures: Floats, rng: np.random.Generator, /
    ) -> GeneBatch:
        if self.operators == "angeline":
            for child, temperature in zip(parents, temperatures.tolist(), strict=True):
                vary(role, child, temperature, self.heat, self.max_nodes, self.max_toggles, rng)
            return parents
        for child, draw in zip(parents, rng.random(len(parents)).tolist(), strict=True):
            if draw < self.mutate_weights:
                self._perturb_weights(child["weights"], rng)
            elif draw < self.mutate_weights + self.mutate_links:
                self._toggle_links(child["weights"], rng)
            else:
                self._mutate_units(child, rng)
        return _in_range(parents)

    def _perturb_weights(self, weights: Floats, rng: np.random.Generator) -> None:
        linked = weights != 0
        weights[linked] += rng.normal(0, self.sigma, np.count_nonzero(linked))

    def _toggle_links(self, weights: Floats, rng: np.random.Generator) -> None:
        count = min(int(rng.integers(1, self.max_toggles + 1)), weights.size)
        links = rng.choice(weights.size, count, replace=False)
        weights.flat[links] = np.where(weights.flat[links] == 0, rng.uniform(-1, 1, count), 0.0)

    def _mutate_units(self, genes: Arrays, rng: np.random.Generator) -> None:
        units = len(genes["function"])
        for name in _REAL_VECTORS:
            genes[name][:] += rng.normal(0, self.sigma, units)
        genes["function"][rng.integers(units)] = rng.integers(len(FUNCTIONS))
        genes["stepping"][rng.integers(units)] = rng.random() < 0.5

    def recombine(
        self, role: Role, primaries: GeneBatch, others: GeneBatch, rng: np.random.Generator, /
    ) -> GeneBatch:
        vectors = _REAL_VECTORS + _DISCRETE_VECTORS
        for row, draw in enumerate(rng.random(len(primaries)).tolist()):
            name = "weights" if draw < self.recombine_weights else vectors[rng.integers(5)]
            first, second = primaries.arrays[name][row], others.arrays[name][row]
            alpha = rng.uniform(-1, 1, first.shape)
            child = np.where(alpha < 0, first, second)
            if name not in _DISCRETE_VECTORS:  # Equation 2, where both parents have a value.
                both = np.logical_and(first, second)
                child = np.where(both, first + alpha * (first - second), child)
            first[:] = child
        return _in_range(primaries)

    def distances(self, role: Role, firsts: GeneBatch, seconds: GeneBatch, /) -> Floats:
        """How much the weights into a unit differ, summed. Unrelated networks are about 7 apart."""
        weights = firsts.arrays["weights"]
        sums = [np.abs(weights - second).sum(axis=(1, 2)) for second in seconds.arrays["weights"]]
        distances: Floats = np.column_stack(sums) / weights.shape[2]
        return distances

    def vectors(self, role: Role, genes: GeneBatch, /) -> Floats:
        return genes.flattened(_SEARCHED)

    def with_vectors(self, role: Role, genes: GeneBatch, vectors: Floats, /) -> GeneBatch:
        return genes.filled(_SEARCHED, vectors)

    def traits(self, role: Role, genes: GeneBatch) -> Arrays:
        return {"links": np.count_nonzero(genes.arrays["weights"], axis=(1, 2)).astype(np.int32)}

    def graph(self, role: Role, genes: Genes) -> Graph:
        weights = np.vstack([genes["input_bias"], genes["weights"]])
        links = np.argwhere(weights).tolist()
        return Graph(self.hidden, [(j, 1 + role.inputs + i, weights[j, i]) for j, i in links])

    def wire(self, role: Role, genes: Genes, circuit: Circuit) -> Sequence[Signal]:
        return wire(role, genes, self.bound, circuit)

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints, /) -> Policy:
        from armsrace_gnarl._network import make_policy  # numba is slow to import.

        return make_policy(role, genes, drivers, self.bound)


def _in_range(genes: GeneBatch) -> GeneBatch:
    genes.arrays["time_constant"].clip(0, 1, out=genes.arrays["time_constant"])
    return genes
