"""From a run to a file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from armsrace import Circuit, Floats, InputError, PluginError, Registry, Run, drafted
from armsrace_export._program import Program
from armsrace_export._python import as_python


def export(
    run: Run | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    role: str | None = None,
    generation: int = -1,
    population: int = 0,
    registry: Registry | None = None,
) -> Path:
    """Write a champion to `out`, whose ending chooses the format."""
    stored, path = (
        run if isinstance(run, Run) else Run(run, registry=registry),
        Path(out).expanduser(),
    )
    if path.suffix.lower() not in (".py", ".onnx"):
        raise InputError(f"out: must end in .py or .onnx, not {out}")
    plans, world = stored.experiment.evolving, stored.experiment.world
    if role is None and len(plans) != 1:
        raise InputError(f"role: name one of those that evolved: {', '.join(plans) or 'none did'}")
    champion = stored.champion(role or next(iter(plans)), generation, population)
    seat = plans[champion.role].role
    if not (wire := getattr(champion.genome, "wire", None)):
        raise InputError(
            f"the genome {type(champion.genome).__name__} has no `wire` method, so it cannot be "
            "exported. In Python, Run.controller gives any champion as a function."
        )
    circuit = Circuit(seat.inputs)
    try:
        actions = [each.clip(-1, 1) for each in wire(seat, champion.genes, circuit)]
    except Exception as error:
        raise PluginError(f"{type(champion.genome).__name__}.wire failed: {error!r}") from error
    about = (
        f"The {seat.name} of generation {generation % stored.played} of {stored.name}, "
        f"with seed {stored.settings['seed']}, exported by armsrace."
    )
    labels = list(named(seat)) if (named := getattr(world, "labels", None)) else []
    program = Program(about, labels, seat.inputs, actions, list(circuit.memory.values()))
    source = as_python(program)
    _require_faithful(source, stored.controller(champion.role, generation, population))
    if path.suffix.lower() == ".py":
        content = source.encode()
    else:
        from armsrace_export._onnx import as_onnx  # onnx is slow to import.

        content = as_onnx(program)
    with drafted(path) as draft:
        draft.write_bytes(content)
    return path


def _require_faithful(source: str, original: Callable[[Floats], Floats]) -> None:
    """A genome's `wire` repeats what its policy does, and may have got it wrong."""
    module: dict[str, Any] = {}
    exec(source, module)
    state = module["initial_state"]()
    for observation in np.random.default_rng(0).uniform(-1, 1, (5, module["INPUTS"])):
        actions, state = module["act"](observation, state)
        if not np.allclose(actions, expected := original(observation), atol=1e-6):
            raise PluginError(f"the genome's `wire` gives {actions} where it plays {expected}")
