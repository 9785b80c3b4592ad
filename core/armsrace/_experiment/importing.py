"""Importing the modules that settings name, with care where they are a stored run's."""

import hashlib
import importlib.util
import itertools
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

_MOST_FOLDERS = 1000  # A longer list would be someone's guesses.
_STORED: ContextVar[tuple[Path, Sequence[str]] | None] = ContextVar("stored", default=None)


def allow_imports_from(folder: Path) -> None:
    """Let settings name a module in `folder`. Installed modules keep their precedence."""
    if str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))


def import_folders() -> list[str]:
    """A fingerprint of each folder that modules come from now, for a run to store."""
    return [_fingerprint(Path(each)) for each in sys.path if Path(each).is_dir()]


def _fingerprint(folder: Path) -> str:
    """The inode is what someone on another machine cannot know."""
    return hashlib.sha256(b"%b %d" % (bytes(folder.resolve()), folder.stat().st_ino)).hexdigest()


@contextmanager
def named_by_run(folder: Path, own_folders: Sequence[str]) -> Iterator[None]:
    """The settings that are built in this block are those of the run in `folder`."""
    token = _STORED.set((folder.resolve(), own_folders))
    try:
        yield
    finally:
        _STORED.reset(token)


def import_named(name: str, source_pattern: str) -> ModuleType:
    """The module that a setting names, or `ImportError`.

    If the setting comes from a stored run, the module must be installed, or be in the current
    folder as it was when the run began. Its source must match the regular expression, which tells
    the right kind of module before any of it runs.
    """
    if (stored := _STORED.get()) and name not in sys.modules:
        folder, own_folders = stored
        own = _fingerprint(Path()) in own_folders[:_MOST_FOLDERS]
        if own:
            allow_imports_from(Path())
        # Looking for a module runs its package, so each package is vetted first.
        *packages, _ = itertools.accumulate(name.split("."), "{}.{}".format)
        for package in packages:
            if _find(package, None if own else folder).submodule_search_locations is None:
                raise ImportError(f"{package} is not a package")
        origin = Path(_find(name, None if own else folder).origin or "")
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
