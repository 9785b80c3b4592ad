"""Statistics in which each run gives one number. The same numbers give the same answer."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import attrs
import numpy as np

from armsrace import Floats

CONFIDENCE, RESAMPLES = 0.95, 9999


@attrs.frozen
class Contrast:
    """The first sample's mean less the second's. With one run a side, the rest is NaN."""

    difference: float
    low: float = math.nan
    high: float = math.nan
    effect_size: float = math.nan
    """Hedges' g."""
    p: float = math.nan
    """From a two-sided permutation test."""


def contrast(first: Floats, second: Floats, tests: int = 1) -> Contrast:
    """Among more `tests`, a smaller p is needed, and so are more permutations."""
    difference = float(first.mean() - second.mean())
    if min(len(first), len(second)) < 2:
        return Contrast(difference)
    p = _permuted(first, second, RESAMPLES)
    if 50 * tests > RESAMPLES and p < 10 / RESAMPLES:  # A larger p is known well enough.
        p = _permuted(first, second, 50 * tests)
    freedom = len(first) + len(second) - 2
    spread = math.sqrt((first.var() * len(first) + second.var() * len(second)) / freedom)
    size = difference / spread * (1 - 3 / (4 * freedom - 1)) if spread > 1e-12 else math.nan
    low, high = interval(first, -second)
    return Contrast(difference, float(low), float(high), size, p)


def _permuted(first: Floats, second: Floats, resamples: int) -> float:
    from scipy import stats

    test = stats.permutation_test(
        (first, second),
        lambda a, b, axis: abs(a.mean(axis=axis) - b.mean(axis=axis)),
        vectorized=True,
        n_resamples=resamples,
        batch=RESAMPLES,
        alternative="greater",
        rng=0,
    )
    return float(test.pvalue)


def interval(*samples: Floats) -> Floats:
    """A bootstrap interval for the sum of the samples' means, each with a row for each run.

    Plain percentiles are too narrow for few runs, so they are widened by Student's t. Under five
    runs are too few to resample, and get Student's interval itself.
    """
    from scipy import special

    fewest = min(map(len, samples))
    if fewest < 2:
        return np.full((2, *samples[0].shape[1:]), np.nan)
    freedom = min(len(samples) * (fewest - 1), sum(len(each) - 1 for each in samples))
    t = special.stdtrit(freedom, (1 + CONFIDENCE) / 2)
    if fewest < 5:
        centre = sum(each.mean(axis=0) for each in samples)
        reach = t * np.sqrt(sum(each.var(axis=0, ddof=1) / len(each) for each in samples))
        return np.array([centre - reach, centre + reach])
    rng, resamples = np.random.default_rng(0), RESAMPLES if samples[0].ndim == 1 else 999
    means = sum(
        rng.multinomial(len(each), [1 / len(each)] * len(each), resamples) @ each / len(each)
        for each in samples
    )
    tail = NormalDist().cdf(-math.sqrt(fewest / (fewest - 1)) * t)
    return np.quantile(means, [tail, 1 - tail], axis=0)


def holm(ps: Sequence[float]) -> Floats:
    """P-values corrected for how many there are, so that one false alarm in all is that rare."""
    raw = np.array(ps, np.float64)
    order = raw.argsort()[: np.count_nonzero(~np.isnan(raw))]
    raw[order] = np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return raw
