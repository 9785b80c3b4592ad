"""What a new run copies from earlier ones: fixed opponents and starting members."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import attrs
import numpy as np

from armsrace._errors import InputError, SettingError
from armsrace._experiment.experiment import Evolving, Experiment
from armsrace._experiment.files import SCRIPT
from armsrace._genes import GeneBatch
from armsrace._protocols.genome import Genome
from armsrace._protocols.world import roles_of
from armsrace._runs.store import Record, Store


def lenders(experiment: Experiment) -> list[Path]:
    """The runs that it copies from."""
    fixed = [
        each for own in experiment.fixed.values() for each in own if not each.startswith(SCRIPT)
    ]
    return [
        *map(Path, fixed),
        *(plan.start_from for plan in experiment.evolving.values() if plan.start_from),
    ]


def fixed_players(experiment: Experiment) -> list[Record]:
    records, copies = [], Counter[tuple[str, str]]()
    for name, sources in experiment.fixed.items():
        for source in sources:
            if source.startswith(SCRIPT):
                records.append(Record(name, source))
                continue
            with _lender(experiment, Path(source), name, "fixed") as (store, _):
                if not store.played():
                    raise InputError(f"{source} has no champions yet")
                genome = store.meta("experiment")["roles"][name]["genome"]
                for id_ in store.champion_ids(name, store.played() - 1).tolist():
                    champion = store.record(id_)
                    genes = champion.genes if champion else None
                    label = f"run:{Path(source).name}#{id_}"
                    # Runs of different treatments have the same name, and may share an id.
                    copies[name, label] += 1
                    label += f" ({copies[name, label]})" * (copies[name, label] > 1)
                    records.append(Record(name, label, genome, genes))
    return records


def founders(experiment: Experiment) -> dict[str, list[GeneBatch]]:
    """The populations to start from, for each role that has `start_from`."""
    found = {}
    for name, plan in experiment.evolving.items():
        if plan.start_from:
            with _lender(experiment, plan.start_from, name, "start_from") as (store, genome):
                if not _interchangeable(genome, plan):
                    raise InputError(f"its genes are those of {genome}, unfit for {plan.genome}")
                latest = store.populations(store.played())
                found[name] = [each.genes for each in latest if each.role == name]
    return found


@contextmanager
def _lender(
    experiment: Experiment, folder: Path, name: str, key: str
) -> Iterator[tuple[Store, Genome]]:
    """A run in which the role `name` evolved, and the genome that it had there."""
    role = roles_of(experiment.world)[name]
    try:
        with Store(folder) as store:
            genome = store.meta("experiment")["roles"].get(name, {}).get("genome")
            if not genome:
                raise InputError(f"no role {name!r} evolved in {folder}")
            if attrs.asdict(role) not in store.meta("seats"):
                raise InputError(f"the {name} has other inputs or outputs in {folder}")
            yield store, store.genome(genome, experiment.registry, "genome")
    except InputError as error:
        raise SettingError(f"roles.{name}.{key}", str(error)) from error


def _interchangeable(earlier: Genome, plan: Evolving) -> bool:
    """Rates may differ between the runs, but not a setting that shapes the genes."""
    if type(earlier) is not type(plan.genome):
        return False
    old, new = (
        each.create(plan.role, 32, np.random.default_rng(0)) for each in (earlier, plan.genome)
    )
    varying = old.shapes.keys() | new.shapes.keys()
    return old.arrays.keys() == new.arrays.keys() and all(
        old.arrays[name].shape == new.arrays[name].shape for name in old.arrays.keys() - varying
    )
