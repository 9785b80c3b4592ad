"""Games seen from above."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from armsrace import Table
from armsrace_analysis._figures.chart import Chart, shortened
from armsrace_analysis._scene import Scene, colour


def path_charts(
    roles: Sequence[str], panels: Mapping[str, Sequence[Scene]], caption: str
) -> list[Chart]:
    """A plot under each title, with the paths of all its games. `roles` goes by seat."""
    panels = {title: scenes for title, scenes in panels.items() if scenes}
    if not panels:
        return []
    rows = [
        {"panel": title, "game": game, "body": scene.names[body], "time": time, "x": x, "y": y}
        for title, scenes in panels.items()
        for game, scene in enumerate(scenes)
        for body in scene.moving
        for time, x, y in np.column_stack([scene.times, scene.poses[body, :, :2]]).round(3).tolist()
    ]
    across = min(len(panels), 3)
    down = math.ceil(len(panels) / across)

    def draw(figure: Figure) -> None:
        for place, (title, scenes) in enumerate(panels.items(), 1):
            _draw(figure.add_subplot(down, across, place, title=title), scenes)
        keys = [Line2D([], [], color=colour(seat)) for seat in range(len(roles))]
        labels = [f" {shortened(role)}" for role in roles]
        figure.legend(keys, labels, loc="outside lower center", ncols=min(len(roles), 4))

    side = 5.0 if len(panels) == 1 else 3.0
    caption += " A dot marks where a player starts, and its outline where it ends."
    return [Chart("Paths", caption, Table.of(rows), (side * across, side * down + 0.5), draw)]


def _draw(axes: Axes, scenes: Sequence[Scene]) -> None:
    alpha = 1 if len(scenes) == 1 else 0.55
    for scene in scenes:
        moving = scene.moving
        for index, body in enumerate(scene.bodies):
            tint, path = colour(body.seat), scene.poses[index]
            if index in moving:
                axes.plot(*path[:, :2].T, color=tint, alpha=alpha, linewidth=1.5 * alpha)
                axes.plot(*path[0, :2], "o", color=tint, markersize=4)
            if index in moving or scene is scenes[0]:
                outline, filled = scene.outline(index, path[-1]), body.shape.filled
                opacity = alpha if index in moving else 1
                axes.add_patch(
                    Polygon(
                        outline,
                        color=tint,
                        fill=filled,
                        alpha=opacity,
                        linewidth=1.0 * (not filled),
                    )
                )
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()
