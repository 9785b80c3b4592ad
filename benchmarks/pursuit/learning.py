"""Whether pursuers learn: catch rates against unchanging opponents, and a picture of paths."""

import sys
import tempfile
from collections.abc import Sequence

import matplotlib.pyplot as plt
from matplotlib.patches import Circle

import armsrace
from armsrace import Player, Run, Trace
from armsrace_pursuit import Pursuit
from controllers import members, novices

GENERATIONS = (0, 10, 79)
COLOURS = {"pursuer": "#D55E00", "evader": "#0072B2"}


def catch_rate(pursuers: Sequence[Player | str], evaders: Sequence[Player | str]) -> str:
    games = armsrace.play(Pursuit(), [(each, other) for each in pursuers for other in evaders])
    return f"{games.won[:, 0].mean():.0%}"


def draw(run: Run, file: str) -> None:
    """Each population's champion pursuer, against the champion evader of generation 79."""
    figure, rows = plt.subplots(len(GENERATIONS), 4, figsize=(9, 7.4), layout="constrained")
    for generation, row in zip(GENERATIONS, rows, strict=True):
        pairs = zip(run.champions("pursuer", generation), run.champions("evader"), strict=True)
        traces = [Trace() for _ in row]
        games = armsrace.play(Pursuit(), list(pairs), traces=traces)
        row[0].set_ylabel(f"pursuers of generation {generation}")
        for axes, trace, caught in zip(row, traces, games.won[:, 0], strict=True):
            axes.add_patch(Circle((0, 0), 700, fill=False, color="0.4"))
            axes.add_patch(Circle((0, 0), 100, color="0.75"))
            for name, colour in COLOURS.items():
                x, y, _ = trace.path(name).T
                axes.plot(x, y, "o-", color=colour, lw=1.2, ms=5, markevery=[-1], label=name)
            axes.set_title(f"catch at {trace.times[-1]:g} s" if caught else "escape", size=10)
            axes.set(aspect=1, xticks=[], yticks=[], frame_on=False)
    figure.legend(handles=rows[0, 0].lines, loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(file, dpi=100)


def main(picture: str) -> None:
    evaders = [evader for _, evader in novices(20)]
    for name in ("pursuit/true", "pursuit/diffuse"):
        with tempfile.TemporaryDirectory() as folder:
            run = armsrace.run(name, {"keep": "all"}, out=folder, progress=False)
            for generation in GENERATIONS:
                pursuers = members(run, "pursuer", generation)
                print(
                    f"{name}, generation {generation}:",
                    f"pursuers catch {catch_rate(pursuers, evaders)} of random evaders",
                    f"and flee in {catch_rate(pursuers, ['flee'])};",
                    f"chase catches {catch_rate(['chase'], members(run, 'evader', generation))}",
                )
            draw(run, picture)


if __name__ == "__main__":
    main(*sys.argv[1:] or ["pursuit-paths.png"])
