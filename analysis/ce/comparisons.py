"""Each model against the people, and the models against each other."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from ..stats.columns import with_interval
from ..stats.resampling import weighted_means, weighted_medians
from ..stats.tests import Outcome, friedman, holm, kruskal, not_testable, paired_t, wilcoxon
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
    ce = by_question(estimates.scores, expressiveness(estimates.scores, weights))
    best_first = np.argsort(estimates.ce(weights)["rank"], kind="stable")
    first, second = np.array(list(itertools.combinations(best_first, 2))).T
    differences = ce[:, first] - ce[:, second]
    tests = _outcomes([paired_t(column) for column in differences.T])
    means = weighted_means(estimates.counts, differences)
    return pd.DataFrame(
        {"model": estimates.models[first], "other": estimates.models[second]}
        | with_interval(means, tests["n"].to_numpy(), "estimate", low=-2, high=2)
    ).join(tests)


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
    table = pd.DataFrame(map(asdict, family))
    table.insert(3, "p_adjusted", holm(table["p_value"]))
    return table
