"""One step of a controller as arithmetic, from which any format can be written."""

from __future__ import annotations

from collections.abc import Iterable

import attrs


@attrs.frozen(eq=False, repr=False)
class Signal:
    """A number that is worked out in each step. Arithmetic on signals records the steps."""

    operation: str
    operands: tuple[Signal, ...] = ()
    numbers: tuple[float, ...] = ()

    @staticmethod
    def of(value: Signal | float) -> Signal:
        return value if isinstance(value, Signal) else Signal("constant", (), (float(value),))

    @staticmethod
    def dot(terms: Iterable[tuple[Signal, float]]) -> Signal:
        """The sum of signals times their weights, from left to right."""
        signals, weights = list(zip(*terms, strict=True)) or ((Signal.of(0),), (0,))
        return Signal("dot", signals, tuple(map(float, weights)))

    def __add__(self, other: Signal | float) -> Signal:
        return Signal("+", (self, Signal.of(other)))

    def __sub__(self, other: Signal | float) -> Signal:
        return Signal("-", (self, Signal.of(other)))

    def __mul__(self, other: Signal | float) -> Signal:
        return Signal("*", (self, Signal.of(other)))

    def __truediv__(self, other: Signal | float) -> Signal:
        return Signal("/", (self, Signal.of(other)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Signal:
        return self * -1

    def __rsub__(self, other: float) -> Signal:
        return Signal.of(other) - self

    def __rtruediv__(self, other: float) -> Signal:
        return Signal.of(other) / self

    def clip(self, low: float, high: float) -> Signal:
        return Signal("clip", (self,), (float(low), float(high)))

    def step(self) -> Signal:
        """1 above 0, and else 0."""
        return Signal("step", (self,))

    def exp(self) -> Signal:
        """It stops growing at 700, short of overflow."""
        return Signal("exp", (self.clip(-1e308, 700),))

    def sin(self) -> Signal:
        return Signal("sin", (self,))

    def tanh(self) -> Signal:
        return Signal("tanh", (self,))

    def atan(self) -> Signal:
        return Signal("atan", (self,))


class Circuit:
    """What a genome's `wire` is handed: the inputs, and cells of memory that start at 0."""

    def __init__(self, inputs: int) -> None:
        self.inputs = [Signal("input", (), (index,)) for index in range(inputs)]
        self.memory: dict[Signal, Signal] = {}
        """Each cell, and what it holds in the next step."""

    def recall(self) -> Signal:
        """A new cell, as it was left by the step before."""
        cell = Signal("memory", (), (len(self.memory),))
        self.memory[cell] = cell
        return cell

    def store(self, cell: Signal, value: Signal) -> None:
        self.memory[cell] = value
