"""Importing the modules that settings name, with care where they are a stored run's."""

import hashlib
import importlib.util
import itertools
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

_INSTALLED = (sys.prefix, sys.base_prefix)
_MOST_FOLDERS = 20  # A longer list would be someone's guesses.
_STORED: ContextVar[tuple[Path, Mapping[str, str]] | None] = ContextVar("stored", default=None)


def allow_imports_from(folder: Path) -> None:
    """Let settings name a module in `folder`. Installed modules keep their precedence."""
    if str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))


def import_folders(settings: object, run: Path) -> dict[str, str]:
    """The fingerprint of each folder with a user's module in `settings`, by path from `run`."""
    found = {}
    for name in sorted(set(re.findall(r'"(\w+)[.:"]', json.dumps(settings, ensure_ascii=False)))):
        if name != "__main__" and (file := getattr(sys.modules.get(name), "__file__", None)):
            folder = Path(file).resolve().parents[hasattr(sys.modules[name], "__path__")]
            if not any(folder.is_relative_to(Path(each).resolve()) for each in _INSTALLED):
                with suppress(ValueError):  # Windows has no path from one drive to another.
                    found[os.path.relpath(folder, run.resolve())] = _fingerprint(folder)
    return found


def _fingerprint(folder: Path) -> str:
    """The inode is what someone on another machine cannot know."""
    return hashlib.sha256(b"%b %d" % (bytes(folder.resolve()), folder.stat().st_ino)).hexdigest()


@contextmanager
def named_by_run(folder: Path, own_folders: Mapping[str, str]) -> Iterator[None]:
    """The settings that are built in this block are those of the run in `folder`."""
    token = _STORED.set((folder.resolve(), own_folders))
    try:
        yield
    finally:
        _STORED.reset(token)


def import_named(name: str, source_pattern: str) -> ModuleType:
    """The module that a setting names, or `ImportError`.

    If the setting comes from a stored run, the module must be installed, or be in the very folder
    that it was in when the run began. Its source must match the regular expression, which tells
    the right kind of module before any of it runs.
    """
    if (stored := _STORED.get()) and name not in sys.modules:
        run, fingerprints = stored[0], dict(itertools.islice(stored[1].items(), _MOST_FOLDERS))
        folders = [Path.cwd(), *((run / each).resolve() for each in fingerprints)]
        own = [
            each
            for each in folders
            if each.is_dir() and _fingerprint(each) in fingerprints.values()
        ]
        for each in own:
            allow_imports_from(each)
        forbidden = None if run in own else run
        # Looking for a module runs its package, so each package is vetted first.
        *packages, _ = itertools.accumulate(name.split("."), "{}.{}".format)
        for package in packages:
            if _find(package, forbidden).submodule_search_locations is None:
                raise ImportError(f"{package} is not a package")
        origin = Path(_find(name, forbidden).origin or "")
        if origin.suffix != ".py" or not re.search(source_pattern.encode(), origin.read_bytes()):
            raise ImportError(f"{name} is another kind of module")
    return importlib.import_module(name)


def _find(name: str, forbidden: Path | None) -> ModuleSpec:
    spec = None if name.endswith("__main__") else importlib.util.find_spec(name)
    if spec is None:
        raise ImportError(f"{name} is not installed")
    places = spec.submodule_search_locations or [spec.origin or ""]
    if forbidden and any(Path(each).resolve().is_relative_to(forbidden) for each in places):
        raise ImportError(f"{name} is inside the run's folder, which is only data")
    return spec
