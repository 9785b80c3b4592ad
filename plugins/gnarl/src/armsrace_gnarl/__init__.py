"""GNARL recurrent networks."""

from collections.abc import Mapping

from armsrace import Genome, hookimpl
from armsrace_gnarl._genome import FUNCTIONS, Gnarl

__all__ = ["FUNCTIONS", "Gnarl"]


@hookimpl
def armsrace_genomes() -> Mapping[str, type[Genome]]:
    return {"gnarl": Gnarl}
