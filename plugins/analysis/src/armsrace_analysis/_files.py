"""Writing results."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from armsrace import InputError


def destination(out: str | os.PathLike[str], suffixes: Collection[str]) -> Path:
    """Checked before the work, so that none is wasted and no run is overwritten."""
    path = Path(os.path.expanduser(out))  # noqa: PTH111
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise InputError(f"out: must be a file that ends in {' or '.join(suffixes)}, not {out}")
    with drafted(path, keep=False) as draft:
        draft.touch()
    return path


@contextmanager
def drafted(path: Path, keep: bool = True) -> Iterator[Path]:
    """A file that takes the place of `path` once it is whole."""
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


def write(path: Path, content: bytes) -> None:
    with drafted(path) as draft:
        draft.write_bytes(content)
