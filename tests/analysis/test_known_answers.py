"""The statistics, on cases whose answers are known."""

import numpy as np
import pytest
from scipy.special import expit

from armsrace_analysis import _diagnosis, _ratings
from armsrace_analysis._comparison import strengths
from armsrace_analysis._sides import sample_generations
from armsrace_analysis._statistics import contrast, holm, interval
from benchmarks.analysis import made_up

ROCK_PAPER_SCISSORS = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])
LADDER = (1 + np.sign(np.subtract.outer(range(6), range(6)))) / 2


def test_rock_paper_scissors_has_an_even_mixture_and_equal_ratings():
    rows, columns, value = _ratings.nash(ROCK_PAPER_SCISSORS)
    assert [*rows, *columns, value] == pytest.approx([1 / 3] * 6 + [0.5])
    assert np.ravel(_ratings.elo(ROCK_PAPER_SCISSORS)) == pytest.approx(0, abs=1e-3)
    held = made_up.tournament(np.tile(ROCK_PAPER_SCISSORS, (2, 2)))
    assert held.dominant() == [0, 1]  # Scissors beats paper, but not rock.


def test_a_lopsided_game_has_the_textbook_mixture():
    rows, columns, value = _ratings.nash(np.array([[1, 0], [0.25, 0.5]]))
    assert [*rows, *columns, value] == pytest.approx([0.2, 0.8, 0.4, 0.6, 0.4])


def test_on_a_ladder_every_measure_points_to_the_top():
    held = made_up.tournament(LADDER)
    assert held.dominant() == list(range(6))
    for side in (0, 1):
        assert held.master(side) == pytest.approx((np.arange(6) + 0.5) / 6)
        assert held.champion(side).generation == 5
        assert held.nash[side] == pytest.approx([0] * 5 + [1])
        assert (np.diff(held.elo[side]) > 100).all()
        assert held.ciao(side)[2].tolist()[:3] == [1, 1, 0.5]
        assert np.isnan(held.ciao(side)[2, 3:]).all()


def test_the_play_off_is_not_fooled_by_the_last_generation():
    order = [0, 1, 5, 2, 4, 3]
    held = made_up.tournament(LADDER[np.ix_(order, order)])
    assert (held.champion(0).generation, held.dominant()) == (2, [0, 1, 2])


def test_ratings_recover_the_strengths_behind_the_games():
    rows, columns = np.array([-300.0, 0, 100]), np.array([250.0, -50])
    chances = 1 / (1 + 10 ** (-np.subtract.outer(rows, columns) / 400))
    assert np.concatenate(_ratings.elo(chances, 1000)) == pytest.approx([*rows, *columns], abs=0.5)


def overall(points, runs):
    members = {"first": np.arange(runs), "second": runs + np.arange(runs)}
    np.fill_diagonal(points, np.nan)
    values, evolving = np.array([points, 1 - points.T]), np.ones((2, 2 * runs), bool)
    [(role, _, _, numbers), *_] = strengths(values, evolving, members, ("a", "b"), "wins")
    assert role == "both"
    return contrast(*numbers)


def test_the_overall_lead_is_that_of_figure_6():
    points = np.random.default_rng(0).random((8, 8))
    lead = points[:4, 4:].mean() - points[4:, :4].mean()
    assert overall(points, 4).difference == pytest.approx(lead)


@pytest.mark.parametrize(("lead", "least", "most"), [(0, 0.025, 0.075), (1.5, 0.6, 1)])
def test_treatments_differ_significantly_as_often_as_they_should(lead, least, most):
    rng, found = np.random.default_rng(0), []
    for _ in range(600 if lead == 0 else 100):
        first, second = rng.normal(size=(2, 12)) + lead * (np.arange(12) < 6)
        found.append(overall(rng.binomial(4, expit(np.subtract.outer(first, second))) / 4, 6))
    assert least < np.mean([each.p < 0.05 for each in found]) < most
    if lead == 0:
        assert 0.91 < np.mean([each.low < 0 < each.high for each in found]) < 0.99


def test_a_contrast_worked_out_on_paper():
    found = contrast(np.array([4.0, 5, 6]), np.array([1.0, 2, 3]))
    assert (found.difference, found.p) == (3, pytest.approx(2 / 20))
    assert found.effect_size == pytest.approx(3 * 0.8)
    assert np.isnan(contrast(np.array([4.0]), np.array([1.0, 2])).p)
    assert interval(np.full(5, 2.0)).tolist() == pytest.approx([2, 2])


def test_holm_s_correction():
    corrected = holm([0.04, np.nan, 0.01, 0.03, 0.9])
    assert corrected == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True)


@pytest.mark.parametrize(
    ("make", "cycles", "forgets"),
    [
        (lambda rng: made_up.ladder(np.zeros(60), rng), False, False),
        (lambda rng: made_up.ladder(np.linspace(0, 6, 60), rng), False, False),
        (lambda rng: made_up.ladder(4 * np.sin(np.linspace(0, np.pi, 60)), rng), False, True),
        (lambda rng: made_up.merry_go_round(60, 30, rng), True, None),
    ],
)
def test_diagnoses_of_made_up_runs(make, cycles, forgets):
    held = [make(np.random.default_rng(seed)) for seed in range(40)]
    assert np.mean([_diagnosis.cycling(each).found for each in held]) == pytest.approx(
        float(cycles), abs=0.1
    )
    if forgets is not None:
        found = [_diagnosis.forgetting(each, 0).found for each in held]
        assert np.mean(found) == pytest.approx(float(forgets), abs=0.15)


def test_a_growing_run_keeps_its_sample():
    assert sample_generations(80, 9) == [0, 10, 20, 30, 40, 50, 60, 70, 79]
    assert sample_generations(1, 9) == [0]
    for played in range(2, 400):
        assert len(sample := sample_generations(played, 18)) <= 18
        assert sample[-1] == played - 1
    assert set(sample_generations(70, 18)[:-1]) < set(sample_generations(80, 18))


def test_a_stronger_second_side_does_not_flatter_the_first():
    rng, members, found = np.random.default_rng(0), {"a": np.arange(5), "b": np.arange(5, 10)}, []
    for _ in range(200):
        first, second = rng.normal(0, 0.1, (2, 10)) + [[0], [2.5]] * (np.arange(10) < 5)
        points = expit(np.subtract.outer(first, second)) + np.diag([np.nan] * 10)
        values, evolving = np.array([points, 1 - points.T]), np.ones((2, 10), bool)
        rows = strengths(values, evolving, members, ("first", "second"), "wins")
        found.append([contrast(*numbers).p < 0.05 for *_, numbers in rows])
    _, first, second = np.mean(found, axis=0)
    assert first < 0.1
    assert second == 1
