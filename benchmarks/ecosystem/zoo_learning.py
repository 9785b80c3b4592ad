"""The final champions of the shipped PettingZoo experiments against random players, by seed."""

import numpy as np

import armsrace
from armsrace import Player, Run, World
from armsrace_analysis import analyse
from benchmarks.timing import scratch_run

GAMES = 400


def against_random(world: World, seat: int, player: Player | str | None) -> tuple[float, ...]:
    """The mean return, and the shares of games won and lost."""
    scripts = {script.role: name for name, script in world.scripts.items()}
    match = [scripts[role.name] for role in world.seats]
    match[seat] = player or match[seat]
    games = armsrace.play(world, [match] * GAMES, seeds=range(GAMES))
    return games.scores[:, seat].mean(), *games.won.mean(axis=0)[[seat, 1 - seat]]


def final_champions(run: Run) -> list[Player]:
    """The winners of a play-off among the run's own champions."""
    with analyse(run, sample=32) as analysis:
        return [analysis.tournament.champion(side).players[0] for side in (0, 1)]


if __name__ == "__main__":
    for name in ("tic-tac-toe", "simple-tag"):
        results = []
        for seed in range(1, 6):
            with scratch_run(f"pettingzoo/{name}", {"seed": seed}, workers=None) as run:
                world = run.experiment.world
                champions = final_champions(run)
                results.append([against_random(world, *seat) for seat in enumerate(champions)])
        for seat, own in enumerate(np.swapaxes(results, 0, 1)):
            print(f"{name}, seat {seat}, as return, won, lost")
            print("  a random player:", np.round(against_random(world, seat, None), 2))
            print("  champions:", own.mean(axis=0).round(2), "by seed", own[:, 0].round(2))
