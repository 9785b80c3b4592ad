"""Loading an experiment: everything that can be refused is refused here."""

import os
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any, Literal, TypeAlias

import attrs

from armsrace._errors import SettingError, blame, suggest
from armsrace._experiment import files
from armsrace._experiment.components import build
from armsrace._experiment.experiment import Evolving, Experiment
from armsrace._experiment.overrides import merge, nest, parse_assignment
from armsrace._experiment.self_play import SelfPlay, unwrapped
from armsrace._experiment.stopping import Stop
from armsrace._protocols.policy import Role
from armsrace._protocols.scheduler import SeatLayout
from armsrace._protocols.world import World, roles_of, scripts_of
from armsrace._registry import Registry
from armsrace._settings import fields_of, refuse_unknown, setting, structure
from armsrace._values import convert

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None
Overrides: TypeAlias = Mapping[str, Any] | Iterable[str | tuple[str, Any]]

MAX_MEMBERS = 1_000_000
MAX_SEED = 2**63 - 1


@attrs.frozen
class _Breeding:
    """The keys that `[roles.NAME]` may override."""

    populations: int = setting(1, "populations of each role", minimum=1, maximum=1000)
    size: int = setting(50, "members of each population", minimum=1, maximum=MAX_MEMBERS)
    genome: Any = None
    selection: Any = None
    fitness: Any = None


@attrs.frozen
class _RoleKeys(_Breeding):
    start_from: Path | None = None
    fixed: tuple[Any, ...] = ()


@attrs.frozen
class _Keys(_Breeding):
    seed: int = setting(1, "decides everything random", minimum=0, maximum=MAX_SEED)
    generations: int = setting(50, "generations to play", minimum=1, maximum=10_000_000)
    stop: Any = attrs.field(factory=dict)
    keep: Literal["champions", "all"] = "champions"
    self_play: bool = False
    extends: Any = None
    requires: tuple[str, ...] = ()
    world: Any = None
    scheduler: Any = None
    roles: Any = attrs.field(factory=dict)


EXPERIMENT_KEYS = frozenset(attrs.fields_dict(_Keys))


def load(
    experiment: Source = None, set: Overrides = (), *, registry: Registry | None = None
) -> Experiment:
    """Read and check an experiment: a shipped name, a file, a table, or nothing but `set`.

    `set` is a mapping of dotted keys to values, or `KEY=VALUE` strings as `--set` takes them.
    """
    registry = registry or Registry()
    if experiment is None or isinstance(experiment, Mapping):
        name, table = None, dict(experiment or {})
    else:
        path = files.locate(experiment, registry)
        shipped = str(experiment) in registry.of_kind("experiment")
        name, table = str(experiment) if shipped else path.stem, files.read(path)
    pairs = as_pairs(set)
    bases = [nest(key, base) for key, base in pairs if key.partition(".")[0] == "extends"]
    table = files.extended(table | (bases[-1] if bases else {}), registry)
    for key, value in pairs:
        table = merge(table, nest(key, value))
    return from_table(table, name, registry)


def as_pairs(overrides: Overrides) -> list[tuple[str, Any]]:
    if isinstance(overrides, Mapping):
        return list(overrides.items())
    listed = [overrides] if isinstance(overrides, str) else overrides
    return [parse_assignment(each) if isinstance(each, str) else each for each in listed]


def from_table(table: Mapping[str, Any], name: str | None, registry: Registry) -> Experiment:
    keys = structure(_Keys, table)
    try:
        return _assemble(table, keys, name, registry)
    except SettingError as error:
        missing = [each for each in keys.requires if not any(metadata.distributions(name=each))]
        if not missing:
            raise
        needs = f"\nThis experiment requires {', '.join(missing)}: not installed."
        raise SettingError(error.key, error.problem + needs) from error


def _assemble(
    table: Mapping[str, Any], keys: _Keys, name: str | None, registry: Registry
) -> Experiment:
    world = build(registry, "world", keys.world, "world")
    roles = _roles(world)
    if keys.self_play:
        roles = _roles(world := SelfPlay(world))
    for kind in ("genome", "selection", "fitness"):  # Even if every role overrides them.
        build(registry, kind, table.get(kind), kind)
    # `fixed = []` only undoes what an extended experiment said, perhaps of another world.
    named = {k: v for k, v in require_table(keys.roles, "roles").items() if v != {"fixed": []}}
    refuse_unknown(named, roles, "roles.")

    shared = {key: table[key] for key in fields_of(_Breeding) if key in table}
    evolving, fixed = {}, {}
    for role in roles.values():
        prefix = f"roles.{role.name}."
        own = require_table(keys.roles.get(role.name, {}), prefix[:-1])
        role_keys = structure(_RoleKeys, merge(shared, own, prefix), prefix)
        if role_keys.fixed:
            fixed[role.name] = _fixed(world, role, role_keys, prefix)
            continue
        try:
            evolving[role.name] = _evolving(role, role_keys, registry)
        except SettingError as error:
            overridden = error.key.partition(".")[0] in own
            raise SettingError(prefix * overridden + error.key, error.problem) from error

    scheduler = keys.scheduler
    if not evolving or (fixed and len(evolving) == 1 and scheduler is None):
        _schedulers(scheduler, registry)  # Unused in an exhibition, but a typo is still a typo.
        scheduler = "fixed"
    experiment = Experiment(
        name=name or type(unwrapped(world)).__name__.lower(),
        seed=keys.seed,
        generations=keys.generations if evolving or "generations" in table else 1,
        stop=_stop(keys.stop, evolving),
        keep=keys.keep,
        world=world,
        schedulers=_schedulers(scheduler, registry),
        evolving=evolving,
        fixed=fixed,
        registry=registry,
    )
    _check_layout(experiment)
    return experiment


def require_table(value: object, key: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise SettingError(key, f"must be a table, not {value!r}")
    return value


def _roles(world: World) -> dict[str, Role]:
    with blame(world):
        seats = world.seats
    if not isinstance(seats, list | tuple) or {type(seat) for seat in seats} != {Role}:
        raise SettingError("world", f"its seats must be a tuple of Role, not {seats!r}")
    if len(frozenset(seats)) != len(roles_of(world)):
        raise SettingError("world", "seats that share a role must have the same inputs and outputs")
    return roles_of(world)


def _evolving(role: Role, keys: _RoleKeys, registry: Registry) -> Evolving:
    if keys.populations * keys.size > MAX_MEMBERS:
        raise SettingError(
            "size",
            f"a role has at most {MAX_MEMBERS:,} members, so with {keys.populations} populations "
            f"it must be at most {MAX_MEMBERS // keys.populations}, not {keys.size}",
        )
    genome = build(registry, "genome", keys.genome, "genome")
    selection = build(registry, "selection", keys.selection, "selection")
    _ask(genome, role, keys.populations * keys.size)
    _ask(selection, keys.size, genome)
    fitness = build(registry, "fitness", keys.fitness, "fitness")
    return Evolving(role, keys.populations, keys.size, genome, selection, fitness, keys.start_from)


def _fixed(world: World, role: Role, keys: _RoleKeys, prefix: str) -> tuple[str, ...]:
    if keys.start_from:
        raise SettingError(f"{prefix}start_from", "a fixed role does not evolve: drop one of them")
    known = [
        files.SCRIPT + name for name, each in scripts_of(world).items() if each.role == role.name
    ]
    sources = []
    for source in keys.fixed:
        if not str(source).startswith(files.SCRIPT):
            source = convert(source, Path, f"{prefix}fixed")
        elif source not in known:
            problem = f"the world has no {source} for this role. {suggest(source, known)}"
            raise SettingError(f"{prefix}fixed", problem)
        sources.append(str(source))
    return tuple(sources)


def _stop(table: object, evolving: Mapping[str, Evolving]) -> Stop:
    stop = structure(Stop, require_table(table, "stop"), "stop.")
    if stop.role is not None and not stop.win and stop.fitness is None:
        raise SettingError("stop.role", "it only limits stop.win and stop.fitness, so set one")
    if stop.role is not None and stop.role not in evolving:
        problem = f"no role {stop.role!r} evolves. {suggest(stop.role, evolving)}"
        raise SettingError("stop.role", problem)
    return stop


def _schedulers(named: object, registry: Registry) -> tuple[Any, ...]:
    listed = named if isinstance(named, list | tuple) else [named]
    if not listed:
        raise SettingError("scheduler", "must name at least one scheduler")
    return tuple(build(registry, "scheduler", each, "scheduler") for each in listed)


def _check_layout(experiment: Experiment) -> None:
    layout = [
        SeatLayout(role, plan.populations, plan.size)
        if (plan := experiment.evolving.get(role.name))
        else SeatLayout(role, 0, 0)
        for role in experiment.world.seats
    ]
    for scheduler in experiment.schedulers:
        _ask(scheduler, layout)


def _ask(component: object, *arguments: object) -> None:
    """Let a component refuse what it is to be combined with."""
    if check := getattr(component, "check", None):
        with blame(component):
            check(*arguments)
