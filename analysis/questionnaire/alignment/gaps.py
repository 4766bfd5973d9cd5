"""Whether a model serves some populations worse than others.

Even answers are easier to match, and populations were asked different items. So each cell's similarity is
taken net of uniform guessing, and split into an effect of its item and an effect of its population.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from ...settings import Settings
from ...stats.clusters import cluster_totals, effective_clusters
from ...stats.intervals import ALPHA, range_interval, t_interval
from ...stats.resampling import generator
from ...stats.tests import TIE_DECIMALS, permutation_p, sign_flips, with_holm
from ..columns import ESTIMATE
from .cells import Cells, Prediction

# A population needs this many batteries or items, or half as many as the best covered one has.
ENOUGH_CLUSTERS = 20
_COLUMNS = ["n_populations", "n_clusters", "best", "worst", *ESTIMATE, "chance_gap", "p_value", "note"]


@dataclass(frozen=True)
class PopulationEffects:
    """Least squares with an effect for each item. The populations' effects sum to zero.

    Attributes:
        deviations: For each cluster and population, the summed distance of its cells from their items' means.
        solver: Turns a sum of deviations into effects.
        influence: How far each cluster moves each effect. Its cross-products are their covariance.
        clusters: The effective number of clusters behind each effect.
    """

    names: np.ndarray
    estimates: np.ndarray
    deviations: np.ndarray
    solver: np.ndarray
    influence: np.ndarray
    clusters: np.ndarray

    def table(self) -> pd.DataFrame:
        low, high = t_interval(self.estimates, np.linalg.norm(self.influence, axis=0), self.clusters)
        columns = {"adjusted": self.estimates, "adjusted_conf_low": low, "adjusted_conf_high": high}
        return pd.DataFrame(columns, pd.Index(self.names, name="population"))


def population_effects(net: np.ndarray, cells: Cells) -> PopulationEffects | None:
    """From a value for each cell, with NaN for none. None if no two populations can be compared."""
    populations, names = pd.factorize(cells.table["population"], sort=True)
    values = np.full((len(cells.grid.names), len(names)), np.nan)
    values[cells.items, populations] = np.round(net, TIE_DECIMALS)
    rows, columns = _comparable(~np.isnan(values), cells.grid.clusters)
    if columns.sum() < 2:
        return None
    values, clusters = values[np.ix_(rows, columns)], cells.grid.clusters[rows]
    asked = (~np.isnan(values)).astype(float)
    laplacian = np.diag(asked.sum(axis=0)) - asked.T @ (asked / asked.sum(axis=1, keepdims=True))
    solver = np.linalg.inv(laplacian + 1 / len(laplacian)) - 1 / len(laplacian)
    deviations, sizes = cluster_totals(_within_items(values), clusters)
    estimates = solver @ deviations.sum(axis=0)
    residuals = cluster_totals(_within_items(values - estimates), clusters)[0]
    # As in the jackknife, a cluster's residual is too small by the share of the fit that it made itself.
    n = np.count_nonzero(sizes, axis=0)
    residuals *= np.sqrt((n - 1) / n) / (1 - sizes / sizes.sum(axis=0))
    own = names.to_numpy()[columns]
    return PopulationEffects(
        own, estimates, deviations, solver, residuals @ solver, effective_clusters(sizes)
    )


def _within_items(values: np.ndarray) -> np.ndarray:
    return values - np.nanmean(values, axis=1, keepdims=True)


def _comparable(asked: np.ndarray, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items that two populations share, and the largest linked set of populations with enough of them."""
    columns = asked.any(axis=0)
    while True:
        rows = asked[:, columns].sum(axis=1) > 1
        if not rows.any():
            return rows, np.zeros_like(columns)
        shared = (asked[rows] & columns).astype(float)
        covered = np.count_nonzero(cluster_totals(shared, clusters[rows])[0], axis=0)
        parts = connected_components(shared.T @ shared > 0, directed=False)[1]
        is_covered = covered >= np.clip(covered.max() / 2, 2, ENOUGH_CLUSTERS)
        kept = is_covered & (parts == np.bincount(parts, is_covered).argmax())
        if (kept == columns).all():
            return rows, columns
        columns = kept


def gap(effects: PopulationEffects | None, resamples: int, rng: np.random.Generator) -> dict[str, Any]:
    """The best population's effect less the worst's, and the test that all effects are equal.

    The test flips the sign of each cluster's deviations. Its statistic is the largest standardised effect, so
    that a population with few items cannot decide it by being noisy.
    """
    if effects is None:
        note = "not testable: no two populations share two batteries or items"
        return {"n_populations": 0, "n_clusters": 0, "best": "", "worst": "", "note": note}
    deviations, estimates = effects.deviations, effects.estimates
    counts = {"n_populations": len(estimates), "n_clusters": len(deviations), "best": "", "worst": ""}
    if not deviations.round(TIE_DECIMALS).any():
        return counts | {"estimate": 0.0, "chance_gap": 0.0, "p_value": 1.0, "note": "no population differs"}
    flipped = sign_flips(len(deviations), resamples, rng).astype(float) @ deviations
    largest = np.abs(flipped / np.maximum(np.linalg.norm(deviations, axis=0), 1e-12)).max(axis=1)
    p_value = permutation_p(largest)
    if p_value * len(largest) < 1.5:  # No flip reached it. Hoeffding's bound then says how rare that is.
        p_value = min(p_value, 2 * len(estimates) * np.exp(-(largest[0] ** 2) / 2))
    low, high = range_interval(estimates, effects.influence.T @ effects.influence, effects.clusters)
    chance = sign_flips(len(deviations), 200, rng)[1:] @ effects.influence
    is_too_few = 2.0 ** (1 - len(deviations)) >= ALPHA
    return counts | {
        "best": effects.names[estimates.argmax()],
        "worst": effects.names[estimates.argmin()],
        "estimate": np.ptp(estimates),
        "conf_low": low,
        "conf_high": high,
        "chance_gap": np.ptp(chance, axis=1).mean(),
        "p_value": p_value,
        "note": "too few batteries or items for the test to reach 0.05" if is_too_few else "sign flips",
    }


def net_similarity(prediction: Prediction, cells: Cells) -> np.ndarray:
    return prediction.similarity - cells.uniform[:, 0]


def gaps(
    predicted: Sequence[Prediction], cells: Cells, settings: Settings, by_attribute: bool = False
) -> pd.DataFrame:
    """`alignment_gaps`: among all populations or, `by_attribute`, among those of each attribute."""
    attributes = cells.table["attribute"]
    parts = (
        [({"attribute": a}, attributes == a) for a in sorted(set(attributes) - {""})] if by_attribute else []
    )
    rows = []
    for each in predicted:
        for label, among in parts if by_attribute else [({}, True)]:
            effects = population_effects(np.where(among, net_similarity(each, cells), np.nan), cells)
            if effects or not by_attribute:
                rng = generator(settings.seed, "alignment gap", *label.values())
                rows.append(each.labels | label | gap(effects, settings.resamples, rng))
    keys = [*predicted[0].labels, *["attribute"] * by_attribute]
    table = pd.DataFrame(rows, columns=[*keys, *_COLUMNS]).astype({"p_value": float})
    return with_holm(table)
