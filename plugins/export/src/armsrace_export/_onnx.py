"""A program as an ONNX model in double precision, with a row for each game."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from armsrace import Signal
from armsrace_export._program import Program

_OPSET, _IR_VERSION = 17, 8  # Old enough for most runtimes.
_OPERATORS = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    "exp": "Exp",
    "sin": "Sin",
    "tanh": "Tanh",
}


def as_onnx(program: Program) -> bytes:
    graph = _Graph()
    for signal in program.signals():
        graph.columns[signal] = graph.column(signal)
    inputs, outputs = {"observation": program.inputs}, {"actions": program.actions}
    if program.state:
        inputs["state"], outputs["next_state"] = len(program.state), program.state
    for name, signals in outputs.items():
        graph.nodes.append(helper.make_node("Identity", [graph.joined(signals)], [name]))

    def described(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["games", width])

    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "controller",
            [described(name, width) for name, width in inputs.items()],
            [described(name, len(signals)) for name, signals in outputs.items()],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="armsrace",
        doc_string=program.about,
    )
    onnx.checker.check_model(model)
    return bytes(model.SerializeToString())


class _Graph:
    """Each signal is a column."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.columns: dict[Signal, str] = {}
        self._joined: dict[tuple[Signal, ...], str] = {}
        games = self.node("Shape", "observation", end=1)
        shape = self.node("Concat", games, self.constant([1], np.int64), axis=0)
        self._zeros = self.node(
            "ConstantOfShape", shape, value=numpy_helper.from_array(np.zeros(1))
        )

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, list(inputs), [name], **attributes))
        return name

    def constant(self, value: ArrayLike, kind: type = np.float64) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(value, kind), name))
        return name

    def joined(self, signals: Sequence[Signal]) -> str:
        if (key := tuple(signals)) not in self._joined:
            self._joined[key] = self.node("Concat", *map(self.columns.__getitem__, key), axis=1)
        return self._joined[key]

    def column(self, signal: Signal) -> str:
        operands, numbers = [self.columns[each] for each in signal.operands], signal.numbers
        match signal.operation:
            case "constant":
                return self.node("Add", self._zeros, self.constant(numbers[0]))
            case "input" | "memory":
                source = "observation" if signal.operation == "input" else "state"
                return self.node("Gather", source, self.constant(numbers, np.int64), axis=1)
            case "dot":
                return self.node(
                    "MatMul", self.joined(signal.operands), self.constant(np.c_[list(numbers)])
                )
            case "clip":
                return self.node("Clip", operands[0], *map(self.constant, numbers))
            case "step":
                above = self.node("Greater", operands[0], self._zeros)
                return self.node("Cast", above, to=TensorProto.DOUBLE)
            case "atan":
                return self._atan(operands[0])
        return self.node(_OPERATORS[signal.operation], *operands)

    def _atan(self, x: str) -> str:
        """onnxruntime has it in single precision only. One step of Newton's method mends that."""
        node = self.node
        y = node("Cast", node("Atan", node("Cast", x, to=TensorProto.FLOAT)), to=TensorProto.DOUBLE)
        sin, cos = node("Sin", y), node("Sin", node("Add", y, self.constant(math.pi / 2)))
        miss, slope = node("Sub", sin, node("Mul", x, cos)), node("Add", cos, node("Mul", x, sin))
        return node("Sub", y, node("Div", miss, slope))
