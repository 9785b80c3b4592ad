"""Reading experiment and study files."""

import os
import tomllib
from pathlib import Path
from typing import Any

from armsrace._errors import InputError, SettingError
from armsrace._experiment.importing import allow_imports_from
from armsrace._experiment.overrides import merge
from armsrace._registry import Registry
from armsrace._values import FileText, as_path, convert

SCRIPT = "script:"
MAX_BYTES = 1_000_000
MAX_ANCESTORS = 100


def locate(source: str | os.PathLike[str], registry: Registry, kind: str = "experiment") -> Path:
    """The file that `source` is, or that a plugin ships under that name."""
    path = as_path(source)
    if path.is_file():
        allow_imports_from(path.parent)
        return path
    if not isinstance(source, str) or path.suffix == ".toml":
        raise InputError(f"there is no {kind} file {path}")
    return Path(registry.find(kind, source).value)


def read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is too large: it has over {MAX_BYTES:,} bytes")
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} must be saved as UTF-8: {error}") from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    return {key: _from_folder(value, path.parent) for key, value in table.items()}


def extended(
    table: dict[str, Any], registry: Registry, ancestors: tuple[Path, ...] = ()
) -> dict[str, Any]:
    """The table laid over the experiment that it extends, if any."""
    if (source := table.get("extends")) is None:
        return table
    if not isinstance(source, str | os.PathLike):
        raise SettingError("extends", f"must be one file or shipped name, not {source!r}")
    try:
        path = locate(source, registry)
    except InputError as error:
        raise SettingError("extends", str(error)) from error
    if path in ancestors:
        circle = " extends ".join(map(str, [*ancestors[ancestors.index(path) :], path]))
        raise SettingError("extends", f"goes round in a circle: {circle}")
    if len(ancestors) == MAX_ANCESTORS:
        raise SettingError("extends", f"a chain has at most {MAX_ANCESTORS} experiments")
    base = extended(read(path), registry, (*ancestors, path))
    needs: list[Any] = [
        convert(each.get("requires", ()), tuple[str, ...], "requires") for each in (base, table)
    ]
    return merge(base, table) | {"requires": list(dict.fromkeys(needs[0] + needs[1]))}


def _from_folder(value: object, folder: Path) -> object:
    if isinstance(value, dict):
        return {key: _from_folder(each, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [_from_folder(each, folder) for each in value]
    if isinstance(value, str):
        value = FileText(value)
        value.folder = folder
    return value
