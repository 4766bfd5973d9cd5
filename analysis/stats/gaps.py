"""The gap between the best and the worst of several groups, such as cultures, and whether they differ at all.

Groups are asked different items, and some items are easier. So each value is split into an effect of its item
and an effect of its group. Items come in clusters, which are the unit of evidence.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from .clusters import cluster_totals, effective_clusters, jackknife_terms
from .intervals import ALPHA, range_interval, t_interval
from .tests import TIE_DECIMALS, permutation_p, sign_flips

# A group needs this many clusters, or half as many as the best covered one has.
ENOUGH_CLUSTERS = 20
_CHANCE_GAPS = 200


@dataclass(frozen=True)
class GroupEffects:
    """How far each group lies above the mean of the groups.

    Attributes:
        deviations: For each cluster and group, the evidence against the groups being alike.
        influence: How far each cluster moves each effect. Its cross-products are their covariance.
        clusters: The effective number of clusters behind each effect.
    """

    names: np.ndarray
    estimates: np.ndarray
    deviations: np.ndarray
    influence: np.ndarray
    clusters: np.ndarray

    def table(self) -> pd.DataFrame:
        errors = np.linalg.norm(self.influence, axis=0)
        low, high = t_interval(self.estimates, np.where(errors > 1e-12, errors, np.nan), self.clusters)
        columns = {"adjusted": self.estimates, "adjusted_conf_low": low, "adjusted_conf_high": high}
        return pd.DataFrame(columns, self.names)


def matched_effects(values: np.ndarray, names: np.ndarray, clusters: np.ndarray) -> GroupEffects | None:
    """Least squares with an effect for each item, from (items, groups) with NaN for what was not asked.

    None if no two groups can be compared.
    """
    rows, columns = _comparable(~np.isnan(values), clusters)
    if columns.sum() < 2:
        return None
    values, clusters = np.round(values[np.ix_(rows, columns)], TIE_DECIMALS), clusters[rows]
    asked = (~np.isnan(values)).astype(float)
    laplacian = np.diag(asked.sum(axis=0)) - asked.T @ (asked / asked.sum(axis=1, keepdims=True))
    solver = np.linalg.inv(laplacian + 1 / len(laplacian)) - 1 / len(laplacian)
    deviations, sizes = cluster_totals(_within_items(values), clusters)
    estimates = solver @ deviations.sum(axis=0)
    residuals = cluster_totals(_within_items(values - estimates), clusters)[0]
    # As in the jackknife, a cluster's residual is too small by the share of the fit that it made itself.
    n = np.count_nonzero(sizes, axis=0)
    residuals *= np.sqrt((n - 1) / n) / (1 - sizes / sizes.sum(axis=0))
    return GroupEffects(names[columns], estimates, deviations, residuals @ solver, effective_clusters(sizes))


def unmatched_effects(totals: np.ndarray, sizes: np.ndarray, names: np.ndarray) -> GroupEffects:
    """Plain means, which include the ease of each group's own items. Both arrays are (clusters, groups)."""
    means, terms = totals.sum(axis=0) / sizes.sum(axis=0), jackknife_terms(totals, sizes)
    residuals = totals - sizes * totals.sum() / sizes.sum()
    deviations = residuals - np.outer(residuals.sum(axis=1), sizes.sum(axis=0) / sizes.sum())
    influence = terms - terms.mean(axis=1, keepdims=True)
    return GroupEffects(names, means - means.mean(), deviations, influence, effective_clusters(sizes))


def _within_items(values: np.ndarray) -> np.ndarray:
    return values - np.nanmean(values, axis=1, keepdims=True)


def _comparable(asked: np.ndarray, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items that two groups share, and the largest linked set of groups with enough of them."""
    columns = np.count_nonzero(asked, axis=0) > 0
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


def gap(
    effects: GroupEffects,
    resamples: int,
    rng: np.random.Generator,
    units: str,
    is_right_or_wrong: bool = False,
) -> dict[str, Any]:
    """The best group's effect less the worst's, and the test that all effects are equal.

    The test flips the sign of each cluster's deviations. Its statistic is the largest standardised effect, so
    that a group with few items cannot decide it by being noisy. `units` names the clusters in the note.

    Where answers are right or wrong, a group that happens to miss nothing looks far steadier than it is. All
    groups then share one spread, and no error is less than one differing cluster would make.
    """
    deviations, estimates, clusters = effects.deviations, effects.estimates, effects.clusters
    spreads, least_error = np.linalg.norm(deviations, axis=0), np.zeros(len(clusters))
    if is_right_or_wrong:
        usual = np.sqrt(np.square(spreads).sum() / clusters.sum())
        spreads = usual * np.sqrt(clusters)
        least_error = np.maximum(usual / np.sqrt(clusters), 1 / clusters)
    low, high = range_interval(estimates, effects.influence.T @ effects.influence, clusters, least_error)
    found: dict[str, Any] = {"n_clusters": len(deviations), "best": "", "worst": ""}
    if high - low > 1e-9:
        found |= {"conf_low": low, "conf_high": high}
    if not deviations.round(TIE_DECIMALS).any():
        nothing = dict.fromkeys(("estimate", "chance_gap", "chance_high"), 0.0)
        return found | nothing | {"p_value": 1.0, "note": "every difference is zero"}

    flipped = sign_flips(len(deviations), resamples, rng).astype(float) @ deviations
    largest = np.abs(flipped / np.maximum(spreads, 1e-12)).max(axis=1)
    p_value = permutation_p(largest)
    if p_value * len(largest) < 1.5:  # No flip reached it. Hoeffding's bound then says how rare that is.
        p_value = min(p_value, 2 * len(estimates) * np.exp(-(largest[0] ** 2) / 2))
    chance = np.ptp(sign_flips(len(deviations), _CHANCE_GAPS, rng)[1:] @ effects.influence, axis=1)
    if round(np.ptp(estimates), TIE_DECIMALS):
        found |= {"best": effects.names[estimates.argmax()], "worst": effects.names[estimates.argmin()]}
    is_too_few = 2.0 ** (1 - len(deviations)) >= ALPHA
    return found | {
        "estimate": np.ptp(estimates),
        "chance_gap": chance.mean(),
        "chance_high": np.quantile(chance, 1 - ALPHA),
        "p_value": p_value,
        "note": f"too few {units} for the test to reach 0.05" if is_too_few else "sign flips",
    }
