"""The PettingZoo adapter, beside a bare loop that feeds one environment the same actions."""

import sys
from typing import Any
from unittest import mock

import numpy as np

import armsrace
from armsrace_pettingzoo import PettingZoo, _environments, _episodes
from benchmarks.reporting import report
from benchmarks.timing import in_turns

MATCHES = 256


def overhead(name: str) -> bool:
    world, rng = PettingZoo(name), np.random.default_rng(0)
    genome = armsrace.load("tag/quick").evolving["chaser"].genome
    batches = [genome.create(role, MATCHES, rng) for role in world.seats]
    seeds = np.arange(MATCHES, dtype=np.uint64)

    def adapter(_: int) -> None:
        drivers = [np.arange(MATCHES).repeat(copies) for copies in world.copies]
        world.play(list(map(genome.policy, world.seats, batches, drivers)), seeds, None)

    scripts: dict[int, list[Any]] = {}
    in_turn = _episodes._in_turns

    def noted(environment: Any, seed: int, *rest: Any) -> Any:
        spy = mock.Mock(wraps=environment)
        yield from in_turn(spy, seed, *rest)
        scripts[seed] = [call.args[0] for call in spy.step.call_args_list]

    with mock.patch.object(_episodes, "_in_turns", noted):
        adapter(0)
    environment = _environments.make(name, "{}")

    def bare(_: int) -> None:
        for seed, actions in scripts.items():
            environment.reset(seed=seed)
            for _, action in zip(environment.agent_iter(), actions, strict=True):
                environment.last()
                environment.step(action)

    ours, own = in_turns(adapter, bare, seeds=15)
    report(f"{name}: the bare loop, us a turn", 1e6 * own / sum(map(len, scripts.values())))
    extra = 100 * (ours / own - 1)
    return report("  the adapter and its networks add, %", extra, "<= 20", extra <= 20)


if __name__ == "__main__":
    sys.exit(not all([overhead("pettingzoo.classic.tictactoe_v3"), overhead("mpe2.simple_tag_v3")]))
