"""Executors: where matches are played."""

import concurrent.futures
from contextlib import AbstractContextManager
from typing import Protocol


class Executor(Protocol):
    """One whose workers are not this machine's cores also has `capacity()`, which counts them.

    Every match is then sent to it, however small.
    """

    def open(self, workers: int, /) -> AbstractContextManager[concurrent.futures.Executor]:
        """Start `workers` workers. Leaving the context ends them at once, busy or not."""
        ...
