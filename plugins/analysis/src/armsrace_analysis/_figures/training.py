"""Figures of what happened in training, for one run or for the runs of a treatment."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from armsrace_analysis._analysis import Analysis
from armsrace_analysis._figures.chart import Chart
from armsrace_analysis._figures.curves import curves
from armsrace_analysis._sides import MAX_POPULATIONS, sample_generations
from armsrace_analysis._statistics import interval

Series = dict[tuple[str, str], dict[int, list[float]]]
"""By two labels and by generation, a value for each population."""

_TRAIT_NAMES = {"niche": "Niches", "hidden": "Hidden nodes", "links": "Links"}


def training_charts(analyses: Sequence[Analysis]) -> list[Chart]:
    over = (
        f" Lines are means over {len(analyses)} runs, and bands are 95 % intervals."
        if len(analyses) > 1
        else ""
    )
    if len({each.run.played for each in analyses}) > 1:
        over += " A run that has ended keeps its last value."
    fitness = [_from_history(each, ("best", "mean")) for each in analyses]
    traits = [_traits(each, 100 if len(analyses) == 1 else 26) for each in analyses]
    return [
        *curves(
            "Fitness",
            "Averaged over a role's populations. It is relative to each generation's opponents, so "
            f"against evolving ones it says nothing of progress.{over}",
            list(summarised(fitness, "role", "of", "fitness")),
            "fitness",
            panel="role",
            series="of",
        ),
        *_win_ratio(analyses, over),
        *curves(
            "Population make-up",
            f"Niches are counted in a population, and the rest are means over its members.{over}",
            list(summarised(traits, "trait", "role", "value")),
            "value",
            panel="trait",
            series="role",
        ),
    ]


def _win_ratio(analyses: Sequence[Analysis], over: str) -> list[Chart]:
    if not any(row["win_rate"] for each in analyses for row in each.history):
        return []
    if len(analyses) > 1:
        series = [_from_history(each, ("win_rate",)) for each in analyses]
        rows, lines = list(summarised(series, "role", "of", "win_rate")), "of"
    else:
        columns, lines = ("generation", "role", "population", "win_rate"), "population"
        history = [row for row in analyses[0].history if row["population"] < MAX_POPULATIONS]
        rows = [{name: row[name] for name in columns} for row in history]
    caption = f"The share of a population's scored games that it won.{over}"
    return curves("Win ratio", caption, rows, "win_rate", panel="role", series=lines, share=True)


def _from_history(analysis: Analysis, columns: Sequence[str]) -> Series:
    series: Series = defaultdict(lambda: defaultdict(list))
    for row in analysis.history:
        for column in columns:
            series[row["role"], column][row["generation"]].append(row[column])
    return series


def _traits(analysis: Analysis, sample: int) -> Series:
    run, series = analysis.run, defaultdict[Any, Any](lambda: defaultdict(list))
    for generation in sample_generations(run.played, sample):
        for role in run.experiment.evolving:
            for traits in run.traits(role, generation):
                for name, values in traits.items():
                    value = len(np.unique(values)) if name == "niche" else values.mean()
                    series[_TRAIT_NAMES.get(name, name), role][generation].append(value)
    return series


def summarised(
    runs: Sequence[Series], first: str, second: str, y: str
) -> Iterator[Mapping[str, Any]]:
    """Each line's mean over the runs. A run that has ended keeps its last value."""
    for labels in runs[0]:
        lines = [run[labels] for run in runs if labels in run]
        shared = list(max(lines, key=max))
        values = np.array(
            [
                np.interp(shared, list(each), [sum(own) / len(own) for own in each.values()])
                for each in lines
            ]
        )
        columns = {y: values.mean(axis=0).tolist()}
        if len(lines) > 1:
            columns["low"], columns["high"] = interval(values).tolist()
        for index, generation in enumerate(shared):
            own = {name: column[index] for name, column in columns.items()}
            yield {"generation": generation, first: labels[0], second: labels[1], **own}
