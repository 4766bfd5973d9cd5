"""Paired tests between strategies and between models, on the items that both answered."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...models.tasks.benchmark.columns import STRATEGIES
from ..frames import natural_key
from ..stats.clusters import cluster_totals, jackknife_terms
from ..stats.intervals import t_interval
from ..stats.resampling import generator
from ..stats.tests import sign_flip_test, with_holm
from .columns import ITEM, SET
from .estimates import ESTIMATE, by_group

_COLUMNS = ["reference", "compared", "reference_score", "compared_score", *ESTIMATE, "p_value", "note"]


def strategy_order(names: Iterable[str]) -> list[str]:
    present = set(names)
    return [name for name in STRATEGIES if name in present] + sorted(
        present - set(STRATEGIES), key=natural_key
    )


def compare_strategies(items: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    return _compare(items, "strategy", ["model"], SET, resamples, seed)


def compare_strategies_by_culture(items: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    return _compare(
        items, "strategy", ["model", "culture"], [*SET, "model", "reference", "compared"], resamples, seed
    )


def compare_models(items: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    return _compare(items, "model", ["strategy"], SET, resamples, seed)


def _compare(
    items: pd.DataFrame, varied: str, held: Sequence[str], family: list[str], resamples: int, seed: int
) -> pd.DataFrame:
    """Every pair of levels of `varied`. The estimate is the compared level's score less the reference's."""
    keys = [*SET, *held]

    def rows(own: pd.DataFrame) -> Iterator[dict[str, Any]]:
        wide = own.pivot(index=ITEM, columns=varied, values="score")
        levels = strategy_order(wide) if varied == "strategy" else sorted(wide, key=natural_key)
        for pair in itertools.combinations(levels, 2):
            rng = generator(seed, varied, *own.iloc[0][keys], *pair)
            yield _paired(wide[list(pair)].dropna(), own["format"].iloc[0] != "opinion", resamples, rng)

    return with_holm(by_group(items, keys, rows, _COLUMNS), family)


def _paired(
    both: pd.DataFrame, is_right_or_wrong: bool, resamples: int, rng: np.random.Generator
) -> dict[str, Any]:
    reference, compared = both.columns
    names = {"reference": reference, "compared": compared}
    if both.empty:
        return names | {"n": 0, "n_items": 0, "note": "not testable: no item in common"}
    differences = both[compared] - both[reference]
    totals, counts = cluster_totals(differences, both.index.to_frame()["question_id"])
    # Runs that seldom disagree may hide a question that one gets right and the other wrong.
    error = np.maximum(np.linalg.norm(jackknife_terms(totals, counts)), is_right_or_wrong / len(counts))
    low, high = t_interval(differences.mean(), error or np.nan, len(counts), -1, 1)
    test = sign_flip_test(totals, resamples, rng)
    return names | {
        "reference_score": both[reference].mean(),
        "compared_score": both[compared].mean(),
        "estimate": differences.mean(),
        "conf_low": float(low),
        "conf_high": float(high),
        "n": len(counts),
        "n_items": len(both),
        "p_value": test.p_value,
        "note": test.note,
    }
