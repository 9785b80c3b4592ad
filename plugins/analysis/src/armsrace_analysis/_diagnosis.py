"""What went wrong in a run, in plain words and with the evidence."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from armsrace import Floats
from armsrace_analysis._tournament import Tournament

FLAT_SHARE, FLAT_LEAST = 0.1, 5
# Averages of a transitive game can beat each other in a circle of four, but by 2/3 at most.
DECISIVE, CYCLE_SHARE, RESULTS_IN_A_BLOCK = 0.7, 0.01, 9
LEAST_LOSS, FORGETTING_LEVEL, SHUFFLES = 0.15, 0.01, 1999
LEAST_REACTIVITY = 0.1

MEASURES = {
    "disengagement": "Generations of equal fitness",
    "cycling": "Foursomes in a circle",
    "forgetting": "Range of scores lost",
    "low reactivity": "Steps that depend on the opponent",
}
"""What the value of each check is a share of."""


@attrs.frozen
class Finding:
    check: str
    subject: str
    found: bool
    value: float
    evidence: str


def disengagement(role: str, history: Iterable[Mapping[str, Any]]) -> Finding:
    """Generations in which all of a population's members are equally fit leave selection blind."""
    flat = [math.isclose(row["best"], row["mean"], abs_tol=1e-12) for row in history]
    share = float(np.mean(flat))
    evidence = f"All members of a population were equally fit in {share:.0%} of its generations"
    if found := share >= FLAT_SHARE and sum(flat) >= FLAT_LEAST:
        evidence += ". Selection then has nothing to go by, and the population drifts"
    return Finding("disengagement", role, found, share, evidence + ".")


def cycling(tournament: Tournament) -> Finding | None:
    """Where each of two periods beats an opponent that the other loses to, no order explains it."""
    generations = np.array(tournament.generations)
    blocks = len(generations) // math.ceil(math.sqrt(RESULTS_IN_A_BLOCK / tournament.games))
    if len(tournament.evolving) < 2 or blocks < 3:
        return None
    periods = np.array_split(np.arange(len(generations)), blocks)
    # Populations cycle out of step, so each is taken with one opposing population, and alone.
    firsts, seconds = (len(side) // len(generations) for side in tournament.entrants)
    pairs = [(k % firsts, k % seconds) for k in range(max(firsts, seconds))]
    tables = [tournament.points[p::firsts, q::seconds] for p, q in pairs]
    points = np.array(
        [
            [[each[np.ix_(own, other)].mean() for other in periods] for own in periods]
            for each in tables
        ]
    )
    wins, losses = points >= DECISIVE, points <= 1 - DECISIVE
    splits = wins.astype(int) @ losses.swapaxes(1, 2)  # Opponents that tell two periods apart.
    circles = splits * splits.swapaxes(1, 2)
    share = float(circles.sum() / 2 / math.comb(blocks, 2) ** 2 / len(pairs))
    evidence = f"{share:.1%} of the foursomes of two periods a side beat each other in a circle"
    if found := share >= CYCLE_SHARE:
        k, a, b = np.unravel_index(circles.argmax(), circles.shape)
        c, d = (wins[k, a] & losses[k, b]).argmax(), (wins[k, b] & losses[k, a]).argmax()
        first, *rest = (
            f"the {tournament.names[place % 2]} of {_span(generations[periods[period]])}"
            for place, period in enumerate((a, c, b, d))
        )
        where = f"In populations {pairs[k][0]} and {pairs[k][1]}" if len(pairs) > 1 else "For one"
        evidence += f". {where}, {first} beats {', which beats '.join([*rest, 'the first'])}"
    return Finding("cycling", "both sides", found, share, evidence + ".")


def forgetting(tournament: Tournament, side: int) -> Finding | None:
    """The last quarter of the run does worse than an earlier one, against that one's opponents."""
    generations = np.array(tournament.generations)
    if len(generations) < 12:
        return None
    low, high = np.percentile(tournament.scores(side), [2.5, 97.5])
    scores = tournament.by_generation(tournament.scores(side), side)
    width, rng = len(generations) // 4, np.random.default_rng(0)
    windows = [
        (start, start + width) for start in np.linspace(0, len(scores) - 2 * width, 5, dtype=int)
    ]
    trials = []
    for start, end in windows:
        known = scores[:, :end] if len(tournament.evolving) == 2 else scores
        then, now = known[start:end].mean(axis=1), known[-width:].mean(axis=1)
        trials.append((then.mean() - now.mean(), then, now, generations[start:end]))
    loss, then, now, when = max(trials, key=lambda trial: trial[0])
    share = float(max(loss, 0) / (high - low)) if high > low else 0.0
    # Champions vary by luck, so the loss must also stand out from their spread.
    shuffled = rng.permuted(np.tile(np.append(then, now), (SHUFFLES, 1)), axis=1)
    as_large = shuffled[:, :width].mean(axis=1) - shuffled[:, width:].mean(axis=1) >= loss - 1e-12
    rarest = max(FORGETTING_LEVEL, 1.5 / math.comb(2 * width, width))
    found = share >= LEAST_LOSS and (as_large.sum() + 1) / (SHUFFLES + 1) <= rarest
    evidence = (
        f"The champions of {_span(when)} score {then.mean():.3g} against the opponents up to "
        f"their time, and those of {_span(generations[-width:])} score {now.mean():.3g} "
        "against the same"
    )
    if found:
        evidence += f". That loses {share:.0%} of the range of scores"
    elif share >= LEAST_LOSS:
        evidence += ". Champions vary too much to tell that from luck"
    return Finding("forgetting", tournament.names[side], bool(found), share, evidence + ".")


def phantom_play(name: str, reactivities: Floats) -> Finding:
    share = float(reactivities.mean())
    evidence = (
        f"The last champions act differently against different opponents in {share:.0%} of steps"
    )
    if found := share < LEAST_REACTIVITY:
        evidence += ". They follow a set course, or the world does not show them their opponent"
    return Finding("low reactivity", name, found, share, evidence + ".")


def _span(generations: Sequence[int] | Any) -> str:
    first, last = generations[0], generations[-1]
    return f"generation {first}" if first == last else f"generations {first} to {last}"
