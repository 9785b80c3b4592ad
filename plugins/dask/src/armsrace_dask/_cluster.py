"""Reaching a cluster, and handing it work."""

import concurrent.futures
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import cloudpickle
import distributed
from dask.system import CPU_COUNT

from armsrace import ArmsraceError, InputError
from armsrace_dask._worker import carry_out, plugin_versions, require_versions


def capacity(address: str | None, wait: float) -> int:
    if address is None:
        return int(CPU_COUNT)
    with connected(address, wait, 1) as client:
        return len(client.nthreads())


@contextmanager
def connected(address: str | None, wait: float, workers: int) -> Iterator[Any]:
    with ExitStack() as cleanup:
        where = address or cleanup.enter_context(_local_cluster(workers)).scheduler_address
        try:
            client = distributed.Client(where, timeout=wait, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {where}: {error}") from error
        cleanup.enter_context(client)
        try:
            client.wait_for_workers(1, timeout=wait)
        except TimeoutError as error:
            raise ArmsraceError(f"no worker joined {where} in {wait:g} s") from error
        yield client


def _local_cluster(workers: int) -> Any:
    # Left to itself, Dask would listen on every interface for its dashboards.
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=None,
        silence_logs=logging.CRITICAL,
    )


class Pool(concurrent.futures.Executor):
    """Dask's own executor, whose workers have this process's plugins."""

    def __init__(self, client: Any) -> None:
        self._versions, self._executor = plugin_versions(), client.get_executor(pure=False)
        for worker, found in client.run(plugin_versions, on_error="return").items():
            if isinstance(found, Exception):
                raise InputError(f"the worker {worker} cannot load armsrace-dask: {found!r}")
            require_versions(self._versions, found, worker)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        outer: concurrent.futures.Future[Any] = concurrent.futures.Future()

        def settle(inner: concurrent.futures.Future[Any]) -> None:
            if inner.cancelled():
                outer.set_exception(ArmsraceError("the connection to the Dask cluster was lost"))
            elif isinstance(error := inner.exception(), distributed.KilledWorker):
                outer.set_exception(
                    ArmsraceError("Dask's workers died again and again over the same work")
                )
            elif error:
                outer.set_exception(error)
            else:
                outer.set_result(inner.result())

        # Packed here, so that a worker checks its versions before it unpacks anything.
        work = cloudpickle.dumps((function, args, kwargs))
        self._executor.submit(carry_out, self._versions, work).add_done_callback(settle)
        return outer
