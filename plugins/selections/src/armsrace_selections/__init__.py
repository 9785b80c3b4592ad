"""Selection methods."""

from collections.abc import Mapping

from armsrace import Selection, hookimpl
from armsrace_selections._deme_ring import DemeRing

__all__ = ["DemeRing"]


@hookimpl
def armsrace_selections() -> Mapping[str, type[Selection]]:
    return {"deme-ring": DemeRing}
