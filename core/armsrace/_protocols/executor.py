"""Executors: where matches are played."""

import concurrent.futures
from contextlib import AbstractContextManager
from typing import Protocol


class Executor(Protocol):
    def open(self, workers: int, /) -> AbstractContextManager[concurrent.futures.Executor]:
        """Start `workers` workers. Leaving the context ends them at once, busy or not."""
        ...
