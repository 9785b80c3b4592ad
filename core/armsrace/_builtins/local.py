import concurrent.futures
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
                yield pool
            finally:
                pool.shutdown(kill_workers=True)


def _start_worker(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=_die_with_parent, args=(lifeline,), daemon=True).start()


def _die_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)
