"""Robot frisbee in Box2D."""

from collections.abc import Mapping
from pathlib import Path

from armsrace import World, hookimpl, shipped
from armsrace_frisbee._world import Frisbee

__all__ = ["Frisbee"]


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"frisbee": Frisbee}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    return shipped("frisbee", Path(__file__).with_name("experiments"))


@hookimpl
def armsrace_studies() -> Mapping[str, Path]:
    return shipped("frisbee", Path(__file__).with_name("studies"))
