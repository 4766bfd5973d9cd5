"""Mean scores. Rotations and repeats are averaged within an item, and the question is the unit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from ..stats.clusters import cluster_totals, jackknife_terms
from ..stats.intervals import ALPHA, wilson_interval
from .columns import DISTANCES, ITEM, RUN
from .scoring import ANSWERED

FACETS = ("language", "region", "topic")
ESTIMATE = ["estimate", "conf_low", "conf_high", "n", "n_items"]
_MEANS = ["score", "baseline", "answered", *DISTANCES]

Rows = Iterable[Mapping[Any, Any]]


def item_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """A row for each item that a model and strategy have a score for."""
    scored = answers[answers["score"].notna()].assign(answered=lambda rows: rows["status"].isin(ANSWERED))
    scored = scored.assign(**{name: scored.get(name, np.nan) for name in DISTANCES})
    means = dict.fromkeys(_MEANS, "mean")
    return scored.groupby([*RUN, *ITEM], as_index=False, sort=False).agg(
        means | dict.fromkeys(FACETS, "first")
    )


def by_group(
    frame: pd.DataFrame, keys: Sequence[str], rows_of: Callable[[pd.DataFrame], Rows], columns: Sequence[str]
) -> pd.DataFrame:
    """The rows that a function gives for each group, under the group's keys."""
    rows = [
        dict(zip(keys, values, strict=True)) | dict(row)
        for values, group in frame.groupby(list(keys), sort=False)
        for row in rows_of(group)
    ]
    return pd.DataFrame(rows, columns=[*keys, *columns])


def mean_score(values: ArrayLike, questions: pd.Series) -> dict[str, float]:
    """The mean of values between 0 and 1, with Wilson's interval at the effective sample size.

    That size is the number of independent trials that would be as precise as the questions are (Korn and
    Graubard 1998). Scores that hardly vary may hide a rare question that differs, so the standard error is
    at least the change that one such question would make. A question is worth at least one trial.
    """
    totals, counts = cluster_totals(values, questions)
    n, mean = len(counts), totals.sum() / counts.sum()
    result = {"estimate": mean, "conf_low": np.nan, "conf_high": np.nan, "n": n, "n_items": int(counts.sum())}
    if n < 2:
        return result
    variance = max(np.square(jackknife_terms(totals, counts)).sum(), (max(mean, 1 - mean) / n) ** 2)
    few_questions = (stats.norm.ppf(ALPHA / 2) / stats.t.ppf(ALPHA / 2, n - 1)) ** 2
    trials = max(mean * (1 - mean) / variance * few_questions, counts.sum() ** 2 / np.square(counts).sum())
    low, high = wilson_interval(mean * trials, trials)
    return result | {"conf_low": min(float(low), mean), "conf_high": max(float(high), mean)}


def scores(items: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Each model's and strategy's score, beside that of guessing.

    `n` counts questions, and `n_ordered` the items that have a Wasserstein distance.
    """

    def summary(own: pd.DataFrame) -> Rows:
        extras = {"baseline": own["baseline"].mean(), "share_answered": own["answered"].mean()}
        extras |= {name: own[name].mean() for name in DISTANCES} | {"n_ordered": own["wasserstein"].count()}
        return [mean_score(own["score"], own["question_id"]) | extras]

    return by_group(
        items, [*RUN, *by], summary, [*ESTIMATE, "baseline", "share_answered", *DISTANCES, "n_ordered"]
    )


def facet_scores(items: pd.DataFrame) -> pd.DataFrame:
    """Scores by language, region and topic, wherever a run has more than one."""
    long = items.melt([*RUN, *ITEM, *_MEANS], list(FACETS), "facet", "level")
    long = long[long["level"] != ""]
    varies = long.groupby([*RUN, "facet"])["level"].transform("nunique") > 1
    return scores(long[varies], ["facet", "level"])
