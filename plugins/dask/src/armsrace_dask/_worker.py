"""What runs in a Dask worker."""

import pickle
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any

import threadpoolctl

from armsrace import InputError, Registry

_ONE_AT_A_TIME = threading.Lock()  # Simulators keep state for the whole process.


@cache
def plugin_versions() -> dict[str, str]:
    return Registry().versions


def require_versions(wanted: Mapping[str, str], found: Mapping[str, str], worker: str) -> None:
    differing = [
        f"{name} {found.get(name, 'missing')} where this machine has {version}"
        for name, version in wanted.items()
        if found.get(name) != version
    ]
    if differing:
        raise InputError(f"the worker {worker} has other plugins: {'; '.join(differing)}")


@cache
def _limit_threads() -> None:
    """Threads in BLAS would round differently from a local run."""
    threadpoolctl.threadpool_limits(1)


def carry_out(versions: Mapping[str, str], work: bytes) -> Any:
    require_versions(versions, plugin_versions(), "that joined later")
    _limit_threads()
    function, args, kwargs = pickle.loads(work)
    with _ONE_AT_A_TIME:
        return function(*args, **kwargs)
