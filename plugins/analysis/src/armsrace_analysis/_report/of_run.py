"""The report on one run."""

import json
from collections.abc import Sequence

from armsrace_analysis._analysis import Analysis
from armsrace_analysis._figures.chart import Chart
from armsrace_analysis._figures.networks import network_charts
from armsrace_analysis._figures.paths import path_charts
from armsrace_analysis._figures.progress import progress_charts
from armsrace_analysis._figures.training import training_charts
from armsrace_analysis._report.boards import board, recorded, scenes
from armsrace_analysis._report.page import Grid, Listing, Page, Section, Viewer
from armsrace_analysis._sides import Entrant
from armsrace_analysis._tournament import Tournament

_BOARD_SIZE = 18


def run_page(analysis: Analysis) -> Page:
    run, held = analysis.run, analysis.tournament
    settings = run.settings
    state = run.stopped or ("" if run.finished else f"unfinished, of {settings['generations']:,}")
    subtitle = (
        f"Seed {settings['seed']} · {run.played:,} generations{f' ({state})' * bool(state)} · "
        f"{run.games_played:,} games"
    )
    details = json.dumps(
        {"experiment": settings, "versions": run.versions}, indent=2, ensure_ascii=False
    )
    sections = [
        Section("Diagnosis", _diagnosis(analysis)),
        Section("Replays", _replays(analysis)),
        Section("Training", training_charts([analysis])),
        Section("Progress", _progress(analysis) if held.evolving else []),
        Section("Champions", _champions(analysis)),
        Section(
            "Settings", [Listing("The experiment, with every default, and the versions", details)]
        ),
    ]
    return Page(run.name, subtitle, sections)


def _diagnosis(analysis: Analysis) -> list[Grid]:
    findings = analysis.findings
    rows = [
        (
            each.check.capitalize(),
            each.subject,
            "Found" if each.found else "Not found",
            each.evidence,
        )
        for each in findings
    ]
    grid = Grid(("Check", "Of", "Verdict", "Evidence"), rows, [each.found for each in findings])
    return [grid] if rows else []


def _replays(analysis: Analysis) -> list[str | Viewer]:
    held = analysis.tournament
    sides = [
        [
            (each.label if each.generation is None else str(each.generation), each)
            for each in _leaders(held, side, _BOARD_SIZE)
        ]
        for side in (0, 1)
    ]
    headings = [
        name + "'s generation" * (side in held.evolving) for side, name in enumerate(held.names)
    ]
    text = "Each cell is one game"
    if held.evolving:
        text += " of a generation's best champion"
    return [f"{text}. Click one to watch it.", Viewer([board(analysis.lab, "", headings, sides)])]


def _leaders(held: Tournament, side: int, most: int) -> Sequence[Entrant]:
    """Of some generations, the champion that did best in the master tournament."""
    leaders = held.entrants[side]
    if side in held.evolving:
        best = held.master(side).reshape(len(held.generations), -1)
        leaders = [
            leaders[row * best.shape[1] + int(each.argmax())] for row, each in enumerate(best)
        ]
    stride = -(-(len(leaders) - 1) // (most - 1)) or 1
    return [*leaders[:-1:stride], leaders[-1]]


def _progress(analysis: Analysis) -> list[str | Chart]:
    held = analysis.tournament
    dominant = held.dominant()
    return [
        f"The champions of {len(held.generations)} generations played a tournament of "
        f"{held.points.size * held.games:,} games. In the dominance tournament, "
        f"{len(dominant)} were superior to every earlier one on the list: "
        f"{', '.join(map(str, dominant))}.",
        *progress_charts(analysis),
    ]


def _champions(analysis: Analysis) -> list[str | Chart]:
    held, world = analysis.tournament, analysis.lab.world
    if not held.evolving:
        return []
    final = (held.champion(0), held.champion(1))
    pairs = {}
    for title, end in (("First generation", 0), ("Last generation", -1)):
        first, second = (
            _leaders(held, s, 2)[end] if s in held.evolving else final[s] for s in (0, 1)
        )
        pairs[title] = (first, second)
    pairs["Final champions"] = final
    games = recorded(analysis.lab, list(pairs.values()))
    panels = {title: scenes([game]) for title, game in zip(pairs, games, strict=True)}
    players = {
        f"{held.names[side]}, {final[side].label}": final[side].players[0] for side in held.evolving
    }
    winners = " and ".join(
        f"the {held.names[side]} of {final[side].label}" for side in held.evolving
    )
    return [
        f"A generation's top scorer is often a lucky one. The play-off chose {winners}.",
        *path_charts([role.name for role in world.seats], panels, "One game each."),
        *network_charts(world, players, "The final champions. Thicker links weigh more."),
    ]
