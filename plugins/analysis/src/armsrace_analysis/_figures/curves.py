"""Figures of something over the generations."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from armsrace import Floats, Table
from armsrace_analysis._figures.chart import Chart, shortened
from armsrace_analysis._scene import PALETTE

Rows = Sequence[Mapping[str, Any]]

_MOST_POINTS = 400  # of a line. More are averaged.
_DASHES = ("-", "--", ":", "-.")


def curves(
    title: str,
    caption: str,
    rows: Rows,
    y: str,
    *,
    panel: str,
    series: str,
    share: bool = False,
    dots: bool = False,
) -> list[Chart]:
    """`y` by generation, with a plot for each `panel` and a line for each `series`, if any.

    Rows may have `low` and `high`, for a band, and `marked`, for a ring.
    """
    if not rows:
        return []
    panels, names = (list(dict.fromkeys(row[key] for row in rows)) for key in (panel, series))
    across = min(len(panels), 2 if len(panels) == 4 else 3)
    down = math.ceil(len(panels) / across)

    def draw(figure: Figure) -> None:
        lines, last = {}, max(row["generation"] for row in rows)
        for place, heading in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, place)
            for index, name in enumerate(names):
                if own := [row for row in rows if row[panel] == heading and row[series] == name]:
                    lines[name] = _draw_line(axes, own, y, index, dots)
            axes.set(title=shortened(str(heading)), xlabel="Generation")
            axes.set_xlim(-0.03 * last - 0.1, 1.03 * last + 0.1)
            axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
            if (place - 1) % across == 0 and y != "value":
                axes.set_ylabel(y.replace("_", " ").capitalize())
            if share:
                axes.set_ylim(-0.03, 1.03)
                axes.yaxis.set_major_formatter(PercentFormatter(1))
        if len(names) > 1:
            labels = [shortened(f"{series} {n}" if isinstance(n, int) else n, 60) for n in lines]
            columns = max(
                1, min(len(labels), (70 if across == 1 else 110) // (6 + max(map(len, labels))))
            )
            # A leading space keeps a name that begins with an underscore in the legend.
            spaced = [f" {label}" for label in labels]
            figure.legend(list(lines.values()), spaced, loc="outside lower center", ncols=columns)

    size = (6.0 if across == 1 else 9.0, 2.6 * down + 0.4 + 0.04 * len(names))
    return [Chart(title, caption, Table.of([dict(row) for row in rows]), size, draw)]


def _draw_line(axes: Axes, rows: Rows, y: str, index: int, dots: bool) -> Any:
    def column(name: str) -> Floats:
        values = np.array([row.get(name) for row in rows], np.float64)
        return _binned(values) if not dots else values

    x, tint = column("generation"), PALETTE[index % len(PALETTE)]
    dashes = "" if dots else _DASHES[index // len(PALETTE) % len(_DASHES)]
    marker = "o" if dots or len(x) < 12 else ""
    [line] = axes.plot(x, column(y), color=tint, linestyle=dashes, marker=marker, markersize=3.5)
    if "low" in rows[0]:
        axes.fill_between(x, column("low"), column("high"), color=tint, alpha=0.16, linewidth=0)
    if marked := [(row["generation"], row[y]) for row in rows if row.get("marked")]:
        axes.plot(*np.transpose(marked), "o", color="black", markerfacecolor="none", markersize=7)
    return line


def _binned(values: Floats) -> Floats:
    width = math.ceil(len(values) / _MOST_POINTS)
    starts = np.arange(0, len(values), width)
    return np.asarray(np.add.reduceat(values, starts) / np.diff(starts, append=len(values)))
