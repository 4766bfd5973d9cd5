"""Krippendorff's α for ordinal ratings, for all resamples at once."""

import numpy as np

from .intervals import percentile_interval
from .resampling import resampled_means


def ordinal_alpha(counts: np.ndarray, resamples: int, rng: np.random.Generator) -> tuple[float, float, float]:
    """α and its interval over candidates, from how many raters gave each candidate each point of a scale.

    It is NaN unless two candidates have two ratings each, and the ratings vary.
    """
    counts = counts[counts.sum(axis=1) >= 2].astype(float)
    if len(counts) < 2:
        return np.nan, np.nan, np.nan
    points = counts.shape[1]
    pairs = counts[:, :, None] * (counts[:, None, :] - np.eye(points))
    coincidences = (pairs / (counts.sum(axis=1) - 1)[:, None, None]).reshape(len(counts), -1)
    sums = np.vstack([coincidences.sum(axis=0), resampled_means(coincidences, resamples, rng) * len(counts)])
    alphas = _alphas(sums.reshape(-1, points, points))
    low, high = percentile_interval(alphas[1:], len(counts))
    return (alphas[0], float(low), float(high)) if high - low > 1e-9 else (alphas[0], np.nan, np.nan)


def _alphas(coincidences: np.ndarray) -> np.ndarray:
    totals = coincidences.sum(axis=2)
    # The ordinal distance between two points is the squared difference of their mid-ranks.
    ranks = totals.cumsum(axis=1) - totals / 2
    distances = (ranks[:, :, None] - ranks[:, None, :]) ** 2
    observed = (coincidences * distances).sum(axis=(1, 2))
    expected = np.einsum("ri,rj,rij->r", totals, totals, distances) / (totals.sum(axis=1) - 1)
    return 1 - observed / np.where(expected > 0, expected, np.nan)
