from collections import defaultdict

import pytest

import armsrace
import toys


def opponents(stored):
    """For each generation and scored player, whom it met, in order."""
    met = defaultdict(lambda: defaultdict(list))
    for generation in range(stored.played):
        games = stored.games(generation)
        assert (games.scored.sum(axis=1) == 1).all()
        for players, scored in zip(
            games.players.tolist(), games.scored.argmax(axis=1), strict=True
        ):
            met[generation, scored][players[scored]].append(players[1 - scored])
    return met


@pytest.mark.parametrize(("latest", "earlier"), [(1, 3), (2, 1), (0, 2), (3, 0)])
def test_everyone_meets_the_same_champions(latest, earlier):
    scheduler = {"use": "champion-archive", "latest": latest, "earlier": earlier}
    # Without elites no champion serves twice, so an id tells its generation.
    settings = {"scheduler": scheduler, "selection.elites": 0, "generations": 14, "populations": 1}
    stored = toys.run(settings)
    crowned = {row["champion"]: row["generation"] for row in stored.table("history")}
    drawn = set()
    for (generation, _), members in opponents(stored).items():
        [met] = {tuple(each) for each in members.values()}
        assert len(members) == 8
        assert len(set(met)) == len(met) == min(latest + earlier, generation or 8)
        if generation:
            ages = sorted(generation - crowned[each] for each in met)
            assert ages[:latest] == list(range(1, min(latest, generation) + 1))
            drawn.update(ages[latest:])
    assert len(drawn) > 5 or not earlier


def test_a_surviving_champion_is_not_credited_with_its_archive_games():
    stored = toys.run({"scheduler": "champion-archive", "populations": 1})
    games, champion = stored.games(1), next(iter(stored.table("history")))["champion"]
    appearances = games.players[:, 0] == champion
    assert (appearances.sum(), games.scored[appearances, 0].sum()) == (1 + 8, 1)


def test_all_meet_an_opponent_on_one_seed():
    games = toys.run({"scheduler": "champion-archive"}).games()
    seeds = games.seeds[games.scored[:, 0]].reshape(16, 6)
    assert (seeds == seeds[0]).all()
    assert len(set(seeds[0])) == 6


def test_each_opposing_population_has_its_champion_met():
    stored = toys.run({"scheduler": "champion-archive"})
    champions = [row["champion"] for row in stored.table("history")][2:4]
    assert set(map(tuple, opponents(stored)[1, 0].values())) == {tuple(champions)}


@pytest.mark.parametrize("names", ["aa", "abc"])
def test_it_fits_self_play_and_more_seats(names):
    stored = toys.run({"scheduler": "champion-archive", "world": toys.Highest(tuple(names))})
    assert stored.games(3).scored.sum(axis=0).tolist() == [16 * 6] * len(names)


def test_a_fixed_role_is_played_by_its_players():
    stored = toys.run({"scheduler": "champion-archive", "roles.runner.fixed": "script:still"})
    assert stored.games().players[:, 1].tolist() == [0] * 16


def test_it_needs_an_opponent():
    with pytest.raises(armsrace.SettingError, match=r"scheduler\.latest"):
        armsrace.load("tag/quick", ["scheduler={use=champion-archive, latest=0, earlier=0}"])
