"""Carrying out what a study still lacks."""

import os
import re
from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import attrs

from armsrace._engine.workers import ATTEMPTS, Workers
from armsrace._errors import ArmsraceError, InputError, blame
from armsrace._experiment.components import build
from armsrace._experiment.experiment import Experiment, differences
from armsrace._experiment.loading import Overrides
from armsrace._meter import Meter
from armsrace._protocols.executor import Executor
from armsrace._registry import Registry
from armsrace._runs import borrowing
from armsrace._runs.format import FILE_NAME
from armsrace._runs.launching import LENGTHS, carry_on, start
from armsrace._runs.progress import quoted
from armsrace._runs.run import Run
from armsrace._studies.loading import Plan, borrowed, bound, load_study
from armsrace._studies.study import MANIFEST, Study, enrol, run_folder
from armsrace._values import as_path


@attrs.frozen(eq=False)
class _Task:
    """One run. It can travel to a worker."""

    title: str
    experiment: Experiment
    folder: Path
    stage: int
    """Above that of every run that it builds on."""

    @property
    def stored(self) -> Run | None:
        begun = (self.folder / FILE_NAME).exists()
        return Run(self.folder, registry=self.experiment.registry) if begun else None

    def is_missing(self) -> bool:
        if not (stored := self.stored) or not stored.reaches(self.experiment.generations):
            return True
        return bool(stored.settings["stop"]["games"] != self.experiment.stop.games)

    def work(self, generations: int | None = None) -> int:
        """A rough measure of what so many generations cost: by default, all of them."""
        members = sum(plan.populations * plan.size for plan in self.experiment.evolving.values())
        return max(members, 1) * (
            self.experiment.generations if generations is None else generations
        )

    def work_done(self) -> int:
        return self.work(stored.played) if (stored := self.stored) else 0

    def __call__(self, crew: Workers, progress: bool = False) -> None:
        if stored := self.stored:
            carry_on(stored, self.experiment, crew, progress)
        else:
            for lender in borrowing.lenders(self.experiment) if self.stage else ():
                if not Run(lender).finished:
                    raise ArmsraceError(f"it builds on {lender}, which is not finished")
            start(self.experiment, self.folder, crew, progress)


_News = tuple[_Task, bool, BaseException | None]
"""A task, whether it has ended, and with what error."""


def study(
    study: str | os.PathLike[str] | Mapping[str, Any],
    set: Overrides = (),
    *,
    out: str | os.PathLike[str],
    seeds: int | Sequence[int] | None = None,
    shard: str | None = None,
    workers: int | None = None,
    executor: str | Mapping[str, Any] | None = None,
    progress: bool = True,
    registry: Registry | None = None,
) -> Study:
    """Run every treatment with every seed, leaving out what `out` holds already.

    `set` overrides every treatment, and `seeds` the study's own. `shard="I/N"` does a share only.
    """
    registry, folder = registry or Registry(), as_path(out)
    plan = load_study(study, set, seeds, registry)
    starter = build(registry, "executor", executor, "executor")
    crew = Workers(workers, starter)
    tasks = _tasks(plan, folder, _share(shard))
    missing = [task for task in tasks if task.is_missing()]
    enrol(folder, plan.name, plan.treatments)

    news = _in_stages(missing, crew, lambda: Workers(workers, starter), starter, progress)
    failures, finished = [], len(tasks) - len(missing)
    banked = {task: task.work_done() for task in missing}
    done = sum(banked.values())
    with (
        Meter(sum(task.work() for task in missing), done, enabled=progress) as meter,
        closing(news),
    ):
        meter.say(f"Running {plan.name} in {out}: {len(missing)} of {len(tasks)} runs are missing")
        try:
            for task, ended, error in news:
                work = task.work() if ended else task.work_done()
                done, banked[task] = done + work - banked[task], work
                finished += ended and not error
                if error:
                    failures.append(f"{task.title}: {error}")
                    meter.say(f"Failed: {failures[-1]}")
                if left := meter.advance(done):
                    meter.show(f"Runs {finished}/{len(tasks)}, {left} left")
        except KeyboardInterrupt:
            meter.say("Stopped. Finished generations are stored. Run the same command to go on.")
            raise
    if failures:
        raise ArmsraceError(
            f"{len(failures)} of {len(tasks)} runs failed. Once the cause is mended, the same "
            f"command goes on with them. The first was {failures[0]}"
        )
    meter.say(
        f"Finished in {meter.elapsed}. Next:\n  armsrace compare {quoted(Path(out))}\n"
        f"  armsrace report {quoted(Path(out))} --out report.html"
    )
    return Study(folder, registry=registry)


def _tasks(plan: Plan, folder: Path, share: slice) -> list[_Task]:
    """Seed by seed, so that a study that is stopped has as many runs of each treatment."""
    stages: dict[str, int] = {}

    def task(name: str, seed: int) -> _Task:
        own = bound(plan.treatments[name], seed, lambda other: run_folder(folder, other, seed))
        return _Task(f"{name}, seed {seed}", own, run_folder(folder, name, seed), stages[name])

    for name, experiment in plan.treatments.items():
        stages[name] = max((stages[each] + 1 for each in borrowed(experiment)), default=0)
        try:
            if not stages[name]:
                borrowing.fixed_players(experiment)
                borrowing.founders(experiment)
            for file in run_folder(folder, name, 0).parent.glob(f"seed-*/{FILE_NAME}"):
                stored = Run(file.parent, registry=experiment.registry)
                _require_same(stored, task(name, seed := stored.settings["seed"]).experiment)
                for lender in (task(each, seed) for each in borrowed(experiment)):
                    if lender.stored and lender.is_missing():
                        raise InputError(
                            f"{stored.path} builds on {lender.title}, which would now go further. "
                            "Delete the runs of this treatment, so that they are made anew."
                        )
        except InputError as error:
            raise InputError(f"in the treatment {name!r}, {error}") from error
    if any(stages.values()):  # Runs that build on each other stay in one shard.
        return [task(name, seed) for seed in plan.seeds[share] for name in plan.treatments]
    return [task(name, seed) for seed in plan.seeds for name in plan.treatments][share]


def _require_same(stored: Run, wanted: Experiment) -> None:
    stored.require_same_rules()
    for key, old, new in differences(stored.experiment.resolved(), wanted.resolved()):
        if key not in ("seed", *LENGTHS) or (key == "generations" and new < stored.played):
            raise InputError(
                f"{key} is {new!r}, but {stored.path} has {old!r}. Give the treatment another "
                "name, or the study another folder."
            )


def _share(shard: str | None) -> slice:
    if shard is None:
        return slice(None)
    found = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", str(shard))
    if not found or not int(found[1]) <= int(found[2]) > 0:
        raise InputError(f"shard: must be I/N with I from 1 to N, as in 2/8, not {shard!r}")
    # 0 stands for N, so that job arrays may count from either.
    return slice((int(found[1]) - 1) % int(found[2]), None, int(found[2]))


def _in_stages(
    tasks: Sequence[_Task],
    crew: Workers,
    new_crew: Callable[[], Workers],
    executor: Executor,
    progress: bool,
) -> Generator[_News, None, None]:
    for stage in sorted({task.stage for task in tasks}):
        own = [task for task in tasks if task.stage == stage]
        if len(own) > 1 and crew.elsewhere:
            yield from _carry_out(own, executor, crew.count)
        else:  # A lone run spreads its matches over the workers instead.
            yield from _carry_out_here(own, new_crew, progress)


def _carry_out_here(
    tasks: Sequence[_Task], crew: Callable[[], Workers], progress: bool
) -> Generator[_News, None, None]:
    for task in tasks:
        try:
            task(crew(), progress and len(tasks) == 1)
        except ArmsraceError as error:
            yield task, True, error
        else:
            yield task, True, None


def _carry_out(
    tasks: Sequence[_Task], executor: Executor, cores: int
) -> Generator[_News, None, None]:
    """A run for each worker, with news of each at least once a second."""
    waiting, deaths = deque(tasks), dict.fromkeys(tasks, 0)
    while waiting:
        active: dict[Future[None], _Task] = {}
        # After a worker's death, runs go one at a time until it is clear whose fault that was.
        width = 1 if deaths[waiting[0]] else min(cores, len(waiting))
        with (
            blame(executor),
            executor.open(min(cores, len(tasks))) as pool,
            suppress(BrokenExecutor),
        ):
            while waiting or active:
                while waiting and len(active) < width:
                    active[pool.submit(_in_worker, waiting[0])] = waiting[0]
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


def _in_worker(task: _Task) -> None:
    if not (task.folder.parents[1] / MANIFEST).exists():
        raise InputError(f"the worker cannot see {task.folder.parents[1]}: use a shared folder")
    task(Workers(1))
