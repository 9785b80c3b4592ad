"""Evaluating networks: equation 1 of Hornby & Mirtich (1999), compiled."""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from armsrace import Floats, GeneBatch, Ints, Policy, Role, kernel

_SIN, _ATAN, _EXP, _SIGMOID = range(1, 5)
_LARGEST_EXPONENT = 700.0  # Beyond it exp overflows, and 0 * inf is not a number.


def make_policy(role: Role, genes: GeneBatch, drivers: Ints, bound: float) -> Policy:
    arrays = genes.arrays
    weights = np.ascontiguousarray(arrays["weights"].transpose(0, 2, 1), np.float64)
    _, units, sources = weights.shape
    if sources != role.inputs + units or units < role.outputs:
        raise ValueError(f"weights of shape {(sources, units)} do not fit {role}")
    names = ("input_bias", "output_bias", "time_constant", "function", "stepping")
    properties = np.stack([arrays[name] for name in names], axis=-1, dtype=np.float64)
    activations = np.zeros((len(drivers), sources))
    outputs = role.outputs

    def act(observations: Floats, rows: Ints) -> Floats:
        actions = np.empty((len(rows), outputs))
        _update(weights, properties, bound, drivers, activations, observations, rows, actions)
        return actions

    return act


@kernel(numba.njit, error_model="numpy")
def _update(
    weights: Floats,
    properties: Floats,
    bound: float,
    drivers: Ints,
    activations: Floats,
    observations: NDArray[Any],
    rows: Ints,
    actions: Floats,
) -> None:
    _, units, sources = weights.shape
    inputs = sources - units
    sums = np.empty(units)
    for k in range(len(rows)):
        row = rows[k]
        if not 0 <= row < len(drivers):
            raise IndexError("a row is out of range")
        net = drivers[row]
        for j in range(inputs):
            activations[row, j] = observations[k, j]
        for i in range(units):
            total = 0.0
            for j in range(sources):
                total += weights[net, i, j] * activations[row, j]
            sums[i] = total
        finite = True
        for i in range(units):
            tau = properties[net, i, 2]
            value = _apply(properties[net, i, 3], sums[i] + properties[net, i, 0])
            value = tau * activations[row, inputs + i] + (1 - tau) * (value + properties[net, i, 1])
            finite &= math.isfinite(value + sums[i])
            stepped = 1.0 if value > 0 else 0.0
            bounded = min(max(value, -bound), bound)
            activations[row, inputs + i] = stepped if properties[net, i, 4] else bounded
        for i in range(actions.shape[1]):
            clipped = min(max(activations[row, inputs + i], -1.0), 1.0)
            actions[k, i] = clipped if finite else np.nan


@kernel(numba.njit, error_model="numpy")
def _apply(function: float, x: float) -> float:
    if function == _SIN:
        return math.sin(x)
    if function == _ATAN:
        return math.atan(x) * (2 / math.pi)
    if function == _EXP:
        return math.exp(min(x, _LARGEST_EXPONENT))
    if function == _SIGMOID:
        return 1 / (1 + math.exp(min(-x, _LARGEST_EXPONENT)))
    return x
