"""The base and the tuned model, compared question by question."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from ..settings import Settings
from ..stats.intervals import ALPHA, Bounds, percentile_interval, t_interval
from ..stats.paired import compare_pairs
from ..stats.resampling import generator, observed_and_resampled, weighted_means
from ..stats.tests import wilcoxon

PAIR = ["seed", "question"]
STAGES = ["base", "tuned"]
CUT_COLUMNS = ["keyword", "sentiment_gap", "similarity"]
"""The scores that are also recorded, as `cut_…`, for answers cut to equal length."""

NEAR_ZERO = 0.1
POWER = 0.8


def paired(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """`base, tuned` by seed and question, for the pairs in which both have a value."""
    wide = rows.pivot(index=PAIR, columns="stage", values=column).reindex(columns=STAGES)
    return wide.dropna().astype(float)


def question_counts(questions: int, settings: Settings) -> np.ndarray:
    """The data as they are in row 0, then the bootstrap resamples."""
    rng = generator(settings.seed, "tuning questions")
    return observed_and_resampled(questions, settings.resamples, rng)


def compare(pairs: pd.DataFrame, settings: Settings, has_true_zero: bool = False) -> dict[str, Any]:
    """Both means and their difference, with t intervals and the signed-rank test.

    The question is the unit of evidence, so seeds are averaged first. `detectable` is the true difference
    that a paired t test on this many questions would find four times in five.
    """
    means = pairs.groupby("question")[STAGES].mean()
    change = compare_pairs(
        means,
        [("tuned", "base")],
        interval=lambda found: _t_interval(found.mean, found.error, found.n_clusters),
        test=lambda found: [wilcoxon(each) for each in found.by_pair().values()],
    ).iloc[0]
    n = len(means)
    row: dict[str, Any] = {"n": n}
    for stage in STAGES:
        row |= mean_with_interval(means[stage], stage, f"{stage}_")
    row |= dict(change[["estimate", "conf_low", "conf_high"]])
    draws = weighted_means(question_counts(n, settings), means.to_numpy()) if has_true_zero and n else None
    detectable = stats.t.ppf([1 - ALPHA / 2, POWER], n - 1).sum() * (means["tuned"] - means["base"]).sem()
    row |= relative_change(row, draws) | {"detectable": detectable}
    return row | dict(change[["statistic", "p_value", "effect_size", "note"]])


def _t_interval(mean: ArrayLike, error: ArrayLike, n: ArrayLike) -> Bounds:
    """Nothing but zeros gives no interval, rather than one that claims certainty."""
    return t_interval(mean, np.where(np.logical_or(mean, error), error, np.nan), n)


def from_draws(draws: np.ndarray, n: int) -> dict[str, Any]:
    """The same estimates for a statistic that is no mean, from (base, tuned) under `question_counts`."""
    row: dict[str, Any] = {"detectable": np.nan}
    columns = (("base", "base_", draws[:, 0]), ("tuned", "tuned_", draws[:, 1]))
    for name, prefix, values in (*columns, ("estimate", "", draws[:, 1] - draws[:, 0])):
        low, high = map(float, percentile_interval(values[1:], n))
        row |= {name: values[0], f"{prefix}conf_low": low, f"{prefix}conf_high": high}
    return row | relative_change(row | {"n": n}, draws)


def mean_with_interval(values: pd.Series, name: str, prefix: str) -> dict[str, float]:
    low, high = _t_interval(values.mean(), values.sem(), len(values))
    return {name: values.mean(), f"{prefix}conf_low": float(low), f"{prefix}conf_high": float(high)}


def relative_change(row: dict[str, Any], draws: np.ndarray | None) -> dict[str, float]:
    """The difference as a share of the base, unless the base is small or too uncertain to divide by."""
    share = low = high = np.nan
    if draws is not None and row["base"] >= NEAR_ZERO and row["base_conf_low"] > row["base"] / 2:
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = draws[:, 1] / draws[:, 0] - 1
        share, (low, high) = shares[0], map(float, percentile_interval(shares[1:], row["n"]))
    return {"relative": share, "relative_conf_low": low, "relative_conf_high": high}
