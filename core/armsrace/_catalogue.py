"""What is installed, in words."""

import inspect
import json
from pathlib import Path
from typing import Any

import attrs

from armsrace._errors import InputError, suggest
from armsrace._experiment.components import REQUIRED, find_class
from armsrace._protocols.world import scripts_of
from armsrace._registry import HOOKS, Entry, Registry
from armsrace._settings import fields_of
from armsrace._values import in_words


def catalogue(*, registry: Registry | None = None) -> str:
    """Everything that is installed and by whom, and the plugins that failed to load."""
    registry = registry or Registry()
    name_width = max((len(entry.name) for entry in registry.entries), default=0)
    provider_width = max((len(entry.provider) for entry in registry.entries), default=0)
    sections = []
    for kind, hook in HOOKS.items():
        entries = [entry for entry in registry.entries if entry.kind == kind]
        lines = [
            f"  {entry.name:{name_width}}  {entry.provider:{provider_width}}  {_summary(entry)}"
            for entry in sorted(entries, key=lambda entry: entry.name)
        ]
        sections.append([hook.removeprefix("armsrace_"), *(line.rstrip() for line in lines)])
    if registry.broken:
        failures = [f"  {plugin}: {why}" for plugin, why in registry.broken.items()]
        sections.append(["plugins that failed to load", *failures])
    return "\n\n".join("\n".join(section) for section in sections)


def describe(name: str, *, registry: Registry | None = None) -> str:
    """The settings, defaults and meaning of everything called `name`."""
    registry = registry or Registry()
    entries = entries_named(name, registry)
    return "\n\n".join(
        f"{entry.kind} {entry.name}, from {entry.provider}\n\n{_details(entry, registry)}"
        for entry in entries
    )


def entries_named(name: str, registry: Registry) -> list[Entry]:
    entries = [entry for entry in registry.entries if entry.name == name]
    if not entries and ":" in name:
        entries = [_imported(name, registry)]
    if not entries:
        known = {entry.name for entry in registry.entries}
        raise InputError(f"nothing is named {name!r}. {suggest(name, known)}")
    return entries


def _imported(reference: str, registry: Registry) -> Entry:
    for kind in REQUIRED:
        try:
            cls = find_class(registry, kind, reference)
        except InputError as error:
            if error.__cause__:  # It cannot be imported, so no other kind will fare better.
                raise
        else:
            return Entry(kind, reference, cls.__module__, cls)
    raise InputError(f"{reference!r} is no kind of component")


def _text(entry: Entry) -> str:
    if entry.kind in ("experiment", "study"):
        try:
            return Path(entry.value).read_text(encoding="utf-8-sig").strip()
        except (OSError, TypeError, ValueError) as error:
            return f"# It cannot be read: {error}"
    return inspect.cleandoc(entry.value.__doc__ or "")


def _summary(entry: Entry) -> str:
    first = _text(entry).partition("\n")[0]
    if entry.kind in ("experiment", "study"):
        return first.lstrip("# ") if first.startswith("#") else ""
    return first


def _details(entry: Entry, registry: Registry) -> str:
    if entry.kind not in REQUIRED:
        return _text(entry)
    cls = find_class(registry, entry.kind, entry.value)
    fields = fields_of(cls)
    settings = [f"  {name}{_setting(field)}" for name, field in fields.items()]
    paragraphs = [_text(entry), "\n".join(["Settings:", *settings]) if fields else "No settings."]
    if entry.kind == "world" and all(each.default is not attrs.NOTHING for each in fields.values()):
        world = cls()
        lines = [f"  {r.name}: {r.inputs} inputs, {r.outputs} outputs" for r in world.seats]
        paragraphs.append("\n".join([f"Seats (revision {world.revision}):", *lines]))
        if lines := [f"  script:{name} ({each.role})" for name, each in scripts_of(world).items()]:
            paragraphs.append("\n".join(["Scripts:", *lines]))
    return "\n\n".join(filter(None, paragraphs))


def _setting(field: "attrs.Attribute[Any]") -> str:
    if field.default is attrs.NOTHING:
        default = " (required)"
    elif field.default is None or hasattr(field.default, "factory"):
        default = ""
    else:
        default = f" = {json.dumps(field.default, default=str)}"
    facts = [in_words(field.type)]
    for bound, words in (("minimum", "at least"), ("maximum", "at most")):
        if field.metadata.get(bound) is not None:
            facts.append(f"{words} {field.metadata[bound]}")
    return f"{default}\n      {field.metadata.get('meaning', '')} ({', '.join(facts)})"
