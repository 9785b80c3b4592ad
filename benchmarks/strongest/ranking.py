"""Ranks a study's treatments by how their last champions do against those of the other runs."""

import argparse

import numpy as np

from armsrace import Study, Workers
from armsrace_analysis._cross_play import cross_play
from armsrace_analysis._lab import Lab
from armsrace_analysis._statistics import interval

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", help="its folder")
    treatments = Study(parser.parse_args().study).treatments
    with Workers(1) as workers:
        labs = [Lab(run, workers) for runs in treatments.values() for run in runs]
        points = cross_play(labs, progress=False, points=2).points[:, -1]
    shares = 100 * np.nanmean(points, axis=(0, 2)).reshape(len(treatments), -1)
    for name, own in sorted(zip(treatments, shares, strict=True), key=lambda each: -each[1].mean()):
        print(f"{name:18} {own.mean():.0f} ({{:.0f}} to {{:.0f}})".format(*interval(own)))
