"""The hooks that a plugin may implement."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import click

    from armsrace import (
        Executor,
        Fitness,
        Generation,
        Genome,
        Run,
        Scheduler,
        Selection,
        Table,
        World,
    )

hookspec = pluggy.HookspecMarker("armsrace")
hookimpl = pluggy.HookimplMarker("armsrace")


@hookspec
def armsrace_worlds() -> Mapping[str, type[World]] | None:
    """World classes by name."""


@hookspec
def armsrace_genomes() -> Mapping[str, type[Genome]] | None:
    """Genome classes by name."""


@hookspec
def armsrace_selections() -> Mapping[str, type[Selection]] | None:
    """Selection classes by name."""


@hookspec
def armsrace_schedulers() -> Mapping[str, type[Scheduler]] | None:
    """Scheduler classes by name."""


@hookspec
def armsrace_fitnesses() -> Mapping[str, type[Fitness]] | None:
    """Fitness classes by name."""


@hookspec
def armsrace_executors() -> Mapping[str, type[Executor]] | None:
    """Executor classes by name."""


@hookspec
def armsrace_experiments() -> Mapping[str, Path] | None:
    """Experiment files by name."""


@hookspec
def armsrace_studies() -> Mapping[str, Path] | None:
    """Study files by name."""


@hookspec
def armsrace_tables() -> Mapping[str, Callable[[Run], Table]] | None:
    """Functions that make a table of a run, by name."""


@hookspec
def armsrace_commands() -> Mapping[str, click.Command] | None:
    """Subcommands of `armsrace` by name."""


@hookspec
def armsrace_generation_finished(run: Run, generation: Generation) -> None:
    """Called once a generation is stored. It must not change what it is given."""
