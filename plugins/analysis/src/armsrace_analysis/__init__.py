"""Tournaments, statistics, reports and replays."""

from collections.abc import Callable, Mapping

import click

from armsrace import Run, Table, hookimpl
from armsrace_analysis._analysis import Analysis, analyse
from armsrace_analysis._commands import COMMANDS
from armsrace_analysis._comparison import Comparison, compare
from armsrace_analysis._diagnosis import Finding
from armsrace_analysis._replaying import replay
from armsrace_analysis._reporting import report
from armsrace_analysis._tables import TABLES
from armsrace_analysis._tournament import Tournament

__all__ = [
    "Analysis",
    "Comparison",
    "Finding",
    "Tournament",
    "analyse",
    "compare",
    "replay",
    "report",
]


@hookimpl
def armsrace_commands() -> Mapping[str, click.Command]:
    return COMMANDS


@hookimpl
def armsrace_tables() -> Mapping[str, Callable[[Run], Table]]:
    return TABLES
