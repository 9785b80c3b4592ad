"""Selection methods, and the fitnesses that they go by."""

from collections.abc import Mapping

from armsrace import Fitness, Selection, hookimpl
from armsrace_selections._cma_es import CmaEs
from armsrace_selections._deme_ring import DemeRing
from armsrace_selections._fitnesses import Ranks, Rounds, Shared, Worst
from armsrace_selections._keepers import Keepers
from armsrace_selections._lexicase import Lexicase

__all__ = ["CmaEs", "DemeRing", "Keepers", "Lexicase", "Ranks", "Rounds", "Shared", "Worst"]


@hookimpl
def armsrace_selections() -> Mapping[str, type[Selection]]:
    return {"deme-ring": DemeRing, "lexicase": Lexicase, "cma-es": CmaEs, "keepers": Keepers}


@hookimpl
def armsrace_fitnesses() -> Mapping[str, type[Fitness]]:
    return {"worst": Worst, "ranks": Ranks, "shared": Shared, "rounds": Rounds}
