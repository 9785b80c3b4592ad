"""Starting and ending worker processes on this machine."""

import concurrent.futures
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection

import attrs

_THREAD_LIMITS = (
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@attrs.frozen
class Local:
    """Worker processes on this machine."""

    @contextmanager
    def open(self, workers: int, /) -> Iterator[concurrent.futures.Executor]:
        import loky

        # Nothing is ever sent: the pipe closes when this process ends, however that happens.
        lifeline, held = multiprocessing.Pipe(duplex=False)
        with lifeline, held:
            pool = loky.ProcessPoolExecutor(
                workers,
                initializer=_start_worker,
                initargs=(lifeline,),
                env=dict.fromkeys(_THREAD_LIMITS, "1"),
            )
            try:
                with _interrupts_held():
                    pool.submit(int)  # The first task starts the workers.
                yield pool
            finally:
                pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Processes that start in this block cannot be interrupted while they import."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would let interrupts through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=_die_with_parent, args=(lifeline,), daemon=True).start()


def _die_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)
