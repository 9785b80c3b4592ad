from collections import defaultdict

import pytest

import armsrace
import toys


@pytest.mark.parametrize(
    ("name", "expected"),
    [("true", lambda own: [own] * 4), ("diffuse", lambda own: [0, 1, 2, 3])],
)
def test_everyone_plays_four_games_against_the_right_populations(name, expected):
    stored = toys.run(["generations=3", "world.duration=1"], f"pursuit/{name}")
    rows = list(stored.table("games"))
    assert len(rows) == 3 * 384 * 2
    assert all(row["scored"] for row in rows)
    opponents = defaultdict(list)
    for pair in zip(rows[::2], rows[1::2], strict=True):
        for own, other in (pair, pair[::-1]):
            opponents[own["generation"], own["population"], own["player"]].append(other)
    assert len(opponents) == 3 * 2 * 96
    for (_, population, _), met in opponents.items():
        assert sorted(each["population"] for each in met) == expected(population)
        assert len({each["player"] for each in met}) == 4


@pytest.mark.parametrize("names", ["a", "aa", "abc"])
def test_a_world_without_two_roles_is_refused(names):
    with pytest.raises(armsrace.SettingError, match="two seats of different roles"):
        armsrace.load({"world": toys.Highest(tuple(names)), "scheduler": "true"})
