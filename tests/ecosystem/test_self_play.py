from collections import Counter

import pytest

import armsrace
import toys
from armsrace_analysis import compare, report


def test_one_population_plays_both_sides_of_each_pairing_on_one_seed():
    stored = toys.run({"self_play": True, "populations": 1, "keep": "all"})
    assert {row["role"] for row in stored.table("history")} == {"player"}
    games = stored.games()
    played = {
        (*players, seed)
        for players, seed in zip(games.players.tolist(), games.seeds.tolist(), strict=True)
    }
    assert len(played) == 8 * 4
    assert played == {(second, first, seed) for first, second, seed in played}
    assert stored.replay(3, 5).times


@pytest.mark.parametrize("names", ["abc", "abcd"])
def test_everyone_takes_every_seat_equally(names):
    games = toys.run({"self_play": True, "world": toys.Highest(tuple(names))}).games()
    seatings = Counter(
        (seat, player) for row in games.players.tolist() for seat, player in enumerate(row)
    )
    assert len(seatings) == 16 * len(names)
    assert len(set(seatings.values())) == 1


def test_self_play_resumes_travels_and_reports():
    straight = toys.run({"self_play": True})
    broken = toys.run({"self_play": True, "generations": 2})
    assert toys.contents(toys.resume(broken, generations=4, workers=2)) == toys.contents(straight)
    assert report(straight, "r.html", progress=False).exists()
    with pytest.raises(armsrace.InputError, match="self_play is True"):
        compare(straight, toys.run())


def test_self_play_climbs_in_the_numbers_game():
    stored = toys.run({"self_play": True, "generations": 200}, "classics/numbers")
    assert stored.games().measures["value"].mean() > 60


@pytest.mark.parametrize(
    ("name", "why"), [("classics/xor", "two seats"), ("pettingzoo/simple-tag", "16 and 5")]
)
def test_a_world_that_cannot_is_refused(name, why):
    with pytest.raises(armsrace.SettingError, match=f"^self_play: .*{why}"):
        armsrace.load(name, {"self_play": True})
