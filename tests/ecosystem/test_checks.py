"""The checks pass on our components, and catch those that are broken on purpose."""

import pytest

import armsrace

REGISTRY = armsrace.Registry()
KINDS = ("world", "genome", "selection", "scheduler", "fitness", "executor")
BRIEF = {
    "pursuit": {"duration": 5},
    "pettingzoo": {"env": "mpe2.simple_tag_v3", "kwargs.max_cycles": 4},
    "double-pole": {"steps": 200},
}
CASES = [
    (each.name, BRIEF.get(each.name, {}))
    for each in REGISTRY.entries
    if each.kind in KINDS and each.provider.startswith("armsrace")
]
CASES += [("neat", {"recurrent": True}), ("pettingzoo", {"env": "pettingzoo.classic.tictactoe_v3"})]


@pytest.mark.parametrize(
    "check",
    [
        pytest.param(check, id=f"{name}-{check}")
        for name, settings in CASES
        for check in armsrace.checks(name, settings, registry=REGISTRY)
    ],
)
def test_our_components(check):
    check()


@pytest.mark.parametrize(
    ("name", "fault", "caught_by"),
    [
        ("Duel", "nan", "gives_sound_outcomes"),
        ("Duel", "shape", "gives_sound_outcomes"),
        ("Duel", "infinite sensor", "has_finite_sensors"),
        ("Duel", "stuck sensor", "has_sensors_that_change"),
        ("Duel", "stale", "has_sensors_that_change"),
        ("Duel", "global random", "is_deterministic"),
        ("Duel", "counter", "carries_no_state"),
        ("Duel", "shared random", "ignores_batch_mates"),
        ("Duel", "row number", "ignores_the_order"),
        ("Duel", "tracing", "plays_the_same_when_traced"),
        ("Duel", "process", "survives_the_trip_to_a_worker"),
        ("Locked", "", "survives_the_trip_to_a_worker"),
        ("Line", "text", "makes_sound_genes"),
        ("Line", "shape", "gives_sound_actions"),
        ("Line", "frozen", "mutates"),
        ("Line", "global random", "is_deterministic"),
        ("Line", "memory in genes", "carries_no_state"),
        ("Line", "memory by individual", "ignores_batch_mates"),
        ("Line", "order of arrays", "has_genes_that_survive_storage"),
        ("Line", "lopsided", "measures_distances"),
        ("Line", "process", "survives_the_trip_to_a_worker"),
        ("Halving", "rounding", "keeps_the_size_exact"),
        ("Halving", "positive", "keeps_the_size_exact"),
        ("Halving", "global random", "is_deterministic"),
        ("Halving", "counter", "carries_no_state"),
        ("Pairing", "first population", "scores_every_member"),
        ("Pairing", "process", "survives_the_trip_to_a_worker"),
        ("Standardised", "spread", "gives_finite_fitness"),
        ("Standardised", "position", "ignores_the_order"),
    ],
)
def test_a_fault_is_caught_with_its_probable_cause(name, fault, caught_by):
    def check(fault):
        found = armsrace.checks(f"broken:{name}", {"fault": fault}, registry=REGISTRY)
        return next(each for each in found if each.name == caught_by)

    with pytest.raises(armsrace.CheckError, match="Probable cause"):
        check(fault)()
    if "worker" not in caught_by:
        check("")()


def test_the_command_names_each_check(cli):
    quick = ["--skip", "survives_the_trip_to_a_worker"]
    assert cli("check", "tag", "--set", "steps=5", *quick).exit_code == 0
    result = cli("check", "broken:Duel", "--set", "fault=stuck sensor", *quick)
    assert result.exit_code == 1
    assert (
        "FAILED  world-has_sensors_that_change\n        The left's inputs [1] never"
        in result.stdout
    )
    assert result.stdout.count("passed") == 7


@pytest.mark.parametrize(
    "words", [["tga"], ["tag/quick"], ["tag", "--skip", "all"], ["pettingzoo"]]
)
def test_bad_input_exits_2(cli, words):
    assert cli("check", *words).exit_code == 2


def test_a_crash_is_shown_once_with_its_line(cli):
    assert cli("check", "broken:Duel", "--set", "fault=typo").stdout.count("scores.sortt()") == 1
