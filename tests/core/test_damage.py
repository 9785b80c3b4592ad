"""Files and disks that fail."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

import armsrace
import toys
from toys import contents

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and rights")


def _edited(statement):
    def harm(file):
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute(statement)

    return harm


def _flip_a_score(file):
    data = file.read_bytes()
    at = data.index(armsrace.Run(file.parent).games(1).seeds[5].tobytes())
    file.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-100]), "damaged"),
        (lambda file: file.write_bytes(b"hello" * 999), "damaged"),
        (lambda file: file.write_bytes(b""), "not an armsrace run"),
        (_flip_a_score, "checksum"),
        (_edited("PRAGMA user_version = 99"), "format 99"),
        (_edited("UPDATE meta SET value = '[]' WHERE key = 'experiment'"), "damaged"),
        (_edited("UPDATE meta SET value = '{}' WHERE key = 'tally'"), "damaged"),
        (_edited("DELETE FROM history WHERE generation = 1"), "lack their champions"),
        (_edited("UPDATE genes SET state = 7"), "damaged"),
    ],
)
def test_a_harmed_file_is_refused_and_left_alone(cli, harm, message):
    file = toys.run().path / "run.sqlite"
    harm(file)
    before = file.read_bytes()
    result = cli("resume", file.parent, "--generations", 9)
    assert (result.exit_code, file.read_bytes()) == (2, before)
    assert message in result.stderr


def test_an_overwritten_stretch_gives_an_error_or_the_right_data():
    stored, rng, refused = toys.run(), random.Random(0), 0
    file, right = stored.path / "run.sqlite", contents(stored)
    whole = file.read_bytes()
    for _ in range(150):
        at, junk = rng.randrange(len(whole) - 300), rng.choice([rng.randbytes(300), bytes(300)])
        file.write_bytes(whole[:at] + junk + whole[at + 300 :])
        refused += 1
        with suppress(armsrace.ArmsraceError):
            assert contents(stored) == right
            refused -= 1
    assert refused > 20


def test_the_log_of_a_deleted_run_does_not_haunt_the_next():
    class Copier:
        @armsrace.hookimpl
        def armsrace_generation_finished(self, run):
            shutil.copy(run.path / "run.sqlite-wal", "reused")

    Path("reused").mkdir()
    toys.run(["seed=2"], registry=armsrace.Registry(Copier()))
    assert contents(toys.run(out="reused")) == contents(toys.run())


@posix_only
def test_a_full_disk_loses_no_committed_generation():
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000));"
        "from armsrace._cli import main; main()"
    )
    words = [sys.executable, "-c", code, "run", "tag/quick", "--out", "r", "--workers", "1"]
    result = subprocess.run(words, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Error: cannot use" in result.stderr
    assert "Traceback" not in result.stderr
    stored = armsrace.Run("r")
    assert stored.played
    assert not stored.finished
    assert contents(toys.resume(stored)) == contents(toys.run(base="tag/quick"))


@contextmanager
def _without_root():
    before = os.geteuid()
    os.seteuid(before or 65534)
    try:
        yield
    finally:
        os.seteuid(before)


@posix_only
def test_a_read_only_run_can_be_read_and_not_resumed():
    registry = armsrace.Registry()
    with tempfile.TemporaryDirectory() as folder:
        stored = toys.run(out=folder, registry=registry)
        before = contents(toys.resume(stored))
        for path in (*Path(folder).iterdir(), Path(folder)):
            path.chmod(0o555)
        with _without_root():
            assert contents(stored) == before
            with pytest.raises(armsrace.InputError, match="cannot write in"):
                toys.resume(stored, generations=9, registry=registry)
