"""Paired tests between strategies and between models, on the items that both answered."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...models.tasks.benchmark.columns import STRATEGIES
from ..frames import natural_key
from ..stats.equivalence import equivalence_p
from ..stats.intervals import ALPHA, Bounds, t_interval
from ..stats.paired import Differences, compare_pairs
from ..stats.resampling import generator
from ..stats.tests import Outcome, not_testable, sign_flip_test, with_holm
from .columns import ITEM, MARGIN, SET
from .estimates import ESTIMATE, Rows, by_group

_COLUMNS = [
    *("reference", "compared", "reference_score", "compared_score", *ESTIMATE),
    *("p_value", "note", "p_equivalent"),
]
_NAMES = {"first": "compared", "second": "reference", "first_mean": "compared_score"}
_NAMES |= {"second_mean": "reference_score", "n": "n_items", "n_clusters": "n"}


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

    def rows(own: pd.DataFrame) -> Rows:
        def flips(found: Differences) -> list[Outcome]:
            purpose = (varied, *own.iloc[0][keys])
            return [
                sign_flip_test(totals, resamples, generator(seed, *purpose, reference, compared))
                if len(totals)
                else not_testable(0, "no item in common")
                for (compared, reference), totals in found.by_pair().items()
            ]

        wide = own.pivot(index=ITEM, columns=varied, values="score")
        levels = strategy_order(wide) if varied == "strategy" else sorted(wide, key=natural_key)
        table = compare_pairs(
            wide,
            [(compared, reference) for reference, compared in itertools.combinations(levels, 2)],
            wide.index.get_level_values("question_id"),
            interval=functools.partial(_interval, is_right_or_wrong=own["format"].iloc[0] != "opinion"),
            test=flips,
            limit=1,
        )
        found = table.rename(columns=_NAMES).to_dict("records")
        return [row | {"p_equivalent": _equivalence(row)} for row in found]

    return with_holm(by_group(items, keys, rows, _COLUMNS), family)


def _equivalence(row: Mapping[Any, Any]) -> float:
    """With the interval's own standard error, which is never zero."""
    error = (row["conf_high"] - row["conf_low"]) / 2 / stats.t.ppf(1 - ALPHA / 2, row["n"] - 1)
    return equivalence_p(row["estimate"], error, row["n"], MARGIN)


def _interval(found: Differences, is_right_or_wrong: bool) -> Bounds:
    # Runs that seldom disagree may hide a question that one gets right and the other wrong.
    error = np.maximum(found.error, is_right_or_wrong / found.n_clusters.clip(1))
    return t_interval(found.mean, np.where(error, error, np.nan), found.n_clusters)
