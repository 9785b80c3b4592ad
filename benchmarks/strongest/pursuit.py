"""The last champions of the study `pursuit/strongest-vs-diffuse`, with 95 % intervals over runs."""

import argparse
import sys

import numpy as np

import armsrace
from armsrace import Floats, Player, Study, World
from armsrace_analysis._statistics import contrast, interval
from armsrace_pursuit import Pursuit

Teams = list[list[Player]] | list[list[str]]


def catches(world: World, pursuers: Teams, evaders: Teams) -> tuple[Floats, Floats]:
    """The catch rate in percent, and how long contests last, by pursuers' and evaders' run."""
    matches = [(p, e) for own in pursuers for other in evaders for p in own for e in other]
    games, shape = armsrace.play(world, matches), (len(pursuers), len(evaders), -1)
    seconds = np.nan_to_num(games.measures["catch_time"][:, 0], nan=90)
    return 100 * games.won[:, 0].reshape(shape).mean(axis=2), seconds.reshape(shape).mean(axis=2)


def main(study: Study) -> bool:
    (ours, our_evaders), (theirs, their_evaders) = (
        [[run.champions(role) for run in study.treatments[name]] for role in ("pursuer", "evader")]
        for name in ("strongest", "diffuse")
    )
    leads = []
    for name, world in (
        ("The paper's start", Pursuit()),
        ("Random starts", Pursuit(random_start=True)),
    ):
        own, other = catches(world, ours, their_evaders)[0], catches(world, theirs, our_evaders)[0]
        lead = own - other.T
        # The runs of both treatments are samples, so both add to the interval.
        low, high = interval(lead.mean(axis=1), lead.mean(axis=0) - lead.mean())
        print(
            f"{name}: {own.mean():.1f} against {other.mean():.1f} %, "
            f"a lead of {lead.mean():.1f} ({low:.1f} to {high:.1f})"
        )
        leads.append(lead.mean())
    scripts = {
        "catches of flee, %": [
            catches(Pursuit(), each, [["flee"]])[0][:, 0] for each in (ours, theirs)
        ],
        "seconds against chase": [
            catches(Pursuit(), [["chase"]], each)[1][0] for each in (our_evaders, their_evaders)
        ],
    }
    for name, (own, other) in scripts.items():
        print(f"{name}: {own.mean():.1f} against {other.mean():.1f}, {contrast(own, other)}")
    return leads[0] >= 28 and leads[1] > 0 and all(a.mean() > b.mean() for a, b in scripts.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", help="its folder")
    sys.exit(not main(Study(parser.parse_args().study)))
