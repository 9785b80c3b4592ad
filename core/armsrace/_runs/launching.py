"""Starting and resuming runs."""

import itertools
import math
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import attrs

from armsrace._engine.generation import Tally
from armsrace._engine.loop import evolve, found
from armsrace._engine.workers import Workers
from armsrace._errors import InputError, SettingError, blame
from armsrace._experiment.components import build
from armsrace._experiment.experiment import Experiment, differences
from armsrace._experiment.importing import import_folders
from armsrace._experiment.loading import Overrides, Source, as_pairs, from_table, load
from armsrace._experiment.overrides import merge, nest
from armsrace._registry import Registry
from armsrace._runs import borrowing, versions, writer
from armsrace._runs.format import FILE_NAME
from armsrace._runs.progress import Progress
from armsrace._runs.run import Run
from armsrace._runs.store import Store
from armsrace._values import as_path

LENGTHS = ("generations", "stop.games")


def run(
    experiment: Source = None,
    set: Overrides = (),
    *,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: str | Mapping[str, Any] | None = None,
    progress: bool = True,
    registry: Registry | None = None,
) -> Run:
    """Carry out an experiment, as `load` reads it, and store it in `out` or in a new folder.

    `workers` is the most cores to use. Left out, it is whatever is fastest.
    """
    loaded = load(experiment, set, registry=registry)
    crew = Workers(workers, build(loaded.registry, "executor", executor, "executor"))
    return start(loaded, out, crew, progress)


def start(
    loaded: Experiment, out: str | os.PathLike[str] | None, crew: Workers, progress: bool
) -> Run:
    fixed = borrowing.fixed_players(loaded)
    with _one_thread():
        populations, next_id = found(loaded, borrowing.founders(loaded), len(fixed))
    meta = {
        "name": loaded.name,
        "experiment": loaded.resolved(),
        "seats": [attrs.asdict(role) for role in loaded.world.seats],
        "revision": loaded.world.revision,
        "versions": {0: versions.installed(loaded.registry)},
        "tally": attrs.asdict(Tally(next_id)),
    }
    folder = _make_folder(out, loaded.name)
    named = [meta["experiment"], [each.genome for each in fixed]]
    meta["import_folders"] = import_folders(named, folder)
    with _locked(folder):
        _refuse_overwriting(folder)
        writer.create(folder, meta, fixed, populations)
        stored = Run(folder, registry=loaded.registry)
        stored.experiment = loaded
        _carry_out(stored, crew, {}, progress)
    return stored


def resume(
    path: str | os.PathLike[str],
    set: Overrides = (),
    *,
    generations: int | None = None,
    workers: int | None = None,
    executor: str | Mapping[str, Any] | None = None,
    progress: bool = True,
    registry: Registry | None = None,
) -> Run:
    """Continue a run to its planned end, or until it has `generations` in all.

    `set` may change `generations` and `stop.games`, and nothing else.
    """
    registry = registry or Registry()
    stored = Run(path, registry=registry)
    table = stored.settings | ({} if generations is None else {"generations": generations})
    for key, value in as_pairs(set):
        table = merge(table, nest(key, value))
    for key, *_ in differences(stored.settings, table):
        if key not in LENGTHS:
            raise SettingError(
                key,
                f"cannot change in a run that has begun: only {' and '.join(LENGTHS)} can. "
                "To build on the run, begin another with roles.ROLE.start_from.",
            )
    with Store(stored.path) as store, store.naming():
        experiment = from_table(table, stored.name, registry)
    crew = Workers(workers, build(registry, "executor", executor, "executor"))
    return carry_on(stored, experiment, crew, progress)


def carry_on(stored: Run, experiment: Experiment, crew: Workers, progress: bool) -> Run:
    """`experiment` is the run's own, but for its length."""
    stored.experiment = experiment
    stored.require_same_rules()
    with _locked(stored.path):
        with Store(stored.path) as store:
            store.verify()
            meta = _extension(store, experiment)
        _carry_out(stored, crew, meta | {"versions": versions.updated(stored)}, progress)
    return stored


def _extension(store: Store, experiment: Experiment) -> dict[str, object]:
    """What the run would have stored by now, had it been given this length at the start."""
    settings, tally, stop = store.meta("experiment"), store.tally(), experiment.stop
    if experiment.generations < (played := store.played()):
        raise SettingError(
            "generations",
            f"it counts from the start, so it must be at least {played}, "
            f"not {experiment.generations}",
        )
    before = attrs.evolve(stop, games=settings["stop"]["games"])
    if stop.spent(tally.games) and (stop.games or 0) < (before.games or math.inf):
        raise SettingError("stop.games", f"must be more than the {tally.games:,} played")
    if tally.stopped == before.spent(tally.games):
        tally = attrs.evolve(tally, stopped=stop.spent(tally.games))
    settings |= {"generations": experiment.generations, "stop": attrs.asdict(stop)}
    return {"experiment": settings, "tally": attrs.asdict(tally)}


def _carry_out(stored: Run, crew: Workers, meta: Mapping[str, object], progress: bool) -> None:
    experiment = stored.experiment
    shown = Progress(experiment, stored.path, stored.played, enabled=progress)
    with shown, writer.Writer(stored.path) as store, crew, _one_thread():
        store.begin(meta)
        for generation in evolve(experiment, store, crew):
            shown.advance(generation)
            with blame(f"a hook after generation {generation.index}"):
                experiment.registry.hook.armsrace_generation_finished(
                    run=stored, generation=generation
                )
        shown.stopped = store.tally().stopped


@contextmanager
def _one_thread() -> Iterator[None]:
    """Threads in BLAS would take more cores than allowed, and round differently from workers."""
    import threadpoolctl

    with threadpoolctl.threadpool_limits(1):
        yield


def _make_folder(out: str | os.PathLike[str] | None, name: str) -> Path:
    try:
        if out:
            folder = as_path(out)
            _refuse_overwriting(folder)
            folder.mkdir(parents=True, exist_ok=True)
            return folder
        Path("runs").mkdir(exist_ok=True)
        for number in itertools.count(1):
            folder = Path("runs", re.sub(r"\W+", "-", f"{name}-{number}"))
            with suppress(FileExistsError):
                folder.mkdir()
                break
        return folder
    except OSError as error:
        raise InputError(f"cannot make a folder for the run: {error}") from error


def _refuse_overwriting(folder: Path) -> None:
    if (folder / FILE_NAME).exists():
        raise InputError(f"{folder} already holds a run. Resume it, or choose another folder.")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The operating system releases the lock however the process ends."""
    import filelock

    lock = filelock.FileLock(folder / "run.lock", timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"another process is running {folder}") from None
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error}") from error
    try:
        yield
    finally:
        lock.release()
