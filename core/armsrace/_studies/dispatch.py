"""Handing the runs of a study to workers."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress

from armsrace._engine.workers import ATTEMPTS, Workers
from armsrace._errors import ArmsraceError, InputError, blame
from armsrace._protocols.executor import Executor
from armsrace._studies.study import MANIFEST
from armsrace._studies.tasks import Task

News = tuple[Task, bool, BaseException | None]
"""A task, whether it has ended, and with what error."""


def in_stages(
    tasks: Sequence[Task],
    crew: Workers,
    new_crew: Callable[[], Workers],
    executor: Executor,
    progress: bool,
) -> Generator[News, None, None]:
    for stage in sorted({task.stage for task in tasks}):
        own = [task for task in tasks if task.stage == stage]
        if len(own) > 1 and crew.elsewhere:
            yield from _carry_out(own, executor, crew.count)
        else:  # A lone run spreads its matches over the workers instead.
            yield from _carry_out_here(own, new_crew, progress)


def _carry_out_here(
    tasks: Sequence[Task], crew: Callable[[], Workers], progress: bool
) -> Generator[News, None, None]:
    for task in tasks:
        try:
            task(crew(), progress and len(tasks) == 1)
        except ArmsraceError as error:
            yield task, True, error
        else:
            yield task, True, None


def _carry_out(
    tasks: Sequence[Task], executor: Executor, cores: int
) -> Generator[News, None, None]:
    """A run for each worker, with news of each at least once a second."""
    waiting, deaths = deque(tasks), dict.fromkeys(tasks, 0)
    while waiting:
        active: dict[Future[None], Task] = {}
        # After a worker's death, runs go one at a time until it is clear whose fault that was.
        width = 1 if deaths[waiting[0]] else min(cores, len(waiting))
        with (
            blame(executor),
            executor.open(min(cores, len(tasks))) as pool,
            suppress(BrokenExecutor),
        ):
            while waiting or active:
                while waiting and len(active) < width:
                    active[pool.submit(_in_worker, waiting[0], deaths[waiting[0]])] = waiting[0]
                    waiting.popleft()
                ended, _ = wait(active, timeout=1, return_when=FIRST_COMPLETED)
                for future, task in list(active.items()):
                    error = future.exception() if future in ended else None
                    if isinstance(error, BrokenExecutor):
                        raise error
                    if future in ended:
                        del active[future]
                    yield task, future in ended, error
                if not active and waiting and not deaths[waiting[0]]:
                    width = min(cores, len(tasks))
        for task in active.values():
            deaths[task] += 1
            if deaths[task] < ATTEMPTS:
                waiting.appendleft(task)
            else:
                yield task, True, ArmsraceError(f"its worker died {ATTEMPTS} times")


def _in_worker(task: Task, deaths: int) -> None:
    if not (task.folder.parents[1] / MANIFEST).exists():
        raise InputError(f"the worker cannot see {task.folder.parents[1]}: use a shared folder")
    # On its last attempt it plays in workers of its own, which find the match that is at fault.
    task(Workers(2 if deaths == ATTEMPTS - 1 else 1))
