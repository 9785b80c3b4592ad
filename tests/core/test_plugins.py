import subprocess
import sys

import pytest

import armsrace
import toys

PLUGIN = """
import attrs, click, toys
from armsrace import hookimpl

@attrs.frozen
class Mine(toys.Highest):
    "A game of my own."
    revision = {revision}

@hookimpl
def armsrace_worlds():
    return {{"mine": Mine}}

@hookimpl
def armsrace_commands():
    return {{"greet": click.Command("greet", callback=lambda: print("hello"))}}
"""


def test_an_installed_plugin_is_listed_and_runs(cli, install):
    install("my_game", PLUGIN.format(revision=1))
    listed = [line.split(None, 2) for line in cli("list").stdout.splitlines()]
    assert ["mine", "my_game", "A game of my own."] in listed
    assert cli("greet").stdout == "hello\n"
    assert toys.run(["world=mine"]).versions[0]["my_game"] == "1.0"


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("import no_such_library", "no_such_library"),
        ("raise SystemExit('bye')", "bye"),
        (PLUGIN.format(revision=1).replace("_commands", "_comands"), "armsrace_comands"),
        (PLUGIN.format(revision=1).replace(": Mine", ": 1 / 0"), "ZeroDivisionError"),
    ],
)
def test_a_broken_plugin_is_reported_and_breaks_nothing_else(cli, install, source, why):
    install("a_broken", source)
    result = cli("list")
    working, failed = result.stdout.split("plugins that failed to load")
    assert result.exit_code == 0
    assert "pursuit/true" in working
    assert "a_broken" in failed
    assert why in failed
    assert toys.run().played == 4
    assert "a_broken" in cli("run", "--set", "world=mine").stderr


def test_two_claims_to_one_name(cli, install):
    install("first_game", PLUGIN.format(revision=1))
    install("second_game", PLUGIN.format(revision=1))
    assert "first_game and second_game" in cli("run", "--set", "world=mine").stderr


def test_a_changed_revision_is_refused(cli, install):
    install("my_game", PLUGIN.format(revision=1))
    stored = toys.run(["world=mine"])
    before = (stored.path / "run.sqlite").read_bytes()
    install("my_game", PLUGIN.format(revision=22))
    result = cli("resume", stored.path, "--generations", 6)
    assert result.exit_code == 2
    assert "revision 1, and revision 22 is installed" in result.stderr
    assert (stored.path / "run.sqlite").read_bytes() == before


def test_changed_versions_are_recorded(install, caplog):
    install("my_game", PLUGIN.format(revision=1))
    stored = toys.run(["world=mine"])
    install("my_game", PLUGIN.format(revision=1), version="2.0")
    versions = toys.resume(stored, generations=5).versions
    assert {first: each["my_game"] for first, each in versions.items()} == {0: "1.0", 4: "2.0"}
    assert "my_game 1.0 -> 2.0" in caplog.text


def test_the_hook_sees_each_generation_once_it_is_stored():
    seen = []

    class Logger:
        @armsrace.hookimpl
        def armsrace_generation_finished(self, run, generation):
            seen.append((generation.index, run.played, len(generation.standings)))

    toys.run(registry=armsrace.Registry(Logger()))
    assert seen == [(index, index + 1, 4) for index in range(4)]


def test_describe_gives_settings_defaults_and_meaning(cli):
    text = cli("describe", "pursuit").stdout
    for words in ["duration = 90.0", "Seconds", "at most 3600", "evader: 8 inputs", "script:flee"]:
        assert words in text
    assert 'scheduler = "true"' in cli("describe", "pursuit/true").stdout
    assert 'names = ["left", "right"]' in cli("describe", "toys:Highest").stdout


def test_listing_imports_no_heavy_library():
    code = "import sys, armsrace; armsrace.catalogue(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "armsrace_pursuit" in modules
    assert not {"mujoco", "numba"} & set(modules)
