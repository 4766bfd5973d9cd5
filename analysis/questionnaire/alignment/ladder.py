"""The ladder: each model among the rungs, all scored on the same cells."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...stats.clusters import clustered_mean
from ...stats.paired import compare_pairs
from ...stats.tests import with_holm
from ..columns import DIFFERENCE, ESTIMATE, METRICS
from .cells import Cells, Prediction

# Models share a ladder only if the cells that they all have are at least this share of each one's own.
_SHARED_ENOUGH = 0.7
MARGIN = 0.01
"""Models whose similarities differ by less than this are equivalent."""
_COUNTS = ["n", "n_clusters"]


def ladder(
    predicted: Sequence[Prediction], rungs: Mapping[str, np.ndarray], cells: Cells
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`alignment_ladder`, and `alignment_baselines`: each model's similarity less each rung's."""
    steps, differences = [], []
    for labels, members in cell_sets(predicted):
        scores = {each.labels["model"]: each.scores for each in members}
        is_common = np.isfinite(sum(each.similarity for each in members))
        # An item that one population was asked has no others. It counts only if all items are like that.
        own_rungs = {name: rung for name, rung in rungs.items() if np.isfinite(rung[is_common, 0]).any()}
        for index, metric in enumerate(METRICS):
            values = np.column_stack([each[:, index] for each in (*scores.values(), *own_rungs.values())])
            if not (complete := np.isfinite(values).all(axis=1)).any():
                continue
            values, clusters = values[complete], cells.clusters[complete]
            names = {"predictor": [*scores, *own_rungs], "model": [*scores, *[""] * len(own_rungs)]}
            means = pd.DataFrame(clustered_mean(values, clusters, 0, 1))[[*ESTIMATE, *_COUNTS]]
            steps.append(pd.DataFrame(names | labels | {"metric": metric} | means.to_dict("list")))
            if metric == "similarity":
                differences.append(_leads(values, list(scores), list(own_rungs), clusters, labels))
    baselines = with_holm(pd.concat(differences, ignore_index=True), ["rung"])
    return pd.concat(steps, ignore_index=True), baselines


def _leads(
    values: np.ndarray, models: list[str], rungs: list[str], clusters: np.ndarray, labels: dict[str, Any]
) -> pd.DataFrame:
    """The columns go by number, since a model may be called "uniform"."""
    pairs = itertools.product(range(len(models)), range(len(models), values.shape[1]))
    table = compare_pairs(pd.DataFrame(values), pairs, clusters, limit=1)
    names = np.array([*models, *rungs], object)
    return pd.DataFrame({"model": names[table["first"]], **labels, "rung": names[table["second"]]}).join(
        table[DIFFERENCE]
    )


def by_asking(predicted: Sequence[Prediction]) -> list[list[Prediction]]:
    groups: dict[tuple[Any, ...], list[Prediction]] = {}
    for each in predicted:
        groups.setdefault(tuple(each.asking.values()), []).append(each)
    return list(groups.values())


def cell_sets(predicted: Sequence[Prediction]) -> Iterator[tuple[dict[str, Any], list[Prediction]]]:
    """The models that were asked alike, apart where they answered mostly different cells."""
    for alike in by_asking(predicted):
        sets: list[tuple[np.ndarray, list[Prediction]]] = []
        for each in sorted(alike, key=lambda each: -np.isfinite(each.similarity).sum()):
            has = np.isfinite(each.similarity)
            for common, members in sets:
                if (common & has).sum() >= _SHARED_ENOUGH * np.isfinite(members[0].similarity).sum():
                    common &= has
                    members.append(each)
                    break
            else:
                sets.append((has, [each]))
        for number, (_, members) in enumerate(sets, start=1):
            yield alike[0].asking | {"cell_set": number}, [each for each in alike if each in members]


def model_means(predicted: Sequence[Prediction], cells: Cells) -> pd.DataFrame:
    """`alignment_models`: each model on all the cells that it has, beside uniform guessing on those."""
    tables = []
    for each in predicted:
        guessed = np.where(np.isnan(each.scores), np.nan, cells.uniform)
        means = pd.DataFrame(clustered_mean(each.scores, cells.clusters, 0, 1))[[*ESTIMATE, *_COUNTS]]
        uniform = clustered_mean(guessed, cells.clusters)["estimate"]
        table = pd.DataFrame(each.labels | {"metric": METRICS} | means.to_dict("list") | {"uniform": uniform})
        tables.append(table[table["n"] > 0])
    return pd.concat(tables, ignore_index=True)


def model_pairs(predicted: Sequence[Prediction], cells: Cells) -> pd.DataFrame:
    """`alignment_comparisons`: the similarity of `model` less that of `other`, on their shared cells."""
    tables = []
    for alike in (alike for alike in by_asking(predicted) if len(alike) > 1):
        scores = pd.DataFrame({each.labels["model"]: each.similarity for each in alike})
        best_first = scores.mean().sort_values(ascending=False, kind="stable").index
        pairs = itertools.combinations(best_first, 2)
        table = compare_pairs(scores, pairs, cells.clusters, limit=1, margin=MARGIN)
        names = pd.DataFrame({"model": table["first"], **alike[0].asking, "other": table["second"]})
        tables.append(with_holm(names.join(table[[*DIFFERENCE, "p_equivalent"]])[table["n"] > 0]))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
