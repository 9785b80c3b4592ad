"""Sorting the runs in some folders into treatments, and those into groups that can meet."""

import json
import os
from collections.abc import Mapping, Sequence

import armsrace
from armsrace import InputError, Registry, Run, Study

Folder = Run | Study | str | os.PathLike[str]
Treatments = Mapping[str, Sequence[Run]]


def gather(folders: Sequence[Folder], only: Sequence[str], registry: Registry) -> Treatments:
    """A study brings its own treatments. Loose runs form one where they differ in seed alone."""
    found: dict[str, list[Run]] = {}
    loose: dict[str, list[Run]] = {}
    opened = [
        each if isinstance(each, Run | Study) else armsrace.open_folder(each, registry=registry)
        for each in folders
    ]
    for stored in {each.path: each for each in opened}.values():
        if isinstance(stored, Run):
            loose.setdefault(json.dumps(stored.settings | {"seed": None}), []).append(stored)
        else:
            for name, runs in stored.treatments.items():
                found[_free(found, name, f"{stored.path.name}/{name}")] = runs
    for runs in loose.values():
        first = runs[0]
        shared = sum(other[0].name == first.name for other in loose.values()) > 1
        names = [first.name] * (not shared) + [first.path.name] * (len(runs) == 1)
        stem = os.path.relpath(
            first.path if len(runs) == 1 else os.path.commonpath([run.path for run in runs])
        )
        names += [stem] * (stem != ".") + [f"{first.path.name} and {len(runs) - 1} more"]
        found[_free(found, *names)] = runs
    if unknown := [name for name in only if name not in found]:
        raise InputError(f"no treatment is named {unknown[0]!r}. Choices: {', '.join(found)}.")
    usable = {name: _usable(found[name]) for name in only or found}
    if not any(usable.values()):
        raise InputError("no run has played a generation yet")
    return {name: runs for name, runs in usable.items() if runs}


def _free(taken: Mapping[str, object], *names: str) -> str:
    for name in names:
        if name not in taken:
            return name
    return f"{names[-1]} ({len(taken) + 1})"


def _usable(runs: Sequence[Run]) -> list[Run]:
    """A half-done run would drag its treatment down, and one seed twice is no more evidence."""
    begun = {run.settings["seed"]: run for run in runs if run.played}.values()
    longest = max((run.settings["generations"] for run in begun if run.finished), default=None)
    return [run for run in begun if longest is None or run.stopped or run.played == longest]


def conflict(first: Run, second: Run) -> str | None:
    """How the rules of two runs' worlds differ, if they do."""
    for key, old, new in armsrace.differences(
        first.settings["world"], second.settings["world"], "world"
    ):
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
