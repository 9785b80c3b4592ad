"""Equation 1 on signals, for export.

It adds in the same order as the kernel, since a chaotic network would magnify any other rounding.
"""

import math
from collections.abc import Callable

from armsrace import Circuit, Genes, Role, Signal

_FUNCTIONS: tuple[Callable[[Signal], Signal], ...] = (
    lambda x: x,
    Signal.sin,
    lambda x: x.atan() * (2 / math.pi),
    Signal.exp,
    lambda x: 1 / (1 + (-x).exp()),
)


def wire(role: Role, genes: Genes, bound: float, circuit: Circuit) -> list[Signal]:
    before = [circuit.recall() for _ in genes["function"]]
    sources, after = [*circuit.inputs, *before], []
    for i, old in enumerate(before):
        terms = list(zip(sources, genes["weights"][:, i].tolist(), strict=True))
        total = Signal.of(genes["input_bias"][i])
        for start in range(0, len(terms), 4):
            halves = [[term for term in terms[k : k + 2] if term[1]] for k in (start, start + 2)]
            if sums := [Signal.dot(half) for half in halves if half]:
                total += sum(sums[1:], sums[0])
        tau, value = float(genes["time_constant"][i]), _FUNCTIONS[genes["function"][i]](total)
        value = tau * old + (1 - tau) * (value + genes["output_bias"][i])
        after.append(value.step() if genes["stepping"][i] else value.clip(-bound, bound))
        circuit.store(old, after[-1])
    return after[: role.outputs]
