"""An experiment with every component built and checked."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from armsrace._experiment.components import spell_out
from armsrace._experiment.self_play import SelfPlay, unwrapped
from armsrace._experiment.stopping import Stop
from armsrace._protocols.fitness import Fitness
from armsrace._protocols.genome import Genome
from armsrace._protocols.policy import Role
from armsrace._protocols.scheduler import Scheduler
from armsrace._protocols.selection import Selection
from armsrace._protocols.world import World
from armsrace._registry import Registry
from armsrace._settings import unstructure


@attrs.frozen
class Evolving:
    """How one role evolves."""

    role: Role
    populations: int
    size: int
    genome: Genome
    selection: Selection
    fitness: Fitness
    start_from: Path | None


@attrs.frozen
class Experiment:
    """What `load` returns."""

    name: str
    seed: int
    generations: int
    stop: Stop
    keep: Literal["champions", "all"]
    world: World
    schedulers: tuple[Scheduler, ...]
    evolving: Mapping[str, Evolving]
    """By role."""
    fixed: Mapping[str, tuple[str, ...]]
    """The scripts and runs that play each role that does not evolve."""
    registry: Registry = attrs.field(repr=False, eq=False)

    def modules(self) -> set[str]:
        """Those that define its components."""
        components: list[object] = [unwrapped(self.world), *self.schedulers]
        for plan in self.evolving.values():
            components += [plan.genome, plan.selection, plan.fitness]
        return {type(each).__module__ for each in components}

    def resolved(self) -> dict[str, Any]:
        """The experiment as a table with every default filled in."""
        roles: dict[str, Any] = {
            name: {
                "populations": plan.populations,
                "size": plan.size,
                "genome": spell_out(self.registry, "genome", plan.genome),
                "selection": spell_out(self.registry, "selection", plan.selection),
                "fitness": spell_out(self.registry, "fitness", plan.fitness),
                **({"start_from": str(plan.start_from)} if plan.start_from else {}),
            }
            for name, plan in self.evolving.items()
        }
        return {
            "seed": self.seed,
            "generations": self.generations,
            "stop": unstructure(self.stop),
            "keep": self.keep,
            "world": spell_out(self.registry, "world", unwrapped(self.world)),
            "self_play": isinstance(self.world, SelfPlay),
            "scheduler": [spell_out(self.registry, "scheduler", each) for each in self.schedulers],
            "roles": roles | {name: {"fixed": list(each)} for name, each in self.fixed.items()},
        }


def differences(old: Any, new: Any, key: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each dotted key at which two resolved experiments differ, with both of its values."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        names = ["use"] if old.get("use") != new.get("use") else {**old, **new}
        for name in names:
            yield from differences(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
    elif key == "scheduler" and isinstance(new, list) and len(old) == len(new) == 1:
        yield from differences(old[0], new[0], key)
    elif old != new:
        yield key, old, new
