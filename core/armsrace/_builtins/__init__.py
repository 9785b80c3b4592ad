"""What the core offers on its own, through the same hooks as any plugin."""

from collections.abc import Callable, Mapping
from pathlib import Path

import click

from armsrace import Executor, Fitness, Genome, Run, Scheduler, Selection, Table, World, hookimpl
from armsrace._builtins.mean import Mean
from armsrace._builtins.mlp import Mlp
from armsrace._builtins.schedulers import Fixed, Random
from armsrace._builtins.tag import Tag
from armsrace._builtins.tournament import Tournament
from armsrace._cli.commands import COMMANDS
from armsrace._engine.local import Local
from armsrace._runs.tables import TABLES


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"tag": Tag}


@hookimpl
def armsrace_genomes() -> Mapping[str, type[Genome]]:
    return {"mlp": Mlp}


@hookimpl
def armsrace_selections() -> Mapping[str, type[Selection]]:
    return {"tournament": Tournament}


@hookimpl
def armsrace_schedulers() -> Mapping[str, type[Scheduler]]:
    return {"random": Random, "fixed": Fixed}


@hookimpl
def armsrace_fitnesses() -> Mapping[str, type[Fitness]]:
    return {"mean": Mean}


@hookimpl
def armsrace_executors() -> Mapping[str, type[Executor]]:
    return {"local": Local}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    return {"tag/quick": Path(__file__).with_name("quick.toml")}


@hookimpl
def armsrace_tables() -> Mapping[str, Callable[[Run], Table]]:
    return TABLES


@hookimpl
def armsrace_commands() -> Mapping[str, click.Command]:
    return COMMANDS
