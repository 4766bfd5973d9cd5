"""Whether a model flattens the variety within a population, and the differences between populations.

Both rest on squared shares, whose sampling noise is known, so a few sampled replies do not pass for a model
that is narrow, or for one that tells populations apart.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...stats.clusters import cluster_totals, clustered_ratio, effective_clusters, jackknife_terms
from ...stats.intervals import ALPHA
from ...stats.tests import with_holm
from ..columns import ESTIMATE
from .cells import Cells, Prediction


def disagreement(shares: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """The chance that two answers differ (the Gini-Simpson index), unbiased for a sample of `draws`."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(draws > 1 + 1e-9, (1 - (shares**2).sum(axis=1)) / (1 - 1 / draws), np.nan)


def _samples(prediction: Prediction, cells: Cells) -> list[tuple[np.ndarray, np.ndarray]]:
    """The model's and the people's shares in its cells, each with the number of answers that count."""
    at, samples = prediction.at, []
    sizes = cells.table["n"].fillna(np.inf).to_numpy()[at]
    for shares, draws in ((prediction.shares, prediction.draws[prediction.rows]), (cells.given[at], sizes)):
        counted = np.maximum((shares * cells.counted[at]).sum(axis=1), 1e-12)
        samples.append((cells.kept(shares, at), draws * counted))
    return samples


def _ratio(top: np.ndarray, bottom: np.ndarray, clusters: np.ndarray, low: float) -> dict[str, Any]:
    """Σ top / Σ bottom, with Fieller's interval and the test that it is 1.

    The interval has no upper end if the people's side, the bottom, cannot be told from zero.
    """
    totals, sizes = cluster_totals(np.column_stack([top, bottom]), clusters)
    (above, below), terms = totals.sum(axis=0) / sizes.sum(axis=0), jackknife_terms(totals, sizes)
    found = {"estimate": max(above / below, low), "conf_low": np.nan, "conf_high": np.nan}
    found["p_value"] = float(clustered_ratio(totals[:, 0] - totals[:, 1], sizes[:, 0])["p_value"])
    if not np.linalg.norm(terms[:, 0] - above / below * terms[:, 1]) > 1e-12:
        return found
    critical = stats.t.isf(ALPHA / 2, effective_clusters(sizes[:, 0]) - 1)
    (c, b), (_, a) = np.outer([above, below], [above, below]) - critical**2 * terms.T @ terms
    # The interval holds each r for which a r² − 2 b r + c is not positive.
    roots = np.sort(np.roots([a, -2 * b, c]).real) if b**2 >= a * c else np.array([])
    return found | {
        "conf_low": roots[roots <= above / below].max(initial=low),
        "conf_high": max(roots[roots > above / below].min(initial=np.inf), low),
    }


def variety(predicted: Sequence[Prediction], cells: Cells) -> pd.DataFrame:
    """`alignment_spread`. `estimate` is the model's disagreement over the people's: below 1, it flattens."""
    rows = []
    for each in predicted:
        model, people = (disagreement(*sample) for sample in _samples(each, cells))
        if (both := np.isfinite(model + people)).any() and people[both].sum() > 0:
            means = {"n": both.sum(), "disagreement": model[both].mean(), "people": people[both].mean()}
            rows.append(
                each.labels | means | _ratio(model[both], people[both], cells.clusters[each.at[both]], 0)
            )
    return with_holm(pd.DataFrame(rows)) if rows else pd.DataFrame()


def differences(predicted: Sequence[Prediction], cells: Cells) -> pd.DataFrame:
    """`alignment_differences`, among the populations of each attribute.

    `estimate` is how far apart the model puts them, over how far apart they are: below 1 it shrinks the
    differences, and above 1 it exaggerates them. `slope` is how much of a real difference it gives in the
    right direction.
    """
    rows = []
    for each in (each for each in predicted if each.labels["named"]):
        samples, attributes = _samples(each, cells), cells.table["attribute"].to_numpy()[each.at]
        is_usable = np.isfinite(sum(disagreement(*sample) for sample in samples))
        for attribute in sorted(set(attributes)):
            own = np.flatnonzero(is_usable & (attributes == attribute))
            own = own[pd.Series(cells.items[each.at[own]]).duplicated(keep=False)]
            items, clusters = cells.items[each.at[own]], cells.clusters[each.at[own]]
            (model, model_variance), (people, variance) = (
                _between(s[own], n[own], items) for s, n in samples
            )
            if variance.sum() > 0:
                squared = _ratio(model_variance, variance, clusters, 0)
                slope = _ratio((model * people).sum(axis=1), variance, clusters, -np.inf)
                rows.append(
                    each.labels
                    | {"attribute": attribute, "n": len(own)}
                    | {name: np.sqrt(squared[name]) for name in ESTIMATE}
                    | {"p_value": squared["p_value"]}
                    | {f"slope_{name}".removesuffix("_estimate"): slope[name] for name in ESTIMATE}
                )
    return with_holm(pd.DataFrame(rows)) if rows else pd.DataFrame()


def _between(shares: np.ndarray, draws: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's distance from its item's mean, and the square of that less what sampling adds."""
    by_item = pd.DataFrame(shares).groupby(items)
    deviations = shares - by_item.transform("mean").to_numpy()
    noise = disagreement(shares, draws) / draws * (1 - 1 / by_item[0].transform("size").to_numpy())
    return deviations, (deviations**2).sum(axis=1) - noise
