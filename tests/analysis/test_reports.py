import json
import re
import shutil
import threading
from pathlib import Path

import attrs
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import armsrace
import toys
from armsrace import Body, Circle
from armsrace_analysis import report

HOSTILE = '=</script><img src=x onerror="window.broken=1">$\\x$ {{7*7}}'
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a report offline, and fails if it errs or asks for anything else."""
    context, problems = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on(
        "request",
        lambda each: (
            each.url.startswith("data:")
            or each.is_navigation_request()
            or problems.append(each.url)
        ),
    )

    def visit(path):
        page.goto(path.resolve().as_uri())
        page.evaluate(
            "Promise.all([...document.images].map(i => (i.loading = 'eager', i.decode())))"
        )
        return page

    yield visit
    context.close()
    assert problems == []


def made(folder, **options):
    return report(folder, "report.html", workers=1, progress=False, **options)


def test_a_cell_chooses_a_replay_that_plays_pauses_and_seeks(visit):
    run = toys.run({"generations": 5, "size": 8}, "frisbee/d1")
    page = visit(made(run))
    assert page.locator("#board button").count() == 25

    def picture():
        return page.evaluate("document.getElementById('stage').toDataURL()")

    page.locator("#board button").nth(7).click()
    games = armsrace.play(
        run.experiment.world, [(*run.champions("cutter", 1), *run.champions("defender", 2))]
    )
    expect(page.locator("#outcome")).to_contain_text(
        f"cutter (generation 1) scores {games.scores[0, 0]:.3g}"
    )
    expect(page.locator("#play")).to_have_text("Pause")
    page.wait_for_function("() => document.getElementById('time').value > 0.02")
    page.click("#play")
    paused = picture()
    page.wait_for_timeout(150)
    assert picture() == paused
    page.locator("#time").fill("1")
    expect(page.locator("#clock")).to_have_text("10.0 / 10.0")
    assert picture() != paused
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    assert pd.read_csv(download.value.path())["generation"].max() == 4


@attrs.frozen
class Drawn(toys.Highest):
    def play_one(self, players, rng, trace):
        if trace:
            trace.add(**{HOSTILE: Body(Circle(1), seat=0)})
            trace.frame(0, **{HOSTILE: (0, 0, 0)})
        return super().play_one(players, rng, trace)


def test_names_stay_text(visit):
    plan = {
        "experiment": toys.SMALL | {"world": Drawn},
        "seeds": 2,
        "treatments": {HOSTILE: {}, "_other": {"size": 4}},
    }
    armsrace.study(plan, out="s", workers=1, progress=False)
    page = visit(made("s", figures="figures"))
    assert page.evaluate("window.broken") is None
    assert HOSTILE in page.locator("h2").all_text_contents()
    assert page.locator("#boards option").all_text_contents() == [HOSTILE, "_other"]
    page.select_option("#boards", index=1)
    assert "_other against" in Path("figures/comparison-cross-play.svg").read_text()
    assert f"'{HOSTILE} against _other" in set(
        pd.read_csv("figures/comparison-cross-play.csv")["match"]
    )


@pytest.mark.parametrize(
    ("base", "settings"),
    [
        ("classics/xor", {"generations": 3}),
        ("classics/double-pole", {"generations": 2, "world.steps": 50}),
        ("frisbee/b5", {"generations": 2}),
        ("frisbee/c1", {"generations": 1}),
        ("pursuit/true", {"generations": 2, "populations": 1, "world.duration": 2}),
        (toys.SMALL, {"world": toys.Highest(("a", "a"))}),
        (toys.SMALL, {"world": toys.Highest(("a", "b", "c")), "roles.b.populations": 3}),
        (
            {"world": "tag"},
            {"roles.chaser.fixed": "script:follow", "roles.runner.fixed": "script:still"},
        ),
    ],
)
def test_any_world_has_a_report(visit, base, settings):
    page = visit(made(toys.run(settings, base)))
    page.locator("#board button").first.click()
    expect(page.locator("#outcome")).to_contain_text("scores")


def test_each_figure_comes_with_its_data(cli):
    run = toys.run({"generations": 3, "size": 6}, "frisbee/d1")
    assert (
        cli("report", run.path, "--out", "r.html", "--figures", "f", "--format", "pdf").exit_code
        == 0
    )
    names = {path.stem for path in Path("f").glob("*.pdf")}
    assert names == {path.stem for path in Path("f").glob("*.csv")}
    assert {"training-fitness", "progress-ciao", "champions-networks", "champions-paths"} < names
    assert Path("f/progress-ciao.pdf").read_bytes().startswith(b"%PDF")
    drawn = (
        pd.read_csv("f/training-fitness.csv")
        .query("of == 'best'")
        .sort_values(["generation", "role"])
    )
    assert drawn["fitness"].tolist() == pytest.approx([row["best"] for row in run.table("history")])
    [*_, last] = (
        pd.read_csv("f/champions-paths.csv")
        .query("panel == 'Last generation' and body == 'cutter'")
        .itertuples()
    )
    trace = armsrace.Trace()
    armsrace.play(
        run.experiment.world,
        [(*run.champions("cutter"), *run.champions("defender"))],
        traces=[trace],
    )
    assert (last.x, last.y) == pytest.approx(trace.path("cutter")[-1, :2], abs=0.002)


def test_a_report_can_be_made_while_the_run_is_going():
    begun, done = threading.Event(), threading.Event()

    class Pacer:
        @armsrace.hookimpl
        def armsrace_generation_finished(self):
            begun.set()
            if done.wait(0.05):
                raise ValueError("enough")

    def train():
        with pytest.raises(armsrace.PluginError, match="enough"):
            toys.run({"generations": 10**6}, out="going", registry=armsrace.Registry(Pacer()))

    (thread := threading.Thread(target=train)).start()
    try:
        begun.wait()
        text = made("going").read_text(encoding="utf-8")
    finally:
        done.set()
        thread.join()
    assert "unfinished" in text
    assert json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])[0]["games"]


@pytest.mark.parametrize(
    "words", [["--out", "run/run.sqlite"], ["--out", "r.html", "--sample", "0"]]
)
def test_bad_options_exit_2_and_harm_nothing(cli, words):
    run = toys.run(out="run")
    assert cli("report", "run", *words).exit_code == 2
    assert run.played == 4
