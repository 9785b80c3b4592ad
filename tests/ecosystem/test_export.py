import runpy
import subprocess
import sys
from unittest import mock

import numpy as np
import onnxruntime
import pytest

import armsrace
import toys
from armsrace_export import export
from benchmarks.ecosystem.exports import errors

GROWING = {"use": "neat", "add_node": 0.5, "add_link": 1, "spread": 0.7}


@pytest.mark.parametrize(
    "genome",
    [
        "mlp",
        "gnarl",
        GROWING | {"unit_inputs": True, "hidden": 1},
        *(
            GROWING | {"recurrent": True, "activation": name}
            for name in ("sigmoid", "relu", "gaussian", "tanh", "sine")
        ),
    ],
    ids=str,
)
def test_exports_match_the_original_over_whole_games(genome):
    run = toys.run({"genome": genome, "generations": 8, "selection.elites": 0})
    for seat in (0, 1):
        python, model, function = errors(run, seat, -1, population=1)
        assert function == 0
        assert python < 1e-9
        assert model < 1e-6


def test_the_python_file_needs_nothing(cli):
    run = toys.run({"generations": 2}, "frisbee/b4")
    assert cli("export", run.path, "--out", "guard.py").exit_code == 0
    script = "import guard; print(*guard.act([0, 0.5, 0, -1], guard.initial_state())[0])"
    printed = subprocess.check_output([sys.executable, "-S", "-c", script]).split()
    assert list(map(float, printed)) == pytest.approx(run.controller("defender")([0, 0.5, 0, -1]))
    with pytest.raises(ValueError, match="4 numbers, not 1"):
        runpy.run_path("guard.py")["act"]([0], [])


def test_the_model_takes_a_batch_and_gives_its_state():
    model = export(toys.run({"genome": "gnarl"}), "m.onnx", role="runner")
    session, rng = onnxruntime.InferenceSession(model), np.random.default_rng(0)
    given = {"observation": rng.random((3, 4)), "state": rng.random((3, 12))}
    actions, state = session.run(["actions", "next_state"], given)
    last = session.run(None, {name: each[2:] for name, each in given.items()})
    assert (actions.shape, state.shape) == ((3, 2), (3, 12))
    assert state[2:] == pytest.approx(last[1])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "chaser, runner"),
        (["--role", "judge"], "no role 'judge'"),
        (["--role", "runner", "--population", 2], "no population 2"),
        (["--role", "runner", "--out", "x.json"], ".py or .onnx"),
        (["--role", "chaser"], "no `wire` method"),
    ],
)
def test_bad_input_exits_2(cli, words, message):
    run = toys.run({"roles.chaser.genome": "toys:Growing"})
    result = cli("export", run.path, "--out", "x.py", *words)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_wrong_wire_is_not_exported():
    run = toys.run()
    with (
        mock.patch("armsrace.Signal.tanh", lambda signal: signal),
        pytest.raises(armsrace.PluginError, match="where it plays"),
    ):
        export(run, "x.py", role="runner")
