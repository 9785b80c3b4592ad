"""Writing results."""

import os
from collections.abc import Collection
from pathlib import Path

from armsrace import InputError, drafted


def destination(out: str | os.PathLike[str], suffixes: Collection[str]) -> Path:
    """Checked before the work, so that none is wasted and no run is overwritten."""
    path = Path(os.path.expanduser(out))  # noqa: PTH111
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise InputError(f"out: must be a file that ends in {' or '.join(suffixes)}, not {out}")
    with drafted(path, keep=False) as draft:
        draft.touch()
    return path


def write(path: Path, content: bytes) -> None:
    with drafted(path) as draft:
        draft.write_bytes(content)
