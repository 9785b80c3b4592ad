"""Building a component from its name and settings, and naming one that is built."""

import re
from functools import reduce
from typing import Any

import attrs

from armsrace._errors import InputError, SettingError, title
from armsrace._experiment.importing import import_named
from armsrace._experiment.overrides import as_table
from armsrace._registry import Registry
from armsrace._settings import fields_of, structure, unstructure

REQUIRED = {
    "world": ("seats", "revision", "play"),
    "genome": ("create", "mutate", "policy"),
    "selection": ("start", "advance"),
    "scheduler": ("schedule",),
    "fitness": ("__call__",),
    "executor": ("open",),
}
DEFAULTS = {
    "genome": "mlp",
    "selection": "tournament",
    "scheduler": "random",
    "fitness": "mean",
    "executor": "local",
}


def find_class(registry: Registry, kind: str, use: str | type) -> type:
    """The class that `use` names, once it is known to be a component of this kind."""
    cls: object = use
    if isinstance(use, str):
        cls = _import(use) if ":" in use else registry.find(kind, use).value
    if not isinstance(cls, type) or not attrs.has(cls):
        raise InputError(f"{use!r} must be a class decorated with @attrs.frozen")
    try:
        fields_of(cls)
    except NameError as error:
        raise InputError(f"the annotations of {title(cls)} cannot be resolved: {error}") from None
    missing = {name for name in REQUIRED[kind] if name not in dir(cls)}
    missing |= getattr(cls, "__abstractmethods__", set())
    if missing:
        raise InputError(f"{title(cls)} is not a {kind}: it lacks {', '.join(sorted(missing))}")
    return cls


def _import(reference: str) -> object:
    module, _, name = reference.partition(":")
    # A component is decorated itself, or derives from one that is.
    definition = r"(?s)@.*\bclass\s+{0}\b|\bclass\s+{0}\(".format(
        re.escape(name.rpartition(".")[2])
    )
    try:
        return reduce(getattr, name.split("."), import_named(module, definition))
    except Exception as error:
        advice = (
            "Use Python, in the script or notebook that defines it."
            if module == "__main__"
            else "Install its module, or put the module's folder on PYTHONPATH if you trust it."
        )
        raise InputError(
            f"cannot import {reference!r} ({type(error).__name__}: {error}). {advice}"
        ) from error


def build(registry: Registry, kind: str, component: object, key: str) -> Any:
    """The component that an experiment names under `key`. None stands for the default."""
    settings = as_table({} if component is None else component, key)
    use = settings.pop("use", DEFAULTS.get(kind))
    if use is None:
        raise SettingError(key, f"is required. Choices: {', '.join(registry.of_kind(kind))}.")
    try:
        cls = find_class(registry, kind, use)
    except InputError as error:
        raise SettingError(key, str(error)) from error
    # Built from the table that will be stored, exactly as a resumed run builds it.
    prefix = f"{key}."
    return structure(cls, unstructure(structure(cls, settings, prefix), prefix), prefix)


def spell_out(registry: Registry, kind: str, component: object) -> dict[str, Any]:
    """The table that builds `component` again, whatever becomes of its defaults."""
    names = [
        name for name, entry in registry.of_kind(kind).items() if entry.value is type(component)
    ]
    return {"use": names[0] if names else title(component), **unstructure(component)}
