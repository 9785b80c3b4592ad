"""The built-in commands. Each is one Python call."""

import sys
from pathlib import Path

import click

import armsrace
from armsrace._experiment.files import allow_imports_from
from armsrace._registry import Registry

_workers = click.option(
    "--workers", type=int, metavar="N", help="Use at most N cores. Default: what is fastest."
)
_executor = click.option(
    "--executor", metavar="NAME", help="What runs the workers. Default: local."
)
_folder = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


@click.command()
@click.argument("experiment", required=False)
@click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override a dotted key, such as world.duration=30. May be repeated.",
)
@click.option(
    "--out", metavar="DIR", help="Where to store the run. Default: a new folder in runs/."
)
@_workers
@_executor
@click.pass_obj
def run(
    registry: Registry,
    experiment: str | None,
    overrides: tuple[str, ...],
    out: str | None,
    workers: int | None,
    executor: str | None,
) -> None:
    """Run an experiment: a TOML file, or a name from `list`."""
    allow_imports_from(Path())
    armsrace.run(
        experiment, overrides, out=out, workers=workers, executor=executor, registry=registry
    )


@click.command()
@_folder
@click.option("--generations", type=int, metavar="N", help="Go on until there are N in all.")
@_workers
@_executor
@click.pass_obj
def resume(
    registry: Registry,
    folder: Path,
    generations: int | None,
    workers: int | None,
    executor: str | None,
) -> None:
    """Continue or extend a run."""
    if not Path.cwd().is_relative_to(folder.resolve()):  # A run folder is data, never code.
        allow_imports_from(Path())
    armsrace.resume(
        folder, generations=generations, workers=workers, executor=executor, registry=registry
    )


@click.command()
@_folder
@click.argument("name", metavar="{history|games|lineage}")
def table(folder: Path, name: str) -> None:
    """Write one of a run's tables as CSV."""
    armsrace.Run(folder).table(name).write_csv(sys.stdout)
    sys.stdout.flush()  # Here click still turns a closed pipe into a quiet exit.


@click.command("list")
@click.pass_obj
def list_(registry: Registry) -> None:
    """Show what is installed, and by whom."""
    click.echo(armsrace.catalogue(registry=registry))


@click.command()
@click.argument("name")
@click.pass_obj
def describe(registry: Registry, name: str) -> None:
    """Show a component's settings, defaults and meaning."""
    allow_imports_from(Path())
    click.echo(armsrace.describe(name, registry=registry))


COMMANDS = {"run": run, "resume": resume, "table": table, "list": list_, "describe": describe}
