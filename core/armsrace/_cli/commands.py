"""The built-in commands. Each is one Python call."""

import sys
import textwrap
from pathlib import Path
from typing import Any

import click

import armsrace
from armsrace._experiment.importing import allow_imports_from
from armsrace._experiment.overrides import parse_assignment
from armsrace._registry import Registry
from armsrace._scaffold.making import KINDS

_workers = click.option(
    "--workers", type=int, metavar="N", help="Use at most N cores. Default: what is fastest."
)
_executor = click.option(
    "--executor",
    metavar="NAME",
    callback=lambda _, __, text: text and parse_assignment(f"executor={text}")[1],
    help="What runs the workers: a name, or {use=NAME, ...} with settings. Default: local.",
)
_set = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override a dotted key, such as world.duration=30. May be repeated.",
)
_folder = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


@click.command()
@click.argument("experiment", required=False)
@_set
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
@_set
@click.option("--generations", type=int, metavar="N", help="Go on until there are N in all.")
@_workers
@_executor
@click.pass_obj
def resume(
    registry: Registry,
    folder: Path,
    overrides: tuple[str, ...],
    generations: int | None,
    workers: int | None,
    executor: str | None,
) -> None:
    """Continue or extend a run. Only generations and stop.games can be set."""
    armsrace.resume(
        folder,
        overrides,
        generations=generations,
        workers=workers,
        executor=executor,
        registry=registry,
    )


@click.command()
@click.argument("source", metavar="STUDY")
@click.option("--out", metavar="DIR", required=True, help="Where the study is, or is to be.")
@_set
@click.option("--seeds", metavar="N", help="A count, or a list such as 3,4. Default: the study's.")
@click.option("--shard", metavar="I/N", help="Do only the Ith of N shares of the runs.")
@_workers
@_executor
@click.pass_obj
def study(
    registry: Registry,
    /,
    source: str,
    overrides: tuple[str, ...],
    seeds: str | None,
    **options: Any,
) -> None:
    """Run treatments x seeds, or what is missing of them: a TOML file, or a name from `list`."""
    allow_imports_from(Path())
    chosen: Any = None if seeds is None else parse_assignment(f"seeds={seeds}")[1]
    if isinstance(chosen, str) and "," in chosen:
        chosen = parse_assignment(f"seeds=[{seeds}]")[1]
    armsrace.study(source, overrides, seeds=chosen, registry=registry, **options)


@click.command()
@_folder
@click.argument("name")
@click.pass_obj
def table(registry: Registry, folder: Path, name: str) -> None:
    """Write a table of a run or a study as CSV: history, games, or another from `list`."""
    armsrace.open_folder(folder, registry=registry).table(name).write_csv(sys.stdout)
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


@click.command()
@click.argument("kind", type=click.Choice(KINDS))
@click.argument("name")
@click.pass_obj
def new(registry: Registry, kind: str, name: str) -> None:
    """Start a plugin package in ./NAME."""
    armsrace.new(kind, name, registry=registry)
    click.echo(
        f"Made ./{name}. Next:\n  python -m pip install -e './{name}[test]'\n"
        f"  python -m pytest {name}\n  armsrace run {name}/example.toml"
    )


@click.command()
@click.argument("name")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="One of its settings.")
@click.option("--skip", multiple=True, metavar="CHECK", help="Leave this check out.")
@click.pass_obj
def check(registry: Registry, name: str, overrides: tuple[str, ...], skip: tuple[str, ...]) -> None:
    """Test a component against its contract: a name from `list`, or module:Class."""
    allow_imports_from(Path())
    failed = 0
    for each in (checks := armsrace.checks(name, overrides, skip=skip, registry=registry)):
        try:
            each()
        except armsrace.CheckError as error:
            failed += 1
            click.echo(f"FAILED  {each}\n{textwrap.indent(str(error), ' ' * 8)}")
            if each is checks[0]:
                raise armsrace.ArmsraceError("the other checks rest on this one") from None
        else:
            click.echo(f"passed  {each}")
    if failed:
        raise armsrace.ArmsraceError(f"{failed} of {len(checks)} checks failed")


COMMANDS = {
    "new": new,
    "check": check,
    "run": run,
    "resume": resume,
    "study": study,
    "table": table,
    "list": list_,
    "describe": describe,
}
