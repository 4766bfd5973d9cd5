"""Agreement between raters, with 95% intervals: Cohen's and Fleiss' kappa, and Krippendorff's ordinal α.

A kappa's interval comes from the Bayesian bootstrap over items (Rubin 1981). Two imagined items' worth of
chance agreement join the real ones, as Jeffreys' prior has it for two raters and two categories, so that a
few items in perfect agreement do not give an interval of no width. The estimate is from the real items alone.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .clusters import cluster_totals, effective_clusters
from .estimate import Estimate
from .intervals import ALPHA, percentile_interval
from .resampling import resampled_means

ADEQUATE_KAPPA = 0.4
"""Where "moderate" agreement starts for Landis and Koch (1977)."""

WORST_FIRST = ("poor", "unchecked", "uncertain", "adequate", "people")
_PRIOR_ITEMS = 2


@dataclass(frozen=True)
class Agreement:
    """`observed` is the share of pairs of ratings that agree. `note` says why there is no estimate."""

    n: int
    observed: float = np.nan
    estimate: float = np.nan
    conf_low: float = np.nan
    conf_high: float = np.nan
    note: str = ""
    std_error: float = np.nan


def cohen_kappa(
    first: pd.Series, second: pd.Series | pd.DataFrame, resamples: int, rng: np.random.Generator
) -> Agreement:
    """Cohen's (1960) kappa, over the items that both rated. A missing rating is NaN.

    If `second` has several raters, the pairs that `first` forms with each go into one table.
    """
    codes, size = _coded(pd.concat([first, second], axis=1))
    own, others = _counts(codes[:, :1], size), _counts(codes[:, 1:], size)
    tables = (own[:, :, None] * others[:, None, :]).reshape(len(codes), size * size)

    def agreement(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shares = (sums / sums.sum(-1, keepdims=True)).reshape(-1, size, size)
        return np.trace(shares, axis1=1, axis2=2), (shares.sum(1) * shares.sum(2)).sum(1)

    return _kappa(tables[tables.any(1)], np.eye(size * size), agreement, resamples, rng)


def fleiss_kappa(ratings: pd.DataFrame, resamples: int, rng: np.random.Generator) -> Agreement:
    """Fleiss' (1971) kappa, with a row an item and a column a rater. An item needs two ratings to count."""
    codes, size = _coded(ratings)
    counts = _counts(codes, size)
    pairs = np.array(list(itertools.product(range(size), repeat=2)), int).reshape(-1, 2)

    def described(counts: np.ndarray) -> np.ndarray:
        raters = counts.sum(1, keepdims=True)
        agreeing = (counts * (counts - 1) / (raters * (raters - 1))).sum(1)
        return np.c_[agreeing, counts / raters]

    def agreement(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        means = sums / sums[:, 1:].sum(1, keepdims=True)
        return means[:, 0], (means[:, 1:] ** 2).sum(1)

    items = described(counts[counts.sum(1) >= 2])
    return _kappa(items, described(_counts(pairs, size)), agreement, resamples, rng)


def graded(kappas: pd.DataFrame) -> pd.DataFrame:
    """Each judge's test and `standing`. It is adequate only if its kappa is shown to exceed the threshold."""
    test = Estimate.from_error(kappas["estimate"], kappas["std_error"], kappas["n"] - 1, null=ADEQUATE_KAPPA)
    table = kappas.assign(p_value=test.p_value, p_adjusted=test.adjusted().p_adjusted)
    is_adequate = Estimate.of(table, null=ADEQUATE_KAPPA).verdict() == "higher"
    cases = [table["note"] != "", table["estimate"] < ADEQUATE_KAPPA, is_adequate]
    standing = np.select(cases, ["unchecked", "poor", "adequate"], "uncertain")
    return table[["p_value", "p_adjusted"]].assign(standing=standing)


def _kappa(
    items: np.ndarray,
    imagined: np.ndarray,
    agreement: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    resamples: int,
    rng: np.random.Generator,
) -> Agreement:
    """`agreement` turns weighted sums of the items' rows into the observed and the chance agreement."""
    if len(items) < 2:
        return Agreement(len(items), note="fewer than two items were rated twice")
    (observed,), (chance,) = agreement(items.sum(0, keepdims=True))
    if np.isclose(chance, 1, rtol=0, atol=1e-12):
        return Agreement(len(items), float(observed), note="every rating is the same")
    estimate = float((observed - chance) / (1 - chance))
    patterns, counts = np.unique(items, axis=0, return_counts=True)
    shapes = np.r_[counts, np.full(len(imagined), _PRIOR_ITEMS / len(imagined))]
    seen, expected = agreement(rng.gamma(shapes, size=(resamples, len(shapes))) @ np.r_[patterns, imagined])
    draws = (seen - expected) / (1 - expected)
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    bounds = min(float(low), estimate), max(float(high), estimate)
    return Agreement(len(items), float(observed), estimate, *bounds, std_error=float(draws.std()))


def _coded(ratings: pd.DataFrame) -> tuple[np.ndarray, int]:
    """Each rating's place among the categories, −1 where it is missing, and the number of categories."""
    codes, categories = pd.factorize(ratings.to_numpy(object).ravel(), sort=True)
    return codes.reshape(ratings.shape), len(categories)


def _counts(codes: np.ndarray, size: int) -> np.ndarray:
    return (codes[:, :, None] == np.arange(size)).sum(1).astype(float)


def ordinal_alpha(
    counts: np.ndarray, resamples: int, rng: np.random.Generator, clusters: ArrayLike | None = None
) -> tuple[float, float, float]:
    """α and its interval, from how many raters gave each candidate each point of a scale.

    The candidates are resampled, or their `clusters`. α is NaN unless two candidates have two ratings each,
    and the ratings vary.
    """
    is_pairable = counts.sum(axis=1) >= 2
    units = (np.arange(len(counts)) if clusters is None else np.asarray(clusters))[is_pairable]
    counts = counts[is_pairable].astype(float)
    if len(counts) < 2:
        return np.nan, np.nan, np.nan
    points = counts.shape[1]
    pairs = counts[:, :, None] * (counts[:, None, :] - np.eye(points))
    coincidences = (pairs / (counts.sum(axis=1) - 1)[:, None, None]).reshape(len(counts), -1)
    totals, sizes = cluster_totals(coincidences, units)
    sums = np.vstack([totals.sum(axis=0), resampled_means(totals, resamples, rng) * len(totals)])
    alphas = _alphas(sums.reshape(-1, points, points))
    low, high = percentile_interval(alphas[1:], effective_clusters(sizes[:, 0]))
    return (alphas[0], float(low), float(high)) if high - low > 1e-9 else (alphas[0], np.nan, np.nan)


def _alphas(coincidences: np.ndarray) -> np.ndarray:
    totals = coincidences.sum(axis=2)
    # The ordinal distance between two points is the squared difference of their mid-ranks.
    ranks = totals.cumsum(axis=1) - totals / 2
    distances = (ranks[:, :, None] - ranks[:, None, :]) ** 2
    observed = (coincidences * distances).sum(axis=(1, 2))
    expected = np.einsum("ri,rj,rij->r", totals, totals, distances) / (totals.sum(axis=1) - 1)
    return 1 - observed / np.where(expected > 0, expected, np.nan)
