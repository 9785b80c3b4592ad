"""However a run is cut up or disturbed, it plays the same games."""

import itertools
import shutil
from pathlib import Path

import pytest

import armsrace
import armsrace_analysis
import toys
from toys import contents

REGISTRY = armsrace.Registry()
STORED = Path(__file__).parents[1] / "stored"
RECIPES = [
    ["genome=gnarl", "selection=deme-ring", "selection.demes=2", "scheduler=[true, diffuse]"],
    ["world=toys:Highest", "genome=toys:Growing", "selection.recombination=0.5"],
    ["selection=toys:Counting", "scheduler=[random, toys:Archive]", "keep=all"],
    ["roles.runner.fixed=script:still"],
]
SETTINGS = {
    "generalist": ["scheduler.period=2"],
    "fixed": ["roles.runner.fixed=script:still"],
    "deme-ring": ["selection.demes=2"],
}
METHODS = [
    [
        "world.steps=4",
        f"selection={selection}",
        f"scheduler={scheduler}",
        *SETTINGS.get(selection, []),
        *SETTINGS.get(scheduler, []),
    ]
    for selection, scheduler in itertools.product(
        *(toys.ours(REGISTRY, kind) for kind in ("selection", "scheduler"))
    )
]


@pytest.mark.parametrize("recipe", RECIPES + METHODS, ids=" ".join)
def test_stopping_at_every_generation_changes_nothing(recipe):
    stepwise = toys.run([*recipe, "generations=1"], registry=REGISTRY)
    for generations in (2, 3, 4, 4):
        toys.resume(stepwise, generations=generations, registry=REGISTRY)
    assert contents(stepwise) == contents(toys.run(recipe, registry=REGISTRY))


def test_a_budget_of_games_can_be_raised(cli):
    stored = toys.run(["generations=99", "stop.games=100"])
    assert (
        "must be more than the 128" in cli("resume", stored.path, "--set", "stop.games=99").stderr
    )
    assert cli("resume", stored.path, "--set", "stop={games=300}").exit_code == 0
    straight = toys.run(["generations=99", "stop.games=300"])
    assert contents(stored) == contents(straight)
    assert (stored.settings, stored.stopped) == (straight.settings, straight.stopped)


def test_a_larger_budget_does_not_undo_a_win():
    stored = toys.run(["stop.win=true", "stop.games=10"])
    assert toys.resume(stored, set={"stop.games": 1000}).played == 1


@pytest.mark.parametrize(
    "change",
    ["size=9", "world.steps=5", "seed=2", "generations=3", "scheduler=true", "stop.win=true"],
)
def test_a_changed_setting_is_refused_by_name(cli, change):
    stored = toys.run()
    before = contents(stored), stored.settings
    result = cli("resume", stored.path, "--set", change)
    assert (result.exit_code, contents(stored), stored.settings) == (2, *before)
    assert result.stderr.startswith(f"Error: {change.partition('=')[0]}: ")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("frisbee/d1", []),
        ("pursuit/true", ["world.duration=5", "populations=1", "size=12"]),
        ("pettingzoo/tic-tac-toe", ["size=4"]),
    ],
)
def test_two_runs_in_one_process_leave_each_other_alone(name, settings):
    first, second = ([*settings, "generations=3", f"seed={seed}"] for seed in (1, 2))
    inner = toys.run([*second, "generations=1"], name)

    class Interleaver:
        @armsrace.hookimpl
        def armsrace_generation_finished(self, run):
            toys.resume(inner, generations=run.played)

    outer = toys.run(first, name, registry=armsrace.Registry(Interleaver()))
    assert contents(outer) == contents(toys.run(first, name))
    assert contents(inner) == contents(toys.run(second, name))


def test_a_second_writer_is_refused():
    class Intruder:
        @armsrace.hookimpl
        def armsrace_generation_finished(self, run):
            with pytest.raises(armsrace.InputError, match="another process"):
                toys.resume(run)

    assert toys.run(registry=armsrace.Registry(Intruder())).played == 4


def test_the_stored_run_of_format_2_opens_reports_and_resumes():
    """It must never be made anew: it stands for the runs that people have."""
    stored = armsrace.Run(shutil.copytree(STORED / "format-2", "old"))
    before = contents(stored)
    for name, rows in zip(("games", "history", "lineage"), before, strict=True):
        with Path(f"{name}.csv").open("w") as file:
            stored.table(name).write_csv(file)
        assert Path(f"{name}.csv").read_text() == (STORED / f"format-2-{name}.csv").read_text()
        assert rows
    page = armsrace_analysis.report(stored, "report.html", workers=1, sample=4, progress=False)
    assert "chaser" in page.read_text(encoding="utf-8")
    assert toys.resume(stored, generations=5).played == 5
    for old, new in zip(before, contents(stored), strict=True):
        assert old == new[: len(old)] != new
