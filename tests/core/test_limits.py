"""Matches that never end, and sizes that memory would not hold."""

import time
import tracemalloc
from contextlib import suppress

import attrs
import numpy as np
import pytest

import armsrace
import toys
from armsrace._engine import arena, referee
from toys import contents

REGISTRY = armsrace.Registry()


@pytest.mark.parametrize(
    ("fault", "workers", "message"),
    [
        ("raise", 1, "KeyError"),
        ("shape", 1, "shape"),
        ("loop", 1, "not ended after 5,000 steps"),
        ("wait", 1, "no step in 0.3 s"),
        ("wait", 2, "no step in 0.3 s"),
    ],
)
def test_the_one_match_at_fault_is_named(fault, workers, message):
    games = toys.run({"world": toys.Cursed()}).games(2)
    [left, right], seed = games.players[37], games.seeds[37]
    named = f"generation 2, in the match of left {left} and right {right} with seed {seed}, "
    with pytest.raises(armsrace.PluginError, match=f"{named}toys:Cursed failed: .*{message}"):
        toys.run({"world": toys.Cursed(str(seed), fault)}, workers=workers)


def test_an_error_outside_a_run_names_the_players_as_their_run_does():
    stored = toys.run({"world": toys.Cursed()}, out="r")
    [left, right] = (row["champion"] for row in list(stored.table("history"))[-4::2])
    with pytest.raises(armsrace.PluginError, match=f"left {left} of .*r and right {right} of "):
        armsrace.play(
            toys.Cursed("7", "raise"),
            [[stored.champion("left"), stored.champion("right")]],
            seeds=[7],
        )


@attrs.frozen
class Long(toys.Highest):
    steps: int = 1
    pause: float = 0

    limits = armsrace.Limits(steps=4000, seconds=0.3)

    def play_one(self, players, rng, trace):
        with suppress(Exception):  # As a world may, to call a match void.
            time.sleep(self.pause if rng.random() < 0.1 else 0)
            for _ in range(self.steps):
                players[0]([0])
        return armsrace.Outcome((0, 0))


def test_the_limit_on_steps_is_for_each_match():
    small = {"size": 2, "populations": 1, "generations": 1, "scheduler.games": 2}
    assert toys.run(small | {"world": Long(steps=4000)}).played == 1
    with pytest.raises(armsrace.PluginError, match="4,000 steps"):
        toys.run(small | {"world": Long(steps=4020)})


def test_a_match_that_hangs_before_its_first_step_is_named():
    seeds = toys.run({"world": Long()}).games(0).seeds
    first = next(seed for seed in seeds if np.random.default_rng(seed).random() < 0.1)
    with pytest.raises(armsrace.PluginError, match=f"with seed {first}, .*no step"):
        toys.run({"world": Long(pause=600)})


@attrs.frozen
class Exhibition(Long):
    @property
    def scripts(self):
        return {name: armsrace.Script(name, lambda _: lambda seen, _: seen) for name in self.names}


def test_scripts_alone_get_the_time_for_each_match():
    assert len(armsrace.play(Exhibition(pause=0.1), [("left", "right")] * 70)) == 70


@attrs.frozen
class Endless:
    def schedule(self, view, rng):
        while True:
            yield armsrace.Matches.of(np.empty((0, 2)))


def test_a_scheduler_that_never_ends_is_named(monkeypatch):
    monkeypatch.setattr(arena, "MAX_BATCHES", 100)
    with pytest.raises(armsrace.PluginError, match=r"generation 0, .*Endless.*100 batches"):
        toys.run({"scheduler": Endless()})


@pytest.mark.parametrize("limit", ["_MATCHES_AT_ONCE", "_GENES_AT_ONCE"])
def test_playing_a_batch_in_pieces_changes_nothing(monkeypatch, limit):
    whole = toys.run()
    monkeypatch.setattr(referee, limit, 7)
    assert contents(toys.run()) == contents(whole)
    traces, match = [armsrace.Trace() for _ in range(9)], (whole.champion("chaser"), "still")
    armsrace.play(whole.experiment.world, [match] * 9, traces=traces)
    assert all(trace.times for trace in traces)


HUGE = ["size=1000000", "genome.hidden=1"]


@pytest.mark.parametrize(
    "settings",
    [
        ["size=1000000000"],
        ["populations=1000", "size=10000"],
        ["size=100000", "genome.hidden=4096"],
        [*HUGE, "scheduler.games=1000"],
        [*HUGE, "scheduler=fixed", "scheduler.games=11", "roles.runner.fixed=script:still"],
        [*HUGE, "scheduler={use=true, games=11}"],
        ["populations=1000", "size=100", "scheduler=diffuse"],
        ["populations=1000", "size=100", "scheduler=champion-archive"],
        ["populations=1000", "size=100", "scheduler=nash-memory"],
        [*HUGE, "scheduler=shared-sampling"],
        ["size=10000", "scheduler=round-robin"],
        ["size=10000", "scheduler=generalist"],
    ],
    ids=" ".join,
)
def test_too_much_is_refused_before_memory_is_taken(settings):
    tracemalloc.start()
    try:
        with pytest.raises(armsrace.SettingError, match="at most"):
            toys.run(["populations=1", *settings], registry=REGISTRY)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
