"""Tricycle pursuit in MuJoCo."""

from collections.abc import Mapping
from pathlib import Path

from armsrace import World, hookimpl, shipped
from armsrace_pursuit._world import Pursuit

__all__ = ["Pursuit"]


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"pursuit": Pursuit}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    return shipped("pursuit", Path(__file__).with_name("experiments"))


@hookimpl
def armsrace_studies() -> Mapping[str, Path]:
    return shipped("pursuit", Path(__file__).with_name("studies"))
