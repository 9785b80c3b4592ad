"""The package versions that a run is played with."""

import logging
import platform
import re
from contextlib import suppress
from functools import cache
from importlib import metadata

from armsrace._registry import Registry
from armsrace._runs.run import Run

_LOG = logging.getLogger("armsrace")


def installed(registry: Registry) -> dict[str, str]:
    """Python, the plugins, and the packages that the plugins require."""
    versions = {"python": platform.python_version(), **registry.versions}
    for plugin in registry.versions:
        versions = _requirements(plugin) | versions
    return dict(sorted(versions.items()))


@cache
def _requirements(plugin: str) -> dict[str, str]:
    versions = {}
    for requirement in metadata.requires(plugin) or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if "extra" not in requirement.partition(";")[2]:
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
    return versions


def updated(stored: Run) -> dict[int, dict[str, str]]:
    """The run's record of versions, with today's added if they differ."""
    history, now = stored.versions, installed(stored.experiment.registry)
    before = history[max(history)]
    changes = [
        f"{name} {before[name]} -> {now[name]}"
        for name in before
        if now.get(name, before[name]) != before[name]
    ]
    if changes:
        _LOG.warning(
            "Versions have changed (%s): games may differ from those of an unbroken run.",
            ", ".join(changes),
        )
    return history | ({stored.played: now} if now != before else {})
