"""The report on a study."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from armsrace import Meter, Workers
from armsrace_analysis import _wording
from armsrace_analysis._analysis import Analysis
from armsrace_analysis._comparison import Comparison, budgets, compare_treatments
from armsrace_analysis._diagnosis import MEASURES
from armsrace_analysis._figures.chart import Chart
from armsrace_analysis._figures.curves import curves
from armsrace_analysis._figures.networks import network_charts
from armsrace_analysis._figures.paths import path_charts
from armsrace_analysis._figures.training import summarised, training_charts
from armsrace_analysis._report.boards import board, recorded, scenes
from armsrace_analysis._report.page import Grid, Page, Section, Viewer
from armsrace_analysis._statistics import interval
from armsrace_analysis._treatments import Treatments, comparable

_MOST_GAMES = 400  # in all the boards
_MOST_PATHS = 30


def study_page(
    name: str,
    treatments: Treatments,
    notes: Sequence[str],
    sample: int,
    workers: Workers,
    progress: bool,
) -> Page:
    count = sum(map(len, treatments.values()))
    sections, boards, done = [], [], 0
    with Meter(count, enabled=progress) as meter:
        for treatment, runs in treatments.items():
            analyses = [Analysis(run, workers, sample) for run in runs]
            for analysis in analyses:
                analysis.findings  # noqa: B018  This plays what the run's measures need.
                if left := meter.advance(done := done + 1):
                    meter.show(f"Tournament of run {done}/{count}, {left} left")
            sections.append(Section(treatment, _treatment(analyses)))
            boards.append(_board(treatment, analyses, int((_MOST_GAMES / len(treatments)) ** 0.5)))

    overview = Section(
        "Treatments",
        [Grid(_wording.BUDGET_HEADINGS, _wording.budget_cells(budgets(treatments))), *notes],
    )
    groups = [group for group in comparable(treatments) if len(group) > 1]
    comparisons = [
        Section(
            "Comparison" + f" of {', '.join(group)}" * (len(group) < len(treatments)),
            _comparison(compare_treatments(group, None, workers, progress)),
        )
        for group in groups
    ]
    text = "Each cell is one game between the final champions of two runs. Click one to watch it."
    replays = Section("Replays", [text, Viewer(boards)])
    subtitle = f"{len(treatments)} treatment{'s' * (len(treatments) > 1)} · {count} runs"
    return Page(name, subtitle, [overview, *comparisons, replays, *sections])


def _comparison(comparison: Comparison) -> list[str | Grid | Chart]:
    flagged = [(row["p_corrected"] or 1) < _wording.LEVEL for row in comparison.contrasts]
    blocks: list[str | Grid | Chart] = [" ".join(_wording.verdicts(comparison))]
    if flagged:
        blocks += [
            Grid(_wording.HEADINGS, _wording.cells(comparison), flagged),
            _wording.method(comparison),
        ]
    return [*blocks, *_cross_play(comparison)]


def _cross_play(comparison: Comparison) -> list[Chart]:
    rows, wins = list(comparison.curves), comparison.measure == "wins"
    y, sides = "win_rate" if wins else "score", {(row["treatment"], row["role"]) for row in rows}
    # Two treatments are shown against each other. More would make a thicket of lines.
    contest = len(sides) == 4 and len({treatment for treatment, _ in sides}) == 2
    if contest:
        rows = [row for row in rows if row["opponents"] not in (row["treatment"], None)]
    else:
        rows = [row for row in rows if row["opponents"] is None]
    tidy = [
        {"generation": row["generation"], "role": row["role"]}
        | {"match": row["treatment"] + f" against {row['opponents']}" * contest}
        | {y: row["mean"], "low": row["low"], "high": row["high"]}
        for row in rows
    ]
    rivals = "those of the other treatment" if contest else "the opponents of all the runs"
    caption = f"Each treatment's champions against {rivals}. Bands are 95 % intervals over runs."
    return curves("Cross-play", caption, tidy, y, panel="role", series="match", share=wins)


def _treatment(analyses: Sequence[Analysis]) -> list[Grid | Chart]:
    held, world = analyses[0].tournament, analyses[0].lab.world
    finals = [(each.tournament.champion(0), each.tournament.champion(1)) for each in analyses]
    games = [
        recorded(each.lab, [pair])[0]
        for each, pair in zip(analyses[:_MOST_PATHS], finals, strict=False)
    ]
    typical = int(np.argsort([game["scores"][0] for game in games])[len(games) // 2])
    seed = analyses[typical].run.settings["seed"]
    panels = {f"{len(games)} runs": scenes(games), f"Seed {seed}": scenes([games[typical]])}
    players = {
        f"{held.names[side]}, seed {seed}": finals[typical][side].players[0]
        for side in held.evolving
    }
    return [
        *_diagnosis(analyses),
        *training_charts(analyses),
        *_master(analyses),
        *path_charts(
            [role.name for role in world.seats],
            panels,
            "Each run's final champions against each other, and the game with the median score.",
        ),
        *network_charts(
            world, players, "The final champions of that game. Thicker links weigh more."
        ),
    ]


def _diagnosis(analyses: Sequence[Analysis]) -> list[Grid]:
    checks: dict[tuple[str, str], list[Any]] = {}
    for finding in (finding for each in analyses for finding in each.findings):
        checks.setdefault((finding.check, finding.subject), []).append(finding)
    rows, flagged = [], []
    for (check, subject), findings in checks.items():
        values, found = (
            np.array([each.value for each in findings]),
            sum(each.found for each in findings),
        )
        low, high = interval(values)
        spread = f" ({low:.1%} to {high:.1%})" if len(values) > 1 else ""
        measure = f"{MEASURES[check]}: {values.mean():.1%}{spread}"
        rows.append((check.capitalize(), subject, f"{found} of {len(findings)} runs", measure))
        flagged.append(2 * found > len(findings))
    return (
        [Grid(("Check", "Of", "Found in", "Mean, with its 95 % interval"), rows, flagged)]
        if rows
        else []
    )


def _master(analyses: Sequence[Analysis]) -> list[Chart]:
    series = []
    for held in (each.tournament for each in analyses):
        means = {side: held.pooled(held.master(side), side).tolist() for side in held.evolving}
        series.append(
            {
                (held.names[side], "master"): {
                    g: [mean] for g, mean in zip(held.generations, own, strict=True)
                }
                for side, own in means.items()
            }
        )
    caption = (
        "The champions' mean score against all the opponents of their own run, earlier and later."
    )
    rows = list(summarised(series, "role", "of", "mean_score"))
    return curves("Master tournament", caption, rows, "mean_score", panel="role", series="of")


def _board(name: str, analyses: Sequence[Analysis], size: int) -> dict[str, Any]:
    held, sides = analyses[0].tournament, []
    for side in (0, 1):
        if side in held.evolving:
            finals = {
                each.run.settings["seed"]: each.tournament.champion(side)
                for each in analyses[: max(size, 1)]
            }
            sides.append(
                [
                    (str(seed), attrs.evolve(each, label=f"seed {seed}, {each.label}"))
                    for seed, each in finals.items()
                ]
            )
        else:
            sides.append([(each.label, each) for each in held.entrants[side][: max(size, 3)]])
    headings = [each + "'s seed" * (side in held.evolving) for side, each in enumerate(held.names)]
    return board(analyses[0].lab, name, headings, sides)
