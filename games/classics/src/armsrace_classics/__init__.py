"""Small tasks with known answers."""

from collections.abc import Mapping
from pathlib import Path

from armsrace import Genome, Selection, World, hookimpl, shipped
from armsrace_classics._bits import Bits
from armsrace_classics._double_pole import DoublePole
from armsrace_classics._numbers import Numbers
from armsrace_classics._roulette import Roulette
from armsrace_classics._tape import Tape
from armsrace_classics._xor import Xor

__all__ = ["Bits", "DoublePole", "Numbers", "Roulette", "Tape", "Xor"]


@hookimpl
def armsrace_worlds() -> Mapping[str, type[World]]:
    return {"xor": Xor, "double-pole": DoublePole, "numbers": Numbers}


@hookimpl
def armsrace_genomes() -> Mapping[str, type[Genome]]:
    return {"bits": Bits, "tape": Tape}


@hookimpl
def armsrace_selections() -> Mapping[str, type[Selection]]:
    return {"roulette": Roulette}


@hookimpl
def armsrace_experiments() -> Mapping[str, Path]:
    return shipped("classics", Path(__file__).with_name("experiments"))


@hookimpl
def armsrace_studies() -> Mapping[str, Path]:
    return shipped("classics", Path(__file__).with_name("studies"))
