"""Controllers for the benchmarks."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

import armsrace
from armsrace import Evolved, Run
from armsrace_gnarl import Gnarl
from armsrace_pursuit import Pursuit


@contextmanager
def evolved_run(description: str | None) -> Iterator[Run]:
    """The run that the command line names, or else a new one."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "run", nargs="?", help="a full pursuit run with keep=all. Default: a new one"
    )
    if path := parser.parse_args().run:
        yield Run(path)
        return
    with tempfile.TemporaryDirectory() as folder:
        yield armsrace.run("pursuit/diffuse", {"keep": "all"}, out=folder)


def members(run: Run, role: str, generation: int) -> list[Evolved]:
    return [member for population in run.members(role, generation) for member in population]


def matches(run: Run, generation: int, count: int) -> list[tuple[Evolved, Evolved]]:
    """Distinct pairs from one generation, drawn at random."""
    pursuers, evaders = members(run, "pursuer", generation), members(run, "evader", generation)
    pairs = np.random.default_rng(generation).choice(len(pursuers) * len(evaders), count, False)
    return [(pursuers[pair // len(evaders)], evaders[pair % len(evaders)]) for pair in pairs]


def novices(count: int) -> list[tuple[Evolved, ...]]:
    """Pairs of random networks."""
    genome, rng = Gnarl(), np.random.default_rng(0)
    sides = [
        [Evolved(role.name, genome, genes) for genes in genome.create(role, count, rng)]
        for role in Pursuit.seats
    ]
    return list(zip(*sides, strict=True))
