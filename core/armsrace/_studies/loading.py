"""Loading a study: every treatment is checked before anything runs."""

import itertools
import json
import logging
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from armsrace._errors import InputError, SettingError
from armsrace._experiment import files
from armsrace._experiment.experiment import Experiment
from armsrace._experiment.loading import (
    EXPERIMENT_KEYS,
    MAX_SEED,
    Overrides,
    as_pairs,
    load,
    require_table,
)
from armsrace._registry import Registry
from armsrace._runs.borrowing import lenders
from armsrace._settings import structure
from armsrace._values import convert

MAX_TREATMENTS, MAX_RUNS = 1000, 100_000

_TREATMENT = "treatment:"
_LOG = logging.getLogger("armsrace")

Assignments = list[tuple[str, Any]]


@attrs.frozen
class _Keys:
    experiment: Any = None
    seeds: Any = 10
    set: Any = attrs.field(factory=dict)
    treatments: Any = attrs.field(factory=dict)
    grid: Any = attrs.field(factory=dict)


@attrs.frozen
class Plan:
    name: str
    seeds: Sequence[int]
    treatments: Mapping[str, Experiment]


def borrowed(experiment: Experiment) -> list[str]:
    """The treatments that its `fixed` and `start_from` name, for the run of the same seed."""
    sources = lenders(experiment)
    return [
        each.name.removeprefix(_TREATMENT) for each in sources if each.name.startswith(_TREATMENT)
    ]


def bound(experiment: Experiment, seed: int, folder_of: Callable[[str], Path]) -> Experiment:
    """The experiment of one run, with folders in place of the treatments that it names."""

    def found(source: Path) -> Path:
        named = source.name.startswith(_TREATMENT)
        return folder_of(source.name.removeprefix(_TREATMENT)) if named else source

    evolving = {
        name: attrs.evolve(plan, start_from=plan.start_from and found(plan.start_from))
        for name, plan in experiment.evolving.items()
    }
    fixed = {
        name: tuple(str(found(Path(each))) for each in own)
        for name, own in experiment.fixed.items()
    }
    return attrs.evolve(experiment, seed=seed, evolving=evolving, fixed=fixed)


def load_study(
    source: str | os.PathLike[str] | Mapping[str, Any],
    overrides: Overrides,
    seeds: int | Sequence[int] | None,
    registry: Registry,
) -> Plan:
    if isinstance(source, Mapping):
        name, table = "study", source
    else:
        path = files.locate(source, registry, "study")
        shipped = str(source) in registry.of_kind("study")
        name, table = str(source) if shipped else path.stem, files.read(path)
    if misplaced := [key for key in table if key in EXPERIMENT_KEYS - {"seed"}]:
        raise SettingError(
            misplaced[0],
            "is a key of an experiment. Put it under [set], or in a file that `experiment` names.",
        )
    keys = structure(_Keys, table)
    shared, last = list(require_table(keys.set, "set").items()), as_pairs(overrides)
    named = require_table(keys.treatments, "treatments") or {"": {}}
    axes = dict(_axes(require_table(keys.grid, "grid"), ""))
    count = len(named) * math.prod(map(len, axes.values()))
    if count > MAX_TREATMENTS:
        raise InputError(f"a study has at most {MAX_TREATMENTS:,} treatments, not {count:,}")
    chosen = _seeds(keys.seeds if seeds is None else seeds, MAX_RUNS // count)

    treatments = {}
    for (title, own), *values in itertools.product(named.items(), *axes.values()):
        own = dict(require_table(own, f"treatments.{title}"))
        point = list(zip(axes, values, strict=True))
        label = ", ".join(filter(None, [title, *(f"{k}={_text(v)}" for k, v in point)])) or "all"
        if label in treatments:
            raise SettingError("grid", f"it gives the treatment {label!r} twice")
        changes = [("experiment", keys.experiment), *shared, *own.items(), *point, *last]
        loaded = _load(label, changes, registry)
        if later := [each for each in borrowed(loaded) if each not in treatments]:
            raise InputError(
                f"the treatment {label!r} names {later[0]!r}, which must stand before it"
            )
        treatments[label] = loaded
    twins: dict[str, str] = {}
    for label, each in treatments.items():
        if (twin := twins.setdefault(json.dumps(each.resolved()), label)) != label:
            _LOG.warning("The treatments %r and %r have the same settings.", twin, label)
    return Plan(name, chosen, treatments)


def _load(label: str, changes: Assignments, registry: Registry) -> Experiment:
    experiment = dict(changes)["experiment"]
    changes = [change for change in changes if change[0] != "experiment"]
    if not isinstance(experiment, str | os.PathLike | Mapping | None):
        raise SettingError("experiment", f"must be a file or a shipped name, not {experiment!r}")
    if any(key in ("seed", "seeds") for key, _ in changes):
        raise SettingError("seed", "a study's runs get theirs from `seeds`, above its first table")
    try:
        return load(experiment, changes, registry=registry)
    except InputError as error:
        split = isinstance(error, SettingError) and error.key[:1].isdigit()
        hint = ' A name with a dot needs quotes: [treatments."a-0.5"]' * split
        raise InputError(f"in the treatment {label!r}, {error}{hint}") from error


def _axes(grid: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Sequence[Any]]]:
    for key, values in grid.items():
        if isinstance(values, Mapping):
            yield from _axes(values, f"{prefix}{key}.")
        elif isinstance(values, list | tuple | range) and values:
            yield prefix + key, values
        else:
            raise SettingError(f"grid.{prefix}{key}", f"must be a list of values, not {values!r}")


def _text(value: object) -> str:
    return str(value) if isinstance(value, str) else json.dumps(value, default=str)


def _seeds(seeds: Any, most: int) -> Sequence[int]:
    try:
        if isinstance(seeds, list | tuple | range):
            chosen: Any = convert(seeds[: most + 1], list[int], "seeds")
        else:
            chosen = range(1, min(convert(seeds, int, "seeds"), most + 1) + 1)  # type: ignore[call-overload]
    except SettingError:
        raise SettingError(
            "seeds", f"must be a count or a list such as [4, 5], not {seeds!r}"
        ) from None
    if not 1 <= len(chosen) <= most:
        raise SettingError(
            "seeds", f"there must be 1 to {most:,}: a study has {MAX_RUNS:,} runs at most"
        )
    for seed, times in Counter(chosen).items():
        if times > 1 or not 0 <= seed <= MAX_SEED:
            raise SettingError(
                "seeds", f"each must stand once and be from 0 to 2**63 - 1, unlike {seed}"
            )
    return list(chosen)
