from pathlib import Path
from unittest import mock

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

import armsrace
import toys
from armsrace_analysis import analyse, replay
from armsrace_analysis._replay.casting import cast

CHASER = (0xD5, 0x5E, 0)


def frames(path):
    with Image.open(path) as video:
        for index in (0, video.n_frames - 1):
            video.seek(index)
            yield np.array(video.convert("RGB"), int)


def place_of(colour, frame):
    return np.argwhere(abs(frame[:-32] - colour).sum(axis=2) < 110).mean(axis=0)


@pytest.fixture(scope="module")
def pursuit(tmp_path_factory):
    settings = {"generations": 1, "populations": 1, "world.duration": 4}
    return toys.run(settings, "pursuit/true", out=tmp_path_factory.mktemp("pursuit"))


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_a_path_picture(cli, suffix, start):
    assert cli("replay", toys.run().path, "--out", f"new/paths.{suffix}").exit_code == 0
    assert [path.read_bytes()[: len(start)] for path in Path("new").iterdir()] == [start]


def test_a_video_shows_the_chaser_cross_the_field():
    players = {"chaser": "script:follow", "runner": "still"}
    first, last = frames(replay(toys.run(), "game.gif", players=players, seconds=1))
    assert place_of(CHASER, first)[1] < 200 < 240 < place_of(CHASER, last)[1]
    replay(toys.run(), "game.mp4", seconds=1)
    assert imageio_ffmpeg.count_frames_and_secs("game.mp4")[0] == 40


def test_a_stored_game_needs_its_players(cli):
    kept, lost = toys.run({"keep": "all"}), toys.run()
    assert cli("replay", kept.path, "--generation", 1, "--game", 3, "--out", "a.png").exit_code == 0
    assert (
        "keep=all"
        in cli("replay", lost.path, "--generation", 1, "--game", 3, "--out", "a.png").stderr
    )


def test_any_champion_can_be_cast():
    run, other = toys.run(), toys.run({"seed": 2})
    with analyse(run) as analysis:
        [best] = analysis.tournament.champion(1).players
    wanted = {
        "2/1": run.champions("runner", 2)[1],
        "best": best,
        str(other.path): other.champions("runner")[0],
    }
    for wish, player in wanted.items():
        assert np.array_equal(
            cast(run, {"runner": wish}, -1, 1)[1].genes["output"], player.genes["output"]
        )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--player", "judge=3"], "no role"),
        (["--player", "runner=script:follow"], "Its scripts: still"),
        (["--player", "runner=9"], "no generation 9"),
        (["--player", "runner=0/5"], "no population 5"),
        (["--player", "runner"], "ROLE=WHO"),
        (["--game", 0, "--seed", 1], "its own players"),
        (["--seconds", 0], "seconds"),
        (["--out", "game.avi"], ".mp4"),
    ],
)
def test_bad_input_exits_2(cli, words, message):
    result = cli("replay", toys.run().path, "--out", "game.gif", *words)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not list(Path().glob("*game*"))


def test_a_world_without_shapes_says_so():
    with pytest.raises(armsrace.InputError, match="no shapes"):
        replay(toys.run({"generations": 1}, "classics/xor"), "game.gif")


def test_pursuit_is_filmed_in_3d(pursuit, caplog):
    first, last = frames(replay(pursuit, "game.gif", players={"pursuer": "chase"}, seconds=0.2))
    if "OpenGL" in caplog.text:
        pytest.skip("OpenGL is not installed")
    assert first.shape == (560, 720, 3)
    assert place_of(CHASER, last)[1] > place_of(CHASER, first)[1] + 30


def test_without_opengl_it_says_what_to_install_and_draws_the_top_view(pursuit, caplog):
    with mock.patch("armsrace_pursuit._filming._BACKENDS", ["absent"]):
        first, _ = frames(replay(pursuit, "game.gif", seconds=0.2))
    assert "libosmesa6" in caplog.text
    assert first.shape == (592, 560, 3)
