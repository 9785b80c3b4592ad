import sys

import pytest
from click.testing import CliRunner
from hypothesis import settings

from armsrace._cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def cli():
    """Calls the command line in this process."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes a plugin appear installed, from its source."""

    def install(name, source, version="1.0"):
        site = tmp_path / "site"
        info = site / f"{name}-1.0.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        (info / "entry_points.txt").write_text(f"[armsrace]\n{name} = {name}\n")
        (site / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(site)
        sys.modules.pop(name, None)

    return install
