"""Similarity by population, attribute, topic and item, and whether some populations are matched less well.

Even answers are easier to match, and populations were asked different items. So to compare them, the match is
taken as a share of the possible gain over guessing, and split into effects of items and of populations.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import listing
from ..settings import Settings
from ..stats.clusters import clustered_mean, clustered_ratio
from ..stats.estimate import ESTIMATE, Estimate
from ..stats.gaps import GroupEffects, column_means, gain_shares, gap, matched_effects
from ..stats.resampling import generator
from ..stats.tests import with_holm
from .baselines import Baselines
from .cells import FEWEST_PEOPLE, Cells, Prediction, stacked

_LEADS = {"net": "uniform", "over_others": "others"}
_GAP = ["n_populations", "n_clusters", "best", "worst", *ESTIMATE, "chance_gap", "p_value", "note"]
_GAP += ["best_gain", "worst_gain", "best_similarity", "worst_similarity", "below_average"]
_NO_GAP = {"n_populations": 0, "n_clusters": 0, "best": "", "worst": "", "below_average": ""} | {
    "note": "not testable: no two populations share two batteries or items"
}


def _parts(found: dict[str, Any], name: str) -> dict[str, Any]:
    return {name: found["estimate"]} | {f"{name}_{end}": found[end] for end in ESTIMATE[1:]}


def by_level(predicted: Sequence[Prediction], baselines: Baselines, levels: pd.DataFrame) -> pd.DataFrame:
    """The mean similarity in the cells of each level, and its tested lead there over each of `_LEADS`.

    `levels` is indexed by cell, and each distinct row is a level. A cell may be in several, or in none.
    """
    cells, levels = baselines.cells, levels[levels.iloc[:, -1] != ""]
    if levels.empty:
        return pd.DataFrame()
    groups, at = levels.groupby(list(levels)), levels.index.to_numpy()
    names, shape = groups.size().index.to_frame(index=False), (cells.grid.clusters.max() + 1, groups.ngroups)
    bins, parts = np.ravel_multi_index((cells.clusters[at], groups.ngroup().to_numpy()), shape), []

    def summed(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        has = np.isfinite(own := values[at])
        totals, sizes = (np.bincount(bins[has], each[has], shape[0] * shape[1]) for each in (own, has))
        return totals.reshape(shape), sizes.reshape(shape)

    for each in predicted:
        totals, sizes = summed(each.similarity)
        means = clustered_ratio(totals, sizes, 0, 1)
        columns = {"n": sizes.sum(axis=0).astype(int), "n_clusters": np.count_nonzero(sizes, axis=0)}
        columns |= {name: means[name] for name in ESTIMATE}
        for name, baseline in _LEADS.items():
            lead = clustered_ratio(*summed(each.similarity - baselines.like(each, baseline)[:, 0]), -1, 1)
            columns |= _parts(lead, name) | {f"{name}_p_value": lead["p_value"]}
        parts.append((each.labels, names.to_dict("series") | columns))
    return stacked(parts).query("n > 0")


def by_item(predicted: Sequence[Prediction], baselines: Baselines) -> pd.DataFrame:
    """Each item's mean similarity over its `n` populations, worst first."""
    parts, cells = [], baselines.cells
    for each in predicted:
        uniform = baselines.like(each, "uniform")[:, 0]
        scores = pd.DataFrame({"similarity": each.similarity, "uniform": uniform}, cells.items)
        by_items = scores.dropna().groupby(level=0)
        means = by_items.mean().assign(n=by_items.size()).sort_values("similarity", kind="stable")
        columns = {"item": cells.grid.names[means.index]} | {name: means[name] for name in ("n", *scores)}
        parts.append((each.labels, columns))
    return stacked(parts)


def off_scale(predicted: Sequence[Prediction], cells: Cells) -> pd.DataFrame:
    """The mean share of "Don't know" and the like, in the cells whose item offers such an option."""
    offers, rows = cells.off_scale(np.ones(len(cells.given))) > 0, []
    for each in predicted:
        if (at := offers & ~np.isnan(each.draws)).any():
            model, people = (
                clustered_mean(cells.off_scale(shares)[at], cells.clusters[at], 0, 1)
                for shares in (each.shares, cells.given)
            )
            own = {name: model[name] for name in ("n", *ESTIMATE)} | _parts(people, "people")
            rows.append(each.labels | {name: value.item() for name, value in own.items()})
    return pd.DataFrame(rows)


def _by_population(values: np.ndarray, cells: Cells) -> np.ndarray:
    matrix = np.full((len(cells.grid.names), len(cells.populations[1])), np.nan)
    matrix[cells.items, cells.populations[0]] = values
    return matrix


def _gains(prediction: Prediction, baselines: Baselines, assumed_n: int | None = None) -> np.ndarray:
    """`gain_shares`, as (items, populations). A choice can gain no more than the commonest answer does."""
    cells = baselines.cells
    best = cells.choice_measures(cells.commonest(cells.shares))[:, 0] if prediction.is_choice else 1
    distances = best - prediction.similarity, best - baselines.like(prediction, "uniform")[:, 0]
    return gain_shares(
        *(_by_population(each, cells) for each in (*distances, baselines.noise(prediction, assumed_n)))
    )


def population_gaps(
    predicted: Sequence[Prediction], baselines: Baselines, settings: Settings
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """`alignment_gaps` among all populations, `alignment_attribute_gaps`, and each population's effect."""
    cells, keys = baselines.cells, list(predicted[0].labels)
    names, attributes = cells.populations[1].to_numpy(), _attributes(cells).to_numpy()
    among = {"": np.ones(len(names), bool)}
    among |= {
        name: attributes == name for name in sorted(set(attributes) - {""}) if (attributes != name).any()
    }
    is_unsized = cells.table["n"].isna().any()
    rows, adjusted = [], []

    def tested(gains: np.ndarray, attribute: str) -> tuple[GroupEffects | None, dict[str, Any]]:
        effects = matched_effects(gains[:, among[attribute]], names[among[attribute]], cells.grid.clusters)
        rng = generator(settings.seed, "alignment gap", attribute)
        return effects, gap(effects, settings.resamples, rng, "batteries or items") if effects else _NO_GAP

    for each in predicted:
        gains = _gains(each, baselines)
        means = {
            "gain": column_means(gains),
            "similarity": column_means(_by_population(each.similarity, cells)),
        }
        of = {name: dict(zip(names, own, strict=True)) for name, own in means.items()}
        for attribute in among:
            effects, found = tested(gains, attribute)
            if effects:
                own = effects.estimate()
                if is_unsized and Estimate.of(found).is_rejected():
                    found = _weaker(found, tested(_gains(each, baselines, FEWEST_PEOPLE), attribute)[1])
                below = effects.names[own.adjusted().verdict() == "lower"]
                found |= {
                    "n_populations": len(effects.names),
                    "below_average": listing(below, 6) if len(below) else "",
                }
                found |= {
                    f"{end}_{name}": of[name].get(found[end]) for end in ("best", "worst") for name in of
                }
                if not attribute:
                    shares = {
                        "population": effects.names,
                        "gain": [of["gain"][name] for name in effects.names],
                    }
                    adjusted.append((each.labels, shares | _parts(own.columns(), "adjusted")))
            if effects or not attribute:
                rows.append(each.labels | {"attribute": attribute} | found)
    table = pd.DataFrame(rows, columns=[*keys, "attribute", *_GAP])
    table = with_holm(table.astype(dict.fromkeys(["p_value", *_GAP[-5:-1]], float)))
    is_overall = table["attribute"] == ""
    return table[is_overall].drop(columns="attribute"), table[~is_overall], stacked(adjusted)


def _weaker(found: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """A gap with the test and the interval that hold under both of two assumptions."""
    return found | {
        "p_value": max(found["p_value"], other.get("p_value", 1)),
        "conf_low": np.minimum(found.get("conf_low", np.nan), other.get("conf_low", 0)),
        "conf_high": np.maximum(found.get("conf_high", np.nan), other.get("conf_high", 0)),
    }


def _attributes(cells: Cells) -> pd.Series:
    return cells.table.groupby("population")["attribute"].first().loc[cells.populations[1]]


def by_population(
    predicted: Sequence[Prediction], baselines: Baselines, effects: pd.DataFrame
) -> pd.DataFrame:
    """`gain` is the share of the possible gain, and `adjusted` that less the average, net of the items."""
    table = by_level(predicted, baselines, baselines.cells.table[["population"]])
    table.insert(
        len(predicted[0].labels) + 1, "attribute", table["population"].map(_attributes(baselines.cells))
    )
    if effects.empty:
        return table.assign(gain=np.nan, adjusted=np.nan, adjusted_conf_low=np.nan, adjusted_conf_high=np.nan)
    return table.merge(effects, how="left")
