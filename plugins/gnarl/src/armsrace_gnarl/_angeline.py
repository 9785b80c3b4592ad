"""GNARL's own mutation: Angeline, Saunders & Pollack (1994).

The arrays keep their size. A hidden unit is in the network while it has a link, so `hidden` is the
most that there can be.
"""

import numpy as np

from armsrace import Genes, Role

_FAINT = 1e-9


def vary(
    role: Role,
    genes: Genes,
    temperature: float,
    heat: float,
    max_nodes: int,
    max_links: int,
    rng: np.random.Generator,
) -> None:
    """Mutate in place. Each kind of change draws its own share of the parent's temperature."""
    weights = genes["weights"]
    first = role.inputs + role.outputs

    def present() -> np.ndarray:
        return np.asarray(weights[first:].any(axis=1) | weights[:, role.outputs :].any(axis=0))

    def some(choices: np.ndarray, most: int) -> np.ndarray:
        count = int(rng.random() * temperature * (most + 1) + rng.random())
        return rng.permutation(choices)[: min(count, most)]

    deviation = heat * temperature * rng.random()
    linked = weights != 0
    weights[linked] += rng.normal(0, deviation, np.count_nonzero(linked))
    for name in ("input_bias", "output_bias"):
        genes[name][:] += rng.normal(0, deviation, len(genes[name]))

    for unit in some(np.flatnonzero(present()), max_nodes):
        weights[first + unit] = weights[:, role.outputs + unit] = 0
    weights.flat[some(np.flatnonzero(weights), max_links)] = 0
    # New links start so weak that they change nothing yet. A weight of 0 would mean no link.
    for unit in some(np.flatnonzero(~present()), max_nodes):
        weights[rng.integers(first), role.outputs + unit] = rng.uniform(-1, 1)
        weights[first + unit, rng.integers(role.outputs)] = _FAINT
    in_use = np.append(np.ones(first, np.bool_), present())
    vacant = np.outer(in_use, in_use[role.inputs :]) & (weights == 0)
    weights.flat[some(np.flatnonzero(vacant), max_links)] = _FAINT
