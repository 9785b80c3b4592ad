"""Settings as plugin authors declare them come back from a stored run unchanged."""

import enum
import math
from pathlib import Path

import attrs
import numpy as np
import pytest

import armsrace
import toys


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


@attrs.frozen(eq=False)
class Varied(toys.Highest):
    pay: dict = attrs.field(factory=lambda: {0: 1.0})
    angle: float = attrs.field(default=90.0, converter=math.radians)
    grid: tuple = ((1, 2), (3, 4))
    limit: float = math.inf
    count: int = None
    either: int | str = 3
    tags: list[str] | None = None
    table: np.ndarray = attrs.field(factory=lambda: np.eye(2))
    steps: int = np.int64(4)
    colour: Colour = Colour.RED
    data: Path = Path("data.txt")


def reopened(**settings):
    stored = toys.run({"world": {"use": Varied, **settings}, "generations": 1})
    again = armsrace.Run(stored.path).experiment.world
    assert repr(again) == repr(stored.experiment.world)
    return again


def test_any_default_survives(tmp_path):
    assert repr(reopened()) == repr(Varied(steps=4, data=tmp_path / "data.txt"))


def test_given_values_survive():
    world = reopened(either="x", tags="abc", colour="blue", pay={"a": 2}, steps=np.int64(9))
    given = (world.either, world.tags, world.colour, world.pay, world.steps)
    assert given == ("x", ["abc"], Colour.BLUE, {"a": 2}, 9)


@pytest.mark.parametrize(
    ("world", "message"),
    [
        (Varied(angle=45), "world.angle: .* would not come back"),
        (Varied(pay={1: 2}), "world.pay: .* would not come back"),
        ({"use": Varied, "angle": 45}, "world.angle: .* would not come back"),
        ({"use": Varied, "colour": "green"}, "world.colour: must be 'red' or 'blue'"),
    ],
)
def test_a_value_that_would_change_is_refused(world, message):
    with pytest.raises(armsrace.SettingError, match=message):
        toys.run({"world": world})
    assert not Path("runs").exists()


def test_a_path_is_relative_to_its_file(tmp_path):
    Path("deep").mkdir()
    Path("deep/a.toml").write_text('world = { data = "b.txt", either = "c" }')
    world = armsrace.load("deep/a.toml", {"world.use": Varied, "world.data": "d"}).world
    assert world.data == tmp_path / "d"
    Path("deep/a.toml").write_text(f'world = {{ use = "{__name__}:Varied", data = "b.txt" }}')
    assert armsrace.load("deep/a.toml").world.data == tmp_path / "deep/b.txt"
