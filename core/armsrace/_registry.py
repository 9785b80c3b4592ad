"""Finding plugins, and what each of them offers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Any

import attrs
import pluggy

from armsrace import _hookspecs
from armsrace._errors import InputError, suggest

HOOKS = {
    "world": "armsrace_worlds",
    "genome": "armsrace_genomes",
    "selection": "armsrace_selections",
    "scheduler": "armsrace_schedulers",
    "fitness": "armsrace_fitnesses",
    "executor": "armsrace_executors",
    "experiment": "armsrace_experiments",
    "study": "armsrace_studies",
    "table": "armsrace_tables",
    "command": "armsrace_commands",
}


@attrs.frozen
class Entry:
    """One thing that a plugin offers."""

    kind: str
    name: str
    provider: str
    value: Any


class Registry:
    """What is installed, together with any `plugins` (modules or objects with hooks)."""

    def __init__(self, *plugins: object) -> None:
        self._plugins = plugins
        self.entries: list[Entry] = []
        self.broken: dict[str, str] = {}
        """Why each plugin that failed to load did."""
        self.versions: dict[str, str] = {}
        """The version of each plugin's distribution."""
        self._manager = pluggy.PluginManager("armsrace")
        self._manager.add_hookspecs(_hookspecs)
        self.hook = self._manager.hook

        for point in sorted(entry_points(group="armsrace"), key=lambda point: point.value):
            metadata = point.dist.metadata if point.dist else {"Name": point.name, "Version": ""}
            with self._isolated(f"{metadata['Name']} ({point.value})"):
                self._add(point.load(), metadata["Name"])
                self.versions[metadata["Name"]] = metadata["Version"]
        for plugin in plugins:
            self._add(plugin, getattr(plugin, "__name__", type(plugin).__name__))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A worker finds its own installed plugins."""
        return type(self), self._plugins

    @contextmanager
    def _isolated(self, plugin: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self.broken[plugin] = f"{type(error).__name__}: {error}"

    def _add(self, plugin: object, provider: str) -> None:
        # A manager of its own shows who offers what, and keeps a faulty plugin out of the real one.
        trial = pluggy.PluginManager("armsrace")
        trial.add_hookspecs(_hookspecs)
        trial.register(plugin)
        trial.check_pending()
        offered = [
            Entry(kind, name, provider, value)
            for kind, hook in HOOKS.items()
            for mapping in getattr(trial.hook, hook)()
            for name, value in mapping.items()
        ]
        if unnamed := [entry for entry in offered if not isinstance(entry.name, str)]:
            raise TypeError(f"the name {unnamed[0].name!r} is not a string")
        self._manager.register(plugin)
        self.entries += offered

    def of_kind(self, kind: str) -> Mapping[str, Entry]:
        return {entry.name: entry for entry in self.entries if entry.kind == kind}

    def find(self, kind: str, name: str) -> Entry:
        """The one entry of this kind and name."""
        found = [entry for entry in self.entries if (entry.kind, entry.name) == (kind, name)]
        if not found:
            failures = "".join(
                f"\nThe plugin {plugin} failed to load: {why}"
                for plugin, why in self.broken.items()
            )
            raise InputError(
                f"no {kind} is named {name!r}. {suggest(name, self.of_kind(kind))}{failures}"
            )
        if len(found) > 1:
            providers = " and ".join(entry.provider for entry in found)
            raise InputError(f"the {kind} {name!r} is claimed by {providers}. Uninstall one.")
        return found[0]
