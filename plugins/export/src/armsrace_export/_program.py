"""One step of a champion, ready to be written out."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

import attrs

from armsrace import Signal


@attrs.frozen
class Program:
    about: str
    labels: Sequence[str]
    """Of the inputs and then the outputs, if the world names them."""
    inputs: int
    actions: Sequence[Signal]
    state: Sequence[Signal]
    """For the next step."""

    def signals(self) -> list[Signal]:
        """All that the results depend on, each after its operands."""
        operands, waiting = {}, [*self.actions, *self.state]
        while waiting:
            if (signal := waiting.pop()) not in operands:
                operands[signal] = signal.operands
                waiting += signal.operands
        return list(TopologicalSorter(operands).static_order())
