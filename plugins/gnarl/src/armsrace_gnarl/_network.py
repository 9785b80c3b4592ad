"""Evaluating networks: equation 1 of Hornby & Mirtich (1999), compiled.

A mispredicted branch costs more than a unit does, so the kernel has none that depends on a gene:
it sorts the units of several rows into a queue for each function instead.
"""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from armsrace import Floats, GeneBatch, Ints, Policy, Role, kernel

compiled, inlined = kernel(numba.njit), kernel(numba.njit, inline="always")

_SIN, _ATAN, _EXP, _SIGMOID = range(1, 5)
_LARGEST_EXPONENT = 700.0  # Beyond it exp overflows, and 0 * inf is not a number.
_GROUP = 16  # Rows that share the queues: enough to fill them, few enough to stay in cache.

# A network is one matrix, with a column for each unit: these rows, and then the weights.
_VECTORS = ("input_bias", "output_bias", "time_constant", "stepping")
_INPUT_BIAS, _OUTPUT_BIAS, _TIME_CONSTANT, _STEPPING, _WEIGHTS = range(5)


def make_policy(role: Role, genes: GeneBatch, drivers: Ints, bound: float) -> Policy:
    count, sources, size = genes.arrays["weights"].shape
    if sources != role.inputs + size or size < role.outputs:
        raise ValueError(f"weights of shape {(sources, size)} do not fit {role}")
    functions = genes.arrays["function"].astype(np.uint8)
    if functions.shape != (count, size) or functions.max() > _SIGMOID:
        raise ValueError(f"each of {size} units needs a function from 0 to {_SIGMOID}")
    padding = np.zeros((count, -sources % 4, size))  # _weigh takes four sources at a time.
    vectors = [genes.arrays[name][:, None] for name in _VECTORS]
    networks = np.concatenate([*vectors, genes.arrays["weights"], padding], axis=1)
    states = np.zeros((len(drivers), networks.shape[1] - _WEIGHTS))
    queues = np.empty((_SIGMOID + 1, _GROUP * size), np.uint32)
    scratch = (np.empty(_GROUP * size), queues, np.empty(len(queues), np.uint32))
    outputs = role.outputs

    def act(observations: Floats, rows: Ints) -> Floats:
        actions = np.empty((len(rows), outputs))
        _update(networks, functions, bound, drivers, states, scratch, observations, rows, actions)
        return actions

    return act


@compiled
def _update(
    networks: Floats,
    functions: NDArray[np.uint8],
    bound: float,
    drivers: Ints,
    states: Floats,
    scratch: tuple[Floats, NDArray[Any], NDArray[Any]],
    observations: Floats,
    rows: Ints,
    actions: Floats,
) -> None:
    size, inputs = networks.shape[2], observations.shape[1]
    values, queues, lengths = scratch
    if observations.shape[0] != len(rows) or not 0 <= states.shape[1] - size - inputs < 4:
        raise ValueError("the observations do not fit the networks")
    for start in range(0, len(rows), _GROUP):
        group = rows[start : start + _GROUP]
        lengths[:] = 0
        for k, row in enumerate(group):
            if not 0 <= row < len(drivers):
                raise IndexError("a row is out of range")
            state, observation = states[row], observations[start + k]
            for j in range(inputs):
                state[j] = observation[j]
            _weigh(networks[drivers[row]], state, values[k * size :])
            for i, function in enumerate(functions[drivers[row]]):
                queues[function, lengths[function]] = k * size + i
                lengths[function] += 1
        _apply_functions(values, queues, lengths)
        for k, row in enumerate(group):
            state, action = states[row, inputs:], actions[start + k]
            finite = _activate(networks[drivers[row]], values[k * size :], state, bound)
            for i in range(len(action)):
                action[i] = min(max(state[i], -1.0), 1.0) if finite else np.nan


@inlined
def _weigh(network: Floats, state: Floats, sums: Floats) -> None:
    for i in range(network.shape[1]):
        sums[i] = network[_INPUT_BIAS, i]
    for block in range(len(state) // 4):
        x, w = state[4 * block :], network[_WEIGHTS + 4 * block :]
        x0, x1, x2, x3 = x[0], x[1], x[2], x[3]
        for i in range(network.shape[1]):
            sums[i] += (w[0, i] * x0 + w[1, i] * x1) + (w[2, i] * x2 + w[3, i] * x3)


@inlined
def _apply_functions(values: Floats, queues: NDArray[Any], lengths: NDArray[Any]) -> None:
    for i in queues[_SIN, : lengths[_SIN]]:
        values[i] = math.sin(values[i])
    for i in queues[_ATAN, : lengths[_ATAN]]:
        values[i] = math.atan(values[i]) * (2 / math.pi)
    for i in queues[_EXP, : lengths[_EXP]]:
        values[i] = math.exp(min(float(values[i]), _LARGEST_EXPONENT))
    for i in queues[_SIGMOID, : lengths[_SIGMOID]]:
        values[i] = 1 / (1 + math.exp(min(-float(values[i]), _LARGEST_EXPONENT)))


@inlined
def _activate(network: Floats, values: Floats, state: Floats, bound: float) -> bool:
    """Give the units their new activations, and say whether all were finite."""
    finite = True
    for i in range(network.shape[1]):
        tau, stepping = network[_TIME_CONSTANT, i], network[_STEPPING, i]
        value = tau * state[i] + (1 - tau) * (values[i] + network[_OUTPUT_BIAS, i])
        finite &= abs(value) < math.inf
        state[i] = stepping * (value > 0) + (1 - stepping) * min(max(value, -bound), bound)
    return finite
