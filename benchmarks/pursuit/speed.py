"""Contests a second on one core, side by side with a plain loop."""

import sys
import time
from pathlib import Path

import mujoco
from threadpoolctl import threadpool_limits

import armsrace
from armsrace_pursuit import Pursuit
from armsrace_pursuit._model import build_model
from benchmarks.pursuit.controllers import evolved_run, matches
from benchmarks.pursuit.plain_loop import BARRIER, RING, contest
from benchmarks.reporting import report

GENERATIONS, CONTESTS, ROUNDS = (2, 79), 192, 6


def main() -> bool:
    first = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("first_model.xml")))
    # The product's step varies, so the plain loop gets the longest throughout: its best case.
    tuned = build_model(2, 0.25, RING, BARRIER)
    rivals = {"first model at 2 ms": (first, 40), "tuned model at 1/4 s": (tuned, 2)}
    with evolved_run(__doc__) as run:
        batches = {generation: matches(run, generation, CONTESTS) for generation in GENERATIONS}

    held = []
    for generation, pairs in batches.items():
        armsrace.play(Pursuit(), pairs[:1])  # Imports and compilation are not the subject.
        ours, theirs = 0.0, dict.fromkeys(rivals, 0.0)
        for turn in range(ROUNDS):  # In turns, so that a busy moment slows everyone alike.
            start = time.perf_counter()
            armsrace.play(Pursuit(), pairs)
            ours += (time.perf_counter() - start) / ROUNDS
            for name, (model, _) in rivals.items():
                data, start = mujoco.MjData(model), time.perf_counter()
                for pursuer, evader in pairs[turn::ROUNDS]:
                    contest(model, data, pursuer.genes, evader.genes)
                theirs[name] += time.perf_counter() - start
        report(f"Generation {generation}: armsrace, contests/s", CONTESTS / ours)
        for name, (_, target) in rivals.items():
            report(f"  plain loop, {name}, contests/s", CONTESTS / theirs[name])
            ratio = theirs[name] / ours
            held.append(report("    armsrace is faster by", ratio, f">= {target}", ratio >= target))
    return all(held)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(not main())
