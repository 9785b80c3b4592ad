"""Reading experiment files, and resolving the paths in them."""

import os
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from armsrace._errors import InputError
from armsrace._registry import Registry

SCRIPT = "script:"
MAX_BYTES = 1_000_000


def locate(source: str | os.PathLike[str], registry: Registry) -> Path:
    """The file that `source` is, or that a plugin ships under that name."""
    path = Path(source).expanduser()
    if path.is_file():
        allow_imports_from(path.parent)
        return path
    if not isinstance(source, str) or path.suffix == ".toml":
        raise InputError(f"there is no experiment file {path}")
    return Path(registry.find("experiment", source).value)


def allow_imports_from(folder: Path) -> None:
    """Let `module:Class` name a module in `folder`. Installed modules keep their precedence."""
    if str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))


def read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is not an experiment file: it has over {MAX_BYTES:,} bytes")
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} must be saved as UTF-8: {error}") from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    return anchor(table, path.parent)


def anchor(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """`table` with the runs that it names made absolute, as seen from `folder`."""

    def absolute(value: object) -> object:
        if isinstance(value, list | tuple):
            return [absolute(each) for each in value]
        if isinstance(value, str | Path) and not str(value).startswith(SCRIPT):
            return str((folder / Path(value).expanduser()).resolve())
        return value

    def anchored(role: object) -> object:
        if not isinstance(role, Mapping):
            return role
        return {
            **role,
            **{key: absolute(role[key]) for key in ("start_from", "fixed") if key in role},
        }

    roles = table.get("roles")
    if not isinstance(roles, Mapping):
        return dict(table)
    return {**table, "roles": {name: anchored(role) for name, role in roles.items()}}
