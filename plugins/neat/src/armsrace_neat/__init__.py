"""NEAT: networks that grow, and niches that protect them."""

from collections.abc import Mapping

from armsrace import Genome, Selection, hookimpl
from armsrace_neat._genome import Neat
from armsrace_neat._niches import Niches

__all__ = ["Neat", "Niches"]


@hookimpl
def armsrace_genomes() -> Mapping[str, type[Genome]]:
    return {"neat": Neat}


@hookimpl
def armsrace_selections() -> Mapping[str, type[Selection]]:
    return {"niches": Niches}
