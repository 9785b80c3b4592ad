from pathlib import Path

import pytest

import armsrace
import toys


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)


def test_an_experiment_says_only_how_it_differs():
    write("a/base.toml", 'extends = "tag/quick"\ngenome = { hidden = 3, sigma = 0.5 }\nsize = 9')
    write("b/mine.toml", 'extends = "../a/base.toml"\ngenome.hidden = 4\nworld.steps = 7')
    experiment = armsrace.load("b/mine.toml", ["size=11"])
    plan = experiment.evolving["chaser"]
    assert (plan.genome.hidden, plan.genome.sigma, plan.size) == (4, 0.5, 11)
    assert (experiment.generations, experiment.world.steps, experiment.name) == (30, 7, "mine")


def test_a_path_is_relative_to_the_file_that_names_it():
    write("a/base.toml", 'world = "tag"\nroles.chaser.start_from = "first"')
    write("b/mine.toml", 'extends = "../a/base.toml"')
    assert armsrace.load("b/mine.toml").evolving["chaser"].start_from == Path("a/first").resolve()


def test_the_requirements_of_every_ancestor_are_named():
    write("base.toml", 'requires = ["armsrace-absent"]\nworld = "absent"')
    write("mine.toml", 'extends = "base.toml"\nrequires = "armsrace-other"')
    with pytest.raises(armsrace.SettingError, match="armsrace-absent, armsrace-other"):
        armsrace.load("mine.toml")


def test_extends_works_from_a_table_and_from_set():
    assert armsrace.load({"extends": "tag/quick", "size": 7}).generations == 30
    assert armsrace.load(set=["generations=3", "extends=tag/quick"]).generations == 3


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ('"mine.toml"', "circle"),
        ('"other.toml"', "circle.*other.toml"),
        ('"tag/quack"', "Did you mean 'tag/quick'"),
        ('"absent.toml"', "no experiment file"),
        ('["tag/quick"]', "one file"),
    ],
)
def test_a_bad_base_is_refused(value, message):
    write("mine.toml", f"extends = {value}")
    write("other.toml", 'extends = "mine.toml"')
    with pytest.raises(armsrace.SettingError, match=f"^extends: .*{message}"):
        armsrace.load("mine.toml")


def test_a_role_can_be_made_to_evolve_again():
    write("base.toml", 'world = "tag"\nroles.runner.fixed = ["script:still"]')
    write("mine.toml", 'extends = "base.toml"\nroles.runner.fixed = []\ngenerations = 1')
    assert {row["role"] for row in toys.run(base="mine.toml").table("history")} == {
        "chaser",
        "runner",
    }


def test_false_unsets_an_optional_setting():
    write("base.toml", 'world = "tag"\nstop.games = 5\nroles.runner.start_from = "first"')
    experiment = armsrace.load("base.toml", ["stop.games=false", "roles.runner.start_from=false"])
    assert experiment.stop.games is experiment.evolving["runner"].start_from is None
    with pytest.raises(armsrace.SettingError, match="empty"):
        armsrace.load("base.toml", ["roles.runner.start_from="])
