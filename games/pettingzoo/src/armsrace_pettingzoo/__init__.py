"""Any PettingZoo environment as a world."""

from collections.abc import Mapping
from pathlib import Path

from armsrace import World, hookimpl
from armsrace_pettingzoo._world import PettingZoo

__all__ = ["PettingZoo"]


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"pettingzoo": PettingZoo}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    files = Path(__file__).with_name("experiments").glob("*.toml")
    return {f"pettingzoo/{file.stem}": file for file in files}
