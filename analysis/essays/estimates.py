"""A mean or a ratio over essays: by the judge's stances, or corrected by people's labels of some of them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...survey.design import Design
from ..stats.clusters import cluster_totals, effective_clusters
from ..stats.combined import combine

FEWEST_LABELS = 20
"""With fewer, a correction's standard error cannot be trusted."""


class Ratio(NamedTuple):
    """Σ top / Σ bottom, with a value of each for every mark: a judge's stance on an essay, or a person's.

    `top` is NaN where the mark takes no stance, and `bottom` where the essay's cell does not count.
    """

    top: np.ndarray
    bottom: np.ndarray


def as_judged(marks: pd.DataFrame, ratio: Ratio) -> float:
    """Every cell, an item in a population, weighs the same if the judge found any stance in it."""
    weights = _weights(marks, ~np.isnan(ratio.top + ratio.bottom))
    return float(np.nansum(weights * ratio.top) / (np.nansum(weights * ratio.bottom) or np.nan))


def estimated(marks: pd.DataFrame, ratio: Ratio, left_out: np.ndarray) -> dict[str, Any]:
    """The estimate and its error, which covers the choice of items, of requests and of the labelled essays.

    Args:
        marks: `essay, is_person, cell, cluster, wording`. The judge's come first, in the order of `essay`.
        left_out: The judge's estimate without each wording of the closed questions in turn.
    """
    is_person, has_stance = marks["is_person"].to_numpy(), ~np.isnan(ratio.top + ratio.bottom)
    terms = np.where(has_stance[:, None], np.c_[ratio.top, ratio.bottom], 0)
    essays, counts = marks[~is_person], ~np.isnan(ratio.bottom)
    labelled = marks["essay"][is_person & counts].nunique()
    is_corrected = labelled >= min(FEWEST_LABELS, max(counts[~is_person].sum(), 1))
    judged = as_judged(marks, ratio)
    row = {
        "estimate": judged,
        "std_error": np.nan,
        "df": np.nan,
        "judged": judged,
        "is_corrected": is_corrected,
    }
    # The corrected estimate must owe nothing to the judge, so its weights ignore the stances.
    weights = _weights(marks, counts if is_corrected else has_stance)[~is_person]
    sizes = cluster_totals(weights * np.abs(ratio.bottom[~is_person]), essays["cluster"])[0]
    row |= {"n_used": int(counts[~is_person].sum()), "n_clusters": np.count_nonzero(sizes)}
    if not sizes.any():
        return row | {"is_corrected": False}
    seen = np.inf
    if is_corrected:
        real = pd.DataFrame(terms[is_person]).groupby(marks["essay"][is_person].to_numpy()).mean()
        design = Design.of(weights, clusters=essays["cluster"])
        row["estimate"], influence = _combined(
            real.reindex(essays["essay"]).to_numpy(), terms[~is_person], design
        )
        seen = marks["essay"][is_person & has_stance].nunique()
    else:
        top, bottom = terms[~is_person].T
        influence = weights * (top - judged * bottom) / (weights @ bottom)
    if row["n_clusters"] < 2 or np.isnan(row["estimate"]) or seen < 2:
        return row

    clusters, wordings = float(effective_clusters(sizes)), essays["wording"].nunique()
    by_item = cluster_totals(influence, essays["cluster"])[0] / (1 - sizes / sizes.sum())
    by_wording = cluster_totals(influence, essays["wording"])[0]
    # Items or labels that all agree may hide a rare one that does not, so allow for what one would add.
    of_items = max(by_item @ by_item * (1 - 1 / row["n_clusters"]), clusters**-2) + seen**-2.0
    # Requests cross the items, and add what they share (Cameron, Gelbach and Miller 2011).
    of_requests = by_wording @ by_wording * wordings / max(wordings - 1, 1) - influence @ influence
    of_closed = np.var(left_out) * (len(left_out) - 1) if len(left_out) else 0
    parts = np.nan_to_num([of_items, max(of_requests, 0), of_closed])
    freedom = np.maximum(np.array([min(clusters, seen), wordings, len(left_out)]) - 1, 1)
    return row | {"std_error": np.sqrt(parts.sum()), "df": parts.sum() ** 2 / (parts**2 / freedom).sum()}


def _weights(marks: pd.DataFrame, counts: np.ndarray) -> np.ndarray:
    """The judge's marks that count share a weight of 1 within each cell."""
    counts, cells = counts & ~marks["is_person"].to_numpy(), marks["cell"].to_numpy()
    return counts / np.maximum(np.bincount(cells, counts), 1)[cells]


def _combined(real: np.ndarray, judged: np.ndarray, design: Design) -> tuple[float, np.ndarray]:
    """The value at which the combined mean of top − value × bottom is zero, and each essay's influence."""
    size, value = combine(real[:, 1], judged[:, 1], design).combined.value[0], 0.0
    if not size > 0 or not np.nansum(real[:, 1]):
        return np.nan, np.zeros(len(real))
    for _ in range(3):  # The estimator's own weight depends a little on the value.
        found = combine(real @ [1, -value], judged @ [1, -value], design)
        value += found.combined.value[0] / size
    return value, found.influence[:, 0] / size
