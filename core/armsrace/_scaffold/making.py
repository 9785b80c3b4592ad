"""Writing a plugin package from the templates."""

import importlib.util
import os
import re
from pathlib import Path
from string import Template

from armsrace._errors import InputError, suggest
from armsrace._registry import HOOKS, Registry

KINDS = ("world", "genome", "selection", "scheduler")


def new(
    kind: str, name: str, *, folder: str | os.PathLike[str] = ".", registry: Registry | None = None
) -> Path:
    """Make the package `folder/name`, which registers a small working component under `name`."""
    if kind not in KINDS:
        raise InputError(f"there is no template for {kind!r}. {suggest(kind, KINDS)}")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name) or len(name) > 50:
        raise InputError(
            f"a name is up to 50 letters, digits and hyphens, as in my-game, not {name!r}"
        )
    words, root = re.split(r"[-_]", name), Path(folder, name)
    module = "_".join(["armsrace", *words]).lower()
    if name in (registry or Registry()).of_kind(kind) or importlib.util.find_spec(module):
        raise InputError(f"the name {name!r} is taken by something that is installed")
    # The kind in the class's name keeps it apart from Python's keywords and from what it imports.
    values = {"name": name, "kind": kind, "module": module, "hook": HOOKS[kind]}
    values["cls"] = "".join(map(str.capitalize, [*words, kind])).replace("Simple", "Plain")
    values["world"] = "" if kind == "world" else 'world = "tag"\n'
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        "example.toml": "experiment",
        f"src/{module}/__init__.py": kind,
        f"tests/test_{module}.py": "tests",
    }
    try:
        root.mkdir(parents=True)
        for path, template in files.items():
            text = (Path(__file__).with_name("templates") / f"{template}.txt").read_text("utf-8")
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(Template(text).substitute(values), "utf-8")
        (root / "src" / module / "py.typed").touch()
    except OSError as error:
        raise InputError(f"cannot make {root}: {error}") from error
    return root
