"""Workers, signals and pipes, with real processes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import armsrace
import toys
from armsrace._engine import workers
from toys import contents

ARMSRACE = [sys.executable, "-m", "armsrace"]
PURSUIT = ["generations=3", "size=12", "populations=2", "world.duration=30"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.mark.parametrize(("base", "recipe"), [("pursuit/diffuse", PURSUIT), (toys.SMALL, [])])
def test_the_number_of_workers_changes_nothing(base, recipe):
    one, two, five = (contents(toys.run(recipe, base, workers=count)) for count in (1, 2, 5))
    assert one == two == five


@pytest.mark.parametrize("start_cost", [0, 0.05])
def test_moving_to_workers_midway_changes_nothing(monkeypatch, start_cost):
    for name, value in {
        "START_COST": start_cost,
        "WORTHWHILE_JOB": 0,
        "WORTHWHILE_MATCH": 0,
    }.items():
        monkeypatch.setattr(workers, name, value)
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    recipe = ["generations=200"]
    assert contents(toys.run(recipe, workers=None)) == contents(toys.run(recipe))


def test_the_matches_of_a_worker_that_died_are_played_again(tmp_path):
    recipe = {"world": toys.Fragile(folder=str(tmp_path))}
    Path("fault").write_text("die once")
    survivor = toys.run(recipe, workers=2)
    assert not Path("fault").exists()
    assert contents(survivor) == contents(toys.run(recipe))


def test_a_match_that_always_kills_its_worker_is_named():
    small = {"size": 2, "populations": 1, "scheduler.games": 2}
    games = toys.run(small | {"world": toys.Cursed()}).games(1)
    [left, right], seed = games.players[2], games.seeds[2]
    named = f"generation 1, in the match of left {left} and right {right} with seed {seed}, "
    with pytest.raises(armsrace.PluginError, match=f"{named}a worker died 3 times"):
        toys.run(small | {"world": toys.Cursed(str(seed), "die")}, workers=2)


@pytest.mark.parametrize("how", ["script.py", "-"], ids=["a script", "no file, as in a notebook"])
def test_a_world_in_unguarded_code_plays_in_workers(how):
    Path("script.py").write_text("""
import os, attrs, armsrace

@attrs.frozen
class Where(armsrace.SimpleWorld):
    seats = (armsrace.Role("solo", 1, 1),)
    def play_one(self, players, rng, trace):
        return armsrace.Outcome([os.getpid()])

stored = armsrace.run({"world": Where(), "generations": 2}, workers=2, progress=False)
armsrace.resume(stored.path, generations=3, workers=2, progress=False)
print(stored.played, os.getpid() in stored.games().scores)
""")
    said = subprocess.check_output([sys.executable, how], input=Path("script.py").read_bytes())
    assert said.split() == [b"3", b"False"]


def _wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def _ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _played():
    return armsrace.Run("r").played if Path("r/run.sqlite").exists() else -1


@posix_only
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_run_that_is_stopped_again_and_again_ends_the_same(how):
    words = ["run", "tag/quick", "--set", "generations=300", "--out", "r"]
    for progress, delay in [(0, 0.1), (1, 0), (5, 0.003), (0, 0.25), (9, 0.007)]:
        before = max(_played(), 0)
        with subprocess.Popen(
            [*ARMSRACE, *words, "--workers", "2"],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            assert process.stderr.readline().startswith("Running")
            _wait_for(lambda: _played() >= before + progress)  # noqa: B023
            time.sleep(delay)
            children, committed = psutil.Process(process.pid).children(recursive=True), _played()
            if how == "kill":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGINT)
            _wait_for(lambda: all(map(_ended, children)))  # noqa: B023
            errors = process.stderr.read()
        if how == "ctrl-c":
            assert process.returncode == 130, errors
            assert "armsrace resume r" in errors
            assert "Traceback" not in errors
        assert len(children) >= 2 or not progress
        assert committed <= _played() < 300
        words = ["resume", "r"]
    straight = toys.run(["generations=300"], "tag/quick")
    assert contents(toys.resume(armsrace.Run("r"))) == contents(straight)


def test_a_run_outlives_the_reader_of_its_progress_and_needs_no_home():
    Path("home").touch()  # Nothing can be made in it, whoever asks.
    words = [*ARMSRACE, "run", "classics/xor", "--set", "generations=3", "--out", "r"]
    homeless = os.environ | {"HOME": str(Path("home").resolve()), "XDG_CACHE_HOME": "home"}
    with subprocess.Popen(words, stderr=subprocess.PIPE, env=homeless) as process:
        assert process.stderr.readline() == b"Running classics/xor in r\n"
        process.stderr.close()
    assert (process.returncode, _played()) == (0, 3)


def test_a_stored_game_replays_exactly_in_a_new_process():
    stored = toys.run([*PURSUIT, "keep=all", "world.random_start=true"], "pursuit/diffuse")
    code = "import armsrace, sys; print(armsrace.Run(sys.argv[1]).replay(1, 7).times[-1])"
    ended = subprocess.check_output([sys.executable, "-c", code, stored.path])  # It checks scores.
    assert float(ended) == np.nan_to_num(stored.games(1).measures["catch_time"][7, 0], nan=30)


def test_a_closed_pipe_is_no_error():
    words = [*ARMSRACE, "table", toys.run(base="tag/quick").path, "games"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"generation,game")
        process.stdout.close()
        assert process.stderr.read() == b""
