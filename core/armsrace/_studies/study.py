"""A stored study: a folder with a list of its treatments, and a folder of runs for each."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from armsrace._errors import InputError
from armsrace._files import drafted
from armsrace._registry import Registry
from armsrace._runs.format import FILE_NAME
from armsrace._runs.run import Run
from armsrace._table import Table
from armsrace._values import as_path

MANIFEST, VERSION = "study.json", 1


class Study:
    """The study in the folder `path`, finished or not."""

    def __init__(self, path: str | os.PathLike[str], *, registry: Registry | None = None) -> None:
        self.path = as_path(path)
        self._registry = registry or Registry()
        self.name, self._treatments = _read_manifest(self.path)

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    @property
    def treatments(self) -> dict[str, list[Run]]:
        """The runs that have begun, by treatment and in the order of their seeds."""
        found = {}
        for name in self._treatments:
            files = run_folder(self.path, name, 0).parent.glob(f"seed-*/{FILE_NAME}")
            runs = [Run(file.parent, registry=self._registry) for file in files]
            found[name] = sorted(runs, key=lambda run: run.settings["seed"])
        return found

    def table(self, name: str) -> Table:
        """The table of every run, after the columns `treatment` and `run`, which is its seed."""
        self._registry.find("table", name)
        parts = [
            (treatment, run.settings["seed"], run.table(name))
            for treatment, runs in self.treatments.items()
            for run in runs
        ]
        columns = list(dict.fromkeys(column for *_, part in parts for column in part.columns))

        def rows() -> Iterator[Sequence[Any]]:
            for treatment, seed, part in parts:
                for row in part:
                    yield (treatment, seed, *map(row.get, columns))

        return Table(("treatment", "run", *columns), rows)


def open_folder(path: str | os.PathLike[str], *, registry: Registry | None = None) -> Run | Study:
    """The run or the study that is stored in `path`."""
    kind = Study if (as_path(path) / MANIFEST).is_file() else Run
    return kind(path, registry=registry)


def run_folder(study: Path, treatment: str, seed: int) -> Path:
    """A name that is not safe in every file system gets a checksum, to keep it apart."""
    safe = re.sub(r"[^a-z0-9_-]+", "-", treatment.lower()).strip("-")[:60]
    if safe != treatment:
        safe = f"{safe}-{hashlib.sha256(treatment.encode()).hexdigest()[:8]}".lstrip("-")
    return study / safe / f"seed-{seed}"


def enrol(folder: Path, name: str, treatments: Iterable[str]) -> None:
    """Add treatments to the study in `folder`, or begin one. Shards may do so at the same time."""
    import filelock

    if (folder / FILE_NAME).exists():
        raise InputError(f"{folder} holds a run. Choose another folder for the study.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / "study.lock"):
            known = _read_manifest(folder)[1] if (folder / MANIFEST).exists() else []
            names = list(dict.fromkeys([*known, *treatments]))
            with drafted(folder / MANIFEST) as draft:
                draft.write_text(json.dumps({"format": VERSION, "name": name, "treatments": names}))
    except OSError as error:
        raise InputError(f"cannot write a study in {folder}: {error}") from error


def _read_manifest(folder: Path) -> tuple[str, list[str]]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > VERSION:
            raise InputError(f"{path} has format {manifest['format']}. Upgrade armsrace.")
        return str(manifest["name"]), list(map(str, manifest["treatments"]))
    except OSError as error:
        raise InputError(f"{folder} is not a study: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: {error!r}") from error
