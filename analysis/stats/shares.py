"""Shares and other means between 0 and 1, over clusters such as questions."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from .clusters import cluster_totals, jackknife_terms
from .intervals import ALPHA, wilson_interval


def mean_score(values: ArrayLike, clusters: ArrayLike) -> dict[str, float]:
    """The mean of values between 0 and 1, with Wilson's interval at the effective sample size.

    That size is the number of independent trials that would be as precise as the clusters are (Korn and
    Graubard 1998). Scores that hardly vary may hide a rare cluster that differs, so the standard error is
    at least the change that one such cluster would make. A cluster is worth at least one trial.
    """
    totals, counts = cluster_totals(values, clusters)
    n, mean = len(counts), totals.sum() / counts.sum()
    result = {"estimate": mean, "conf_low": np.nan, "conf_high": np.nan, "n": n, "n_items": int(counts.sum())}
    if n < 2:
        return result
    variance = max(np.square(jackknife_terms(totals, counts)).sum(), (max(mean, 1 - mean) / n) ** 2)
    few_clusters = (stats.norm.ppf(ALPHA / 2) / stats.t.ppf(ALPHA / 2, n - 1)) ** 2
    trials = max(mean * (1 - mean) / variance * few_clusters, counts.sum() ** 2 / np.square(counts).sum())
    low, high = wilson_interval(mean * trials, trials)
    return result | {"conf_low": min(float(low), mean), "conf_high": max(float(high), mean)}
