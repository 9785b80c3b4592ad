"""Evaluating networks, compiled.

Each network becomes a program: its enabled links, in an order in which a node follows those that
feed it. A signal thus crosses the whole network in one step, and a link that closes a loop reads
the value of the step before. Nodes that do not lead to an output are left out.
"""

import itertools
import math
import typing
from collections.abc import Callable

import numba
import numpy as np

from armsrace import Circuit, Floats, Ints, Policy, Role, Signal, kernel
from armsrace_neat._genome import Activation, Neat
from armsrace_neat._links import BIAS, Links

_SIGMOID, _RELU, _GAUSSIAN, _TANH, _SINE = range(5)  # The first three range from 0 up.
_LARGEST_RELU = 1e6  # A loop of them would otherwise overflow.

# Each link of a program reads a slot of the state. The last link into a node also writes one.
_READ, _WRITE, _WEIGHT = range(3)
_END = -1


def make_policy(genome: Neat, role: Role, links: Links, drivers: Ints) -> Policy:
    count, width = links.weight.shape
    programs, inputs, outputs = np.zeros((count, width + 2, 3)), role.inputs, role.outputs
    states = np.zeros((len(drivers), _assemble(links, inputs, outputs, programs)))
    states[:, BIAS] = 1
    # Each argument slows the call, so the settings ride in the programs' last line.
    function = typing.get_args(Activation).index(genome.activation)
    programs[:, -1] = function, genome.slope, genome.unit_inputs

    def act(observations: Floats, rows: Ints) -> Floats:
        actions = np.empty((len(rows), outputs))
        _run(programs, drivers, states, observations, rows, actions)
        return actions

    return act


def wire(genome: Neat, role: Role, links: Links, circuit: Circuit) -> list[Signal]:
    """One network's program, run on signals."""
    programs = np.zeros((1, links.weight.shape[1] + 2, 3))
    _assemble(links, role.inputs, role.outputs, programs)
    inputs = [(each + 1) / 2 if genome.unit_inputs else each for each in circuit.inputs]
    slots = dict(enumerate([Signal.of(1), *inputs]))
    remembered, terms = {}, []
    for read, write, weight in itertools.takewhile(
        lambda line: line[0] != _END, programs[0].tolist()
    ):
        if read not in slots:
            slots[read] = remembered[read] = circuit.recall()
        terms.append((slots[read], weight))
        if write:
            slots[write], terms = (
                _SIGNAL_FUNCTIONS[genome.activation](Signal.dot(terms), genome.slope),
                [],
            )
    for slot, cell in remembered.items():
        circuit.store(cell, slots[slot])
    outputs = [slots[1 + role.inputs + i] for i in range(role.outputs)]
    return outputs if genome.activation in ("tanh", "sine") else [2 * each - 1 for each in outputs]


_SIGNAL_FUNCTIONS: dict[str, Callable[[Signal, float], Signal]] = {
    "sigmoid": lambda x, slope: 1 / (1 + (-slope * x).exp()),
    "relu": lambda x, _: x.clip(0, _LARGEST_RELU),
    "gaussian": lambda x, _: (-x * x).exp(),
    "tanh": lambda x, _: x.tanh(),
    "sine": lambda x, _: x.sin(),
}


@kernel(numba.njit, allocates=True)
def _assemble(links: Links, inputs: int, outputs: int, programs: Floats) -> int:
    """Write each network's program, and give the number of slots that the largest needs."""
    width = links.weight.shape[1]
    names, starts = np.empty(width, np.int64), np.empty(width + 1, np.int64)
    feeders, cursors = np.empty(width, np.int64), np.empty(width, np.int64)
    path, most_nodes = np.empty(width, np.int64), 0
    for row in range(len(links.length)):
        nodes = _index_nodes(links, row, inputs, names, starts, feeders)
        if nodes < outputs or names[0] != inputs + 1 or names[outputs - 1] != inputs + outputs:
            raise ValueError("the genes are for other numbers of inputs and outputs")
        most_nodes = max(most_nodes, nodes)
        enabled, program, written = links.enabled[row], programs[row], 0
        cursors[:nodes] = -1  # The next link to follow into each node, once it has been reached.
        for output in range(outputs):
            if cursors[output] >= 0:
                continue
            depth, path[0], cursors[output] = 0, output, starts[output]
            while depth >= 0:
                node = path[depth]
                link = cursors[node]
                if link < starts[node + 1]:
                    cursors[node] += 1
                    feeder = feeders[link] - inputs - 1
                    if enabled[link] and feeder >= 0 and cursors[feeder] < 0:
                        depth += 1
                        path[depth], cursors[feeder] = feeder, starts[feeder]
                    continue
                first = written
                for link in range(starts[node], starts[node + 1]):
                    if enabled[link]:
                        program[written, _READ] = feeders[link]
                        program[written, _WEIGHT] = links.weight[row, link]
                        written += 1
                written = max(written, first + 1)  # With no link, it reads the bias times 0.
                program[written - 1, _WRITE] = inputs + 1 + node
                depth -= 1
        program[written, _READ] = _END
    return 1 + inputs + most_nodes


@kernel(numba.njit, allocates=True)
def _index_nodes(
    links: Links, row: int, inputs: int, names: Ints, starts: Ints, feeders: Ints
) -> int:
    """Count the nodes past the inputs, and find their names, first links, and sources' slots."""
    nodes = 0
    for link in range(links.length[row]):
        if nodes == 0 or links.target[row, link] != names[nodes - 1]:
            names[nodes], starts[nodes] = links.target[row, link], link
            nodes += 1
    starts[nodes] = links.length[row]
    for link in range(links.length[row]):
        feeders[link] = source = links.source[row, link]
        if not 0 <= source <= inputs:
            node = np.searchsorted(names[:nodes], source)
            if node == nodes or names[node] != source:
                raise ValueError("a link comes from a node that does not exist")
            feeders[link] = inputs + 1 + node
    return nodes


@kernel(numba.njit)
def _run(
    programs: Floats,
    drivers: Ints,
    states: Floats,
    observations: Floats,
    rows: Ints,
    actions: Floats,
) -> None:
    inputs, outputs = observations.shape[1], actions.shape[1]
    if observations.shape[0] != len(rows) or 1 + inputs + outputs > states.shape[1]:
        raise ValueError("the observations do not fit the networks")
    for k, row in enumerate(rows):
        if not 0 <= row < len(drivers):
            raise IndexError("a row is out of range")
        state, program = states[row], programs[drivers[row]]
        function, slope, unit_inputs = int(program[-1, 0]), program[-1, 1], program[-1, 2]
        for i in range(inputs):
            state[1 + i] = (observations[k, i] + 1) / 2 if unit_inputs else observations[k, i]
        link, total = 0, 0.0
        while program[link, _READ] != _END:
            total += program[link, _WEIGHT] * state[int(program[link, _READ])]
            if program[link, _WRITE]:
                state[int(program[link, _WRITE])] = _activate(function, slope, total)
                total = 0.0
            link += 1
        for i in range(outputs):
            value = state[1 + inputs + i]
            actions[k, i] = value if function >= _TANH else 2 * np.minimum(value, 1.0) - 1


@kernel(numba.njit, inline="always")
def _activate(function: int, slope: float, x: float) -> float:
    if function == _SIGMOID:
        return 1 / (1 + math.exp(-slope * x))
    if function == _RELU:
        return 0.0 if x < 0 else _LARGEST_RELU if x > _LARGEST_RELU else x
    if function == _GAUSSIAN:
        return math.exp(-x * x)
    return math.tanh(x) if function == _TANH else math.sin(x)
