"""Workers on a Dask cluster."""

from collections.abc import Mapping

from armsrace import Executor, hookimpl
from armsrace_dask._executor import Dask

__all__ = ["Dask"]


@hookimpl
def armsrace_executors() -> Mapping[str, type[Executor]]:
    return {"dask": Dask}
