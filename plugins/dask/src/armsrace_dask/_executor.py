"""The executor's settings."""

import concurrent.futures
from collections.abc import Iterator
from contextlib import contextmanager

import attrs

from armsrace import setting


@attrs.frozen
class Dask:
    """The workers of a Dask cluster, or of one that it starts on the loopback address."""

    address: str | None = setting(None, "The scheduler's, such as tcp://head:8786")
    wait: float = setting(
        60.0, "Seconds to wait for the scheduler and a first worker", minimum=0.1, maximum=1e6
    )

    def capacity(self) -> int:
        from armsrace_dask import _cluster  # Dask is slow to import.

        return _cluster.capacity(self.address, self.wait)

    @contextmanager
    def open(self, workers: int, /) -> Iterator[concurrent.futures.Executor]:
        from armsrace_dask import _cluster

        with _cluster.connected(self.address, self.wait, workers) as client:
            yield _cluster.Pool(client)
