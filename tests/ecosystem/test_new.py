import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import armsrace


@pytest.mark.parametrize("kind", ["world", "genome", "selection", "scheduler"])
def test_a_new_plugin_passes_its_own_tests(cli, tmp_path, monkeypatch, kind):
    assert cli("new", kind, "my-thing").exit_code == 0
    project = tomllib.loads(Path("my-thing/pyproject.toml").read_text())["project"]
    [(name, module)] = project["entry-points"]["armsrace"].items()
    # What installing it would write. .ci/run installs one for real.
    info = Path("my-thing/src/armsrace_my_thing-0.1.0.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(f"[armsrace]\n{name} = {module}\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "my-thing/src"))
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "my-thing"], capture_output=True, text=True
    )
    assert tests.returncode == 0, tests.stdout


@pytest.mark.parametrize(
    "name", ["tag", "neat", "../up", "my game", "9lives", "", "x" * 51, "here"]
)
def test_a_bad_or_taken_name_is_refused(cli, name):
    Path("here").mkdir()
    assert cli("new", "world", name).exit_code == 2
    assert [path.name for path in Path().rglob("*")] == ["here"]


@pytest.mark.parametrize("name", ["none", "Simple", "a_b-C2"])
def test_an_odd_name_gives_working_code(name):
    [source] = armsrace.new("world", name).rglob("__init__.py")
    exec(source.read_text(), scope := {"__name__": "odd"})
    assert list(scope["armsrace_worlds"]()) == [name]
