"""Files that plugins ship, and files that commands write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from armsrace._errors import InputError


def shipped(prefix: str, folder: Path) -> dict[str, Path]:
    """The TOML files in `folder` as `prefix/NAME`, for the hooks of experiments and studies."""
    return {f"{prefix}/{file.stem}": file for file in folder.glob("*.toml")}


@contextmanager
def drafted(path: Path, keep: bool = True) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".draft-{os.getpid()}{path.suffix.lower()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if keep:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error}") from error
