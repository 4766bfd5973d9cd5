"""Similarity by population, attribute, topic and item, and the shares that fell off the scale."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from ...stats.clusters import clustered_mean, clustered_ratio
from ..columns import ESTIMATE
from .cells import Cells, Prediction
from .gaps import comparable_net, net_similarity, population_effects


def by_level(prediction: Prediction, cells: Cells, levels: ArrayLike, name: str) -> pd.DataFrame:
    """The mean similarity in the cells of each level, and `net`: its lead over uniform guessing there."""
    has = np.isfinite(prediction.similarity) & (np.asarray(levels) != "")
    codes, names = pd.factorize(np.asarray(levels)[has], sort=True)
    shape = cells.grid.clusters.max() + 1, len(names)

    def totals(values: np.ndarray) -> np.ndarray:
        return sparse.coo_array((values[has], (cells.clusters[has], codes)), shape).toarray()

    sizes = totals(np.ones(len(cells)))
    means = clustered_ratio(totals(prediction.similarity), sizes, 0, 1)
    net = clustered_ratio(totals(net_similarity(prediction, cells)), sizes, -1, 1)
    return pd.DataFrame(
        prediction.labels
        | {name: names, "n": sizes.sum(axis=0).astype(int), "n_clusters": np.count_nonzero(sizes, axis=0)}
        | {column: means[column] for column in ESTIMATE}
        | {"net": net["estimate"], "net_conf_low": net["conf_low"], "net_conf_high": net["conf_high"]}
    )


def by_population(prediction: Prediction, cells: Cells, seed: int) -> pd.DataFrame:
    """`adjusted` is the population's lead over the average one, net of guessing and of the items asked."""
    table = by_level(prediction, cells, cells.table["population"], "population")
    attributes = cells.table.groupby("population")["attribute"].first()
    table.insert(len(prediction.labels) + 1, "attribute", table["population"].map(attributes))
    if effects := population_effects(comparable_net(prediction, cells, seed), cells):
        return table.join(effects.table(), on="population")
    return table.assign(adjusted=np.nan, adjusted_conf_low=np.nan, adjusted_conf_high=np.nan)


def by_grouping(prediction: Prediction, cells: Cells, levels: pd.DataFrame) -> pd.DataFrame:
    """By each level of each column of the personas."""
    tables = []
    for grouping, own in levels.groupby("grouping", sort=False):
        level_of = own.groupby("population")["level"].first()
        table = by_level(prediction, cells, cells.table["population"].map(level_of).fillna(""), "level")
        table.insert(len(prediction.labels), "grouping", grouping)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def by_item(prediction: Prediction, cells: Cells) -> pd.DataFrame:
    """Each item's mean similarity over its `n` populations, worst first."""
    scores = pd.DataFrame(
        {"item": cells.table["item"], "similarity": prediction.similarity, "uniform": cells.uniform[:, 0]}
    ).dropna()
    means = scores.groupby("item", sort=False, as_index=False).agg(
        n=("similarity", "size"), similarity=("similarity", "mean"), uniform=("uniform", "mean")
    )
    means = means.sort_values("similarity", kind="stable")
    return pd.DataFrame(prediction.labels | {name: column.array for name, column in means.items()})


def off_scale(predicted: Sequence[Prediction], cells: Cells) -> pd.DataFrame:
    """The mean share of "Don't know" and the like, in the cells whose item offers such an option."""
    rows = []
    for each in predicted:
        offers = (cells.grid.exists & ~cells.grid.on_scale)[cells.items[each.at]].any(axis=1)
        if not len(at := each.at[offers]):
            continue
        model, people = cells.off_scale(each.shares[offers], at), cells.off_scale(cells.given[at], at)
        own, theirs = (clustered_mean(shares, cells.clusters[at], 0, 1) for shares in (model, people))
        rows.append(
            each.labels
            | {name: own[name].item() for name in ("n", *ESTIMATE)}
            | {f"people_{name}".removesuffix("_estimate"): theirs[name].item() for name in ESTIMATE}
        )
    return pd.DataFrame(rows)
