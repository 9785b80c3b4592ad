import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

import armsrace
import toys

PLAN = {
    "experiment": toys.SMALL,
    "seeds": 2,
    "set": {"world.steps": 5},
    "treatments": {"plain": {}, "bold": {"genome": {"sigma": 0.9}}},
}


def study(plan=PLAN, overrides=(), **options):
    return armsrace.study(
        plan, overrides, **{"out": "study", "workers": 1, "progress": False, **options}
    )


def contents(stored):
    return {name: list(map(toys.contents, runs)) for name, runs in stored.treatments.items()}


def test_a_study_is_the_runs_that_one_would_make_alone_with_any_workers():
    stored = study()
    alone = toys.run({"world.steps": 5, "genome.sigma": 0.9, "seed": 2})
    assert contents(stored)["bold"][1] == toys.contents(alone)
    assert contents(study(out="other", workers=2)) == contents(stored)


def test_only_what_is_missing_is_done():
    class Counter:
        generations = 0

        @armsrace.hookimpl
        def armsrace_generation_finished(self):
            self.generations += 1
            if self.generations == 6:
                raise KeyboardInterrupt

    registry = armsrace.Registry(counter := Counter())
    with pytest.raises(KeyboardInterrupt):
        study(registry=registry)
    assert [run.played for runs in armsrace.Study("study").treatments.values() for run in runs] == [
        4,
        2,
    ]
    for options, total in (
        ({}, 16),
        ({}, 16),
        ({"seeds": 3}, 24),
        ({"overrides": ["generations=5"], "seeds": 3}, 30),
    ):
        stored = study(registry=registry, **options)
        assert counter.generations == total
    assert contents(stored) == contents(study(overrides=["generations=5"], seeds=3, out="straight"))


@pytest.mark.parametrize("first", [0, 1])
def test_shards_share_the_runs_out(first):
    counts = []
    for index in range(first, first + 3):
        counts.append(sum(map(len, study(shard=f"{index}/3", seeds=4).treatments.values())))
    assert counts[-1] == 8
    assert {b - a for a, b in zip([0, *counts], counts, strict=False)} == {2, 3}


def test_a_grid_is_crossed_with_the_treatments():
    Path("grid.toml").write_text(
        'experiment = "tag/quick"\nseeds = [7]\nset.generations = 1\n'
        "[grid]\nsize = [4, 6]\nworld.steps = [2]\n[treatments]\na = {}\nb.populations = 2"
    )
    found = study("grid.toml").treatments
    assert list(found) == [
        f"{name}, size={size}, world.steps=2" for name in "ab" for size in (4, 6)
    ]
    assert [runs[0].games_played for runs in found.values()] == [16, 24, 32, 48]


def test_a_changed_treatment_is_refused_and_nothing_is_touched():
    before = contents(study())
    with pytest.raises(
        armsrace.InputError, match=r"'plain'.*roles\.chaser\.size is 9, but .* has 8"
    ):
        study(overrides=["size=9"], seeds=[5])
    assert contents(armsrace.Study("study")) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seeds": 0}, "seeds"),
        ({"seeds": 10**12}, "100,000 runs"),
        ({"seeds": [1, 1]}, "stand once"),
        ({"seeds": "ten"}, "a count or a list"),
        ({"treatment": {}}, "Did you mean 'treatments'"),
        ({"treatments": {"odd": {"sise": 3}}}, "treatment 'odd', sise: .*'size'"),
        ({"treatments": {"odd": 3}}, "must be a table"),
        ({"set": {"seed": 3}}, "from `seeds`"),
        ({"generations": 3}, r"under \[set\]"),
        ({"treatments": {"sigma-0": {"1": {}}}}, "needs quotes"),
        ({"grid": {"size": 4}}, "grid.size: must be a list"),
        ({"grid": {"size": [4, 4]}}, "twice"),
        ({"grid": {"size": list(range(999))}}, "at most 1,000 treatments"),
        ({"set": {"roles.runner.fixed": "absent"}}, "not a run"),
    ],
)
def test_a_bad_study_is_refused_before_anything_is_written(change, message):
    with pytest.raises(armsrace.InputError, match=message):
        study(PLAN | change)
    assert not Path("study").exists()


@pytest.mark.parametrize("shard", ["3/2", "1", "1/0", "-1/2"])
def test_a_bad_shard_exits_2(cli, shard):
    assert cli("study", "classics/pathologies", "--out", "s", "--shard", shard).exit_code == 2


@pytest.mark.parametrize(("fault", "workers"), [("raise", 1), ("die", 2)])
def test_a_failing_run_does_not_stop_the_others(fault, workers):
    Path("broken").mkdir()
    Path("broken/fault").write_text(fault)
    worlds = {
        name: {"world": toys.Fragile(folder=str(Path(name).resolve()))}
        for name in ("broken", "sound")
    }
    plan = {"experiment": {"size": 4, "generations": 2}, "seeds": 1, "treatments": worlds}
    named = r"1 of 2 runs failed.*broken, seed 1: in generation 0, in the match of left"
    with pytest.raises(armsrace.ArmsraceError, match=named):
        study(plan, workers=workers)
    assert armsrace.Study("study").treatments["sound"][0].finished
    Path("broken/fault").unlink()
    assert study(plan).treatments["broken"][0].finished


@pytest.mark.skipif(os.name == "nt", reason="it sends a POSIX signal")
def test_ctrl_c_ends_the_workers_and_the_same_command_goes_on():
    Path("plan.toml").write_text('experiment = "tag/quick"\nseeds = 2\nset.generations = 100000')
    command = [
        sys.executable,
        "-m",
        "armsrace",
        "study",
        "plan.toml",
        "--out",
        "study",
        "--workers",
        "2",
    ]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert any(line.startswith("Runs 0/2") for line in iter(process.stderr.readline, ""))
        workers = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert "same command" in process.stderr.read()
    assert process.returncode == 130
    psutil.wait_procs(workers, timeout=1)
    assert all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in workers)
    most = max(run.played for run in armsrace.Study("study").treatments["all"])
    assert all(
        run.finished for run in study("plan.toml", {"generations": most + 1}).treatments["all"]
    )


def test_tables_cover_a_whole_study_and_names_stay_text(cli):
    names = ["=1+1", "../up", 'a, "b"\nc', "UP", "up"]
    plan = PLAN | {"treatments": {name: {} for name in names} | {"up": {"genome": "gnarl"}}}
    study(plan)
    assert [path.name for path in Path().iterdir()] == ["study"]
    frames = {
        name: pd.read_csv(io.StringIO(cli("table", "study", name).stdout))
        for name in ("history", "games", "champions", "lineage")
    }
    for frame in frames.values():
        assert frame["treatment"].unique().tolist() == ["'=1+1", *names[1:]]
        assert frame["run"].unique().tolist() == [1, 2]
    champions, lineage = frames["champions"], frames["lineage"]
    assert champions["member"].equals(frames["history"]["champion"])
    assert champions["fitness"].equals(frames["history"]["best"])
    assert lineage["links"].notna().equals(lineage["treatment"] == "up")
    one = lineage.query("treatment == 'UP' and run == 1")
    assert set(one.query("generation == 1")["parent"].dropna()) <= set(
        one.query("generation == 0")["member"]
    )


@pytest.mark.parametrize("name", sorted(armsrace.Registry().of_kind("study")))
def test_a_shipped_study_begins(name):
    short = {"generations": 1} | ({"world.duration": 0.5} if name.startswith("pursuit") else {})
    assert all(runs[0].finished for runs in study(name, short, seeds=1).treatments.values())


def test_a_treatment_builds_on_the_run_of_its_own_seed():
    later = {
        "roles.runner.fixed": ["treatment:plain"],
        "roles.chaser.start_from": "treatment:plain",
    }
    plan = PLAN | {"treatments": {"plain": {}, "later": later}}
    study(plan, shard="2/2")
    stored = study(plan)
    by_hand = {key: Path("study/plain/seed-1") for key in later} | {"world.steps": 5}
    by_hand["roles.runner.fixed"] = [by_hand["roles.runner.fixed"]]
    assert contents(stored)["later"][0] == toys.contents(toys.run(by_hand))
    with pytest.raises(armsrace.InputError, match="must stand before it"):
        study(PLAN | {"treatments": {"later": later, "plain": {}}}, out="other")


def test_a_run_is_not_extended_under_one_that_builds_on_it():
    plan = PLAN | {
        "treatments": {"plain": {}, "later": {"roles.chaser.start_from": "treatment:plain"}}
    }
    before = contents(stored := study(plan))
    with pytest.raises(armsrace.InputError, match="builds on plain, seed"):
        study(plan, {"generations": 9})
    assert contents(stored) == before


def test_a_study_s_budget_of_games_can_be_raised():
    study(PLAN, {"stop.games": 1})
    raised, straight = (study(PLAN, {"stop.games": 70}, out=out) for out in ("study", "other"))
    assert contents(raised) == contents(straight)
