"""The commands. Each is one Python call."""

import sys
from pathlib import Path
from typing import Any

import click

from armsrace import InputError, Registry
from armsrace_analysis import _wording
from armsrace_analysis._comparison import compare
from armsrace_analysis._replaying import replay
from armsrace_analysis._reporting import report

_folder = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
_workers = click.option(
    "--workers", type=int, metavar="N", help="Use at most N cores. Default: what is fastest."
)
_treatments = click.option(
    "--treatment",
    "treatments",
    multiple=True,
    metavar="NAME",
    help="Only this one. May be repeated.",
)


@click.command("compare")
@click.argument(
    "folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@_treatments
@click.option(
    "--measure",
    type=click.Choice(["wins", "score", "reactivity", "games"]),
    help="Default: wins where two sides evolve, and else the score.",
)
@click.option(
    "--csv",
    type=click.Choice(["contrasts", "curves", "budgets"]),
    help="Write this table as CSV instead.",
)
@_workers
@click.pass_obj
def compare_(
    registry: Registry, /, folders: tuple[Path, ...], csv: str | None, **options: Any
) -> None:
    """Play the champions of runs or treatments against each other, and test the differences."""
    comparison = compare(*folders, registry=registry, **options)
    if csv:
        getattr(comparison, csv).write_csv(sys.stdout)
        sys.stdout.flush()
    else:
        click.echo(_wording.summary(comparison))


@click.command("report")
@_folder
@click.option("--out", metavar="FILE.html", required=True, help="The file to write.")
@click.option("--figures", metavar="DIR", help="Also write each figure here, with its data as CSV.")
@click.option(
    "--format", type=click.Choice(["svg", "pdf", "png"]), default="svg", help="Of those figures."
)
@_treatments
@click.option(
    "--sample",
    type=int,
    metavar="N",
    help="Champions a side in a tournament. Default: 72, or 36 in a study.",
)
@_workers
@click.pass_obj
def report_(registry: Registry, /, folder: Path, **options: Any) -> None:
    """Write one HTML file about a run or a study, with replays."""
    report(folder, registry=registry, **options)


@click.command("replay")
@_folder
@click.option(
    "--out",
    metavar="FILE",
    required=True,
    help="Paths as .png, .svg or .pdf, or a video as .gif or .mp4.",
)
@click.option(
    "--generation",
    type=int,
    default=-1,
    metavar="G",
    help="Whose champions or game. Default: the last.",
)
@click.option("--game", type=int, metavar="N", help="A stored game of that generation.")
@click.option(
    "--player",
    "players",
    multiple=True,
    metavar="ROLE=WHO",
    help="A generation, GENERATION/POPULATION, best, script:NAME, or another run's folder.",
)
@click.option("--seed", type=int, metavar="N", help="The game's seed.")
@click.option(
    "--view",
    type=click.Choice(["auto", "top"]),
    default="auto",
    help="auto films in 3-D where the world can.",
)
@click.option("--seconds", type=float, metavar="S", help="The length of the video.")
@_workers
@click.pass_obj
def replay_(registry: Registry, /, folder: Path, players: tuple[str, ...], **options: Any) -> None:
    """Draw or film one game."""
    if odd := [each for each in players if "=" not in each]:
        raise InputError(f"expected --player ROLE=WHO, as in pursuer=40, not {odd[0]!r}")
    wishes = {
        role.strip(): who.strip() for role, _, who in (each.partition("=") for each in players)
    }
    click.echo(f"Wrote {replay(folder, players=wishes, registry=registry, **options)}", err=True)


COMMANDS = {"compare": compare_, "report": report_, "replay": replay_}
