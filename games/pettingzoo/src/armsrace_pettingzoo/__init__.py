"""Any PettingZoo environment as a world."""

from collections.abc import Mapping
from pathlib import Path

from armsrace import World, hookimpl, shipped
from armsrace_pettingzoo._world import PettingZoo

__all__ = ["PettingZoo"]


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"pettingzoo": PettingZoo}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    return shipped("pettingzoo", Path(__file__).with_name("experiments"))
