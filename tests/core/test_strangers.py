"""A run from someone else is data."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import armsrace
import armsrace_analysis
import toys

GAME = "from toys import *\nopen('imported', 'w').close()\n@attrs.frozen\nclass G(Highest): pass"


@pytest.fixture(autouse=True)
def _forget_modules():
    yield
    for name in ("local_game", "theirs", "theirs.local_game"):
        sys.modules.pop(name, None)


def _naming(world):
    """A run in ./theirs that began elsewhere."""
    stored = toys.run({"world": toys.Highest()}, out="theirs")
    edits = {"experiment": stored.settings | {"world": world}, "import_folders": {"..": "a guess"}}
    with closing(sqlite3.connect("theirs/run.sqlite")) as connection, connection:
        for key, value in edits.items():
            connection.execute("UPDATE meta SET value = ? WHERE key = ?", (json.dumps(value), key))


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ("local_game:G", "not installed"),
        ("theirs.local_game:G", "inside the run's folder"),
        ("this:s", "another kind of module"),
        ("this.that:G", "not a package"),
        ("venv.__main__:G", "not installed"),
        ("os:system", "must be a class"),
        ("toys:Counting", "is not a world"),
        ({"use": "pettingzoo", "env": "theirs.local_game"}, "inside the run's folder"),
        ({"use": "pettingzoo", "env": "this"}, "another kind of module"),
    ],
    ids=str,
)
def test_what_a_run_names_is_used_only_if_installed_and_of_its_kind(cli, world, message):
    _naming(world)
    Path("theirs/local_game.py").write_text(GAME + "\ndef env(): pass")
    if "theirs" in str(world):
        sys.path.append(str(Path.cwd()))  # As in a notebook.
    else:
        Path("local_game.py").write_text(GAME)
    for words in (["resume"], ["report", "--out", "r.html"], ["export", "--out", "e.py"]):
        result = cli(*words, "theirs")
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert not Path("imported").exists()
    assert "this" not in sys.modules
    assert cli("table", "theirs", "games").exit_code == 0


def test_python_m_does_not_open_the_current_folder():
    _naming("local_game:G")
    Path("local_game.py").write_text(GAME)
    words = [sys.executable, "-m", "armsrace", "resume", "theirs"]
    assert "not installed" in subprocess.run(words, capture_output=True, text=True).stderr


def test_workers_do_not_import_from_the_current_folder():
    stored = toys.run()
    for name in ("argparse", "signal"):
        Path(f"{name}.py").write_text("open('imported', 'w').close()")
    words = [sys.executable, "-m", "armsrace", "resume", stored.path, "--generations=5"]
    subprocess.run([words[0], "-P", *words[1:], "--workers=2"], capture_output=True, check=True)
    assert not Path("imported").exists()


def test_a_run_finds_its_module_in_the_folder_where_it_was(cli):
    Path("game").mkdir()
    Path("game/local_game.py").write_text("import toys\nclass G(toys.Highest): pass")
    Path("game/e.toml").write_text('world = "local_game:G"\ngenerations = 1')
    clean = sys.path.copy()
    assert cli("run", "game/e.toml", "--out", "mine").exit_code == 0
    del sys.modules["local_game"]
    sys.path[:] = clean
    assert cli("resume", "mine", "--generations", 2).exit_code == 0


@pytest.mark.parametrize("link", ["run.lock", "analysis.sqlite"])
def test_a_link_in_a_run_does_not_reach_the_user_s_file(link):
    stored = toys.run()
    with closing(sqlite3.connect("precious")) as connection:
        connection.execute("CREATE TABLE notes (text)")
    before = Path("precious").read_bytes()
    (stored.path / link).unlink(missing_ok=True)
    (stored.path / link).symlink_to(Path("precious").resolve())
    with armsrace_analysis.analyse(stored, sample=2, workers=1) as analysis:
        assert analysis.tournament.generations
    if link == "run.lock":
        with pytest.raises(armsrace.InputError, match="cannot write"):
            toys.resume(stored)
    assert Path("precious").read_bytes() == before
