import csv
import io
import shutil
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
import pytest

import armsrace
import toys
from toys import contents


def test_a_run_says_how_it_goes_and_what_to_try(cli):
    result = cli("run", "tag/quick", "--set", "generations=3")
    assert (result.exit_code, result.stdout) == (0, "")
    folder = Path("runs", "tag-quick-1")
    for words in ["3/3", "left", "chaser wins", "runner wins", f"armsrace table {folder} history"]:
        assert words in result.stderr


def test_a_run_is_never_overwritten(cli):
    first, second = toys.run(), toys.run(["seed=2"])
    assert first.path != second.path
    before = contents(first)
    assert before != contents(second)
    result = cli("run", "tag/quick", "--out", first.path)
    assert (result.exit_code, contents(first)) == (2, before)


def test_history_agrees_with_the_games(cli):
    stored = toys.run(out="a run? #1 é")
    games, history = (
        list(csv.DictReader(io.StringIO(cli("table", stored.path, name).stdout)))
        for name in ("games", "history")
    )
    assert ",".join(history[0]).startswith("generation,role,population,size,best,mean,champion")
    assert ",".join(games[0]).startswith("generation,game,role,population,player,score,scored,won")
    assert [row["role"] for row in games] == ["chaser", "runner"] * (4 * 16 * 4)
    assert len(history) == 4 * 4
    keys = ("generation", "role", "population")
    for row in history:
        own = [game for game in games if all(game[key] == row[key] for key in keys)]
        scores = defaultdict(list)
        for game in own:
            scores[game["player"]].append(float(game["score"]))
        fitness = {player: mean(each) for player, each in scores.items()}
        assert len(fitness) == int(row["size"]) == 8
        assert float(row["best"]) == pytest.approx(max(fitness.values()))
        assert float(row["best"]) == pytest.approx(fitness[row["champion"]])
        assert float(row["mean"]) == pytest.approx(mean(fitness.values()))
        assert float(row["win_rate"]) == pytest.approx(mean(int(game["won"]) for game in own))


def test_a_measure_is_empty_where_it_was_not_taken():
    rows = list(toys.run(["world=toys:Highest"]).table("games"))
    assert any(row["cue"] > 0.9 for row in rows)
    assert all(row["high"] == (row["score"] if row["cue"] > 0.9 else None) for row in rows)


def test_an_archived_champion_is_not_credited():
    stored = toys.run(["scheduler=[random, toys:Archive]"])
    unscored = [row for row in stored.table("games") if not row["scored"]]
    champion = next(row for row in stored.table("history") if row["role"] == "runner")["champion"]
    assert {(row["player"], row["population"]) for row in unscored} == {(champion, 0)}


def test_a_stored_game_replays_if_its_players_were_kept():
    kept = toys.run(["keep=all"])
    touched_at = kept.games(2).measures["touched_at"][:, 0]
    game = int(np.nanargmin(touched_at))
    trace = kept.replay(2, game)
    assert trace.times[-1] == touched_at[game]
    assert np.linalg.norm(trace.path("chaser")[-1] - trace.path("runner")[-1]) < 0.15
    with pytest.raises(armsrace.InputError, match="keep=all"):
        [toys.run().replay(2, game) for game in range(3)]


def _genes(player):
    return player.genes["hidden"].tolist()


def test_start_from_begins_with_the_last_members():
    first = toys.run()
    second = toys.run({"roles.chaser.start_from": first.path, "keep": "all", "genome.sigma": 1})
    for earlier, later in zip(first.members("chaser"), second.members("chaser", 0), strict=True):
        assert list(map(_genes, earlier)) == list(map(_genes, later))
    with pytest.raises(armsrace.SettingError, match=r"start_from: its genes are those of"):
        toys.run({"roles.chaser.start_from": first.path, "genome.hidden": 3})


def test_fixed_opponents_are_copied_in():
    first = toys.run()
    recipe = {"roles.runner.fixed": ["script:still", first.path], "genome": "gnarl"}
    straight, stopped = toys.run(recipe), toys.run({**recipe, "generations": 2})
    shutil.rmtree(first.path)
    assert contents(toys.resume(stopped, generations=4)) == contents(straight)
    runners = [row for row in straight.table("games") if row["role"] == "runner"]
    assert len(runners) == 4 * 16 * 3
    assert {(row["population"], row["scored"]) for row in runners} == {(None, 0)}
    assert sum(row["fixed"] == "script:still" for row in runners) == 4 * 16


def test_an_exhibition_pairs_each_fixed_player_with_each_opposing_one():
    first = toys.run()
    fixed = {"chaser": ["script:follow", first.path], "runner": ["script:still", first.path]}
    roles = {role: {"fixed": sources} for role, sources in fixed.items()}
    show = toys.run(base={"world": "tag", "roles": roles})
    games = show.games()
    assert show.played == 1
    assert len({*map(tuple, games.players)}) == len(games) == 9
    assert games.winners[0] == 0
    champions = [(c, r) for c in first.champions("chaser") for r in first.champions("runner")]
    again = armsrace.play(show.experiment.world, champions, seeds=games.seeds[[4, 5, 7, 8]])
    assert again.scores.tolist() == games.scores[[4, 5, 7, 8]].tolist()


def test_the_defaults_learn():
    stored = toys.run(["roles.runner.fixed=script:still", "scheduler=random"], "tag/quick")
    rates = [row["win_rate"] for row in stored.table("history")]
    assert rates[0] < 0.3 < 0.6 < rates[-1]
