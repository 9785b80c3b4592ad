"""Starting and resuming runs."""

import itertools
import logging
import os
import platform
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import attrs

from armsrace._engine.generation import Tally
from armsrace._engine.loop import evolve, found
from armsrace._engine.workers import Workers
from armsrace._errors import InputError, PluginError
from armsrace._experiment.components import build
from armsrace._experiment.experiment import Experiment
from armsrace._experiment.loading import Overrides, Source, from_table, load
from armsrace._registry import Registry
from armsrace._runs import borrowing, writer
from armsrace._runs.format import FILE_NAME
from armsrace._runs.progress import Progress
from armsrace._runs.run import Run
from armsrace._values import as_path

_LOG = logging.getLogger("armsrace")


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
        "versions": {0: _versions(loaded.registry)},
        "tally": attrs.asdict(Tally(next_id)),
    }
    folder = _make_folder(out, loaded.name)
    with _locked(folder):
        _refuse_overwriting(folder)
        writer.create(folder, meta, fixed, populations)
        stored = Run(folder, registry=loaded.registry)
        stored.experiment = loaded
        _carry_out(stored, crew, {}, progress)
    return stored


def resume(
    path: str | os.PathLike[str],
    *,
    generations: int | None = None,
    workers: int | None = None,
    executor: str | Mapping[str, Any] | None = None,
    progress: bool = True,
    registry: Registry | None = None,
) -> Run:
    """Continue a run to its planned end, or until it has `generations` in all."""
    registry = registry or Registry()
    stored = Run(path, registry=registry)
    extension = {} if generations is None else {"generations": generations}
    experiment = from_table(stored.settings | extension, stored.name, registry)
    crew = Workers(workers, build(registry, "executor", executor, "executor"))
    return carry_on(stored, experiment, crew, progress)


def carry_on(stored: Run, experiment: Experiment, crew: Workers, progress: bool) -> Run:
    """`experiment` is the run's own, but for its number of generations."""
    stored.experiment = experiment
    stored.require_same_rules()
    with _locked(stored.path):
        if experiment.generations < stored.played:
            raise InputError(
                f"generations: it counts from the start, so it must be at least {stored.played}, "
                f"not {experiment.generations}"
            )
        settings = stored.settings | {"generations": experiment.generations}
        _carry_out(stored, crew, {"experiment": settings, "versions": _updated(stored)}, progress)
    return stored


def _carry_out(stored: Run, crew: Workers, meta: Mapping[str, object], progress: bool) -> None:
    experiment = stored.experiment
    shown = Progress(experiment, stored.path, stored.played, enabled=progress)
    with shown, writer.Writer(stored.path) as store, crew, _one_thread():
        store.begin(meta)
        for generation in evolve(experiment, store, crew):
            shown.advance(generation)
            try:
                experiment.registry.hook.armsrace_generation_finished(
                    run=stored, generation=generation
                )
            except Exception as error:
                raise PluginError(
                    f"a hook failed after generation {generation.index}: {error!r}"
                ) from error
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


def _versions(registry: Registry) -> dict[str, str]:
    """Python, the plugins, and the packages that the plugins require."""
    versions = {"python": platform.python_version(), **registry.versions}
    for plugin in registry.versions:
        versions = _requirements(plugin) | versions
    return dict(sorted(versions.items()))


@cache
def _requirements(plugin: str) -> dict[str, str]:
    versions = {}
    for requirement in metadata.requires(plugin) or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if "extra" not in requirement.partition(";")[2]:
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
    return versions


def _updated(stored: Run) -> dict[int, dict[str, str]]:
    """The run's record of versions, with today's added if they differ."""
    history, now = stored.versions, _versions(stored.experiment.registry)
    before = history[max(history)]
    changes = [
        f"{name} {before[name]} -> {now[name]}"
        for name in before
        if now.get(name, before[name]) != before[name]
    ]
    if changes:
        _LOG.warning(
            "Versions have changed (%s): games may differ from those of an unbroken run.",
            ", ".join(changes),
        )
    return history | ({stored.played: now} if now != before else {})
