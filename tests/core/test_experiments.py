from pathlib import Path

import attrs
import pytest

import armsrace
import toys


def test_only_the_world_is_required():
    resolved = armsrace.load(set=["world=tag"]).resolved()
    assert [each["use"] for each in resolved["scheduler"]] == ["random"]
    for role in resolved["roles"].values():
        uses = [role[kind]["use"] for kind in ("genome", "selection", "fitness")]
        assert uses == ["mlp", "tournament", "mean"]


@pytest.mark.parametrize("name", sorted(armsrace.Registry().of_kind("experiment")))
def test_a_resolved_experiment_loads_as_itself(name):
    resolved = armsrace.load(name).resolved()
    assert armsrace.load(resolved).resolved() == resolved


@pytest.mark.parametrize(
    ("overrides", "use", "hidden"),
    [
        ([], "gnarl", 3),
        (["genome=gnarl"], "gnarl", 3),
        (["genome=mlp"], "mlp", 8),
        (["genome.use=mlp"], "mlp", 8),
        (["genome=mlp", "genome.hidden=5"], "mlp", 5),
        (["genome = {use = 'mlp', hidden = 2}"], "mlp", 2),
        (["genome={use=mlp,hidden=2}"], "mlp", 2),
        (["roles.runner.genome.sigma=0.5"], "gnarl", 3),
        (["roles.runner.genome=mlp", "genome.hidden=6"], "mlp", 8),
        (["roles.runner.genome=mlp", "roles.runner.genome.hidden=6"], "mlp", 6),
        (["roles.chaser.genome=mlp"], "gnarl", 3),
    ],
)
def test_overriding_a_component(overrides, use, hidden):
    base = {"world": "tag", "genome": {"use": "gnarl", "hidden": 3}}
    genome = armsrace.load(base, overrides).resolved()["roles"]["runner"]["genome"]
    assert (genome["use"], genome["hidden"]) == (use, hidden)


@pytest.mark.parametrize(
    ("override", "names"),
    [
        ("scheduler=true", ["true"]),
        ("scheduler.use=true", ["true"]),
        ("scheduler=[{use=random, games=2}, true, ]", ["random", "true"]),
        ("scheduler=[true, diffuse]", ["true", "diffuse"]),
        ('scheduler=["true", {use = "random", games = 1}]', ["true", "random"]),
    ],
)
def test_true_is_a_name(override, names):
    resolved = armsrace.load("pursuit/diffuse", [override]).resolved()
    assert [each["use"] for each in resolved["scheduler"]] == names


REFUSALS = {
    "world=pursit": ["world:", "Did you mean 'pursuit'"],
    "genome=Gnarl": ["genome:", "Did you mean 'gnarl'"],
    "genome=diffuse": ["genome:", "Choices: bits, gnarl, mlp"],
    "scheduler=false": ["scheduler:", "'false'"],
    "scheduler=[]": ["scheduler:", "at least one"],
    "generation=3": ["generation:", "Did you mean 'generations'"],
    "world.duraton=3": ["world.duraton:", "Did you mean 'duration'"],
    "roles.evder.size=8": ["roles.evder:", "Did you mean 'evader'"],
    "roles.evader.sise=8": ["roles.evader.sise:", "Did you mean 'size'"],
    "roles.evader.genome.hiden=8": ["roles.evader.genome.hiden:", "'hidden'"],
    "roles=3": ["roles:", "table"],
    "roles.evader=3": ["roles.evader:", "table"],
    "world=3": ["world:", "name"],
    "size=6.9": ["size:", "whole number", "6.9"],
    "size=true": ["size:", "whole number"],
    "seed=-1": ["seed:", "at least 0"],
    "generations=0": ["generations:", "at least 1"],
    "generations.x=1": ["generations:", "whole number"],
    "keep=everything": ["keep:", "'all'"],
    "world.duration=long": ["world.duration:", "number"],
    "world.duration=nan": ["world.duration:", "finite"],
    "world.duration=1.1": ["world.duration:", "1.0"],
    "world.start_radius=650": ["world.start_radius:", "200 to 600"],
    "world.catch_scale=6": ["world.catch_scale:", "under 5.33"],
    "genome.min_links=20": ["genome.min_links:", "14"],
    "selection.recombination=1.5": ["selection.recombination:", "at most 1"],
    "size=25": ["size:", "nearest size that does is 24"],
    "size=8": ["size:", "nearest size that does is 12"],
    "size=1000000000": ["size:", "at most 1000000"],
    "size=240000": ["genome:", "members"],
    "roles.evader.size=12": ["roles.evader.size:", "(24)"],
    "roles.evader.populations=2": ["roles.evader.populations:", "(4)"],
    "scheduler.games=25": ["scheduler.games:", "(24)"],
    "scheduler=fixed": ["scheduler:", "roles.evader.fixed"],
    "roles.evader.fixed=script:flee": ["scheduler:", "Use 'fixed'"],
    "roles.evader.fixed=script:flea": ["roles.evader.fixed:", "Did you mean 'script:flee'"],
    "roles.evader.start_from=nowhere": ["roles.evader.start_from:", "not a run"],
    "world=no_such_module:Game": ["world:", "No module named"],
    "world=pathlib:Path": ["world:", "attrs"],
    "world=toys:Growing": ["world:", "not a world"],
    "world.revision=2": ["world.revision:", "is no setting"],
    "roles.evader.start_from=~nobody_here/x": ["roles.evader.start_from:", "not a run"],
    "roles.evader.fixed=[3]": ["roles.evader.fixed:", "Path"],
    "generations": ["KEY=VALUE"],
}


@pytest.mark.parametrize("override", REFUSALS)
def test_bad_input_exits_2_before_anything_is_written(cli, override):
    result = cli("run", "pursuit/diffuse", "--set", override)
    assert result.exit_code == 2
    for words in REFUSALS[override]:
        assert words in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run"], "world: is required"),
        (["run", "pursuit/difuse"], "Did you mean 'pursuit/diffuse'"),
        (["run", "mine.toml"], "no experiment file"),
        (["run", "tag/quick", "--workers", "0"], "workers"),
        (["run", "tag/quick", "--executor", "locl"], "Did you mean 'local'"),
        (["rum"], "Did you mean 'run'"),
        (["describe", "gnarly"], "Did you mean 'gnarl'"),
        (["resume", "nowhere"], "not a run"),
        (["table", "nowhere", "games"], "not a run"),
    ],
)
def test_bad_arguments(cli, words, message):
    result = cli(*words)
    assert (result.exit_code, list(Path().iterdir())) == (2, [])
    assert message in result.stderr


def test_a_file_as_windows_saves_it():
    text = 'world = "tag"\nseed = 7  # é\n[roles.runner]\nsize = 9\n'
    Path("clean.toml").write_text(text, encoding="utf-8")
    Path("mon expérience.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert armsrace.load("mon expérience.toml").resolved() == armsrace.load("clean.toml").resolved()


@pytest.mark.parametrize(
    ("content", "message"),
    [(b'seed = 1\nworld = "tag', "bad.toml"), ("seed = 1".encode("utf-16"), "UTF-8")],
)
def test_an_unreadable_file(content, message):
    Path("bad.toml").write_bytes(content)
    with pytest.raises(armsrace.InputError, match=message):
        armsrace.load("bad.toml")


def test_paths_are_relative_to_the_file_that_names_them(tmp_path):
    Path("deep").mkdir()
    Path("deep/a.toml").write_text('world = "tag"\n[roles.runner]\nstart_from = "first"')
    evolving = armsrace.load("deep/a.toml", ["roles.chaser.start_from=first"]).evolving
    assert evolving["runner"].start_from == tmp_path / "deep/first"
    assert evolving["chaser"].start_from == tmp_path / "first"


def test_a_missing_distribution_is_named():
    with pytest.raises(armsrace.InputError, match=r"requires armsrace-absent: not installed"):
        armsrace.load({"world": "absent", "requires": ["armsrace-gnarl", "armsrace-absent"]})


def test_a_genome_that_cannot_recombine_is_refused():
    @attrs.frozen
    class Asexual:
        create = mutate = policy = print

    with pytest.raises(armsrace.SettingError, match=r"selection.recombination: must be 0"):
        armsrace.load("pursuit/true", {"genome": Asexual})


def test_plain_attrs_validators_name_their_key():
    @attrs.frozen
    class Picky(toys.Highest):
        rounds: int = attrs.field(default=1, validator=attrs.validators.gt(0))

    with pytest.raises(armsrace.SettingError, match=r"world.rounds: .*> 0"):
        armsrace.load({"world": Picky}, ["world.rounds=0"])
