"""A program as one Python file that imports only `math`."""

from collections import Counter

from armsrace import Signal
from armsrace_export._program import Program

_LONGEST = 70  # characters of an expression. A longer one gets a line and a name.
_TERMS = 3  # of a sum on one line
_FILE = '''"""An evolved controller. For each game:

    state = initial_state()
    actions, state = act(observation, state)  # in each step
"""

import math

ABOUT = {about!r}
INPUTS, OUTPUTS = {inputs}, {outputs}
LABELS = {labels!r}


def initial_state():
    return [0.0] * {memory}


def act(observation, state):
    """The actions, each in [-1, 1], and the state for the next step."""
    x = [float(value) for value in observation]
    if len(x) != INPUTS:
        raise ValueError(f"an observation has {{INPUTS}} numbers, not {{len(x)}}")
{body}
    return [{actions}], [{state}]
'''


def as_python(program: Program) -> str:
    signals, lines = program.signals(), list[str]()
    uses = Counter(operand for signal in signals for operand in signal.operands)
    uses.update(2 * [*program.actions, *program.state])
    texts: dict[Signal, str] = {}
    for number, signal in enumerate(signals):
        name, operands = f"v{number}", [texts[each] for each in signal.operands]
        if signal.operation == "dot":
            terms = [
                f"{weight!r} * {each}"
                for weight, each in zip(signal.numbers, operands, strict=True)
            ]
            for start in range(0, len(terms), _TERMS):
                lines.append(
                    f"{name} = {' + '.join([name] * bool(start) + terms[start : start + _TERMS])}"
                )
            texts[signal] = name
            continue
        texts[signal] = _expression(signal, operands)
        if signal.operands and (uses[signal] > 1 or len(texts[signal]) > _LONGEST):
            lines.append(f"{name} = {texts[signal]}")
            texts[signal] = name
    return _FILE.format(
        about=program.about,
        inputs=program.inputs,
        outputs=len(program.actions),
        labels=list(map(str, program.labels)),
        memory=len(program.state),
        body="\n".join(f"    {line}" for line in lines),
        actions=", ".join(texts[each] for each in program.actions),
        state=", ".join(texts[each] for each in program.state),
    )


def _expression(signal: Signal, operands: list[str]) -> str:
    numbers = signal.numbers
    match signal.operation:
        case "constant":
            return repr(numbers[0])
        case "input":
            return f"x[{numbers[0]}]"
        case "memory":
            return f"state[{numbers[0]}]"
        case "+" | "-" | "*" | "/":
            return f"({operands[0]} {signal.operation} {operands[1]})"
        case "clip":
            return f"min(max({operands[0]}, {numbers[0]!r}), {numbers[1]!r})"
        case "step":
            return f"float({operands[0]} > 0)"
    return f"math.{signal.operation}({operands[0]})"
