"""XOR and the double pole on one core, side by side with neat-python, which stores nothing."""

import sys
from typing import Any

import neat

from benchmarks.neat import plain_cart, rival
from benchmarks.reporting import report
from benchmarks.timing import in_turns, run_once, scratch_run

CASES = (((0.0, 0.0), 0.0), ((0.0, 1.0), 1.0), ((1.0, 0.0), 1.0), ((1.0, 1.0), 0.0))
STEPS = 100_000


def score_xor(genomes: list[tuple[int, Any]], config: neat.Config) -> None:
    for _, genome in genomes:
        activate = neat.nn.FeedForwardNetwork.create(genome, config).activate
        genome.fitness = (4 - sum(abs(activate(case)[0] - answer) for case, answer in CASES)) ** 2


def xor(size: int, generations: int, target: int) -> bool:
    settings = {"size": size, "generations": generations}
    ours, theirs = in_turns(
        lambda seed: run_once("classics/xor", settings | {"seed": seed}),
        lambda seed: rival.population(2, 1, size, seed).run(score_xor, generations),
        seeds=5,
    )
    return compare(f"XOR, {size} members, ms a generation", ours, theirs, 1e3 / generations, target)


def double_pole(members: int, generations: int, target: int) -> bool:
    """Copies of one champion, so that every member lasts every step."""
    with scratch_run("classics/double-pole", {"stop.win": True, "generations": 200}) as solved:
        [champion] = solved.champions("balancer")
        activate = rival.network(champion.genes, 6, 1).activate
        settings = {"roles.balancer.fixed": [solved.path] * members, "generations": generations}

        def balance(_: int) -> None:
            with scratch_run("classics/double-pole", settings) as run:
                assert run.games().scores.sum() == members * STEPS

        def balance_one(_: int) -> None:  # It plays members one after another.
            assert plain_cart.balance(activate, STEPS) == STEPS

        ours, theirs = in_turns(balance, balance_one, seeds=7)
    what = f"Double pole, {members} balancing, us a step of one"
    return compare(what, ours / members / generations, theirs, 1e6 / STEPS, target)


def compare(what: str, ours: float, theirs: float, scale: float, target: int) -> bool:
    report(f"{what}: armsrace", ours * scale)
    report("  neat-python", theirs * scale)
    return report("  armsrace is faster by", theirs / ours, f">= {target}", theirs / ours >= target)


if __name__ == "__main__":
    run_once("classics/xor", {"generations": 2})  # Imports and compilation are not the subject.
    held = [xor(150, 100, 2), xor(5000, 20, 5), double_pole(150, 1, 20), double_pole(1, 5, 4)]
    sys.exit(not all(held))
