"""Estimates with their intervals, as the columns and rows of a results table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .estimate import Estimate, p_within
from .intervals import bootstrap_error, bootstrap_t_interval, percentile_interval, wilson_interval

Rows = Iterable[Mapping[Any, Any]]


def with_interval(
    values: np.ndarray,
    clusters: ArrayLike,
    name: str,
    prefix: str = "",
    low: float = -np.inf,
    high: float = np.inf,
    percentile: bool = False,
) -> dict[str, Any]:
    """`name`, `{prefix}conf_low` and `{prefix}conf_high`, from the rows of `observed_and_resampled`.

    A statistic whose resamples are far from normal, such as a median, takes the `percentile` interval.
    """
    if percentile:
        bounds = percentile_interval(values[1:], clusters)
    else:
        bounds = bootstrap_t_interval(values[0], values[1:], clusters, low, high)
    return {name: values[0], f"{prefix}conf_low": bounds[0], f"{prefix}conf_high": bounds[1]}


def with_t_test(values: np.ndarray, clusters: int, margin: float | None = None) -> dict[str, Any]:
    """One estimate from `observed_and_resampled`, with an interval and a test that always agree.

    Noise lengthens a distance, so the error includes the bias that the resamples show. With a `margin`
    comes `p_equivalent`, for an estimate that lies within it.
    """
    estimate, draws = values[0], values[1:][np.isfinite(values[1:])]
    error = (
        float(np.hypot(bootstrap_error(draws, clusters), draws.mean() - estimate)) if len(draws) else np.nan
    )
    row = Estimate.from_error(estimate, error, clusters - 1).columns()
    if margin is not None:
        row["p_equivalent"] = p_within(estimate, error, clusters - 1, margin)
    row["note"] = "t test"
    if clusters < 2:
        row["note"] = "not testable: fewer than two pairs"
    elif np.isnan(row["conf_low"]):
        row["note"] = f"not testable: every difference is {'the same' if abs(estimate) > 1e-10 else 'zero'}"
    return row


def with_share(table: pd.DataFrame, count: str, name: str) -> pd.DataFrame:
    """With `count` as a share of `n`, and its Wilson interval."""
    low, high = wilson_interval(table[count].to_numpy(float), table["n"].to_numpy(float))
    share = table[count].astype(float) / table["n"].where(table["n"] > 0).astype(float)
    return table.assign(**{name: share}, conf_low=low, conf_high=high)


def by_group(
    frame: pd.DataFrame,
    keys: Sequence[str],
    rows_of: Callable[[pd.DataFrame], Rows],
    columns: Sequence[str] | None = None,
) -> pd.DataFrame:
    """The rows that a function gives for each group, under the group's keys."""
    rows = [
        dict(zip(keys, values, strict=True)) | dict(row)
        for values, group in frame.groupby(list(keys), sort=False)
        for row in rows_of(group)
    ]
    return pd.DataFrame(rows, columns=columns and [*keys, *columns])


def stacked(tables: Iterable[pd.DataFrame], columns: Sequence[str] | None = None) -> pd.DataFrame:
    """One table from any number of parts, with these columns even if no part has a row."""
    table = pd.concat([part for part in tables if len(part)] or [pd.DataFrame()], ignore_index=True)
    return table.reindex(columns=columns)
