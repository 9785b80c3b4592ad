"""Robot frisbee in Box2D."""

from collections.abc import Mapping
from pathlib import Path

from armsrace import World, hookimpl
from armsrace_frisbee._world import Frisbee

__all__ = ["Frisbee"]


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"frisbee": Frisbee}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    files = Path(__file__).with_name("experiments").glob("*.toml")
    return {f"frisbee/{file.stem}": file for file in files}


@hookimpl
def armsrace_studies() -> Mapping[str, Path]:
    files = Path(__file__).with_name("studies").glob("*.toml")
    return {f"frisbee/{file.stem}": file for file in files}
