"""Every genome runs with every selection, scheduler and world, or is refused with the reason."""

import itertools

import pytest

import armsrace
import toys

REGISTRY = armsrace.Registry()
KINDS = ("genome", "selection", "scheduler", "world")
BRIEF = {
    "pursuit": {"duration": 0.5},
    "double-pole": {"steps": 20},
    "tag": {"steps": 3},
    "frisbee": {"steps": 2},
    "numbers": {"length": 5},
    "pettingzoo": {"env": "pettingzoo.classic.tictactoe_v3", "max_steps": 3},
}
ONE_SEAT = {"xor", "double-pole"}


def reason_to_refuse(genome, selection, scheduler, world):
    if genome == "bits" and world != "numbers":
        return "inputs to react to"
    if genome in ("bits", "tape") and selection == "cma-es":
        return "no vector view"
    if (
        scheduler in ("knockout", "shared-sampling", "nash-memory", "generalist")
        and world in ONE_SEAT
    ):
        return "needs two seats"
    if world == "pettingzoo" and scheduler in ("true", "diffuse"):
        return "two seats of different roles"
    if world in ONE_SEAT:
        two_roles = "two seats of different roles"
        return {"true": two_roles, "diffuse": two_roles, "champion-archive": "one seat"}.get(
            scheduler
        )
    return "needs fixed opponents" if scheduler == "fixed" else None


@pytest.mark.parametrize(
    KINDS, list(itertools.product(*(toys.ours(REGISTRY, kind) for kind in KINDS)))
)
def test_a_combination(genome, selection, scheduler, world):
    experiment = {"genome": genome, "selection": selection, "scheduler": scheduler}
    experiment |= {"world": {"use": world, **BRIEF.get(world, {})}, "size": 12, "generations": 2}
    if reason := reason_to_refuse(genome, selection, scheduler, world):
        with pytest.raises(armsrace.SettingError, match=reason):
            armsrace.load(experiment, registry=REGISTRY)
        return
    stored = toys.run(base=experiment, registry=REGISTRY)
    history = list(stored.table("history"))
    assert [row["size"] for row in history] == [12] * 2 * len(stored.experiment.evolving)
    assert any(row["parent"] is not None for row in stored.table("lineage"))


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("pursuit/diffuse", ["genome=neat", "world.duration=1"]),
        (
            "pursuit/true",
            ["genome={use=neat,recurrent=true}", "selection=niches", "world.duration=1"],
        ),
        ("frisbee/d1", ["genome=gnarl"]),
        ("frisbee/c1", ["genome=gnarl"]),
        ("frisbee/d1", ["world=tag"]),
    ],
)
def test_a_shipped_experiment_takes_another_genome(name, overrides):
    assert toys.run([*overrides, "generations=2"], name, registry=REGISTRY).played == 2


@pytest.mark.parametrize(
    "name", ["frisbee/d1", "frisbee/c1", "classics/xor", "classics/double-pole", "classics/numbers"]
)
def test_resuming_and_workers_change_nothing(name):
    settings = {"generations": 8, "size": 20}
    straight = toys.run(settings, name)
    broken = toys.run(settings | {"generations": 1}, name)
    for generations in (2, 5):
        toys.resume(broken, generations=generations)
    toys.resume(broken, generations=8, workers=2)
    assert toys.contents(broken) == toys.contents(straight)
