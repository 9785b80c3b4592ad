"""Measures and comparisons of real runs."""

import io
from pathlib import Path
from unittest import mock

import attrs
import numpy as np
import pandas as pd
import pytest

import armsrace
import toys
from armsrace import SimpleGenome
from armsrace_analysis import analyse, compare
from armsrace_analysis._scene import Thinned


def found(run):
    with analyse(run, workers=1) as analysis:
        return {each.check for each in analysis.findings if each.found}


@pytest.mark.parametrize(
    ("overrides", "present", "absent"),
    [
        ([], set(), {"disengagement", "cycling", "forgetting"}),
        (["scheduler.games=1"], {"disengagement"}, {"cycling"}),
        (["world={dimensions=2, length=50, decides=smallest}"], {"cycling"}, set()),
    ],
)
def test_the_numbers_game_s_known_troubles(overrides, present, absent):
    checks = found(toys.run(overrides, "classics/numbers"))
    assert present <= checks
    assert not absent & checks


@attrs.frozen
class Habit(SimpleGenome):
    """Wobbles by the clock, and by those of its inputs that it heeds."""

    heeds: tuple[int, ...] = ()

    def create_one(self, role, rng):
        return {"phase": rng.uniform(0, 6, role.outputs)}

    def mutate_one(self, role, parent, rng):
        return parent

    def controller(self, role, genes):
        clock = iter(range(10**6))
        return lambda seen: np.sin(genes["phase"] + next(clock) + 5 * seen[list(self.heeds)].sum())


@pytest.mark.parametrize(("heeds", "reacts"), [((), False), ((0, 1), False), ((2, 3), True)])
def test_only_heeding_the_opponent_is_reactive(heeds, reacts):
    """In tag, inputs 0 and 1 are a player's own place."""
    run = toys.run({"genome": Habit(heeds), "generations": 2})
    with analyse(run, workers=1) as analysis:
        shares = [share for side in analysis.reactivity.values() for share in side.values()]
    assert all(share > 0.5 if reacts else share == 0 for share in shares)
    assert ("low reactivity" in found(run)) != reacts


def test_the_tournament_holds_real_games_and_plays_each_once():
    run = toys.run({"generations": 6, "size": 8}, "frisbee/d1")
    with analyse(run) as analysis:
        held = analysis.tournament
    games = armsrace.play(
        run.experiment.world, [(*run.champions("cutter", 1), *run.champions("defender", 4))]
    )
    assert held.games == 1
    assert held.results.scores[:, 1, 4].tolist() == games.scores[0].tolist()
    before = list(run.table("progress"))
    with mock.patch("armsrace.play", side_effect=AssertionError):
        assert list(run.table("progress")) == before
    toys.resume(run, generations=7)
    with mock.patch("armsrace.play", wraps=armsrace.play) as play, analyse(run) as analysis:
        assert analysis.tournament.points.shape == (7, 7)
    assert sum(len(call.args[1]) for call in play.call_args_list) <= 13 + 48
    Path(run.path, "analysis.sqlite").write_text("damaged")
    assert len(list(run.table("progress"))) == 14


def test_a_long_run_is_sampled_and_seeds_are_repeated_where_they_matter():
    with analyse(toys.run({"generations": 90, "world.steps": 20}), sample=40) as analysis:
        held = analysis.tournament
    assert (held.games, held.generations) == (4, [*range(0, 90, 10), 89])


def test_tables_read_into_pandas(cli):
    armsrace.study({"experiment": toys.SMALL, "seeds": 2}, out="s", workers=1, progress=False)
    tournament, progress, diagnosis = (
        pd.read_csv(io.StringIO(cli("table", "s", name).stdout))
        for name in ("tournament", "progress", "diagnosis")
    )
    keys = ["run", "role", "generation", "population"]
    assert len(tournament) == 2 * 2 * 8 * 8
    means = tournament.groupby(keys)["score"].mean().to_numpy()
    assert means == pytest.approx(progress.sort_values(keys)["master"].to_numpy())
    assert progress.groupby(keys[:2])[["play_off", "nash"]].sum().to_numpy() == pytest.approx(1)
    assert progress["score_against_still"].notna().equals(progress["role"] == "chaser")
    assert set(diagnosis["check"]) == {"disengagement", "low reactivity"}


def test_training_beats_no_training(cli):
    treatments = {"trained": {"generations": 12}, "novice": {"generations": 1, "size": 2}}
    plan = {"experiment": "tag/quick", "seeds": 6, "treatments": treatments}
    armsrace.study(plan, out="s", workers=1, progress=False)
    comparison = compare("s", progress=False)
    both = next(iter(comparison.contrasts))
    assert (both["role"], both["first"]) == ("both", "trained")
    assert 0 < both["low"] < both["difference"] < both["high"]
    assert [row["games"] for row in comparison.budgets] == [12 * 160, 8]
    text = cli("compare", "s").stdout
    assert "trained is stronger than novice overall" in text
    assert "budgets differ" in text
    curves = pd.read_csv(io.StringIO(cli("compare", "s", "--csv", "curves").stdout))
    assert ((curves["low"] <= curves["mean"]) & (curves["mean"] <= curves["high"])).all()
    assert cli("compare", "s", "--measure", "reactivity").stdout.count("trained  novice") == 2


def test_loose_runs_that_differ_in_seed_are_one_treatment(cli):
    for name, sigma in (("a", 0.1), ("b", 0.5)):
        for seed in (1, 2):
            toys.run({"seed": seed, "genome.sigma": sigma}, out=f"{name}/{seed}")
    comparison = compare("a/1", "b/1", "a/2", "b/2", "a/1")
    assert [(row["treatment"], row["runs"]) for row in comparison.budgets] == [("a", 2), ("b", 2)]
    assert "One run proves nothing" in cli("compare", "a/1", "b/1").stdout
    assert "only the treatment" in cli("compare", "a/1", "a/2").stderr


def test_worlds_whose_rules_differ_are_refused(cli):
    toys.run(out="a")
    toys.run({"world.steps": 7}, out="b")
    result = cli("compare", "a", "b")
    assert result.exit_code == 2
    assert "world.steps is 40" in result.stderr


def test_a_role_is_compared_where_both_treatments_evolve_it():
    treatments = {name: {"experiment": f"frisbee/{name}"} for name in ("b4", "b5", "c1", "d1")}
    armsrace.study({"treatments": treatments, "seeds": 2}, ["generations=2"], out="s", workers=1)
    comparison = compare("s")
    assert comparison.measure == "score"
    assert [(row["first"], row["second"], row["role"]) for row in comparison.contrasts] == [
        *(("b4", "b5", "defender"), ("b4", "d1", "defender")),
        *(("b5", "d1", "defender"), ("c1", "d1", "cutter")),
    ]


@pytest.mark.parametrize("count", [1, 9, 10, 11, 1000])
def test_a_thinned_trace_keeps_its_ends(count):
    trace = Thinned(least=4)
    for time in range(count):
        trace.frame(time, **({"once": (1, 2, 3)} if time == 0 else {"always": (time, 0, 0)}))
    assert (trace.times[0], trace.times[-1]) == (0, count - 1)
    assert min(count, 5) <= len(trace.times) <= 10
    assert len(set(np.diff(trace.times[:-1]))) <= 1
    assert trace.frames[-1]["once"] == (1, 2, 3)


def test_every_finished_run_counts_once_and_the_others_are_mentioned(cli):
    plan = {"experiment": toys.SMALL, "seeds": 3, "treatments": {"a": {}, "b": {"size": 6}}}
    first, second, _ = armsrace.study(plan, out="s", workers=1, progress=False).treatments["a"]
    armsrace.study(plan, seeds=[4], out="more", workers=1, progress=False)
    toys.resume(first, generations=6)
    with mock.patch("armsrace._runs.launching.evolve", return_value=[]):
        toys.resume(second, generations=6)
    comparison = compare("s", "more", "s/b/seed-1", measure="games")
    assert [(row["treatment"], row["runs"]) for row in comparison.budgets] == [("a", 3), ("b", 4)]
    assert next(iter(comparison.contrasts))["difference"] == pytest.approx(64 * 14 / 3 - 48 * 4)
    assert "a: 1 unfinished runs are left out" in cli("compare", "s").stdout
    assert "no difference could stand out" in cli("compare", "s").stdout
    assert [row["runs"] for row in compare("more/a", "s/b").budgets] == [1, 3]


def test_fixed_players_from_runs_of_one_name_stay_apart():
    sources = [
        toys.run({"genome.sigma": 0, "generations": 1}, out=f"{name}/seed-1").path for name in "ab"
    ]
    assert len(toys.run({"roles.runner.fixed": sources}).fixed("runner")) == 4


def test_editing_one_s_own_world_outdates_the_cache(cli):
    source = "import attrs, toys, armsrace\n@attrs.frozen\nclass Mine(toys.Highest):\n"
    source += "    def play_one(self, *_): return armsrace.Outcome((1, 1))\n"
    for score in (1, 250):
        Path("mine.py").write_text(source.replace("(1, 1)", f"({score}, 1)"))
        with mock.patch.dict("sys.modules"):
            if score == 1:
                cli("run", "--set", "world=mine:Mine", "--set", "generations=2", "--out", "r")
            assert (
                pd.read_csv(io.StringIO(cli("table", "r", "tournament").stdout))["score"].max()
                == score
            )
