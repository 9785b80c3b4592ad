"""Whether pursuers learn: catch rates against unchanging opponents, and a picture of paths."""

import sys
import tempfile
from collections.abc import Sequence

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Polygon

import armsrace
from armsrace import Player, Trace
from armsrace_pursuit import Pursuit
from benchmarks.pursuit.controllers import members, novices

GENERATIONS = (0, 10, 79)


def catch_rate(pursuers: Sequence[Player | str], evaders: Sequence[Player | str]) -> str:
    games = armsrace.play(Pursuit(), [(each, other) for each in pursuers for other in evaders])
    return f"{games.won[:, 0].mean():.0%}"


def draw(axes: Axes, pursuers: Sequence[Player]) -> None:
    """Every pursuer's first 30 seconds against an evader that stays where it is."""
    [(_, parked)] = novices(1)
    parked.genes["time_constant"][:] = 1  # Its units never leave zero.
    traces = [Trace() for _ in pursuers]
    games = armsrace.play(
        Pursuit(duration=30), [(each, parked) for each in pursuers], traces=traces
    )
    for trace, caught in zip(traces, games.won[:, 0], strict=True):
        x, y, _ = trace.path("pursuer").T
        axes.plot(x, y, color="#D55E00" if caught else "0.6", lw=0.8, alpha=0.6, zorder=2 + caught)
    axes.add_patch(Circle((0, 0), 700, fill=False))
    axes.add_patch(Circle((0, 0), 100, color="0.25"))
    axes.add_patch(Polygon([(475, 0), (325, 40), (325, -40)], color="#0072B2", zorder=4))
    axes.set(aspect=1, xticks=[], yticks=[], frame_on=False)
    axes.set_xlabel(f"{games.won[:, 0].sum()} of {len(games)} catch it")


def main(picture: str) -> None:
    evaders = [evader for _, evader in novices(20)]
    figure, rows = plt.subplots(2, len(GENERATIONS), figsize=(8, 5.8), layout="constrained")
    for name, row in zip(("pursuit/true", "pursuit/diffuse"), rows, strict=True):
        row[0].set_ylabel(name, size=12)
        with tempfile.TemporaryDirectory() as folder:
            run = armsrace.run(name, {"keep": "all"}, out=folder, progress=False)
            for generation, axes, top in zip(GENERATIONS, row, rows[0], strict=True):
                pursuers = members(run, "pursuer", generation)
                top.set_title(f"generation {generation}")
                draw(axes, pursuers)
                print(
                    f"{name}, generation {generation}:",
                    f"pursuers catch {catch_rate(pursuers, evaders)} of random evaders",
                    f"and flee in {catch_rate(pursuers, ['flee'])};",
                    f"chase catches {catch_rate(['chase'], members(run, 'evader', generation))}",
                )
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:] or ["pursuit-paths.png"])
