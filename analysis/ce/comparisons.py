"""Each model against the people, and the models against each other."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from ..stats.columns import with_interval
from ..stats.intervals import Bounds, bootstrap_t_interval
from ..stats.paired import Differences, compare_pairs
from ..stats.resampling import weighted_means, weighted_medians
from ..stats.tests import Outcome, friedman, kruskal, not_testable, wilcoxon, with_holm
from .audit import MARGIN
from .components import expressiveness
from .estimates import Estimates, by_question

MEASURES = ("ce", "keyword", "sentiment", "sentiment_gap", "similarity")


def answer_scores(estimates: Estimates, weights: Sequence[float]) -> pd.DataFrame:
    """`ce_scores`: the answers that count, with their components and CE."""
    scores = estimates.scores.assign(ce=expressiveness(estimates.scores, weights)).dropna(subset="ce")
    columns = ["model", "question", "keyword", "sentiment_gap", "similarity", "sentiment", "human_sentiment"]
    return scores[[*columns, "ce", "answered"]].reset_index(drop=True)


def model_scores(estimates: Estimates, weights: Sequence[float]) -> pd.DataFrame:
    """`ce_models`. The test is Wilcoxon's, on the signed differences in sentiment, human − model."""
    terms, n = estimates.terms, estimates.n
    signed = estimates.wide("human_sentiment") - estimates.wide("sentiment")
    medians = weighted_medians(estimates.counts, signed)
    tests = [
        wilcoxon(column) if np.isfinite(column).any() else not_testable(0, "there is no signed sentiment")
        for column in signed.T
    ]
    return pd.DataFrame(
        {"model": estimates.models, "n": n, "n_missing": (estimates.wide("answered") == 0).sum(axis=0)}
        | estimates.ce(weights)
        | with_interval(terms[..., 0], n, "keyword", "keyword_", 0, 1)
        | with_interval(1 - terms[..., 1], n, "sentiment_gap", "sentiment_gap_", 0, 2, estimates.uses_median)
        | with_interval(terms[..., 2], n, "similarity", "similarity_", -1, 1)
        | with_interval(medians, n, "median_difference", "median_difference_", percentile=True)
    ).join(_outcomes(tests).drop(columns="n"))


def paired_differences(estimates: Estimates, weights: Sequence[float]) -> pd.DataFrame:
    """`ce_pairs`: the mean of model − other in the CE of the questions that count for both."""

    def bootstrap(found: Differences) -> Bounds:
        draws = weighted_means(estimates.counts[1:], np.where(found.sizes, found.totals, np.nan))
        return bootstrap_t_interval(found.mean, draws, found.n_clusters)

    ce = by_question(estimates.scores, expressiveness(estimates.scores, weights))
    best_first = estimates.models[np.argsort(estimates.ce(weights)["rank"], kind="stable")]
    pairs = itertools.combinations(best_first, 2)
    table = compare_pairs(
        pd.DataFrame(ce, columns=estimates.models), pairs, interval=bootstrap, limit=2, margin=MARGIN
    )
    table = table.rename(columns={"first": "model", "second": "other"})
    return with_holm(table.drop(columns=["first_mean", "second_mean", "n_clusters"]))


def overall_tests(estimates: Estimates, weights: Sequence[float]) -> pd.DataFrame:
    """`ce_tests`: whether the models differ at all in each measure. Each test's measures form one family."""
    scores = estimates.scores.assign(ce=expressiveness(estimates.scores, weights))
    measures = {name: by_question(scores, scores[name]) for name in MEASURES if scores[name].notna().any()}
    outcomes = {
        "Kruskal-Wallis": [
            kruskal(list(values.T)) if len(values) > 1 else not_testable(values.size, "only one question")
            for values in measures.values()
        ],
        "Friedman": [friedman(values) for values in measures.values()],
    }
    tables = [
        pd.DataFrame({"test": name, "measure": list(measures)}).join(_outcomes(each))
        for name, each in outcomes.items()
    ]
    return pd.concat(tables, ignore_index=True)


def _outcomes(family: Sequence[Outcome]) -> pd.DataFrame:
    return with_holm(pd.DataFrame(map(asdict, family)))
