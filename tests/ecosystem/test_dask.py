"""On a real cluster of worker processes, all on the loopback address."""

import socket
from pathlib import Path

import psutil
import pytest

import armsrace
import toys
from armsrace_dask import _cluster, _worker


@pytest.fixture(scope="module")
def cluster():
    with _cluster.connected(None, 60, 2) as client:
        yield client


@pytest.fixture
def dask(cluster):
    cluster.wait_for_workers(2)
    return {"executor": {"use": "dask", "address": cluster.scheduler.address}, "workers": None}


def test_the_cluster_that_it_starts_listens_on_the_loopback_address_only(cluster):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [
        each
        for process in processes
        if process.status() != "zombie"
        for each in process.net_connections()
    ]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_the_games_are_the_same_also_when_a_worker_is_killed(cluster, dask, tmp_path):
    class Assassin:
        @armsrace.hookimpl
        def armsrace_generation_finished(self, generation):
            if generation.index == 1:
                Path("fault").write_text("die once")

    before, recipe = cluster.nthreads(), {"world": toys.Fragile(folder=str(tmp_path))}
    there = toys.run(recipe, registry=armsrace.Registry(Assassin()), **dask)
    assert cluster.nthreads() != before
    assert toys.contents(there) == toys.contents(toys.run(recipe))


def test_whole_runs_of_a_study_go_to_the_cluster(cli, dask):
    Path("plan.toml").write_text('experiment = "tag/quick"\nseeds = 3\nset.generations = 2')
    where = f"{{use=dask, address={dask['executor']['address']}}}"
    assert cli("study", "plan.toml", "--out", "s", "--executor", where).exit_code == 0
    alone = toys.run({"generations": 2, "seed": 3}, "tag/quick")
    assert toys.contents(armsrace.Study("s").treatments["all"][2]) == toys.contents(alone)


def test_a_plugin_s_error_comes_back(dask, tmp_path):
    Path("fault").write_text("raise")
    with pytest.raises(armsrace.PluginError, match="toys:Fragile failed: KeyError"):
        toys.run({"world": toys.Fragile(folder=str(tmp_path))}, **dask)


def test_workers_with_other_versions_are_refused_before_play(dask, monkeypatch):
    monkeypatch.setitem(_worker.plugin_versions(), "armsrace-neat", "9.9")
    with pytest.raises(
        armsrace.InputError, match=r"armsrace-neat 0\.1\.0 where this machine has 9\.9"
    ):
        toys.run(out="run", **dask)
    assert armsrace.Run("run").played == 0
    with pytest.raises(armsrace.InputError, match="joined later"):
        _worker.carry_out({"armsrace-absent": "1"}, b"")


def test_a_scheduler_that_is_not_there_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(
            armsrace.InputError, match=f"cannot reach a Dask scheduler at {address}"
        ):
            toys.run(executor={"use": "dask", "address": address, "wait": 0.3})
