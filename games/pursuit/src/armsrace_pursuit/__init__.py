"""Tricycle pursuit in MuJoCo."""

from collections.abc import Mapping
from pathlib import Path

from armsrace import World, hookimpl
from armsrace_pursuit._world import Pursuit

__all__ = ["Pursuit"]


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"pursuit": Pursuit}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    files = Path(__file__).with_name("experiments").glob("*.toml")
    return {f"pursuit/{file.stem}": file for file in files}


@hookimpl
def armsrace_studies() -> Mapping[str, Path]:
    files = Path(__file__).with_name("studies").glob("*.toml")
    return {f"pursuit/{file.stem}": file for file in files}
