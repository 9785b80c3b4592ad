"""Starting and ending worker processes on this machine."""

import concurrent.futures
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection

import attrs

_SAFE_PATH = "PYTHONSAFEPATH"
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
        # Nothing is ever sent: the pipe closes when this process ends, however that happens.
        lifeline, held = multiprocessing.Pipe(duplex=False)
        with lifeline, held, ExitStack() as cleanup:
            with _interrupts_held(), _current_folder_hidden():
                import loky

                pool = loky.ProcessPoolExecutor(
                    workers,
                    initializer=_start_worker,
                    initargs=(lifeline,),
                    env=dict.fromkeys(_THREAD_LIMITS, "1"),
                )
                cleanup.callback(pool.shutdown, kill_workers=True)
                pool.submit(int)  # The first task starts the workers.
            yield pool


@contextmanager
def _current_folder_hidden() -> Iterator[None]:
    """It may be a stranger's, and a new Python would look there first for the modules it needs."""
    with ExitStack() as cleanup:
        if _SAFE_PATH not in os.environ:
            os.environ[_SAFE_PATH] = "1"
            cleanup.callback(os.environ.pop, _SAFE_PATH, None)
        yield


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C waits for the end of this block, and does not reach the processes that start in it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    # The mask is for the children. Here another thread could still take the signal.
    pending: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: pending.append(number))
    resource_tracker.ensure_running()  # Starting it would let interrupts through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        signal.signal(signal.SIGINT, handler)
        if pending:
            signal.raise_signal(signal.SIGINT)


def _start_worker(lifeline: Connection) -> None:
    os.environ.pop(_SAFE_PATH, None)  # A world's own programs start as usual.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=_die_with_parent, args=(lifeline,), daemon=True).start()


def _die_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)
