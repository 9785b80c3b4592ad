"""Champions as standalone files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from armsrace import Registry, hookimpl
from armsrace_export._exporting import export

__all__ = ["export"]


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--role", metavar="ROLE", help="Whose champion. Needed if several evolved.")
@click.option("--out", metavar="FILE", required=True, help="The .py or .onnx file to write.")
@click.option("--generation", type=int, default=-1, metavar="G", help="Default: the last.")
@click.option("--population", type=int, default=0, metavar="P", help="Default: 0.")
@click.pass_obj
def _command(registry: Registry, /, folder: Path, **options: Any) -> None:
    """Write a champion as one Python file that needs nothing, or as ONNX."""
    click.echo(f"Wrote {export(folder, registry=registry, **options)}", err=True)


@hookimpl
def armsrace_commands() -> Mapping[str, click.Command]:
    return {"export": _command}
