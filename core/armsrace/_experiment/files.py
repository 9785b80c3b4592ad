"""Reading experiment files."""

import os
import sys
import tomllib
from pathlib import Path
from typing import Any

from armsrace._errors import InputError
from armsrace._registry import Registry
from armsrace._values import FileText, as_path

SCRIPT = "script:"
MAX_BYTES = 1_000_000


def locate(source: str | os.PathLike[str], registry: Registry) -> Path:
    """The file that `source` is, or that a plugin ships under that name."""
    path = as_path(source)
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
    return {key: _from_folder(value, path.parent) for key, value in table.items()}


def _from_folder(value: object, folder: Path) -> object:
    if isinstance(value, dict):
        return {key: _from_folder(each, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [_from_folder(each, folder) for each in value]
    if isinstance(value, str):
        value = FileText(value)
        value.folder = folder
    return value
