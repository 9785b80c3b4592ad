"""Diagrams of networks."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from armsrace import Evolved, Floats, Graph, Player, Role, Table, World
from armsrace_analysis._figures.chart import Chart, shortened
from armsrace_analysis._scene import PALETTE, SCENERY

_MOST_LINKS, _MOST_LABELS = 200, 24
_NEGATIVE, _POSITIVE = PALETTE[:2]


def network_charts(world: World, players: Mapping[str, Player], caption: str) -> list[Chart]:
    """A diagram under each title, where the player's genome offers a `graph`."""
    roles, networks = {role.name: role for role in world.seats}, {}
    for title, player in players.items():
        if isinstance(player, Evolved) and (view := getattr(player.genome, "graph", None)):
            role = roles[player.role]
            graph: Graph = view(role, player.genes)
            networks[title] = (role, graph, _labels(world, role, graph))
    rows = [
        {
            "network": title,
            "source": labels[source],
            "target": labels[target],
            "weight": float(weight),
        }
        for title, (_, graph, labels) in networks.items()
        for source, target, weight in graph.links
    ]

    def draw(figure: Figure) -> None:
        for place, (title, network) in enumerate(networks.items(), 1):
            axes = figure.add_subplot(1, len(networks), place, title=shortened(title, 55))
            _draw(axes, *network)
        keys = [Line2D([], [], color=_POSITIVE), Line2D([], [], color=_NEGATIVE, linestyle="--")]
        figure.legend(
            keys, ["positive weight", "negative weight"], loc="outside lower center", ncols=2
        )

    if any(len(graph.links) > _MOST_LINKS for _, graph, _ in networks.values()):
        caption += f" Only the {_MOST_LINKS} strongest links are drawn."
    size = (5.0 if len(networks) == 1 else 9.0, 3.6)
    return [Chart("Networks", caption, Table.of(rows), size, draw)] if networks else []


def _labels(world: World, role: Role, graph: Graph) -> list[str]:
    if named := getattr(world, "labels", None):
        visible = list(named(role))
    else:
        visible = [f"input {i}" for i in range(role.inputs)] + [
            f"output {i}" for i in range(role.outputs)
        ]
    return ["bias", *visible, *(f"hidden {i}" for i in range(graph.hidden))]


def _layout(role: Role, graph: Graph) -> Floats:
    """Inputs on the left, outputs on the right, and hidden nodes by their depth."""
    first_output, first_hidden = 1 + role.inputs, 1 + role.inputs + role.outputs
    depth = np.ones(first_hidden + graph.hidden, int)
    inner = [(s, t) for s, t, _ in graph.links if min(s, t) >= first_hidden and s != t]
    for _ in range(4):
        before = depth.copy()
        for source, target in inner:
            depth[target] = max(depth[target], before[source] + 1)
    if depth.max() > 4:  # It has loops, or is too deep for columns to help.
        depth[first_hidden:] = 1 + np.arange(graph.hidden) % 3
    depth[first_output:first_hidden] = depth[first_hidden:].max(initial=0) + 1
    depth[:first_output] = 0
    places = np.empty((len(depth), 2))
    for column in np.unique(depth):
        nodes = np.flatnonzero(depth == column)
        stagger = 0.04 * (-1) ** column * (0 < column < depth.max())
        heights = 1 - (np.arange(len(nodes)) + 0.5) / len(nodes) + stagger
        places[nodes] = np.column_stack([np.full(len(nodes), column / depth.max()), heights])
    return places


def _draw(axes: Axes, role: Role, graph: Graph, labels: list[str]) -> None:
    places, visible = _layout(role, graph), 1 + role.inputs + role.outputs
    links = sorted(graph.links, key=lambda link: abs(link[2]))[-_MOST_LINKS:]
    strongest, faint = max((abs(link[2]) for link in links), default=0) or 1, len(links) > 60
    for source, target, weight in links:
        strength, (x, y) = abs(weight) / strongest, places[source]
        start, end, bend = (x, y), tuple(places[target]), 0 if places[target, 0] > x else 0.35
        if source == target:
            start, end, bend = (x - 0.025, y + 0.01), (x + 0.025, y + 0.01), -2.2
        arrow = FancyArrowPatch(
            start,
            end,
            arrowstyle="-|>",
            mutation_scale=5 if faint else 8,
            connectionstyle=f"arc3,rad={bend}",
            shrinkA=0,
            shrinkB=0 if source == target else 6,
            color=_POSITIVE if weight > 0 else _NEGATIVE,
            linestyle="-" if weight > 0 else "--",
            linewidth=0.3 + (1.0 if faint else 2.2) * strength,
            alpha=0.15 + 0.6 * strength if faint else 0.85,
        )
        axes.add_artist(arrow).set(in_layout=False, clip_on=False)
    fills = ["white"] * visible + [SCENERY] * graph.hidden
    area = 110 if len(places) < 50 else 15
    axes.scatter(
        places[:, 0], places[:, 1], s=area, c=fills, edgecolors="black", linewidths=0.8, zorder=3
    )
    for nodes, offset, align in (
        (range(1 + role.inputs), -9, "right"),
        (range(1 + role.inputs, visible), 9, "left"),
    ):
        for node in nodes if len(nodes) <= _MOST_LABELS else ():
            text = shortened(labels[node], 24)
            axes.annotate(
                text,
                tuple(places[node]),
                (offset, 0),
                textcoords="offset points",
                ha=align,
                va="center",
            )
    axes.set(xlim=(-0.06, 1.08), ylim=(-0.03, 1.05))
    axes.set_axis_off()
