import pytest

import armsrace
import toys

LONG = toys.SMALL | {
    "generations": 12,
    "populations": 1,
    "selection": {"recombination": 0},
    "world": {"use": "tag", "steps": 12},
}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return list(toys.run(base=LONG, out=tmp_path_factory.mktemp("whole")).table("history"))


def test_a_run_ends_at_a_role_s_first_win(history):
    first = next(
        row["generation"] for row in history if row["role"] == "chaser" and row["win_rate"]
    )
    assert 0 < first < 11
    stored = toys.run(["stop.win=true", "stop.role=chaser"], LONG)
    assert (stored.played, stored.stopped) == (first + 1, "the chaser won")
    assert toys.run(["stop.win=true"], LONG).played == 1  # A runner wins at once.


def test_a_run_ends_at_a_fitness(history):
    best = [row["best"] for row in history if row["role"] == "chaser"]
    stored = toys.run({"stop": {"fitness": max(best), "role": "chaser"}}, LONG)
    assert stored.played == best.index(max(best)) + 1 > 1


@pytest.mark.parametrize(("budget", "played"), [(1, 1), (64, 2), (65, 3), (10**6, 12)])
def test_a_run_ends_when_its_games_are_spent(budget, played):
    stored = toys.run({"stop.games": budget}, LONG)
    assert (stored.played, stored.games_played) == (played, 32 * played)


def test_the_rule_holds_across_resumes(cli):
    stored = toys.run({"stop.games": 100, "generations": 2}, LONG)
    assert not stored.stopped
    for _ in range(2):
        result = cli("resume", stored.path, "--generations", 9)
        assert "generation 3: the budget of 100 games is spent" in result.stderr
        assert stored.played == 4


@pytest.mark.parametrize(
    "override",
    ["stop=win", "stop.games=0", "stop.role=nobody", "stop.wins=true", "stop.fitness=nan"],
)
def test_a_bad_rule_is_refused(override):
    with pytest.raises(armsrace.SettingError, match=r"^stop"):
        armsrace.load("tag/quick", [override])
