"""How far exported champions are from the originals, on the observations of whole games."""

import runpy
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs
import numpy as np
import onnxruntime

import armsrace
from armsrace import Floats, GeneBatch, Genome, Ints, Policy, Role, Run
from armsrace_export import export
from benchmarks.reporting import report
from benchmarks.timing import scratch_run


@attrs.frozen(eq=False)
class Recorder:
    """A genome whose players keep what they see and do, by row."""

    genome: Genome
    games: dict[int, list[tuple[Floats, Floats]]] = attrs.field(factory=lambda: defaultdict(list))

    def policy(self, role: Role, genes: GeneBatch, drivers: Ints) -> Policy:
        policy = self.genome.policy(role, genes, drivers)

        def act(observations: Floats, rows: Ints) -> Floats:
            actions = policy(observations, rows)
            for row, seen, done in zip(rows.tolist(), observations, actions, strict=True):
                self.games[row].append((seen.copy(), done.clip(-1, 1)))
            return actions

        return act


def errors(run: Run, seat: int, generation: int, population: int = 0) -> tuple[float, float, float]:
    """The largest of the Python file, the ONNX model and the callable, against every opponent."""
    world, role = run.experiment.world, run.experiment.world.seats[seat].name
    champion, which = run.champion(role, generation, population), (role, generation, population)
    recorder = Recorder(champion.genome)
    rivals = [each for g in (0, -1) for each in run.champions(world.seats[1 - seat].name, g)]
    matches = [
        [attrs.evolve(champion, genome=recorder), rival][:: 1 - 2 * seat] for rival in rivals
    ]
    armsrace.play(world, matches)
    with tempfile.TemporaryDirectory() as folder:
        options = dict(zip(("role", "generation", "population"), which, strict=True))
        module = runpy.run_path(str(export(run, Path(folder, "player.py"), **options)))
        threads = onnxruntime.SessionOptions()
        threads.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(
            export(run, Path(folder, "player.onnx"), **options), threads
        )
    found = []
    for game in recorder.games.values():
        controller, state = run.controller(*which), module["initial_state"]()
        memory = [np.array([state])] if state else []
        for seen, done in game:
            actions, state = module["act"](seen, state)
            given = dict(zip(("observation", "state"), [seen[None], *memory], strict=False))
            [modelled], *memory = session.run(None, given)
            found.append(abs(np.array([actions, modelled, controller(seen)]) - done).max(axis=1))
    return tuple(np.max(found, axis=0))


def check(experiment: str, settings: Mapping[str, object], generations: Sequence[int]) -> bool:
    with scratch_run(experiment, settings, workers=None) as run:
        populations = range(len(run.champions(run.experiment.world.seats[0].name)))
        found = np.array(
            [errors(run, s, g, p) for s in (0, 1) for g in generations for p in populations]
        )
    python, model, function = found.max(axis=0)
    print(f"{experiment} {settings}, {len(found)} champions: ONNX within {model:.1e}")
    return report(
        "  Python file and callable, in 1e-12",
        1e12 * max(python, function),
        "< 1000",
        max(python, function) < 1e-9,
    )


if __name__ == "__main__":
    recurrent = {"use": "neat", "recurrent": True, "add_node": 0.2}
    held = [
        check("tag/quick", {}, range(0, 30, 3)),
        check("frisbee/d1", {}, range(0, 50, 5)),
        check("pursuit/diffuse", {"generations": 6}, range(6)),
        check(
            "pursuit/diffuse", {"generations": 12, "populations": 1, "genome": recurrent}, range(12)
        ),
    ]
    sys.exit(not all(held))
