"""Figures of a run's tournament."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from armsrace import Table
from armsrace_analysis._analysis import Analysis
from armsrace_analysis._figures.chart import Chart, shortened
from armsrace_analysis._figures.curves import curves
from armsrace_analysis._tables import progress_rows
from armsrace_analysis._tournament import Tournament


def progress_charts(analysis: Analysis) -> list[Chart]:
    held, rows = analysis.tournament, progress_rows(analysis)
    contest = len(held.evolving) == 2

    def chart(title: str, caption: str, column: str, y: str, **options: Any) -> list[Chart]:
        own = [
            {name: row[name] for name in ("generation", "role", "population")}
            | {y: row[column]}
            | ({"marked": row["play_off"]} if column == "master" else {})
            for row in rows
            if row[column] is not None and (column != "nash" or row[column] > 1e-9)
        ]
        return curves(title, caption, own, y, panel="role", series="population", **options)

    charts = [ciao(held)] if contest else []
    charts += chart(
        "Master tournament",
        "Each champion's mean score against all the opponents of the tournament, earlier and "
        "later. The ring marks the winner, which is the run's final champion.",
        "master",
        "mean_score",
    )
    if contest:
        charts += chart(
            "Ratings",
            "Bradley-Terry ratings from the same games, on the Elo scale: 400 points ahead is "
            "odds of 10 to 1.",
            "elo",
            "rating",
        )
        charts += chart(
            "Nash mixture",
            "The mixture of champions that no opposing champion exploits. Early ones with "
            "weight do something that later ones cannot.",
            "nash",
            "weight",
            dots=True,
        )
    return (
        charts
        + _scripts(analysis)
        + chart(
            "Reactivity",
            "The share of steps in which a champion acts differently against two opponents.",
            "reactivity",
            "reactivity",
            share=True,
        )
    )


def _scripts(analysis: Analysis) -> list[Chart]:
    held = analysis.tournament
    rows = [
        {"generation": generation, "role": held.names[side], "script": script, "score": score}
        for side, scripts in analysis.scripts.items()
        for script, results in scripts.items()
        for generation, score in zip(
            held.generations, held.pooled(results.scores[side], side).tolist(), strict=True
        )
    ]
    names = ", ".join(dict.fromkeys(str(row["script"]) for row in rows))
    caption = f"The champions' mean score against opponents that never change: {names}."
    return curves("Against the scripts", caption, rows, "score", panel="role", series="script")


def ciao(held: Tournament) -> Chart:
    generations, tables = held.generations, [held.ciao(side) for side in (0, 1)]
    rows = [
        {
            "role": name,
            "generation": generations[i],
            "opponent_generation": generations[j],
            "score": score,
        }
        for name, table in zip(held.names, tables, strict=True)
        for i, line in enumerate(table.tolist())
        for j, score in enumerate(line[: i + 1])
    ]

    def draw(figure: Figure) -> None:
        ticks = range(0, len(generations), -(-len(generations) // 7))
        for side, axes in enumerate(figure.subplots(1, 2)):
            image = axes.imshow(
                np.ma.masked_invalid(tables[side]), origin="lower", interpolation="none"
            )
            figure.colorbar(image, label="Score", shrink=0.8)
            axes.set_xticks(ticks, [str(generations[tick]) for tick in ticks])
            axes.set_yticks(ticks, [str(generations[tick]) for tick in ticks])
            axes.set(
                title=shortened(held.names[side]),
                xlabel="Opponent's generation",
                ylabel="Own generation",
            )
            axes.grid(visible=False)

    caption = (
        "Each generation's champions against those of the opposing side up to their time. Progress "
        "is a smooth rise towards the top left. Bands are cycles."
    )
    return Chart("CIAO", caption, Table.of(rows), (9, 3.8), draw)
