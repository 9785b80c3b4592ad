"""The champions of several runs against each other, at the same point of each run."""

from collections.abc import Sequence

import attrs
import numpy as np

from armsrace import Bools, Floats, Meter
from armsrace_analysis._lab import Lab
from armsrace_analysis._sides import entrants, evolves, sample_generations

POINTS = 9
MOST_RIVALS = 40  # Beyond it the cost grows with the number of runs, and not with its square.


@attrs.frozen(eq=False)
class CrossPlay:
    """Arrays go by side, point in time, the run whose side it is, and the opposing run.

    They hold NaN where two runs did not meet. A run meets itself only where it has a fixed side.
    """

    generations: Sequence[int]
    """The points in time, as generations of the longest run."""
    evolving: Bools
    """By side and run."""
    scores: Floats
    points: Floats
    """The share of the games won, where one that nobody won counts as half."""


def cross_play(labs: Sequence[Lab], progress: bool, points: int = POINTS) -> CrossPlay:
    played = [lab.run.played for lab in labs]
    generations = sample_generations(max(played), points)
    evolving = np.array([[evolves(lab.run, lab.sides[side]) for lab in labs] for side in (0, 1)])
    # Against the champions of its own run, a champion has a home advantage.
    meets = _draw_meetings(len(labs)) | np.diag(~evolving.all(axis=0))
    meets &= evolving[0][:, None] | evolving[1]
    sides = []
    for lab, count in zip(labs, played, strict=True):
        own = [round(each * (count - 1) / max(generations[-1], 1)) for each in generations]
        sides.append([[entrants(lab.run, side, [each]) for each in own] for side in lab.sides])

    scores, shares = np.full((2, 2, len(generations), len(labs), len(labs)), np.nan)
    with Meter(len(labs), enabled=progress) as meter:
        for i, lab in enumerate(labs):
            cells = [(t, j) for t in range(len(generations)) for j in np.flatnonzero(meets[i])]
            pairs = [[(a, b) for a in sides[i][0][t] for b in sides[j][1][t]] for t, j in cells]
            if not pairs:
                continue
            results = lab.meet([pair for cell in pairs for pair in cell])
            sizes, (t, j) = np.array(list(map(len, pairs))), np.array(cells).T
            totals = np.add.reduceat(
                [*results.scores, results.points], sizes.cumsum() - sizes, axis=1
            )
            scores[0, t, i, j], scores[1, t, j, i], shares[0, t, i, j] = totals / sizes
            if (left := meter.advance(i + 1)) and meter.elapsed != "0:00:00":
                meter.show(f"Cross-play of run {i + 1}/{len(labs)}, {left} left")
    shares[1] = 1 - shares[0].swapaxes(1, 2)
    return CrossPlay(generations, evolving, scores, shares)


def _draw_meetings(runs: int) -> Bools:
    """Who meets whom, in both seats. Blind to treatments, it keeps the test exact."""
    places = np.random.default_rng(0).permutation(runs)
    apart = abs(np.subtract.outer(places, places))
    return np.asarray((apart > 0) & (np.minimum(apart, runs - apart) <= MOST_RIVALS // 2))
