"""Every sensor and term, against poses worked out on paper."""

import math

import numpy as np
import pytest

from armsrace_frisbee import Frisbee
from armsrace_frisbee._rules import TERMS, Rules, reward, sense, starting_poses
from armsrace_frisbee._world import SENSORS

EAST, NORTH, WEST, SOUTH = np.arange(4) * math.pi / 2


def sensed(cutter, defender, stalled=(False, False), **settings):
    world = Frisbee(**settings)
    seen = np.empty((2, 1, world.seats[0].inputs))
    sensors = np.array([list(SENSORS).index(each) for each in world.sensors])
    sense(
        Rules.of(world), sensors, np.array([[cutter, defender]], float), np.array([stalled]), seen
    )
    return seen[:, 0]


def earned(cutter, defender, stalled=(False, False), **settings):
    poses = np.array([[(*cutter, 0), (*defender, 0)]], float)
    terms, open_ = np.empty((1, 2, len(TERMS))), np.empty(1, bool)
    reward(Rules.of(Frisbee(**settings)), poses, np.array([stalled]), terms, open_)
    return dict(zip(TERMS, map(tuple, terms[0].T), strict=True)) | {"open": open_[0]}


def test_a_power_makes_wide_gaps_count_for_more():
    assert earned((4, 6), (6, 6), spacing_scale=4, spacing_power=3)["spacing"] == (30 / 8, 70)


def test_the_opponent_s_offset_and_heading():
    settings = {"sensors": ("heading", "offset"), "opponent_range": 2, "walls": True}
    cutter, defender = sensed((5, 6.5, WEST), (4, 6, NORTH), **settings)
    assert defender == pytest.approx([0, 1, 0.25, -0.5, -1])
    assert cutter == pytest.approx([0, -1, 0.5, 0.25, -1])
    assert sensed((7, 10, WEST), (4, 6, NORTH), **settings)[1, 2:4] == pytest.approx([0.8, -0.6])


@pytest.mark.parametrize(
    ("offset", "heading", "degrees"),
    [
        ((3, 3), EAST, 45),
        ((-3, 3), EAST, 135),
        ((-3, -3), EAST, -135),
        ((3, -3), EAST, -45),
        ((3, 3), NORTH, -45),
        ((3, -3), WEST, 135),
        ((-3, -3), NORTH, 135),
        ((-3, 3), SOUTH, -135),
        ((-3, 3), -SOUTH - 8 * math.pi, 45),
        ((-3, -3), math.radians(170), 55),
        ((-3, 3), math.radians(-170), -55),
    ],
)
def test_bearings_and_distances(offset, heading, degrees):
    expected = pytest.approx([degrees / 180, 2 * math.sqrt(18) / 15 - 1])
    own, other = (7.5 - offset[0], 0.5 - offset[1], heading), (7.5, 0.5, 1)
    for seen in (sensed(own, other)[0], sensed(other, own)[1]):
        assert seen[2:] == expected
    for seen in (sensed(own, (1, 1, 0))[0], sensed((1, 1, 0), own)[1]):
        assert seen[:2] == expected


def test_distances_stop_growing_at_the_field_s_side():
    assert sensed((0, 40, 0), (30, 0, 0))[:, [1, 3]].tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize(
    ("pose", "fires"),
    [
        ((0.67, 7, EAST), True),
        ((0.68, 7, EAST), False),
        ((0.63, 7, NORTH), False),
        ((14.4, 7, NORTH), True),
        ((3, 14.35, NORTH), True),
        ((3, 14.35, WEST), False),
        ((3, 0.6, WEST), True),
    ],
)
def test_the_wall_sensor_fires_within_a_body_length(pose, fires):
    seen = sensed(pose, (7, 7, 0), (False, True), walls=True, stall_sensor=True)
    assert seen[:, 4:].tolist() == [[1 if fires else -1, -1], [-1, 1]]


def test_the_start():
    cutter, defender = starting_poses(Frisbee())
    assert cutter == pytest.approx([7.5, 7.5, -math.pi / 2])
    to_handler, _, to_cutter, _ = sensed(cutter, defender)[1]
    assert to_handler == pytest.approx(-to_cutter) == pytest.approx(math.atan(7) / 2 / math.pi)


def test_every_term_of_an_in_cut():
    # 5 m from the handler on a 3-4-5 triangle, and the defender 4 m from it, due upfield.
    terms = earned((10.5, 4.5), (7.5, 4.5))
    assert terms["spacing"] == pytest.approx((30 * 0.6, 80 * 0.4))
    assert terms["positioning"] == pytest.approx((50 * 0.25, 30 * 0.75))
    assert terms["region"] == pytest.approx((6 * (1 - 53.1301 / 180), 3))
    assert terms["advancement"] == pytest.approx((6 * 0.3, 6 * 0.7))
    assert terms["light_side"] == terms["mirror"] == terms["stalling"] == (0, 0)
    assert earned((7.5, 4.5), (10.5, 4.5))["light_side"] == (0, 7)


@pytest.mark.parametrize(
    ("cutter_y", "defender_y", "share", "is_open"),
    [
        (8, 9, 0.75, False),
        (8, 11, 1, True),
        (8, 5, 0, False),
        (9, 10, 0.25, False),
        (9, 8, 0.75, False),
        (12, 6, 1, True),
    ],
)
def test_positioning_turns_round_on_a_deep_cut(cutter_y, defender_y, share, is_open):
    terms = earned((7.5, cutter_y), (7.5, defender_y))
    assert terms["positioning"] == pytest.approx((50 * share, 30 * (1 - share)))
    assert terms["open"] == is_open


@pytest.mark.parametrize(
    ("offset", "share"),
    [((-2, 0), 0), ((-2, 2), 0.25), ((2, 2), 0.75), ((2, 0), 1), ((2, -2), 0.75), ((-2, -2), 0.25)],
)
def test_region_runs_from_the_handler_s_left_to_its_right(offset, share):
    place = (7.5 + offset[0], 0.5 + offset[1])
    assert earned(place, (7.5, 9))["region"] == pytest.approx((6 * share, 3))
    assert earned((7.5, 9), place)["region"] == pytest.approx((3, 6 * share))


def test_terms_are_capped():
    far, behind = earned((7.5, 40), (7.5, 2)), earned((7.5, -5), (7.5, 2))
    assert (far["spacing"], far["advancement"], behind["advancement"]) == ((30, 0), (6, 0), (0, 6))


def totals(terms):
    return np.sum([terms[name] for name in TERMS], axis=0)


def test_both_stall_rules():
    places = ((10.5, 4.5), (7.5, 4.5))
    usual = totals(earned(*places))
    assert totals(earned(*places, (False, True))) == pytest.approx([usual[0], -10])
    milder = earned(*places, (True, False), stall_rule="subtract", stall_penalty=25.0)
    assert totals(milder) == pytest.approx(usual - [25, 0])


@pytest.mark.parametrize("stalls", [False, True])
def test_a_mirrored_defender_earns_60_less_the_cutter_s_reward(stalls):
    cutter, defender = totals(earned((7.5, 4.5), (10.5, 4.5), (stalls, False), mirrored=True))
    assert defender == pytest.approx(60 - cutter)
