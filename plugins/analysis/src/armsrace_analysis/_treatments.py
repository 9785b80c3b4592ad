"""Sorting the runs in some folders into treatments, and those into groups that can meet."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import armsrace
from armsrace import InputError, Registry, Run, Study

MAX_RUNS = 2000  # Cross-play keeps a number for each pair.

Folder = Run | Study | str | os.PathLike[str]
Treatments = Mapping[str, Sequence[Run]]


def gather(
    folders: Sequence[Folder], only: Sequence[str], registry: Registry
) -> tuple[Treatments, list[str]]:
    """The runs by treatment, and a note on any that are left out or unfinished.

    A study brings its own treatments. Loose runs form one where they differ in seed alone.
    """
    opened = [stored for folder in folders for stored in _open(folder, registry)]
    listed = [
        (name, run)
        for study in opened
        if isinstance(study, Study)
        for name, runs in study.treatments.items()
        for run in runs
    ]
    groups: dict[tuple[str | None, str], list[Run]] = {}
    seen = set()
    for name, run in [*listed, *((None, each) for each in opened if isinstance(each, Run))]:
        if run.path not in seen:
            seen.add(run.path)
            ignored = {"seed": None} | ({"generations": None} if name else {})
            groups.setdefault((name, json.dumps(run.experiment.resolved() | ignored)), []).append(
                run
            )
    found: dict[str, list[Run]] = {}
    for (name, _), runs in groups.items():
        shared = sum(other[0].name == runs[0].name for other in groups.values()) > 1
        home = os.path.relpath(os.path.commonpath([run.path for run in runs]))
        names = [name] if name else [runs[0].name] * (not shared)
        names += [home] * (home != ".") + [f"{runs[0].path.name} and {len(runs) - 1} more"]
        found[_free(found, *names)] = runs
    if unknown := [name for name in only if name not in found]:
        raise InputError(f"no treatment is named {unknown[0]!r}. Choices: {', '.join(found)}.")
    if (count := sum(len(found[name]) for name in only or found)) > MAX_RUNS:
        raise InputError(
            f"at most {MAX_RUNS:,} runs are analysed at once, not {count:,}. "
            "Choose some with --treatment."
        )
    notes: list[str] = []
    usable = {name: _usable(name, found[name], notes) for name in only or found}
    if not any(usable.values()):
        raise InputError("no run has played a generation yet")
    return {name: runs for name, runs in usable.items() if runs}, notes


def _open(folder: Folder, registry: Registry) -> Sequence[Run | Study]:
    if isinstance(folder, Run | Study):
        return [folder]
    try:
        return [armsrace.open_folder(folder, registry=registry)]
    except InputError:
        if not (files := sorted(Path(folder).glob("*/run.sqlite"))):
            raise
        return [Run(file.parent, registry=registry) for file in files]


def _free(taken: Mapping[str, object], *names: str) -> str:
    for name in names:
        if name not in taken:
            return name
    return f"{names[-1]} ({len(taken) + 1})"


def _usable(name: str, runs: Sequence[Run], notes: list[str]) -> list[Run]:
    """A half-done run would drag its treatment down, and one seed twice is no more evidence."""
    distinct = {run.settings["seed"]: run for run in sorted(runs, key=lambda run: run.played)}
    finished = [run for _, run in sorted(distinct.items()) if run.finished]
    if len(distinct) < len(runs):
        notes.append(f"{name}: of runs that share a seed, only the longest counts.")
    if not finished:
        notes.append(f"{name}: no run is finished, so they count as far as they have got.")
    elif len(finished) < len(distinct):
        notes.append(f"{name}: {len(distinct) - len(finished)} unfinished runs are left out.")
    return finished or [run for run in distinct.values() if run.played]


def conflict(first: Run, second: Run) -> str | None:
    """How the rules of two runs' worlds differ, if they do."""
    # A stored run lacks the settings that have been added since, and these have their defaults.
    tables = (run.experiment.resolved() for run in (first, second))
    rules = [{key: table[key] for key in ("world", "self_play")} for table in tables]
    for key, old, new in armsrace.differences(rules[0], rules[1]):
        return f"{key} is {old!r} in {first.path} and {new!r} in {second.path}"
    return None


def comparable(treatments: Treatments) -> list[Treatments]:
    """The groups of treatments that share their world's rules."""
    groups: list[dict[str, Sequence[Run]]] = []
    for name, runs in treatments.items():
        alike = (g for g in groups if not conflict(next(iter(g.values()))[0], runs[0]))
        if (group := next(alike, None)) is None:
            groups.append(group := {})
        group[name] = runs
    return list(groups)
